//! Tracks against the flights that they recorded, and track files against every way of being broken.

use glam::DVec3;

use super::*;
use crate::cameras::CameraKind;
use crate::display::Window;
use crate::flight::{Controls, Flight, Status};
use crate::game::{Clip, Game, GameOutput};
use crate::places::Place;
use crate::script::TOUR;
use crate::settings::Settings;
use crate::sim::{SimCommand, Simulation};
use crate::universe::Rng;

fn window() -> Window {
    Window::new(Window::STANDARD, None)
}

/// Flies a script, and returns its track's file and the flight after each real tick.
fn record(script: &str, seed: u64) -> (Vec<u8>, Vec<Flight>) {
    let start = (seed, Place::default());
    let mut game =
        Game::scripted(script.parse().unwrap(), start, Settings::STANDARD, window()).unwrap();
    let (mut file, mut flights) = (FILE_HEADER.to_vec(), vec![game.flight().clone()]);
    while game.is_scripted() {
        let before = game.flight().ticks();
        game.tick();
        flights.extend((game.flight().ticks() != before).then(|| game.flight().clone()));
    }
    game.flush_track();
    for output in game.take_outputs() {
        if let GameOutput::Track(chunk) = output {
            file.extend(file_block(&chunk));
        }
    }
    (file, flights)
}

fn reader(file: &[u8]) -> TrackReader {
    TrackReader::new(parse_file(file).unwrap().track, None).unwrap()
}

fn offset(from: &Flight, to: &Flight) -> DVec3 {
    from.sector().metres_to(to.sector()) + to.ship.position - from.ship.position
}

/// The distance to the ground, or zero inside a belt.
fn clearance(flight: &Flight) -> f64 {
    let position = flight.ship.position;
    if flight.surroundings().belt.is_some_and(|belt| belt.gap_to(position) < 0.0) {
        return 0.0;
    }
    flight.nearest().map_or(5e7, |world| world.altitude_of(position, flight.time()))
}

#[test]
fn a_replay_is_within_half_a_metre_near_a_surface_and_as_near_as_can_be_seen_elsewhere() {
    let wriggling =
        "hold forward 0.7\nhold yaw-left 0.2\nhold up 0.3\nhold roll-right 0.2\n".repeat(30);
    let scripts = [
        TOUR.to_owned(),
        "at orbit\nwarp 10\nautopilot land\nwarp 1000\nwait 3000\nautopilot reef\nautopilot skim 100".into(),
        "at belt\nwarp 10\nautopilot asteroid\ntarget 1,0,0\nautopilot go".into(),
        "at surface:desert\nassist off\nhold roll-left 3\nwait 20".into(),
        "at orbit\nassist off\nhold pitch-up 2\nwarp 100\nwait 2000".into(),
        format!("at surface\n{wriggling}"),
    ];
    let (mut worst_near, mut worst_share) = (0.0_f64, 0.0_f64);
    for (script, seed) in scripts.iter().flat_map(|script| [42, 7].map(|seed| (script, seed))) {
        let (file, flights) = record(script, seed);
        let mut reader = reader(&file);
        assert_eq!(reader.track().end() as usize, flights.len() - 1);
        for (tick, flown) in flights.iter().enumerate() {
            let moment = reader.moment_at(tick as f64);
            let replayed = moment.sim.flight();
            assert_eq!(replayed.condition(), flown.condition());
            assert!(replayed.ticks().abs_diff(flown.ticks()) <= 6, "tick {tick} of {script}");
            // Under a fractional warp, the replay may show a flight tick that lay between two real ones.
            if replayed.ticks() == flown.ticks() {
                let (error, clearance) = (offset(flown, replayed).length(), clearance(flown));
                assert!(
                    error < 0.5_f64.max(1e-3 * clearance),
                    "{error} m at {clearance} m, tick {tick} of {script}"
                );
                match clearance < 500.0 {
                    true => worst_near = worst_near.max(error),
                    false => worst_share = worst_share.max(error / clearance),
                }
            }
        }
    }
    println!(
        "worst error near a surface: {worst_near:.3} m; elsewhere: {worst_share:.1e} of the distance to one"
    );
}

