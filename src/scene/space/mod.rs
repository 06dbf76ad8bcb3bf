//! What is seen between the worlds: suns, stars, the galaxy behind them, asteroids and dust.

mod asteroid_sprites;
mod asteroids;
mod belt_haze;
mod deep_sky;
mod dust;
mod galaxy;
mod remnants;
mod starfield;
mod sun;

pub(super) use asteroid_sprites::AsteroidSprite;
pub(super) use asteroids::{Asteroids, belt_in_sight};
pub(super) use belt_haze::BeltHaze;
pub(super) use deep_sky::{DeepSky, StarChances};
pub(super) use dust::draw_dust;
pub(super) use galaxy::Galaxy;
pub(super) use remnants::Remnant;
pub(super) use starfield::Starfield;
pub(super) use sun::Sun;
