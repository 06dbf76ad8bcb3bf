//! What is seen between the worlds: stars, the galaxy behind them, asteroids and dust.

mod asteroids;
mod backdrop;
mod dust;
mod sprite;
mod stars;
mod sun;

pub(super) use asteroids::{Asteroids, BeltHaze};
pub(super) use backdrop::Backdrop;
pub(super) use dust::Dust;
pub(super) use sprite::Sprite;
pub(super) use stars::Stars;
pub(super) use sun::Sun;
