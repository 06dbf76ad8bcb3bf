//! Tests of whole pictures.

use std::sync::Arc;

use glam::{DVec3, I64Vec3, UVec2, Vec2};

use super::*;
use crate::cameras::Viewpoint;
use crate::flight::{Controls, Flight, Ship, Status, TICKS_PER_SECOND, facing};
use crate::math::simd::{F32x16, LANES, gather, splat};
use crate::raster::{Camera, Pixel, Radiance, Rgb, luma};
use crate::universe::{Body, BodyKind, BodyState, Neighbourhood, Rng, Sector};

/// The first body of seed 42 that is `wanted`, searching outward from a sector.
fn find_body(from: Sector, wanted: impl Fn(&Body) -> bool) -> (Neighbourhood, Body) {
    let universe = Arc::new(Universe::new(42));
    let body =
        from.outward(9).flat_map(|sector| universe.system(sector).bodies).find(wanted).unwrap();
    (Neighbourhood::new(universe, body.address.sector), body)
}

/// A planet of this kind that has no rings.
fn plain_planet(kind: BodyKind) -> (Neighbourhood, Body) {
    find_body(Sector::ORIGIN, |body| {
        body.kind == kind && body.rings.is_none() && !body.address.is_moon()
    })
}

/// The unit vector from a world to its star.
fn sunward(neighbourhood: &Neighbourhood, world: &BodyState) -> DVec3 {
    (neighbourhood.system_in(world.body.address.sector).unwrap().centre - world.position)
        .normalize()
}

/// A flight that is at rest over the ground, `outward` metres from the world's centre.
fn hover(
    neighbourhood: &Neighbourhood,
    world: &BodyState,
    outward: DVec3,
    forward: DVec3,
) -> Flight {
    let position = world.position + outward;
    Flight::new(
        neighbourhood.clone(),
        Ship::new(position, world.ground_velocity(position), facing(forward, outward)),
    )
}

fn render_sized(
    scene: &mut Scene,
    flight: &Flight,
    size: UVec2,
    tan_half_fov: Vec2,
) -> Framebuffer {
    let camera = Camera::new(flight.ship.attitude.as_quat(), size, tan_half_fov);
    let view = View::new(flight, Viewpoint::cockpit(flight), camera, false);
    render_view(scene, &view, &[ShipPose::of(flight)]).0
}

fn render_view(scene: &mut Scene, view: &View, ships: &[ShipPose]) -> (Framebuffer, Overlay) {
    let (mut frame, mut overlay) = (Framebuffer::default(), Overlay::default());
    overlay.reset(view.camera.size);
    scene.draw(view, ships, &mut frame, &mut overlay);
    assert!(frame.pixels().all(|pixel| pixel.light.is_finite()));
    (frame, overlay)
}

/// A 64 by 64 view with no cockpit, from `offset` metres off a flight's ship in the sector's axes.
fn outside_view(flight: &Flight, offset: DVec3, forward: DVec3, up: DVec3) -> View<'_> {
    let viewpoint = Viewpoint::outside(offset, facing(forward, up));
    let camera = Camera::new(viewpoint.attitude.as_quat(), UVec2::splat(64), Vec2::splat(0.7));
    View::new(flight, viewpoint, camera, false)
}

fn render_ships(view: &View, ships: &[ShipPose]) -> Framebuffer {
    render_view(&mut Scene::new(view.neighbourhood.universe()), view, ships).0
}

/// The pixel that shows a point in the sector's coordinates.
fn pixel_at(frame: &Framebuffer, view: &View, point: DVec3) -> Pixel {
    frame.pixel(
        view.camera.project_visible(view.offset_to(point)).expect("the point should be in view"),
    )
}

fn render(scene: &mut Scene, flight: &Flight) -> Framebuffer {
    render_sized(scene, flight, UVec2::splat(64), Vec2::splat(0.7))
}

fn render_fresh(flight: &Flight) -> Framebuffer {
    render(&mut Scene::new(flight.neighbourhood().universe()), flight)
}

fn centre_tone(frame: &Framebuffer) -> Rgb {
    frame.pixel(frame.size.as_vec2() / 2.0).tone()
}

/// The difference in tone of each pixel's most changed channel, averaged over the picture.
fn mean_change(a: &Framebuffer, b: &Framebuffer) -> f32 {
    let changes =
        a.pixels().zip(b.pixels()).map(|(a, b)| (a.tone() - b.tone()).abs().max_element());
    changes.sum::<f32>() / a.radiances.len() as f32
}

