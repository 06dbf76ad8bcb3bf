//! What pilots on one server know of each other: where they are, their wings, their chat, and the ships that they have left.
//!
//! Each game publishes a [`Presence`] to the [`Hub`], and reads a [`ServerView`] back. No game ever waits for
//! another, or changes another's flight. A `server_time` is in real seconds since the server started.

mod badge;
mod chat;
mod disclosure;
mod formation;
mod hub;
mod parking;
mod presence;
mod roll;
mod seat;
mod ship_state;

pub(crate) use badge::{Applicant, Badge, GUEST_MARK, PilotId, speaker_of, usual_color};
pub(crate) use chat::{Audience, MAX_LINE_COLUMNS, Message, Speech};
pub(crate) use disclosure::{Disclosure, Relation, Standing, disclosure};
pub(crate) use formation::{Formation, slot};
pub(crate) use hub::{Hub, Request, ServerView};
pub(crate) use parking::{LeftShip, ParkingLot};
pub(crate) use presence::{Pilot, Presence, Role, SharedRun, describe_place};
pub(crate) use seat::{SeatId, WingPlace};
pub(crate) use ship_state::{ShipState, Viewer};
