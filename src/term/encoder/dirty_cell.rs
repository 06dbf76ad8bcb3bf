//! What the encoder knows of a cell that it may send.

use super::appearance::Appearance;
use super::cursor::Position;
use crate::term::Cell;

/// A cell of the picture that the terminal does not show correctly.
pub(super) struct DirtyCell {
    pub(super) at: Position,
    /// What the terminal should show.
    pub(super) cell: Cell,
    pub(super) appearance: Appearance,
    /// A marker must be sent as its own glyph, and never as a space.
    pub(super) is_marker: bool,
    /// Whether the cell must be sent on exactly its own background, as in the dots look, where that is black.
    pub(super) keeps_background: bool,
    /// The error of what the terminal shows now. It is infinite if that must be replaced.
    pub(super) error: f32,
    /// The factor by which this cell's errors count.
    pub(super) weight: f32,
}