#[test]
fn a_planet_is_round_in_a_wide_view() {
    let (neighbourhood, body) = plain_planet(BodyKind::Barren);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let flight = hover(&neighbourhood, &world, DVec3::X * 3.0 * body.radius, DVec3::NEG_X);
    let frame = render_sized(
        &mut Scene::new(neighbourhood.universe()),
        &flight,
        UVec2::new(200, 100),
        Vec2::new(1.4, 0.7),
    );
    let on_planet =
        |pixel: Pixel| if pixel.inverse_distance < 0.1 { 1.0 - pixel.transmittance } else { 0.0 };
    let width: f32 = frame.pixels().skip(50 * 200).take(200).map(on_planet).sum();
    let height: f32 = frame.pixels().skip(100).step_by(200).take(85).map(on_planet).sum();
    let exact = 100.0 / 0.7 / 8.0_f32.sqrt();
    assert!((width - exact).abs() < 0.6 && (height - exact).abs() < 0.6, "{width} by {height}");
}

#[test]
fn terrain_has_no_cracks_at_any_height() {
    let mut rng = Rng::from_seed(1);
    let (neighbourhood, body) = find_body(Sector::ORIGIN, |body| {
        body.kind == BodyKind::Ice && body.pressure.is_none() && body.rings.is_none()
    });
    let (world, mut scene) = (
        neighbourhood.body_state(body.address, 0.0).unwrap(),
        Scene::new(neighbourhood.universe()),
    );
    for case in 0..400 {
        // Half of the spots are over the edges and corners of the cube.
        let local = if case % 2 == 0 {
            rng.direction()
        } else {
            (rng.direction() * 2.0).round().signum().with_x(rng.pick(&[1.0, 0.3])).normalize()
        };
        let up = body.rotation(0.0) * local;
        let height = 2.5 * (body.radius / 12.0).powf(rng.unit());
        let flight = hover(
            &neighbourhood,
            &world,
            up * (body.ground_radius(local) + height),
            rng.direction() * 0.1 - up,
        );
        let frame = render_sized(&mut scene, &flight, UVec2::splat(64), Vec2::splat(0.45));
        assert!(
            frame.pixels().all(|pixel| pixel.transmittance == 0.0),
            "sky shows through at {height} m"
        );
    }
}

#[test]
fn a_picture_at_rest_does_not_depend_on_what_was_drawn_before() {
    let (neighbourhood, body) = plain_planet(BodyKind::Temperate);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let view = |up: DVec3| {
        hover(
            &neighbourhood,
            &world,
            up * body.max_surface_radius(),
            up.any_orthonormal_vector() - up,
        )
    };
    let mut scene = Scene::new(neighbourhood.universe());
    let mut rng = Rng::from_seed(2);
    (0..50).for_each(|_| drop(render(&mut scene, &view(rng.direction()))));
    let flight = view(sunward(&neighbourhood, &world));
    assert_eq!(render(&mut scene, &flight), render_fresh(&flight));
}

#[test]
fn a_picture_in_motion_does_not_depend_on_the_frame_rate() {
    let (neighbourhood, body) = plain_planet(BodyKind::Barren);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    for is_cruising in [false, true] {
        let mut flight = hover(&neighbourhood, &world, DVec3::Y * 3.0 * body.radius, DVec3::X);
        flight.ship.velocity += DVec3::X * 800.0;
        flight.assist = crate::flight::Assist::Off;
        flight.set_cruise(is_cruising);
        let picture = |scene: &mut Scene, flight: &Flight, is_motion_reduced: bool| {
            let mut view = outside_view(flight, DVec3::ZERO, flight.ship.nose(), DVec3::Y);
            view.is_motion_reduced = is_motion_reduced;
            let (frame, overlay) = render_view(scene, &view, &[ShipPose::of(flight)]);
            (frame, overlay.dots().to_vec())
        };
        let [mut fresh, mut slow, mut fast] =
            [(); 3].map(|()| Scene::new(neighbourhood.universe()));
        for tick in 0..3 * TICKS_PER_SECOND {
            for (scene, frames_per_second) in [(&mut slow, 1), (&mut fast, 30)] {
                if tick % (TICKS_PER_SECOND / frames_per_second) == 0 {
                    picture(scene, &flight, false);
                }
            }
            flight.tick(Controls { thrust: DVec3::NEG_Z, ..Controls::IDLE });
        }
        assert_eq!(flight.is_cruising(), is_cruising);
        let expected = picture(&mut fresh, &flight, false);
        assert!(expected != picture(&mut fresh, &flight, true), "the picture should show dust");
        assert!(
            picture(&mut slow, &flight, false) == expected,
            "the picture differs at 1 frame a second"
        );
        assert!(
            picture(&mut fast, &flight, false) == expected,
            "the picture differs at 30 frames a second"
        );
    }
}

