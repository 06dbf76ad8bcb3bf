//! Golden images: the gallery's scenes and some views of the ship, compared with a tolerance.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use crate::cases::is_accepting;
use crate::paledot;

/// The tolerance allows for maths libraries that round differently, which shifts many values by
/// a level or two, and moves an edge or a star across a pixel here and there.
const MAX_MEAN_DIFFERENCE: f64 = 0.25;
/// A channel that differs by more than this many levels of 255 is an outlier.
const OUTLIER_DIFFERENCE: u8 = 12;
const MAX_OUTLIER_SHARE: f64 = 0.002;

/// Flight scripts whose last frame shows the ship, by the name of their golden image.
const SHIP_VIEWS: [(&str, &str); 5] = [
    ("ship-in-orbit", "at orbit\ncamera chase\nhold forward 1"),
    ("ship-landed", "at surface:desert\nautopilot land\ncamera chase\nwait 2"),
    ("ship-in-a-belt", "at belt\ncamera chase\nwait 1"),
    ("ship-under-water", "at reef\ncamera chase\nwait 1"),
    ("ship-at-night", "at lone-world\nwarp 10\nautopilot land\ncamera chase\nwait 2"),
];

#[test]
fn pinned_golden_images_of_the_gallery() {
    let page = include_str!("../../docs/gallery.md");
    let places: Vec<&str> = page
        .split("![")
        .skip(1)
        .map(|rest| rest.split(']').next().unwrap())
        .filter(|title| !title.contains(" in seed "))
        .collect();
    assert!(places.len() >= 30, "the gallery lists only {places:?}");
    let folder = tempfile::tempdir().unwrap();
    let picture = folder.path().join("shot.png");
    assert_all_match(places.into_iter().map(|place| {
        paledot(["shot", "--at", place, "--png", picture.to_str().unwrap()]);
        compare(&place.replace(':', "_"), &picture)
    }));
}

#[test]
fn pinned_golden_images_of_the_ship() {
    assert_all_match(SHIP_VIEWS.into_iter().map(|(name, script)| {
        let folder = tempfile::tempdir().unwrap();
        let [script_file, frames] = ["script.txt", "frames"].map(|name| folder.path().join(name));
        fs::write(&script_file, script).unwrap();
        let [script_path, frames_path] = [&script_file, &frames].map(|path| path.to_str().unwrap());
        paledot(["fly", script_path, "--fps", "1", "--frames", frames_path]);
        let last = frames.read_dir().unwrap().map(|entry| entry.unwrap().path()).max().unwrap();
        compare(name, &last)
    }));
}

fn assert_all_match(comparisons: impl Iterator<Item = Result<(), String>>) {
    let failures: Vec<String> = comparisons.filter_map(Result::err).collect();
    assert!(
        failures.is_empty(),
        "{}\nIf that is intended, see docs/architecture.md.",
        failures.join("\n")
    );
}

/// Compares a picture with the golden image of this name. A picture that differs is kept for viewing.
fn compare(name: &str, picture: &Path) -> Result<(), String> {
    let file = format!("{name}.png");
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pins/golden").join(&file);
    let fault = match golden.exists() {
        true => difference(&read_pixels(&golden), &read_pixels(picture)),
        false => Some("has no golden image".into()),
    };
    let Some(fault) = fault else { return Ok(()) };
    if is_accepting() {
        fs::copy(picture, golden).unwrap();
        return Ok(());
    }
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    fs::copy(picture, &kept).unwrap();
    Err(format!("{name} {fault}: see {}", kept.display()))
}

/// Describes how two pictures differ, unless they are within the tolerance.
fn difference(golden: &[u8], picture: &[u8]) -> Option<String> {
    if golden.len() != picture.len() {
        return Some("has changed size".into());
    }
    let differences = || golden.iter().zip(picture).map(|(a, b)| a.abs_diff(*b));
    let count = golden.len() as f64;
    let mean = differences().map(f64::from).sum::<f64>() / count;
    let outliers =
        differences().filter(|&levels| levels > OUTLIER_DIFFERENCE).count() as f64 / count;
    (mean > MAX_MEAN_DIFFERENCE || outliers > MAX_OUTLIER_SHARE).then(|| {
        format!("differs by {mean:.2} levels on average, with {:.1}% outliers", 100.0 * outliers)
    })
}

fn read_pixels(path: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}
