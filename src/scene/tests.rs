//! Whole pictures: round, unbroken, steady, and the same from any address.

use std::sync::Arc;

use glam::{I64Vec3, UVec2, Vec2};

use super::*;
use crate::flight::{Controls, Ship, Status, facing};
use crate::raster::{Pixel, Rgb, luma};
use crate::universe::{Body, Dice, Fix, Kind, Sector};

fn find(from: Sector, wanted: impl Fn(&Body) -> bool) -> (Locale, Body) {
    let universe = Arc::new(Universe::new(42));
    let body =
        from.outward(9).flat_map(|sector| universe.system(sector).bodies).find(wanted).unwrap();
    (Locale::new(universe, body.address.sector), body)
}

fn plain(kind: Kind) -> (Locale, Body) {
    find(Sector::ORIGIN, |body| {
        body.kind == kind && body.rings.is_none() && !body.address.is_moon()
    })
}

fn sunward(locale: &Locale, fix: &Fix) -> DVec3 {
    (locale.site(fix.body.address.sector).unwrap().centre - fix.position).normalize()
}

/// A ship that stands still, `outward` from the body's centre.
fn hover(locale: &Locale, fix: &Fix, outward: DVec3, forward: DVec3) -> Flight {
    let position = fix.position + outward;
    Flight::new(
        locale.clone(),
        Ship::new(position, fix.ground_velocity(position), facing(forward, outward)),
    )
}

fn paint_sized(scene: &mut Scene, flight: &Flight, size: UVec2, half_view: Vec2) -> Framebuffer {
    let (mut frame, mut overlay) = (Framebuffer::default(), Overlay::default());
    overlay.reset(size);
    scene.draw(
        flight,
        Viewpoint::cockpit(flight),
        Camera::new(flight.ship.attitude.as_quat(), size, half_view),
        &mut frame,
        &mut overlay,
    );
    assert!(frame.pixels.iter().all(|pixel| pixel.light.is_finite()));
    frame
}

fn paint(scene: &mut Scene, flight: &Flight) -> Framebuffer {
    paint_sized(scene, flight, UVec2::splat(64), Vec2::splat(0.7))
}

fn paint_once(flight: &Flight) -> Framebuffer {
    paint(&mut Scene::new(flight.locale().universe()), flight)
}

fn middle(frame: &Framebuffer) -> Rgb {
    frame.pixel(frame.size.as_vec2() / 2.0).tone()
}

/// The mean change in tone of a pixel's most changed channel.
fn change(a: &Framebuffer, b: &Framebuffer) -> f32 {
    let changes =
        a.pixels.iter().zip(&b.pixels).map(|(a, b)| (a.tone() - b.tone()).abs().max_element());
    changes.sum::<f32>() / a.pixels.len() as f32
}

#[test]
fn a_planet_is_round_in_a_wide_view() {
    let (locale, body) = plain(Kind::Barren);
    let fix = locale.fix(body.address, 0.0).unwrap();
    let flight = hover(&locale, &fix, DVec3::X * 3.0 * body.radius, DVec3::NEG_X);
    let frame = paint_sized(
        &mut Scene::new(locale.universe()),
        &flight,
        UVec2::new(200, 100),
        Vec2::new(1.4, 0.7),
    );
    let on_planet = |pixel: &Pixel| if pixel.nearness < 0.1 { 1.0 - pixel.clarity } else { 0.0 };
    let width: f32 = frame.pixels[50 * 200..][..200].iter().map(on_planet).sum();
    let height: f32 = frame.pixels[100..].iter().step_by(200).take(85).map(on_planet).sum();
    let exact = 100.0 / 0.7 / 8.0_f32.sqrt();
    assert!((width - exact).abs() < 0.6 && (height - exact).abs() < 0.6, "{width} by {height}");
}

#[test]
fn terrain_has_no_cracks_at_any_height() {
    let mut dice = Dice::loose(1);
    let (locale, body) = find(Sector::ORIGIN, |body| {
        body.kind == Kind::Ice && body.pressure.is_none() && body.rings.is_none()
    });
    let (fix, mut scene) = (locale.fix(body.address, 0.0).unwrap(), Scene::new(locale.universe()));
    for case in 0..400 {
        // Half of the spots are over the edges and corners of the cube.
        let local = if case % 2 == 0 {
            dice.direction()
        } else {
            (dice.direction() * 2.0).round().signum().with_x(dice.pick(&[1.0, 0.3])).normalize()
        };
        let up = body.rotation(0.0) * local;
        let height = 2.5 * (body.radius / 12.0).powf(dice.unit());
        let flight = hover(
            &locale,
            &fix,
            up * (body.ground_radius(local) + height),
            dice.direction() * 0.1 - up,
        );
        let frame = paint_sized(&mut scene, &flight, UVec2::splat(64), Vec2::splat(0.45));
        assert!(
            frame.pixels.iter().all(|pixel| pixel.clarity == 0.0),
            "sky shows through at {height} m"
        );
    }
}

#[test]
fn a_picture_does_not_depend_on_what_was_drawn_before() {
    let (locale, body) = plain(Kind::Temperate);
    let fix = locale.fix(body.address, 0.0).unwrap();
    let view =
        |up: DVec3| hover(&locale, &fix, up * body.summit(), up.any_orthonormal_vector() - up);
    let mut scene = Scene::new(locale.universe());
    let mut dice = Dice::loose(2);
    (0..50).for_each(|_| drop(paint(&mut scene, &view(dice.direction()))));
    let flight = view(sunward(&locale, &fix));
    assert_eq!(paint(&mut scene, &flight).pixels, paint_once(&flight).pixels);
}