#[test]
fn the_ground_does_not_jitter_far_from_the_origin() {
    let (neighbourhood, body) =
        find_body(Sector(I64Vec3::splat(10_i64.pow(15))), |body| body.kind == BodyKind::Barren);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let up = sunward(&neighbourhood, &world);
    let ground = body.ground_radius(body.rotation(0.0).inverse() * up);
    let mut flight =
        hover(&neighbourhood, &world, up * (ground + 4.0), up.any_orthonormal_vector() - up);
    let mut scene = Scene::new(neighbourhood.universe());
    let mut last = render(&mut scene, &flight);
    for _ in 0..60 {
        flight.tick(Controls::IDLE);
        let frame = render(&mut scene, &flight);
        assert!(mean_change(&frame, &last) < 0.001);
        last = frame;
    }
}

#[test]
fn a_descent_to_the_sea_bed_has_no_sudden_change_except_at_the_surface() {
    /// The most that the mean pixel may change in a sixtieth of a second, as a share of full scale. Falling
    /// through a cloud comes nearest to it.
    const MAX_CHANGE: f32 = 0.1;
    /// The most that this change may grow from one frame to the next. Diving at the waves changes
    /// the picture quickly, but builds up to that gradually, which a cut or a pop would not.
    const MAX_GROWTH: f32 = 0.008;
    /// Metres from the surface within which the eye is passing through it.
    const SPLASH_M: f64 = 0.3;
    const TIME_LIMIT_S: f64 = 300.0;
    let (neighbourhood, body) = plain_planet(BodyKind::Ocean);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let mut rng = Rng::from_seed(3);
    let depth = |up: DVec3| body.radius - body.ground_radius(body.rotation(40.0).inverse() * up);
    let mut spots =
        (0..1000).map(|_| (sunward(&neighbourhood, &world) + rng.direction() * 0.6).normalize());
    let up = spots.find(|&up| depth(up) > 40.0).expect("the day side should have deep sea");
    let mut flight =
        hover(&neighbourhood, &world, up * 2.0 * body.radius, rng.direction() * 0.05 - up);

    let mut scene = Scene::new(neighbourhood.universe());
    let height = |flight: &Flight| flight.nearest().unwrap().height_of(flight.ship.position);
    let (mut last, mut last_jump) = (render(&mut scene, &flight), None);
    while flight.status() == Status::Flying {
        assert!(flight.time() < TIME_LIMIT_S, "the ship never reached the sea bed");
        (0..2).for_each(|_| _ = flight.tick(Controls { thrust: DVec3::NEG_Z, ..Controls::IDLE }));
        let (frame, height) = (render(&mut scene, &flight), height(&flight));
        let jump = (height.abs() > SPLASH_M).then(|| mean_change(&frame, &last));
        if let Some(jump) = jump {
            let growth = jump - last_jump.unwrap_or(jump);
            assert!(
                jump < MAX_CHANGE && growth < MAX_GROWTH,
                "{last_jump:?}, then {jump} at {height} m"
            );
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
    let (neighbourhood, body) = plain_planet(BodyKind::Temperate);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let max_transmittance = |up: DVec3| {
        let frame = render_fresh(&hover(
            &neighbourhood,
            &world,
            up * body.max_surface_radius(),
            up + up.any_orthonormal_vector() * 0.1,
        ));
        frame.pixels().map(|pixel| pixel.transmittance).fold(0.0, f32::max)
    };
    let noon = sunward(&neighbourhood, &world);
    assert!(max_transmittance(noon) < 0.2 && max_transmittance(-noon) > 0.8);
}

#[test]
fn a_moon_goes_dark_in_its_planets_shadow() {
    let (neighbourhood, moon) =
        find_body(Sector::ORIGIN, |body| body.address.is_moon() && body.kind == BodyKind::Barren);
    let planet = crate::universe::Address { moon: 0, ..moon.address };
    let alignment = |seconds: &u32| {
        let [moon, planet] = [moon.address, planet]
            .map(|address| neighbourhood.body_state(address, f64::from(*seconds)).unwrap());
        ((planet.position - moon.position).angle_between(sunward(&neighbourhood, &moon)) * 1e6)
            as u32
    };
    let noon_at = |seconds: u32| {
        let mut flight = Flight::new(
            neighbourhood.clone(),
            Ship::new(DVec3::ONE, DVec3::ZERO, facing(DVec3::X, DVec3::Y)),
        );
        for _ in 0..seconds * TICKS_PER_SECOND {
            flight.tick(Controls { brake: true, ..Controls::IDLE });
        }
        let world = neighbourhood.body_state(moon.address, flight.time()).unwrap();
        let up = sunward(&neighbourhood, &world);
        flight.relocate(hover(&neighbourhood, &world, up * 2.0 * moon.radius, -up).ship);
        luma(centre_tone(&render_fresh(&flight)))
    };
    let eclipse = (0..9000).min_by_key(alignment).unwrap();
    assert!(noon_at(eclipse) < 0.25 * noon_at(eclipse + 600));
}

#[test]
fn a_large_picture_is_the_same_on_any_number_of_threads() {
    let (neighbourhood, body) = plain_planet(BodyKind::Temperate);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let up = sunward(&neighbourhood, &world);
    let flight = hover(
        &neighbourhood,
        &world,
        up * body.radius * 1.06,
        up.any_orthonormal_vector() - up * 0.4,
    );
    let [alone, pair, many] = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut scene = Scene::new(neighbourhood.universe());
        pool.install(|| {
            render_sized(&mut scene, &flight, UVec2::new(400, 200), Vec2::new(1.4, 0.7))
        })
    });
    assert!(alone == pair && alone == many);
}