#[test]
fn slow_motion_is_smooth_through_cruise_and_changes_of_frame() {
    let (file, flights) =
        record("at 0,0,0/2\ntarget 1,0,0\nautopilot go\ntarget surface\nautopilot land", 42);
    let mut reader = reader(&file);
    let mut previous = reader.moment_at(0.0).sim;
    for (tick, pair) in flights.windows(2).enumerate() {
        // The worlds move only in whole ticks, so a step may have all of a world's motion in that tick.
        let carried = pair[0].surroundings().rest_velocity.length() * crate::flight::TICK;
        let longest_step = 0.5 * offset(&pair[0], &pair[1]).length() + 2.0 * carried + 0.01;
        for quarter in 1..=4 {
            let next = reader.moment_at(tick as f64 + f64::from(quarter) / 4.0).sim;
            assert!(
                offset(previous.flight(), next.flight()).length() < longest_step,
                "tick {tick}"
            );
            assert!(
                previous.flight().ship.attitude.angle_between(next.flight().ship.attitude) < 0.01
            );
            previous = next;
        }
    }
    assert!(matches!(previous.flight().status(), Status::Landed(_)));
}

#[test]
fn a_jump_is_a_cut_and_may_change_the_seed() {
    let (file, flights) =
        record("at reef\nwait 1\nseed 7\nat belt\nwait 1\nset pos 0 9e6 0\nwait 1", 42);
    let mut reader = reader(&file);
    for tick in [119, 121, 239, 241, 60] {
        let (moment, flown) = (reader.moment_at(tick as f64), &flights[tick]);
        let seed = |flight: &Flight| flight.neighbourhood().universe().seed();
        assert!(
            offset(flown, moment.sim.flight()).length() < 0.5
                && seed(flown) == seed(moment.sim.flight())
        );
    }
    assert_eq!([119.5, 120.0, 300.0].map(|tick| reader.last_cut(tick)), [0.0, 120.0, 240.0]);
}

/// Records a ship that is given random controls in every tick, and returns the recorder and the file's size.
fn record_shaking(place: &str, warp: u32, minutes: u32) -> (Recorder, usize) {
    let mut sim = Simulation::new(place.parse::<Place>().unwrap().start(42).unwrap());
    sim.apply(SimCommand::SetAssist(crate::flight::Assist::Off));
    let (mut recorder, mut rng, mut bytes) =
        (Recorder::new(&Observation::of(&sim)), Rng::from_seed(1), 0);
    for _ in 0..minutes * 60 * TICKS_PER_SECOND {
        let stick = Controls {
            turn: rng.in_cube(-1.0..1.0),
            thrust: rng.in_cube(-1.0..1.0) * 0.7,
            ..Controls::IDLE
        };
        (0..warp).for_each(|_| drop(sim.tick(stick)));
        recorder.record(&Observation::of(&sim));
        bytes +=
            recorder.take_new_chunks().iter().map(|chunk| file_block(chunk).len()).sum::<usize>();
    }
    (recorder, bytes)
}

#[test]
fn ten_minutes_of_the_wildest_flying_take_under_a_megabyte() {
    for (place, warp) in [("void", 1), ("1000000000000000,-1000000000000000,7", 10)] {
        let (_, bytes) = record_shaking(place, warp, 10);
        println!("{place}: {bytes} bytes");
        assert!((500_000..1_000_000).contains(&bytes), "{bytes}");
    }
}

#[test]
fn the_recorder_keeps_the_last_thirty_minutes_and_no_more() {
    let (recorder, _) = record_shaking("void", 1, 33);
    let minutes = [recorder.track().start(), recorder.track().end()]
        .map(|tick| tick / u64::from(60 * TICKS_PER_SECOND));
    assert_eq!(minutes, [3, 33]);
}

#[test]
fn a_file_that_is_cut_anywhere_gives_its_whole_chunks() {
    let (file, _) = record("at surface\ncaption Hello\nautopilot skim 5", 42);
    let mut longest = 0;
    for length in 0..=file.len() {
        match parse_file(&file[..length]) {
            Ok(parsed) => {
                let is_cut_short =
                    parsed.damage.is_some_and(|damage| damage.to_string().contains("cut short"));
                assert_eq!(is_cut_short, parsed.track.end() == longest);
                longest = parsed.track.end();
            }
            Err(error) => assert_eq!((error, longest), (TrackError::Empty, 0)),
        }
    }
    assert!(longest >= 5 * u64::from(TICKS_PER_SECOND));
    assert_eq!(parse_file(&vec![0; MAX_FILE_BYTES + 1]).err(), Some(TrackError::TooLarge));
}

