//! Pins that need the crate's internals. `docs/architecture.md` lists all the pins.

#[path = "../../tests/pins/cases.rs"]
pub(crate) mod cases;
mod courses_and_trails;
mod share_codes;
mod sights_and_surveys;
mod universe_survey;
