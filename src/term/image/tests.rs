//! Tests of the image protocols, as independent decoders read them.

use std::sync::{Arc, Mutex};

use data_encoding::BASE64;

use super::*;
use crate::term::{Budget, Cell, Color, Encoder, Glyphs, Quality};

const CELL_SIZE: UVec2 = UVec2::new(8, 16);
const VIEW: ViewArea = ViewArea {
    corner: UVec2::new(2, 1),
    size: UVec2::new(20, 5),
    glyphs: Glyphs::Pixels,
    colors: crate::term::ColorDepth::True,
};
/// A cell of the view that holds text.
const TEXT_CELL: UVec2 = UVec2::new(3, 2);
const SIXEL: ImageProtocol = ImageProtocol::Sixel { colors: 256 };

/// A smooth picture at half the terminal's resolution, with one letter over it.
fn screen(protocol: ImageProtocol, blue: u8) -> Screen {
    let (size, image_size) = (UVec2::new(24, 7), VIEW.size * CELL_SIZE / 2);
    let pixel =
        |index: u32| [(3 * (index % image_size.x)) as u8, (4 * (index / image_size.x)) as u8, blue];
    let pixels = (0..image_size.element_product()).map(pixel).collect();
    let cell = |index: u32| {
        let at = UVec2::new(index % size.x, index / size.x);
        let within = at.wrapping_sub(VIEW.corner);
        match within.cmplt(VIEW.size).all() && within != TEXT_CELL {
            true => (Cell::blank(Color::Indexed(0)), CellRole::Image),
            false => (Cell::new('x', Color::Indexed(7), Color::Indexed(0)), CellRole::Text),
        }
    };
    let (cells, roles) = (0..size.element_product()).map(cell).unzip();
    Screen {
        combining_marks: Vec::new(),
        size,
        cells,
        roles,
        view: Some(VIEW),
        image: Some(Image { protocol, size: image_size, pixels, cell_size: CELL_SIZE }),
    }
}

fn encode(screen: &Screen, encoder: &mut Encoder) -> String {
    let mut bytes = Vec::new();
    encoder.encode(screen, Budget { bytes: usize::MAX, quality: Quality::Fine }, &mut bytes);
    String::from_utf8(bytes).unwrap()
}

/// The contents of the control strings that start with this introducer.
fn control_strings<'a>(output: &'a str, introducer: &str) -> Vec<&'a str> {
    output.split(introducer).skip(1).map(|rest| rest.split("\x1b\\").next().unwrap()).collect()
}

fn decode_sixel(output: &str) -> icy_sixel::SixelImage {
    icy_sixel::SixelImage::decode(
        format!("\x1bP{}\x1b\\", control_strings(output, "\x1bP")[0]).as_bytes(),
    )
    .unwrap()
}

#[test]
fn a_kitty_image_arrives_exactly_with_a_hole_for_text() {
    let screen = screen(ImageProtocol::Kitty, 200);
    let (output, image) = (encode(&screen, &mut Encoder::default()), screen.image.unwrap());
    let chunks: Vec<_> = control_strings(&output, "\x1b_G")
        .into_iter()
        .map(|chunk| chunk.split_once(';').unwrap())
        .collect();
    assert!(output.contains("\x1b[2;3H\x1b_G") && chunks[0].0.contains("c=20,r=5"));
    assert!(
        chunks.iter().all(|(_, data)| data.len() <= 4096)
            && chunks.last().unwrap().0.ends_with("m=0")
    );
    let file =
        BASE64.decode(chunks.iter().map(|(_, data)| *data).collect::<String>().as_bytes()).unwrap();
    let mut decoded = vec![0; 4 * image.pixels.len()];
    png::Decoder::new(std::io::Cursor::new(file))
        .read_info()
        .unwrap()
        .next_frame(&mut decoded)
        .unwrap();
    for (index, (shown, [red, green, blue])) in (0..).zip(decoded.chunks(4).zip(image.pixels)) {
        let is_text =
            UVec2::new(index % image.size.x, index / image.size.x) * 2 / CELL_SIZE == TEXT_CELL;
        assert_eq!(shown, if is_text { [0; 4] } else { [red, green, blue, 255] });
    }
}

