//! Pins the parts of a released universe that `paledot sector` does not print. Saves and share
//! codes depend on all of them.

use std::sync::Arc;

use glam::{DQuat, DVec3, IVec3};

use super::cases::check_recorded_cases;
use crate::universe::{Belt, Neighbourhood, Sector, System, Universe, Wonder};

/// Each case reads `TOPIC SEED SECTOR RADIUS SECONDS`, and covers the cube of sectors with that
/// centre and radius at that time.
#[test]
fn pinned_survey_of_ground_spin_orbits_asteroids_and_wonders() {
    check_recorded_cases("survey.txt", |case| {
        let [topic, seed, centre, radius, time] = case.split(' ').collect::<Vec<_>>()[..] else {
            panic!("`{case}` should read TOPIC SEED SECTOR RADIUS SECONDS");
        };
        let universe = Arc::new(Universe::new(seed.parse().unwrap()));
        let time: f64 = time.parse().unwrap();
        let sectors = centre.parse::<Sector>().unwrap().cube(radius.parse().unwrap());
        let alone = |sector| Neighbourhood::single_sector(Arc::clone(&universe), sector);
        let lines = sectors.flat_map(|sector| match topic {
            "ground" => ground(&universe.system(sector)),
            "wonders" => wonder(&universe, sector).into_iter().collect(),
            "bodies" => bodies(&alone(sector), time),
            "asteroids" => asteroids(&alone(sector), time),
            "landmarks" if universe.wonder(sector).is_none() => Vec::new(),
            "landmarks" => landmark(&alone(sector), time).into_iter().collect(),
            _ => panic!("unknown topic `{topic}`"),
        });
        lines.map(|line| line + "\n").collect()
    });
}

/// Three heights on each solid body, and the place of one asteroid in the belt.
fn ground(system: &System) -> Vec<String> {
    let solid = system.bodies.iter().filter(|body| body.is_solid());
    let heights = solid.map(|body| {
        let heights =
            DVec3::AXES.map(|up| body.ground_radius((up + 0.3).normalize()) - body.radius);
        format!("{} {} ground {heights:.2?}", body.address, body.kind.label())
    });
    let asteroid = system.belt.as_ref().map(|belt| {
        let rock = asteroids_of_size(belt, 2).next().unwrap();
        format!("{} asteroid {:.2} {:.2}", system.sector, rock.centre, rock.radius)
    });
    heights.chain(asteroid).collect()
}

/// The kind of a sector's wonder, and where a landmark stands on its world or in its belt.
fn wonder(universe: &Universe, sector: Sector) -> Option<String> {
    let wonder = universe.wonder(sector)?;
    let foot = match wonder {
        Wonder::Adrift(landmark) | Wonder::Standing(_, landmark) => {
            format!(" {:.0}", landmark.base)
        }
        _ => String::new(),
    };
    Some(format!("{sector} {}{foot}", wonder.kind().title()))
}

/// Where each star, planet and moon is, how it moves, and how far it has turned.
fn bodies(neighbourhood: &Neighbourhood, time: f64) -> Vec<String> {
    let states = neighbourhood.systems().iter().flat_map(|site| site.locate_all(time));
    states
        .map(|state| {
            let body = state.body;
            format!(
                "{} at {:.2} moving {:.3} {} spin {:.9} rings {:.1?} air {:.3?}",
                body.address,
                state.position,
                state.velocity,
                orientation(body.rotation(time)),
                body.angular_velocity().length(),
                body.rings.map(|rings| [rings.inner, rings.outer]),
                body.pressure,
            )
        })
        .collect()
}

/// The place, tumble and shape of two asteroids of each size.
fn asteroids(neighbourhood: &Neighbourhood, time: f64) -> Vec<String> {
    let belt = neighbourhood
        .systems()
        .first()
        .and_then(|site| site.belt_within(f64::MAX, site.centre, time));
    let Some(state) = belt else { return Vec::new() };
    let rocks = (0..Belt::SIZES).flat_map(|size| asteroids_of_size(state.belt, size).take(2));
    rocks
        .map(|rock| {
            let directions = DVec3::AXES.into_iter().flat_map(|axis| [axis + 0.3, 0.2 - axis]);
            let shape: Vec<f32> =
                directions.map(|way| rock.shape()(way.normalize().as_vec3a())).collect();
            format!(
                "{} mineral {} at {:.2} radius {:.2} {} shape {shape:.3?}",
                neighbourhood.sector(),
                rock.mineral as u8,
                state.centre + state.rotation * rock.centre,
                rock.radius,
                orientation(state.rotation * rock.tumble(time)),
            )
        })
        .collect()
}

/// Where a sector's landmark has been carried to by its world or its belt.
fn landmark(neighbourhood: &Neighbourhood, time: f64) -> Option<String> {
    let landmark = neighbourhood.landmark(neighbourhood.sector(), time)?;
    Some(format!(
        "{} {} at {:.2} size {:.2} {}",
        neighbourhood.sector(),
        landmark.kind.title(),
        landmark.base,
        landmark.size,
        orientation(landmark.axes),
    ))
}

/// The asteroids of one size along a stretch of the belt's centre line.
fn asteroids_of_size(belt: &Belt, size: usize) -> impl Iterator<Item = crate::universe::Asteroid> {
    const CELLS: i32 = 200;
    let first = Belt::cell_of(size, DVec3::X * belt.radius);
    (0..CELLS).filter_map(move |step| belt.asteroid(size, first + IVec3::Z * step))
}

/// Two axes describe a rotation without the quaternion's ambiguous sign.
pub(super) fn orientation(rotation: DQuat) -> String {
    format!("x {:.5} y {:.5}", rotation * DVec3::X, rotation * DVec3::Y)
}