/// A flight in open space with no world near, whose nose is along -Z and whose roof is along +Y.
fn in_open_space() -> Flight {
    let neighbourhood = Neighbourhood::new(Arc::new(Universe::new(42)), Sector::ORIGIN);
    Flight::new(
        neighbourhood,
        Ship::new(DVec3::splat(1e3), DVec3::ZERO, facing(DVec3::NEG_Z, DVec3::Y)),
    )
}

#[test]
fn every_ship_is_drawn_with_its_own_exhaust() {
    let flight = in_open_space();
    let [mut left, mut right] = [flight.clone(), flight.clone()];
    left.ship.position += DVec3::new(-6.0, -15.0, 0.0);
    right.ship.position += DVec3::new(6.0, -15.0, 0.0);
    right.assist = crate::flight::Assist::Off;
    right.tick(Controls { thrust: DVec3::NEG_Z, ..Controls::IDLE });

    let view = outside_view(&flight, DVec3::ZERO, DVec3::NEG_Y, DVec3::NEG_Z);
    let frame = render_ships(&view, &[ShipPose::of(&left), ShipPose::of(&right)]);
    let behind_nozzle = DVec3::new(1.0, 0.0, 4.6);
    let [idle, burning] = [&left, &right].map(|other| {
        let distance = 1.0 / pixel_at(&frame, &view, other.ship.position).inverse_distance;
        assert!((15.0..16.5).contains(&distance), "the hull is {distance} m away");
        luma(pixel_at(&frame, &view, other.ship.position + behind_nozzle).light)
    });
    assert!(
        idle < 0.05 && burning > 0.2,
        "{idle} behind the idle ship, {burning} behind the other"
    );
}

#[test]
fn a_hull_that_the_eye_is_inside_is_not_drawn() {
    let flight = in_open_space();
    let view = outside_view(&flight, DVec3::Y * 0.9, DVec3::Z, DVec3::Y);
    assert_eq!(render_ships(&view, &[ShipPose::of(&flight)]), render_ships(&view, &[]));
}

/// The point of the ground in the direction `up` from a world's centre, at time zero.
fn ground_point(world: &BodyState, up: DVec3) -> DVec3 {
    world.position + up * world.body.ground_radius(world.body.rotation(0.0).inverse() * up)
}

/// A ship 10 m over a point of the ground.
fn ship_over(
    neighbourhood: &Neighbourhood,
    world: &BodyState,
    ground: DVec3,
    forward: DVec3,
) -> Flight {
    let outward = ground - world.position;
    hover(neighbourhood, world, outward + outward.normalize() * 10.0, forward)
}

