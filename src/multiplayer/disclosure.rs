//! What a viewer may know of a pilot. The hub and the store both ask here, and tell a game nothing more, so no list, page,
//! map, notice or query can show more.

use strum::IntoStaticStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Disclosure {
    Nothing,
    /// Their times and scores stand, with no name. Nothing says where they are, or where they have been.
    Anonymous,
    /// Their call sign, their ship, their words and their finds.
    Everything,
}

/// What the pilot is to the viewer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    Own,
    /// A pilot who hides is in a wing only by joining it.
    Wingmate,
    Stranger,
    /// One plays at this machine, and the other on a server that uses the same logbook.
    Apart,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Listed,
    Hidden,
    Banned,
}

pub(crate) fn disclosure(standing: Standing, relation: Relation) -> Disclosure {
    match (standing, relation) {
        (_, Relation::Own) => Disclosure::Everything,
        (Standing::Banned, _) | (_, Relation::Apart) => Disclosure::Nothing,
        (Standing::Hidden, Relation::Stranger) => Disclosure::Anonymous,
        (Standing::Hidden, Relation::Wingmate) | (Standing::Listed, _) => Disclosure::Everything,
    }
}
