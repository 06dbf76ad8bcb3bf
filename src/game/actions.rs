//! Everything that the action list offers: what each action is called, when it applies, and what it does.

use strum::VariantArray;

use super::Game;
use super::company::CompanyAction;
use super::racing::RaceMeeting;
use super::rewind::REWIND_SECONDS;
use super::tutorial::Topic;
use crate::flight::{Assist, AttitudeHold, Autopilot, Manoeuvre, Status, Target, Task};
use crate::places::RacePlace;
use crate::settings::Action;
use crate::sim::{SimCommand, nearest_course_place, nearest_moon, nearest_station};
use crate::ui::Map;
use crate::universe::{Address, Body, CourseId, CourseKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ListedAction {
    /// Whatever a key does.
    Key(Action),
    Autopilot(Task),
    Plan(Manoeuvre),
    PlanByHand,
    AdjustBurn,
    WarpToBurn,
    FaceBurn,
    CancelBurn,
    UndoBurn,
    TargetStation,
    TargetMoon,
    TargetBody(Address),
    PickSite,
    Undock,
    SetAssist(Assist),
    Rewind,
    Respawn,
    Skill(Topic),
    EndLesson,
    Race(RacePlace),
    RestartRace,
    LeaveRace,
    RaceTheRecord,
    WatchBestRun,
    OpenReplay,
    AskForHelp,
    Company(CompanyAction),
}

/// An action as the list shows it now.
pub(super) struct Offer {
    pub(super) action: ListedAction,
    pub(super) title: String,
    /// The key that does the same.
    pub(super) key: Option<Action>,
    /// What it does, or why it cannot be done.
    pub(super) detail: Result<&'static str, String>,
}

impl Offer {
    pub(super) fn new(
        action: ListedAction,
        title: impl Into<String>,
        detail: &'static str,
    ) -> Self {
        let key = if let ListedAction::Key(key) = action { Some(key) } else { None };
        Self { action, title: title.into(), key, detail: Ok(detail) }
    }

    fn with_key(self, key: Action) -> Self {
        Self { key: Some(key), ..self }
    }

    pub(super) fn unless<T>(self, check: Result<T, impl ToString>) -> Self {
        Self { detail: check.map_err(|refusal| refusal.to_string()).and(self.detail), ..self }
    }
}

impl Game {
    /// The actions that make sense now. The suggested one comes first, and those that cannot be done come last.
    pub(super) fn offers(&self) -> Vec<Offer> {
        let mut offers = match self.sim.is_wrecked() {
            _ if self.flight().race().is_some() => {
                [self.offers_in_a_race(), self.offers_of_races(), self.offers_of_company()]
                    .into_iter()
                    .flatten()
                    .collect()
            }
            true => self.offers_of_rewinds(),
            false => [
                Self::offers_for_the_burn,
                Self::offers_of_trips,
                Self::offers_of_company,
                Self::offers_of_signals,
                Self::offers_of_races,
                Self::offers_of_plans,
                Self::offers_of_modes,
                Self::offers_of_rewinds,
                Self::offers_of_lessons,
            ]
            .into_iter()
            .flat_map(|offers| offers(self))
            .collect(),
        };
        let key = |action, title, detail| Offer::new(ListedAction::Key(action), title, detail);
        offers.extend([
            key(Action::Mark, "Bookmark this spot", ""),
            key(Action::ReturnToMark, "Fly back to the mark", "")
                .unless(self.sim.helm().mark.as_ref().ok_or("no spot is marked")),
            Offer {
                key: self.flight().race().is_none().then_some(Action::Replay),
                ..Offer::new(ListedAction::OpenReplay, "Replay, save a clip", "")
            },
            key(Action::Map, "Map", ""),
            key(Action::Logbook, "Logbook", ""),
            key(Action::Share, "Share this view", ""),
        ]);
        let suggested = self.suggestion().map(|suggestion| suggestion.action);
        offers.sort_by_key(|offer| (offer.detail.is_err(), Some(offer.action) != suggested));
        offers
    }

    /// The bodies of the system that the ship is in. They are too many to list, so only a search finds them.
    pub(super) fn offers_of_bodies(&self) -> Vec<Offer> {
        let flight = self.flight();
        let offer = |body: &Body| {
            let name = self.universe().name_of(body.address);
            Offer::new(ListedAction::TargetBody(body.address), format!("Target {name}"), "")
        };
        let systems = flight.neighbourhood().systems_around(flight.ship.position);
        systems
            .filter(|_| flight.race().is_none())
            .flat_map(|placed| &placed.system.bodies)
            .map(offer)
            .collect()
    }

    fn offers_for_the_burn(&self) -> Vec<Offer> {
        use ListedAction::{AdjustBurn, Autopilot, CancelBurn, FaceBurn, WarpToBurn};
        let offers = vec![
            Offer::new(
                Autopilot(Task::Burn),
                "Fly the burn by autopilot",
                "Warps to the burn, and makes it on thrusters.",
            )
            .with_key(Action::Go),
            Offer::new(
                WarpToBurn,
                "Warp to the burn, to fly it",
                "Faces the burn and stops just before it. You work the throttle.",
            ),
            Offer::new(
                AdjustBurn,
                "Adjust the burn",
                "On the map, the arrows change its time and its parts.",
            )
            .with_key(Action::Map),
            Offer::new(FaceBurn, "Face the burn", "Holds the nose on the pink diamond.")
                .with_key(Action::FaceTarget),
            Offer::new(CancelBurn, "Cancel or undo the plan", ""),
        ];
        if self.flight().burn().is_some() { offers } else { Vec::new() }
    }

    fn offers_of_trips(&self) -> Vec<Offer> {
        let (flight, target) = (self.flight(), self.sim.target());
        let name = target.map_or("the target", |target| target.name());
        let world = target.and_then(|target| target.world()).map_or(name, |world| &world.name);
        let with_port = self.sim.target_with_port();
        let trip = |task, title: String| {
            Offer::new(ListedAction::Autopilot(task), title, "The autopilot does it.").unless(
                Autopilot::engage(
                    task,
                    if task == Task::Dock { with_port.as_ref() } else { target },
                    flight,
                ),
            )
        };
        let keyed =
            |offer: Offer, key, has_key: bool| if has_key { offer.with_key(key) } else { offer };
        let (has_port, is_docked) =
            (self.has_port_to_dock_at(), matches!(flight.status(), Status::Docked(_)));
        let aim = |action, kind: &str, found: Option<Target>| {
            let found = found.filter(|found| Some(found) != target)?;
            Some(Offer::new(action, format!("Target {kind}: {}", found.name()), "The nearest one."))
        };
        let has_ground = target.and_then(|target| target.world()).filter(|world| world.is_solid());
        let offers = [
            is_docked.then(|| {
                Offer::new(ListedAction::Undock, "Undock", "").with_key(Action::ThrottleUp)
            }),
            Some(keyed(
                trip(Task::Go, format!("Go to {name}")),
                Action::Go,
                flight.burn().is_none(),
            )),
            (has_port && !is_docked).then(|| {
                trip(
                    Task::Dock,
                    format!("Dock at {}", with_port.as_ref().map_or(name, Target::name)),
                )
                .with_key(Action::Land)
            }),
            Some(trip(Task::Orbit, format!("Orbit {world}")).with_key(Action::Orbit)),
            Some(keyed(trip(Task::Land, format!("Land on {world}")), Action::Land, !has_port)),
            aim(ListedAction::TargetStation, "a station", nearest_station(flight)),
            aim(ListedAction::TargetMoon, "a moon", nearest_moon(flight)),
            has_ground.map(|_| {
                Offer::new(
                    ListedAction::PickSite,
                    "Pick a landing site",
                    "Turn the globe to any spot, and land there.",
                )
            }),
            Some(trip(Task::ENDLESS_SKIM, "Skim the terrain".into()).with_key(Action::Skim)),
            Some(trip(Task::Reef, "Dive to a reef".into()).with_key(Action::Reef)),
            Some(trip(Task::Asteroid, "Visit an asteroid".into()).with_key(Action::Asteroid)),
        ];
        offers.into_iter().flatten().collect()
    }

    fn offers_of_signals(&self) -> Vec<Offer> {
        let listen = Offer::new(
            ListedAction::Key(Action::Scan),
            "Listen for a signal",
            "Each leads to something rare. Press its key twice for the next.",
        );
        let help = self.sim.helm().signal.as_ref().map(|_| {
            Offer::new(
                ListedAction::AskForHelp,
                "Help me find the signal",
                "Each time you ask, it gives more away.",
            )
        });
        [listen].into_iter().chain(help).collect()
    }

    /// The daily course, and the nearest of each kind. A station knows three of each.
    fn offers_of_races(&self) -> Vec<Offer> {
        let (flight, universe) = (self.flight(), self.universe());
        let count = if matches!(flight.status(), Status::Docked(_)) { 3 } else { 1 };
        let nearby = CourseKind::VARIANTS
            .iter()
            .filter_map(|&kind| Some((kind, nearest_course_place(flight, kind)?)));
        let courses = nearby.flat_map(|(kind, place)| {
            (1..=count).map(move |number| CourseId { kind, place, number })
        });
        let offer = |id: CourseId| {
            let medal = self.logbook.as_ref().and_then(|logbook| logbook.best_time(id)?.medal());
            let title = format!(
                "Race {}{}",
                id.title(universe),
                medal.map_or(String::new(), |medal| format!(", {}", medal.name()))
            );
            Offer::new(
                ListedAction::Race(RacePlace::Course { seed: universe.seed(), id }),
                title,
                "Gates, medals and a ghost. Your own flight waits for you.",
            )
        };
        let daily = self.host.today.map(|today| {
            Offer::new(
                ListedAction::Race(RacePlace::Daily(Some(today))),
                "Race today's course",
                "The daily course is the same for everyone in this seed.",
            )
        });
        courses.map(offer).chain(daily).collect()
    }

    fn offers_in_a_race(&self) -> Vec<Offer> {
        let meeting = self.meeting.as_ref();
        let offers = [
            Some(
                Offer::new(ListedAction::RestartRace, "Restart the race", "")
                    .with_key(Action::Replay),
            ),
            Some(Offer::new(ListedAction::LeaveRace, "Leave the race", "")),
            meeting.and_then(|meeting| meeting.record_holder()).map(|holder| {
                Offer::new(
                    ListedAction::RaceTheRecord,
                    format!("Race the record: {holder}"),
                    "Its ghost takes the place of yours.",
                )
            }),
            meeting.filter(|meeting| meeting.has_best()).map(|_| {
                Offer::new(
                    ListedAction::WatchBestRun,
                    "Watch or save my best run",
                    "Saved as a track, it is a ghost that a friend can race.",
                )
            }),
            Some(Offer::new(
                ListedAction::Autopilot(Task::Race),
                "Let the pace ship fly it",
                "Its time is the gold medal's.",
            )),
        ];
        offers.into_iter().flatten().collect()
    }

    fn offers_of_plans(&self) -> Vec<Offer> {
        let (flight, target) = (self.flight(), self.sim.target());
        let plan = |manoeuvre: Manoeuvre, title, detail| {
            Offer::new(ListedAction::Plan(manoeuvre), title, detail)
                .unless(manoeuvre.check(flight, target))
        };
        vec![
            plan(
                Manoeuvre::Transfer,
                "Plan a transfer to the target",
                "One burn, and then a coast that passes close to it.",
            ),
            plan(
                Manoeuvre::Circularize,
                "Plan to circularize",
                "Rounds the orbit, here or at the target that you are coasting to.",
            ),
            plan(
                Manoeuvre::MatchVelocity,
                "Plan to match velocity",
                "Stops beside the target at the closest approach.",
            ),
            Offer::new(
                ListedAction::PlanByHand,
                "Plan a burn by hand",
                "Place it on the map, and watch the path change.",
            )
            .unless(flight.check_coasting()),
        ]
    }

    fn offers_of_modes(&self) -> Vec<Offer> {
        let assist = self.flight().assist;
        let modes = [
            (
                Assist::Sport,
                "Sport mode",
                "Fast and low on the wings. Nothing keeps you off the ground.",
            ),
            (
                Assist::On,
                if assist == Assist::Sport { "Leave sport mode: assist on" } else { "Assist on" },
                "The ship keeps itself off the ground.",
            ),
            (Assist::Off, "Assist off", "Each key fires its thruster, and no more."),
        ];
        let offers =
            modes.into_iter().filter(|&(mode, ..)| mode != assist).map(|(mode, title, detail)| {
                Offer {
                    key: (mode == assist.toggled()).then_some(Action::Assist),
                    ..Offer::new(ListedAction::SetAssist(mode), title, detail)
                }
            });
        offers
            .chain([Offer::new(ListedAction::Key(Action::Cruise), "Cruise by hand", "")])
            .collect()
    }

    fn offers_of_rewinds(&self) -> Vec<Offer> {
        let offers = [
            (!self.history.is_empty()).then(|| {
                Offer::new(
                    ListedAction::Rewind,
                    format!("Rewind {REWIND_SECONDS} seconds"),
                    "It ends any feat in progress.",
                )
            }),
            self.history.has_burn().then(|| {
                Offer::new(
                    ListedAction::UndoBurn,
                    "Undo the burn",
                    "Takes the whole flight back to just before the last burn.",
                )
            }),
            (self.mode.is_waiting || self.sim.is_wrecked()).then(|| {
                Offer::new(
                    ListedAction::Respawn,
                    "Start again somewhere safe",
                    "Close by, with assist on.",
                )
            }),
        ];
        offers.into_iter().flatten().collect()
    }

    fn offers_of_lessons(&self) -> Vec<Offer> {
        let lesson = |&topic: &Topic| {
            Offer::new(
                ListedAction::Skill(topic),
                format!("Lesson: {}", topic.title()),
                "A few minutes, with each step shown over the view.",
            )
        };
        let end = self
            .tutorial
            .as_ref()
            .map(|_| Offer::new(ListedAction::EndLesson, "End the lesson", ""));
        end.into_iter().chain(Topic::VARIANTS.iter().map(lesson)).collect()
    }

    pub(super) fn has_port_to_dock_at(&self) -> bool {
        self.sim.target_with_port().is_some()
    }

    pub(super) fn carry_out(&mut self, action: ListedAction) {
        self.mode.dialog = None;
        match action {
            ListedAction::Key(action) => self.perform(action),
            ListedAction::Autopilot(Task::Go) if self.targeted_pilot().is_some() => {
                self.perform(Action::Go)
            }
            ListedAction::Autopilot(task) => {
                if task == Task::Race {
                    self.restart_race();
                }
                self.command_ship(SimCommand::EngageAutopilot(task));
            }
            ListedAction::Plan(manoeuvre) => self.command_ship(SimCommand::Plan(manoeuvre)),
            ListedAction::PlanByHand => self.place_burn_by_hand(None),
            ListedAction::AdjustBurn => {
                self.mode.map = Some(Map::fitted(self.flight(), self.sim.target()))
            }
            ListedAction::WarpToBurn => {
                (self.mode.map, self.mode.is_paused) = (None, false);
                self.command_ship(SimCommand::WarpToBurn);
            }
            ListedAction::FaceBurn => {
                self.command_ship(SimCommand::ToggleAttitudeHold(AttitudeHold::Burn))
            }
            ListedAction::CancelBurn => self.command_ship(SimCommand::CancelBurn),
            ListedAction::UndoBurn => self.undo_burn(),
            ListedAction::TargetStation => self.set_target(nearest_station(self.flight())),
            ListedAction::TargetMoon => self.set_target(nearest_moon(self.flight())),
            ListedAction::TargetBody(address) => {
                self.set_target(Target::body(self.universe(), address))
            }
            ListedAction::PickSite => self.start_picking_site(),
            ListedAction::Undock => self.command_ship(SimCommand::Undock),
            ListedAction::SetAssist(assist) => self.command_ship(SimCommand::SetAssist(assist)),
            ListedAction::Rewind => self.rewind(),
            ListedAction::Respawn => self.command_ship(SimCommand::Respawn),
            ListedAction::Skill(topic) => self.start_tutorial(topic),
            ListedAction::EndLesson => self.tutorial = None,
            ListedAction::Race(place) => self.start_race(place),
            ListedAction::RestartRace => self.restart_race(),
            ListedAction::LeaveRace => self.leave_race(),
            ListedAction::RaceTheRecord => {
                self.meeting.iter_mut().for_each(RaceMeeting::race_the_record);
                self.restart_race();
            }
            ListedAction::WatchBestRun => self.watch_best_run(),
            ListedAction::OpenReplay => self.open_replay(),
            ListedAction::AskForHelp => self.give_more_help(),
            ListedAction::Company(action) => self.carry_out_in_company(action),
        }
    }
}