/// The factor by which the ships change the brightness of a point, seen from `eye`.
fn brightening(flight: &Flight, ships: &[ShipPose], eye: DVec3, point: DVec3) -> f32 {
    let forward = (point - eye).normalize();
    let mut view =
        outside_view(flight, eye - flight.ship.position, forward, forward.any_orthonormal_vector());
    // This leaves out the dust that the ships raise.
    view.is_motion_reduced = true;
    let [with, without] =
        [ships, &[]].map(|ships| luma(pixel_at(&render_ships(&view, ships), &view, point).light));
    with / without
}

#[test]
fn each_ship_casts_its_shadow_under_itself_and_not_under_the_camera() {
    let (neighbourhood, body) = plain_planet(BodyKind::Barren);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let noon = sunward(&neighbourhood, &world);
    let (east, north) = noon.any_orthonormal_pair();
    let ground_at = |offset: DVec3| ground_point(&world, (noon * body.radius + offset).normalize());
    let spots = [ground_at(DVec3::ZERO), ground_at(north * 20.0)];
    let flights = spots.map(|spot| ship_over(&neighbourhood, &world, spot, north));
    let ships = flights.each_ref().map(ShipPose::of);

    let under_eye = ground_at(east * 25.0);
    let eye = under_eye + noon * 30.0;
    for spot in spots {
        let factor = brightening(&flights[0], &ships, eye, spot);
        assert!(factor < 0.3, "the ground under a ship keeps {factor} of its light");
    }
    assert_eq!(brightening(&flights[0], &ships, eye, under_eye), 1.0);
}

#[test]
fn the_lamp_lights_what_the_ship_faces_and_not_what_the_camera_faces() {
    let (neighbourhood, body) = plain_planet(BodyKind::Barren);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let midnight = -sunward(&neighbourhood, &world);
    let (ground, east) = (ground_point(&world, midnight), midnight.any_orthonormal_vector());
    let [facing_down, facing_up] = [-midnight, midnight].map(|forward| {
        let flight = ship_over(&neighbourhood, &world, ground, forward + east * 0.05);
        brightening(
            &flight,
            &[ShipPose::of(&flight)],
            ground + midnight * 25.0 + east * 25.0,
            ground,
        )
    });
    assert!(facing_down > 1.8, "the lamp brightens the ground by a factor of {facing_down}");
    assert_eq!(facing_up, 1.0);
}

/// What the air at noon does to grey light that comes from `distance` metres along a rising ray.
/// The eye is `height` radii over a temperate world.
fn seen_through_air(height: f64, distance: F32x16) -> Radiance {
    let (neighbourhood, body) = plain_planet(BodyKind::Temperate);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let up = sunward(&neighbourhood, &world);
    let ray = (up.any_orthonormal_vector() + up * 0.1).normalize();
    let flight = hover(&neighbourhood, &world, up * body.radius * (1.0 + height), ray);
    let view = outside_view(&flight, DVec3::ZERO, ray, up);
    let mut radiance = Radiance { light: 0.2.into(), transmittance: F32x16::ONE };
    let mut caches = Worlds::default();
    let worlds = caches.in_sight(&view, &[]);
    worlds.last().unwrap().apply_media(&mut radiance, &splat(ray.as_vec3a()), distance);
    radiance
}

#[test]
fn the_air_in_front_of_a_fragment_does_not_depend_on_the_others_in_its_batch() {
    const HEIGHT: f64 = 0.07;
    for distances in [[100.0, 1e12], [1e12, 100.0]] {
        let mixed = seen_through_air(HEIGHT, gather(|lane| distances[lane % 2]));
        let alone = distances.map(|distance| seen_through_air(HEIGHT, distance.into()));
        for lane in 0..LANES {
            assert_eq!(mixed.light.lane(lane), alone[lane % 2].light.lane(lane));
            assert_eq!(mixed.transmittance.lane(lane), alone[lane % 2].transmittance.lane(lane));
        }
    }
}

#[test]
fn something_near_in_high_air_is_seen_through_haze_and_not_through_the_sky() {
    let transmittance = seen_through_air(0.12, 100.0.into()).transmittance.lane(0);
    assert!(transmittance > 0.97, "100 m of thin air passes {transmittance} of the light");
}

