//! Wording that several layers share: quantities with units, and messages about mistyped words.

mod suggestions;
pub(crate) mod units;

use crate::universe::{Body, BodyKind};
pub(crate) use suggestions::{look_up, quoted, unknown};

/// A body's kind in everyday words, such as "ice moon".
pub(crate) fn describe_kind(body: &Body) -> String {
    match body.kind {
        BodyKind::Star => "star".into(),
        BodyKind::GasGiant => "gas giant".into(),
        kind if body.address.is_moon() => format!("{} moon", kind.label()),
        kind => format!("{} world", kind.label()),
    }
}