#[test]
fn a_track_damaged_at_any_byte_plays_all_of_its_whole_blocks() {
    let (file, _) = record("at surface\ncaption Hello\nautopilot skim 5", 42);
    let blocks = |track: &Track| Vec::from_iter(track.chunks(0..u64::MAX).map(file_block));
    let all = blocks(&parse_file(&file).unwrap().track);
    let mut rng = Rng::from_seed(4);
    for index in FILE_HEADER.len()..file.len() {
        let mut damaged = file.clone();
        let end = (index + 1 + rng.below(40)).min(file.len());
        match rng.below(4) {
            0 => damaged[index] ^= 1 << rng.below(8),
            1 => damaged[index..end].fill(rng.pick(&[0x55, 0xff])),
            2 => drop(damaged.drain(index..end)),
            _ => drop(damaged.splice(index..index, [0; 512])),
        }
        let is_whole = |block: &&Vec<u8>| memchr::memmem::find(&damaged, block).is_some();
        let whole = Vec::from_iter(all.iter().filter(is_whole).cloned());
        let ParsedTrack { track, damage } = parse_file(&damaged).unwrap();
        assert!(whole.len() + 2 >= all.len() && blocks(&track) == whole, "at byte {index}");
        assert_eq!(damage.is_some(), track.to_file() != damaged, "at byte {index}");
        if index % 50 == 0 {
            let mut reader = TrackReader::new(track.clone(), None).unwrap();
            assert!(
                (0..track.end()).step_by(60).all(|tick| reader
                    .flight_at(tick as f64)
                    .ship
                    .position
                    .is_finite())
            );
        }
    }
    for index in 0..FILE_HEADER.len() {
        let mut damaged = file.clone();
        damaged[index] ^= 0x10;
        match parse_file(&damaged) {
            Ok(parsed) => assert!(blocks(&parsed.track) == all && parsed.damage.is_some()),
            // A damaged version cannot be told from a later one.
            Err(error) => {
                assert_eq!((error, index + 1), (TrackError::Newer(17), FILE_HEADER.len()))
            }
        }
    }
    assert_eq!(parse_file(&[b'x'; 100]).err(), Some(TrackError::NotATrack));
}

#[test]
fn a_caption_in_a_track_is_cleaned_as_it_is_read() {
    let mut sim = Simulation::new(Place::default().start(42).unwrap());
    let mut recorder =
        Recorder::new(&Observation { caption: Some("one \u{202e}two"), ..Observation::of(&sim) });
    sim.tick(Controls::IDLE);
    recorder.record(&Observation::of(&sim));
    recorder.flush();
    let mut reader =
        TrackReader::new(parse_file(&recorder.track().to_file()).unwrap().track, None).unwrap();
    assert_eq!(reader.moment_at(0.0).caption.as_deref(), Some("one two"));
}

#[test]
fn a_forged_chunk_with_a_good_checksum_is_refused_or_plays_safely() {
    let (file, _) = record(
        "at reef\ncaption Hello\nmark\ntarget mark\nwait 1\nat belt\nautopilot asteroid",
        42,
    );
    let (track, mut rng, mut accepted) = (parse_file(&file).unwrap().track, Rng::from_seed(3), 0);
    for _ in 0..1500 {
        let mut bytes = track.entries[rng.below(3)].chunk.bytes.to_vec();
        for _ in 0..=rng.below(2) {
            let (index, any) = (rng.below(bytes.len()), rng.bits() as u8);
            bytes[index] = rng.pick(&[any, 0x1b, 0x7f, 0xff]);
        }
        let Some(chunk) = Chunk::from_bytes(&bytes) else { continue };
        let (ticks, mut forged) =
            (rng.below(chunk.ticks as usize) as u64..chunk.ticks, Track::default());
        forged.push(chunk);
        let clip = Clip {
            track: forged,
            speed: 1.0,
            ticks,
            camera: Some(rng.pick(&[CameraKind::Auto, CameraKind::Target])),
        };
        let text = Game::replaying(clip, Settings::STANDARD, window()).unwrap().text();
        assert!(!text.replace(['\n', '\0'], "").contains(char::is_control));
        accepted += 1;
    }
    assert!(accepted > 100);
}