/// The light from a point of a hull, in the ship's axes, seen from above at noon. The ship is
/// level, and `height` metres over the surface of a deep sea.
fn hull_light(height: f64, point: DVec3) -> Rgb {
    let (neighbourhood, body) = plain_planet(BodyKind::Ocean);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let mut rng = Rng::from_seed(4);
    let up = (0..1000)
        .map(|_| (sunward(&neighbourhood, &world) + rng.direction() * 0.4).normalize())
        .find(|&up| world.height_of(ground_point(&world, up)) < -50.0)
        .expect("the day side should have deep sea");
    let forward = up.any_orthonormal_vector();
    let flight = hover(&neighbourhood, &world, up * (body.radius + height), forward);
    let view = outside_view(&flight, up * 8.0, -up, forward);
    let frame = render_ships(&view, &[ShipPose::of(&flight)]);
    pixel_at(&frame, &view, flight.ship.position + flight.ship.attitude * point).light
}

#[test]
fn under_water_the_hull_loses_red_light_as_the_water_absorbs_it() {
    const WHITE_ROOF: DVec3 = DVec3::new(0.2, 0.5, 1.8);
    let [in_air, in_water] = [30.0, -40.0].map(|height| hull_light(height, WHITE_ROOF));
    // At this depth the water passes 35% of the red and 73% of the blue.
    let kept = in_water / in_air;
    assert!(
        (0.2..0.55).contains(&kept.x) && kept.x < 0.7 * kept.z,
        "the hull keeps {kept} of its light"
    );
}

#[test]
fn a_hull_is_not_darkened_by_its_own_shadow() {
    const WING: DVec3 = DVec3::new(2.4, -0.3, 1.8);
    let [low, in_space] = [30.0, 1e4].map(|height| luma(hull_light(height, WING)));
    assert!(low > 0.9 * in_space, "the wing has {low} near the sea, and {in_space} in space");
}

#[test]
fn terrain_shadows_agree_with_rays_marched_to_the_sun() {
    let (neighbourhood, body) = plain_planet(BodyKind::Desert);
    let world = neighbourhood.body_state(body.address, 0.0).unwrap();
    let (sun, mut rng, mut worlds) =
        (sunward(&neighbourhood, &world), Rng::from_seed(5), Worlds::default());
    let (mut deep, mut dark, mut open, mut lit) = (0, 0, 0, 0);
    for _ in 0..60 {
        let up = (sun * 0.15 + sun.cross(rng.direction()).normalize()).normalize();
        let flight = hover(&neighbourhood, &world, up * body.max_surface_radius(), sun);
        let view = outside_view(&flight, DVec3::ZERO, sun, up);
        let in_sight = worlds.in_sight(&view, &[]);
        for _ in 0..20 {
            let ground = ground_point(&world, (up + rng.direction() * 0.06).normalize());
            // The least angle by which a ray to the sun clears the ground.
            let ranges = (2..40).map(|step| f64::from(step) * 0.003 * body.radius);
            let clearance = ranges
                .map(|range| world.altitude_of(ground + sun * range, 0.0) / range)
                .fold(f64::MAX, f64::min);
            let shadow = in_sight.last().unwrap().terrain_shadow_at(view.offset_to(ground));
            (deep, dark) = (
                deep + u32::from(clearance < -0.2),
                dark + u32::from(clearance < -0.2 && shadow > 0.5),
            );
            (open, lit) = (
                open + u32::from(clearance > 0.05),
                lit + u32::from(clearance > 0.05 && shadow < 0.5),
            );
        }
    }
    assert!(
        deep > 30 && open > 300 && 100 * dark > 90 * deep && 100 * lit > 98 * open,
        "{dark} of {deep}, {lit} of {open}"
    );
}

#[test]
fn weather_and_life_depend_only_on_the_moment_and_never_flash() {
    for seed in 0..10 {
        let mut flight = "surface".parse::<crate::places::Place>().unwrap().start(seed).unwrap();
        let mut scene = Scene::new(flight.neighbourhood().universe());
        let mut last = render(&mut scene, &flight);
        for _ in 0..90 {
            (0..4).for_each(|_| _ = flight.tick(Controls::IDLE));
            let frame = render(&mut scene, &flight);
            assert!(mean_change(&frame, &last) < 0.02, "seed {seed}");
            last = frame;
        }
        assert!(last == render_fresh(&flight), "seed {seed}");
    }
}