#[test]
fn the_ground_holds_still_in_sector_ten_to_the_fifteenth() {
    let (locale, body) =
        find(Sector(I64Vec3::splat(10_i64.pow(15))), |body| body.kind == Kind::Barren);
    let fix = locale.fix(body.address, 0.0).unwrap();
    let up = sunward(&locale, &fix);
    let ground = body.ground_radius(body.rotation(0.0).inverse() * up);
    let mut flight = hover(&locale, &fix, up * (ground + 4.0), up.any_orthonormal_vector() - up);
    let mut scene = Scene::new(locale.universe());
    let mut last = paint(&mut scene, &flight);
    for _ in 0..60 {
        flight.tick(Controls::IDLE);
        let frame = paint(&mut scene, &flight);
        assert!(change(&frame, &last) < 0.001);
        last = frame;
    }
}

#[test]
fn from_orbit_to_the_sea_bed_no_frame_jumps_but_the_splash() {
    /// The most that the mean pixel may change in a sixtieth of a second, as a share of full scale.
    /// Rushing at the waves comes near that, but only by degrees; a cut or a pop would be sudden.
    const BOUND: f32 = 0.05;
    const SUDDEN: f32 = 0.008;
    /// Metres from the surface within which the eye is passing through it.
    const SPLASH: f64 = 0.3;
    let (locale, body) = plain(Kind::Ocean);
    let fix = locale.fix(body.address, 0.0).unwrap();
    let mut dice = Dice::loose(3);
    let depth = |up: DVec3| body.radius - body.ground_radius(body.rotation(40.0).inverse() * up);
    let mut spots =
        std::iter::repeat_with(|| (sunward(&locale, &fix) + dice.direction() * 0.6).normalize());
    let up = spots.find(|&up| depth(up) > 40.0).unwrap();
    let mut flight = hover(&locale, &fix, up * 2.0 * body.radius, dice.direction() * 0.05 - up);

    let mut scene = Scene::new(locale.universe());
    let height = |flight: &Flight| flight.nearest().unwrap().height_of(flight.ship.position);
    let (mut last, mut last_jump) = (paint(&mut scene, &flight), None);
    while flight.status() == Status::Flying {
        (0..2).for_each(|_| _ = flight.tick(Controls { thrust: DVec3::NEG_Z, ..Controls::IDLE }));
        let (frame, height) = (paint(&mut scene, &flight), height(&flight));
        let jump = (height.abs() > SPLASH).then(|| change(&frame, &last));
        if let Some(jump) = jump {
            let growth = jump - last_jump.unwrap_or(jump);
            assert!(jump < BOUND && growth < SUDDEN, "{last_jump:?}, then {jump} at {height} m");
        }
        (last, last_jump) = (frame, jump);
    }
    assert!(
        flight.is_underwater()
            && matches!(flight.status(), Status::Landed(_))
            && flight.time() > 30.0
    );
}

#[test]
fn the_day_sky_hides_the_stars_and_the_night_sky_does_not() {
    let (locale, body) = plain(Kind::Temperate);
    let fix = locale.fix(body.address, 0.0).unwrap();
    let clearest = |up: DVec3| {
        let frame = paint_once(&hover(
            &locale,
            &fix,
            up * body.summit(),
            up + up.any_orthonormal_vector() * 0.1,
        ));
        frame.pixels.iter().map(|pixel| pixel.clarity).fold(0.0, f32::max)
    };
    let noon = sunward(&locale, &fix);
    assert!(clearest(noon) < 0.2 && clearest(-noon) > 0.8);
}

#[test]
fn a_moon_goes_dark_in_its_planets_shadow() {
    let (locale, moon) =
        find(Sector::ORIGIN, |body| body.address.is_moon() && body.kind == Kind::Barren);
    let planet = crate::universe::Address { moon: 0, ..moon.address };
    let alignment = |seconds: &u32| {
        let [moon, planet] =
            [moon.address, planet].map(|address| locale.fix(address, f64::from(*seconds)).unwrap());
        ((planet.position - moon.position).angle_between(sunward(&locale, &moon)) * 1e6) as u32
    };
    let noon_at = |seconds: u32| {
        let mut flight = Flight::new(
            locale.clone(),
            Ship::new(DVec3::ONE, DVec3::ZERO, facing(DVec3::X, DVec3::Y)),
        );
        while flight.time() < f64::from(seconds) {
            flight.tick(Controls { brake: true, ..Controls::IDLE });
        }
        let fix = locale.fix(moon.address, flight.time()).unwrap();
        let up = sunward(&locale, &fix);
        flight.relocate(hover(&locale, &fix, up * 2.0 * moon.radius, -up).ship);
        luma(middle(&paint_once(&flight)))
    };
    let eclipse = (0..9000).min_by_key(alignment).unwrap();
    assert!(noon_at(eclipse) < 0.25 * noon_at(eclipse + 600));
}

#[test]
fn a_large_picture_is_the_same_on_any_number_of_threads() {
    let (locale, body) = plain(Kind::Temperate);
    let fix = locale.fix(body.address, 0.0).unwrap();
    let up = sunward(&locale, &fix);
    let flight =
        hover(&locale, &fix, up * body.radius * 1.06, up.any_orthonormal_vector() - up * 0.4);
    let [alone, pair, many] = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut scene = Scene::new(locale.universe());
        pool.install(|| {
            paint_sized(&mut scene, &flight, UVec2::new(400, 200), Vec2::new(1.4, 0.7)).pixels
        })
    });
    assert!(alone == pair && alone == many);
}
