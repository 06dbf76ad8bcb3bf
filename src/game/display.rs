//! A frame's one way: scene, framebuffer, dots, cells, and the instruments around them.

use glam::{DVec3, UVec2, Vec2};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::Color as UiColor;
use unicode_width::UnicodeWidthChar;

use super::settings::{CELL_SHAPES, Resolution, Settings};
use crate::flight::Flight;
use crate::raster::{Camera, Framebuffer, Overlay};
use crate::scene::{Chase, Scene, Viewpoint};
use crate::term::{Cell, Color, ColorDepth, DOTS_PER_CELL, Dots, Fitter, Glyphs, Screen};
use crate::ui::{self, Console, Layout, Map, Readout, Shape};

const CLASSIC_SIZE: UVec2 = UVec2::splat(64);
/// The tangent of half the view's height: 70 degrees in all.
const HALF_VIEW: f32 = 0.7;

/// A terminal's window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Window {
    size: Size,
    /// A cell's height over its width.
    cell_aspect: f32,
}

/// A moment of a flight, and where it was seen from.
pub(crate) struct Photo {
    flight: Flight,
    viewpoint: Viewpoint,
}

/// The parts of a frame, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Scene,
    Cells,
    Instruments,
}

pub(crate) struct Display {
    settings: Settings,
    window: Window,
    /// It belongs to one universe, and is made when first needed.
    scene: Option<Scene>,
    /// The camera behind the ship, if the view is not from the cockpit.
    chase: Option<Chase>,
    /// That of the last frame.
    camera: Option<Camera>,
    frame: Framebuffer,
    overlay: Overlay,
    dots: Dots,
    fitter: Fitter,
    view: Screen,
    instruments: Buffer,
    screen: Screen,
}

impl Window {
    pub(crate) const STANDARD: Size = Size::new(80, 24);
    /// No more of a window than this is used.
    pub(crate) const LARGEST: Size = Size::new(500, 200);

    /// A window of this many cells and, if the terminal knows, pixels. A new terminal may say that
    /// it has no cells, which is taken as the standard size.
    pub(crate) fn new(cells: Size, pixels: Option<Size>) -> Self {
        const USUAL_ASPECT: f32 = 2.0;
        let cells = if cells.width == 0 || cells.height == 0 { Self::STANDARD } else { cells };
        let aspect = |pixels: Size| {
            f32::from(pixels.height) * f32::from(cells.width)
                / (f32::from(pixels.width) * f32::from(cells.height))
        };
        Self {
            size: Size::new(
                cells.width.min(Self::LARGEST.width),
                cells.height.min(Self::LARGEST.height),
            ),
            cell_aspect: pixels
                .map(aspect)
                .filter(|aspect| CELL_SHAPES.contains(aspect))
                .unwrap_or(USUAL_ASPECT),
        }
    }

    /// No more of it than this.
    pub(crate) fn within(self, most: Size) -> Self {
        Self {
            size: Size::new(self.size.width.min(most.width), self.size.height.min(most.height)),
            ..self
        }
    }

    /// Columns and rows.
    pub(super) fn cells(&self) -> UVec2 {
        UVec2::new(self.size.width.into(), self.size.height.into())
    }
}

impl Photo {
    /// The picture, with so many pixels.
    pub(crate) fn develop(&self, size: UVec2) -> Framebuffer {
        let half_view = size.as_vec2() * (HALF_VIEW / size.y as f32);
        let camera = Camera::new(self.viewpoint.attitude.as_quat(), size, half_view);
        let (mut frame, mut overlay) = (Framebuffer::default(), Overlay::default());
        overlay.reset(size);
        let mut scene = Scene::new(self.flight.locale().universe());
        scene.draw(&self.flight, self.viewpoint, camera, &mut frame, &mut overlay);
        frame.with_overlay(&overlay)
    }
}

impl Display {
    pub(crate) fn new(settings: Settings, window: Window) -> Self {
        Self {
            settings,
            window,
            scene: None,
            chase: None,
            camera: None,
            frame: Framebuffer::default(),
            overlay: Overlay::default(),
            dots: Dots::default(),
            fitter: Fitter::new(settings.glyphs, settings.colors),
            view: Screen::default(),
            instruments: Buffer::default(),
            screen: Screen::default(),
        }
    }

    pub(super) fn draw(
        &mut self,
        flight: &Flight,
        console: &Console,
        map: Option<&mut Map>,
        mut finished: impl FnMut(Stage),
    ) -> &Screen {
        self.instruments.resize(Rect::from((Default::default(), self.window.size)));
        self.instruments.reset();
        let Some(layout) = self.layout() else {
            ui::draw_too_small(&mut self.instruments);
            return self.assemble(Rect::ZERO);
        };
        let (readout, breadth) = (Readout::new(flight, console), self.breadth(layout.view));
        if let Some(map) = map {
            self.overlay.reset(dots_of(layout.view));
            map.paint(flight, console, breadth, &mut self.frame, &mut self.overlay);
            map.label(flight, console, layout.view, breadth, &mut self.instruments);
        } else {
            let camera = self.paint(flight, layout.view).resized(self.overlay.size());
            ui::draw_markers(&camera, &readout, console, &mut self.overlay);
        }
        finished(Stage::Scene);
        self.fit();
        finished(Stage::Cells);
        ui::draw(&layout, &readout, console, &mut self.instruments);
        self.assemble(layout.view);
        finished(Stage::Instruments);
        &self.screen
    }

    /// The view alone, with no instruments. `None` if the window is too small for one.
    pub(crate) fn photograph(&mut self, flight: &Flight) -> Option<(&Screen, Framebuffer)> {
        self.paint(flight, self.layout()?.view);
        self.fit();
        Some((&self.view, self.frame.with_overlay(&self.overlay)))
    }

