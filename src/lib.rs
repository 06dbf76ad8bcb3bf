//! paledot, a space-flight simulator for the terminal.
//!
//! The crate is a program, and its one public item runs it. `docs/architecture.md` maps the code.

#[cfg(test)]
#[path = "../tests/benchmarks/peers.rs"]
mod benchmarks;
mod cameras;
mod display;
mod flight;
mod game;
mod host;
mod logbook;
mod math;
mod multiplayer;
#[cfg(test)]
mod pins;
mod places;
mod raster;
mod scene;
mod script;
mod settings;
mod sim;
mod sound;
mod steering;
mod store;
mod term;
mod text;
mod track;
mod ui;
mod universe;
mod wildlife;

pub use host::run;