/// The objects that have not been read, each of which is named for its length.
#[derive(Clone, Default)]
struct Objects(Arc<Mutex<Vec<Vec<u8>>>>);

impl SharedMemory for Objects {
    fn create(&mut self, bytes: &[u8]) -> Option<String> {
        self.0.lock().unwrap().push(bytes.to_vec());
        Some(format!("/{}", bytes.len()))
    }

    fn unread(&mut self) -> usize {
        self.0.lock().unwrap().len()
    }
}

#[test]
fn shared_memory_is_used_only_while_the_terminal_reads_it() {
    let (objects, mut encoder, mut blue) = (Objects::default(), Encoder::default(), 0);
    encoder.kitty().offer_memory(Box::new(objects.clone()));
    let mut next_frame = || {
        blue += 1;
        encode(&screen(ImageProtocol::Kitty, blue), &mut encoder)
    };
    let read = || std::mem::take(&mut *objects.0.lock().unwrap());
    assert!((0..3).all(|_| next_frame().contains("f=100")));
    assert_eq!(read(), [[0; 3]]);

    let name = BASE64.encode(b"/12800");
    assert!(next_frame().contains(&format!("c=20,r=5,t=s,f=32,s=80,v=40,m=0;{name}\x1b")));
    assert_eq!(read()[0][..8], [0, 0, 4, 255, 3, 0, 4, 255]);

    assert_eq!((0..10).filter(|_| next_frame().contains("f=100")).count(), 6);
    assert_eq!(read().len(), 4);
}

#[test]
fn a_sixel_image_fills_the_view_closely_with_a_hole_for_text() {
    let screen = screen(SIXEL, 200);
    let (decoded, image) =
        (decode_sixel(&encode(&screen, &mut Encoder::default())), screen.image.unwrap());
    let size = VIEW.size * CELL_SIZE;
    assert_eq!(decoded.width, size.x as usize);
    let mut squared_error = 0.0;
    for (index, shown) in (0..).zip(decoded.pixels.chunks(4)) {
        let at = UVec2::new(index % size.x, index / size.x);
        let is_set = at / CELL_SIZE != TEXT_CELL && at.y < size.y;
        assert_eq!(shown[3] > 0, is_set, "at {at}");
        if is_set {
            let wanted = image.pixels[(at.y / 2 * image.size.x + at.x / 2) as usize];
            squared_error += (0..3)
                .map(|channel| f32::from(shown[channel].abs_diff(wanted[channel])).powi(2))
                .sum::<f32>();
        }
    }
    let error = (squared_error / (3 * size.element_product()) as f32).sqrt();
    assert!(error < 5.0, "the levels are {error} out");
}

#[test]
fn sixels_do_not_shimmer_while_only_a_corner_of_the_picture_changes() {
    let (mut screen, mut encoder) = (screen(SIXEL, 200), Encoder::default());
    let frames: Vec<Vec<u8>> = (0..12)
        .map(|frame| {
            screen.image.as_mut().unwrap().pixels[0] = [frame, 0, 200];
            decode_sixel(&encode(&screen, &mut encoder)).pixels
        })
        .collect();
    let changed = frames[10].iter().zip(&frames[11]).filter(|(a, b)| a != b).count();
    assert!(changed < frames[11].len() / 50, "{changed} levels changed");
}

#[test]
fn an_image_is_sent_only_when_it_changes_and_is_erased_when_it_goes() {
    for protocol in [ImageProtocol::Kitty, SIXEL] {
        let (mut encoder, erase) =
            (Encoder::default(), str::from_utf8(protocol.erase_sequence()).unwrap());
        assert!(!encode(&screen(protocol, 0), &mut encoder).contains(erase));
        assert_eq!(encode(&screen(protocol, 0), &mut encoder), "");
        let next = encode(&screen(protocol, 9), &mut encoder);
        assert!(!next.is_empty() && !next.contains(erase));
        encoder.repaint();
        assert!(encode(&screen(protocol, 9), &mut encoder).contains(erase));
        let cells =
            Screen { image: None, roles: vec![CellRole::Text; 24 * 7], ..screen(protocol, 9) };
        let last = encode(&cells, &mut encoder);
        assert!(last.contains(erase) && last.matches('x').count() == 24 * 7 - 20 * 5 + 1);
    }
}
