//! The list of everything that makes sense now, which Enter opens.

use super::Menu;
use crate::game::command::Command;
use crate::game::features::{self, FEATURES, targets};
use crate::game::play::Context;

pub(crate) fn open(cx: &mut Context) {
    cx.open(Menu::large("Actions", rows).with_rows_for_searches(targets::rows_of_bodies));
}

/// The suggested command comes first.
fn rows(cx: &Context) -> Vec<Command> {
    let listed = FEATURES.iter().filter(|feature| feature.is_listed(cx));
    let mut rows: Vec<Command> = listed.flat_map(|feature| feature.rows(cx)).collect();
    if let Some(suggested) = features::suggestion(cx) {
        rows.sort_by_key(|row| row.id() != suggested.id());
    }
    rows
}
