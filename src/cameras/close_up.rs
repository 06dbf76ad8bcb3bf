//! A view that has turned to a subject, and closed in on it.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::follow::Horizon;
use super::subject::{Outlook, Subject};
use super::{Focus, Framing, TAN_HALF_FOV, Viewpoint};
use crate::flight::facing;
use crate::math::smoothstep64;

/// The zooms that can frame a subject, before a small picture's longer lens.
pub(super) const ZOOMS: RangeInclusive<f64> = 0.55..=20.0;

/// The view depends only on this and the flight, so a track needs to keep nothing else. It stores these fields by their order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CloseUp {
    pub(crate) subject: Subject,
    /// The flight's time when the view began to turn, in seconds.
    since: f64,
    /// Where it turned from, unless that was the ordinary view.
    from: Option<Aim>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Aim {
    /// These two are in the ship's axes.
    offset: Vec3,
    turn: Quat,
    /// Before a small picture's longer lens.
    zoom: f32,
}

/// The zoom at which a subject fills its share of the view's height. A small picture's longer lens takes that to a half.
pub(super) fn zoom_to_frame(size_m: f32, range_m: f64) -> f64 {
    const SHARE: f64 = 0.37;
    SHARE * 2.0 * f64::from(TAN_HALF_FOV) * range_m / f64::from(size_m)
}

impl CloseUp {
    pub(super) fn new(subject: Subject, last: Option<&Self>, outlook: Outlook) -> Self {
        let flight = outlook.flight;
        let from = last.map(|last| {
            let view = last.apply(Viewpoint::cockpit(flight), outlook, Framing::default());
            let to_ship = flight.ship.attitude.inverse();
            Aim {
                offset: (to_ship * view.offset).as_vec3(),
                turn: (to_ship * view.attitude).as_quat(),
                zoom: view.zoom as f32,
            }
        });
        Self { subject, since: flight.time(), from }
    }

    pub(crate) fn age_s(&self, time: f64) -> f64 {
        time - self.since
    }

    /// With reduced motion the view cuts to its subject, and then cuts again now and then to keep up with it.
    pub(super) fn apply(
        &self,
        ordinary: Viewpoint,
        outlook: Outlook,
        framing: Framing,
    ) -> Viewpoint {
        const MOVE_S: f64 = 3.5;
        const STILL_S: f64 = 4.0;
        let flight = outlook.flight;
        let age_s = self.age_s(flight.time());
        let (time, progress) = match framing.is_motion_reduced {
            true => (self.since + ((age_s / STILL_S).floor() + 0.5) * STILL_S, 1.0),
            false => (flight.time(), age_s / MOVE_S),
        };
        let Some(to_subject) = self.subject.offset(outlook, time) else { return ordinary };
        let first = self.from.map_or(ordinary, |aim| {
            let axes = flight.ship.attitude;
            Viewpoint {
                zoom: f64::from(aim.zoom) * framing.lens(),
                ..Viewpoint::outside(
                    axes * aim.offset.as_dvec3(),
                    axes * aim.turn.as_dquat().normalize(),
                )
            }
        });
        let (turned, closed) =
            (smoothstep64(0.0, 0.75, progress), smoothstep64(0.2, 1.0, progress));
        let vantage = self.subject.vantage(flight);
        let offset = first.offset.lerp(vantage, closed);
        let attitude = facing(to_subject - offset, Horizon::of(flight).up());
        let zoom = zoom_to_frame(self.subject.size_m, to_subject.distance(vantage))
            .clamp(*ZOOMS.start(), *ZOOMS.end())
            * framing.lens();
        let zoom = first.zoom * (zoom / first.zoom).powf(closed);
        // The view opens out in the middle of a long turn, which a long lens would make a blur.
        let panning_zoom =
            (framing.lens() / first.attitude.angle_between(attitude).clamp(0.01, 1.0)).min(zoom);
        Viewpoint {
            attitude: first.attitude.slerp(attitude, turned).normalize(),
            zoom: zoom * (panning_zoom / zoom).powf((PI * turned).sin().max(0.0).sqrt()),
            has_cockpit: false,
            focus: Some(Focus {
                range_m: to_subject.distance(offset) as f32 + self.subject.size_m,
                strength: closed as f32,
            }),
            offset,
        }
    }

    pub(crate) fn is_plausible(&self) -> bool {
        let is_aimed = |aim: Aim| {
            (0.5..2.0).contains(&aim.turn.length())
                && (0.1..100.0).contains(&aim.zoom)
                && aim.offset.length() < 1e4
        };
        self.subject.is_plausible() && self.since.abs() < 1e18 && self.from.is_none_or(is_aimed)
    }
}