    pub(super) fn photo(&mut self, flight: &Flight) -> Photo {
        let mut viewpoint = self.viewpoint(flight);
        viewpoint.is_framed = false;
        Photo { flight: flight.clone(), viewpoint }
    }

    fn viewpoint(&mut self, flight: &Flight) -> Viewpoint {
        match &mut self.chase {
            // A new one has not yet begun to swing.
            Some(_) if self.settings.reduced_motion => Chase::default().follow(flight),
            Some(chase) => chase.follow(flight),
            None => Viewpoint::cockpit(flight),
        }
    }

    fn cell_aspect(&self) -> f32 {
        self.settings.cell_shape.unwrap_or(self.window.cell_aspect)
    }

    fn layout(&self) -> Option<Layout> {
        let shape = if self.settings.resolution == Resolution::Classic {
            Shape::Square
        } else {
            Shape::Wide
        };
        Layout::new(self.window.size, self.cell_aspect(), shape)
    }

    fn paint(&mut self, flight: &Flight, view: Rect) -> Camera {
        let dots = dots_of(view);
        let pixels =
            if self.settings.resolution == Resolution::Classic { CLASSIC_SIZE } else { dots };
        let viewpoint = self.viewpoint(flight);
        let half_view = Vec2::new(self.breadth(view), 1.0) * HALF_VIEW;
        let camera = Camera::new(viewpoint.attitude.as_quat(), pixels, half_view);
        self.overlay.reset(dots);
        let scene = self.scene.get_or_insert_with(|| Scene::new(flight.locale().universe()));
        scene.is_calm = self.settings.reduced_motion;
        scene.draw(flight, viewpoint, camera, &mut self.frame, &mut self.overlay);
        *self.camera.insert(camera)
    }

    /// The view's width over its height, as it looks.
    fn breadth(&self, view: Rect) -> f32 {
        f32::from(view.width) / (f32::from(view.height) * self.cell_aspect())
    }

    /// Where a cell is in the view, in half heights rightward and downward from its middle.
    pub(super) fn locate(&self, cell: UVec2) -> Option<Vec2> {
        let (view, cell) = (self.layout()?.view, cell.as_u16vec2());
        let [corner, size] = [(view.x, view.y), (view.width, view.height)]
            .map(|(x, y)| Vec2::new(x.into(), y.into()));
        let at = (cell.as_vec2() + 0.5 - corner) / size * 2.0 - 1.0;
        view.contains(Position::new(cell.x, cell.y))
            .then(|| at * Vec2::new(self.breadth(view), 1.0))
    }

    /// The direction in space that the last frame showed at such a place.
    pub(super) fn direction(&self, at: Vec2) -> Option<DVec3> {
        Some((self.camera?.world() * (at * HALF_VIEW).extend(1.0)).as_dvec3())
    }

    pub(super) fn is_chasing(&self) -> bool {
        self.chase.is_some()
    }

    pub(super) fn set_chase(&mut self, is_on: bool) {
        self.chase = is_on.then(Chase::default);
    }

    /// The next frame is of another flight.
    pub(super) fn forget(&mut self) {
        self.scene = None;
        self.set_chase(self.is_chasing());
    }

    fn fit(&mut self) {
        self.dots.compose(&self.frame, &self.overlay);
        self.dots.exaggerate_for(self.settings.colors);
        self.fitter.fit(&self.dots, &mut self.view);
    }

    /// The instruments, with the view showing wherever they have left no background.
    fn assemble(&mut self, view: Rect) -> &Screen {
        let (area, depth) = (self.instruments.area, self.settings.colors);
        let (paper, black) = (convert(ui::PAPER, depth), depth.color([0; 3]));
        self.screen.size = UVec2::new(area.width.into(), area.height.into());
        self.screen.cells.clear();
        self.screen.text.clear();
        let mut is_covered = false;
        for (at, cell) in area.positions().zip(&self.instruments.content) {
            let is_text = is_covered || cell.bg != UiColor::Reset || !view.contains(at);
            let glyph = cell.symbol().chars().next().unwrap_or(' ');
            // Captions and names may be in any script.
            let glyph =
                if glyph.is_ascii() || self.settings.glyphs != Glyphs::Ascii { glyph } else { '?' };
            self.screen.text.push(is_text);
            self.screen.cells.push(if is_covered {
                Cell::new(Cell::WIDE_TAIL, Color::Default, paper)
            } else if !is_text {
                let index = usize::from(at.y - view.y) * usize::from(view.width)
                    + usize::from(at.x - view.x);
                let cell = self.view.cells[index];
                // The terminal's own background may be light, and space is not.
                if cell.paper == Color::Default { Cell { paper: black, ..cell } } else { cell }
            } else if glyph == ' ' {
                Cell::blank(paper)
            } else {
                Cell::new(glyph, convert(cell.fg, depth), paper)
            });
            is_covered = !is_covered && !glyph.is_ascii() && glyph.width() == Some(2);
        }
        &self.screen
    }

    pub(super) fn configure(&mut self, settings: Settings) {
        (self.settings, self.fitter) = (settings, Fitter::new(settings.glyphs, settings.colors));
    }

    pub(super) fn resize(&mut self, window: Window) {
        self.window = window;
    }

    pub(super) fn window(&self) -> Window {
        self.window
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.settings
    }
}

fn dots_of(view: Rect) -> UVec2 {
    UVec2::new(view.width.into(), view.height.into()) * DOTS_PER_CELL
}

fn convert(color: UiColor, depth: ColorDepth) -> Color {
    match (color, depth) {
        (_, ColorDepth::Basic) => Color::Indexed(ui::basic_color(color)),
        (UiColor::Rgb(red, green, blue), _) => depth.color([red, green, blue]),
        _ => Color::Default,
    }
}
