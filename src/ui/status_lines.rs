//! The header above the view, the hint line below it, and the captions and alarm that cross it.

use ratatui::layout::{Margin, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::theme::{ACCENT, BACKGROUND, DANGER, LABEL, PEER, TARGET, TEXT};
use super::{Hud, Readout, format_race_time};
use crate::flight::{Assist, Crash, Flight, ObstacleKind, Status};
use crate::settings::Action;
use crate::text::units;
use crate::universe::Address;

/// The states of the game, as opposed to the ship, that the header shows.
#[derive(Clone, Copy, Default)]
pub(crate) struct HeaderFlags {
    pub(crate) is_replay: bool,
    /// Whether the pilot's own flight is waiting somewhere else.
    pub(crate) is_visit: bool,
    pub(crate) is_recording: bool,
    pub(crate) is_watching: bool,
    pub(crate) is_in_wing: bool,
    pub(crate) is_in_formation: bool,
    /// How far the saving of a clip has got.
    pub(crate) export_percent: Option<u8>,
    pub(crate) is_store_unwritable: bool,
    pub(crate) is_paused: bool,
    /// Whether the link to the terminal is limiting the picture.
    pub(crate) is_link_slow: bool,
}

/// The contents of the hint line.
pub(crate) struct Hint {
    pub(crate) message: Option<String>,
    /// The most useful keys come first. Those that do not fit are left out.
    pub(crate) keys: Vec<KeyHint>,
}

#[derive(Clone)]
pub(crate) struct KeyHint {
    keys: String,
    effect: String,
}

impl KeyHint {
    pub(crate) fn new(keys: impl Into<String>, effect: impl Into<String>) -> Self {
        Self { keys: keys.into(), effect: effect.into() }
    }

    pub(crate) fn is_for(&self, keys: &str) -> bool {
        self.keys == keys
    }

    fn spans(&self) -> Vec<Span<'static>> {
        vec![self.keys.clone().fg(ACCENT), format!(" {}", self.effect).fg(TEXT)]
    }
}

pub(crate) fn draw_header(hud: &mut Hud, readout: &Readout, flags: HeaderFlags) {
    let area = hud.layout.header.inner(Margin::new(1, 0));
    if hud.layout.left.is_none() {
        return summary(readout, flags, area.width).render(area, hud.buffer);
    }
    let state = match &readout.trip {
        Some(trip) => format!("  autopilot: {}", trip.activity),
        None => format!("  {}", readout.situation()),
    };
    let modes = Line::from_iter(modes(readout, flags));
    let mut title = join_those_that_fit(
        [state.fg(TEXT), "paledot".fg(ACCENT)],
        usize::from(area.width).saturating_sub(modes.width()),
    );
    title.spans.reverse();
    title.extend(modes);
    let mut notes = Line::from_iter(slow_link_note(flags));
    let sector = ["  sector ".fg(LABEL), readout.flight.sector().to_string().fg(TEXT)];
    if title.width() + notes.width() + sector.iter().map(Span::width).sum::<usize>()
        <= area.width.into()
    {
        notes.extend(sector);
    }
    notes.right_aligned().render(area, hud.buffer);
    title.render(area, hud.buffer);
}

fn slow_link_note(flags: HeaderFlags) -> Option<Span<'static>> {
    flags.is_link_slow.then(|| "  slow link".fg(LABEL))
}

/// Names each mode that is on, and so makes the game behave differently from what a newcomer expects.
fn modes(readout: &Readout, flags: HeaderFlags) -> impl Iterator<Item = Span<'static>> {
    let modes = [
        flags.is_replay.then(|| "  replay".fg(TARGET)),
        flags.is_watching.then(|| "  watching".fg(TARGET)),
        flags.is_in_formation.then(|| "  formation".fg(PEER)),
        flags.is_in_wing.then(|| "  wing".fg(PEER)),
        (flags.is_visit && !flags.is_replay && !flags.is_watching)
            .then(|| "  away from home".fg(LABEL)),
        flags.export_percent.map(|percent| format!("  saving {percent}%").fg(ACCENT)),
        flags.is_recording.then(|| "  rec".fg(DANGER)),
        flags.is_store_unwritable.then(|| "  not saving".fg(DANGER)),
        flags.is_paused.then(|| "  paused".fg(TARGET)),
        (readout.helm.warp > 1).then(|| format!("  warp {}x", readout.helm.warp).fg(TARGET)),
        readout.flight.assist.is_off().then(|| "  assist off".fg(DANGER)),
        (readout.flight.assist == Assist::Sport).then(|| "  sport".fg(TARGET)),
        readout
            .helm
            .velocity_hold
            .map(|hold| format!("  {} on", hold.label().to_lowercase()).fg(ACCENT)),
        readout.helm.attitude_hold.map(|hold| format!("  hold {}", hold.label()).fg(ACCENT)),
    ];
    modes.into_iter().flatten()
}

/// The essential figures in one line, for a window with no room for a panel.
fn summary(readout: &Readout, flags: HeaderFlags, width: u16) -> Line<'static> {
    let figures = [
        readout.nearest.map_or("void".into(), |nearest| nearest.body.name.clone()).fg(TEXT),
        readout
            .altitude
            .map_or(String::new(), |metres| format!(" {}", units::distance(metres)))
            .fg(TEXT),
        format!("  {}", units::speed(readout.velocity.length())).fg(TEXT),
        format!("  {}", units::percent(readout.helm.throttle)).fg(ACCENT),
    ];
    let autopilot = readout.trip.as_ref().map(|_| "  auto".fg(ACCENT));
    let situation = autopilot.is_none().then(|| format!("  {}", readout.situation()).fg(TEXT));
    let target = readout.target.filter(|reading| !reading.target.is_reached(readout.flight));
    let target = target.map(|reading| {
        format!("  {} {}", reading.target.name(), units::distance(reading.range)).fg(TARGET)
    });
    let sector = format!("  {}", readout.flight.sector()).fg(LABEL);
    // The modes must always show, so the figures make do with the room that they leave.
    let modes = Line::from_iter(modes(readout, flags));
    let clock = readout.flight.race().map(|race| {
        format!("  {} s", format_race_time(race.clock_ticks(readout.flight.ticks()))).fg(TARGET)
    });
    let parts = figures
        .into_iter()
        .chain(clock)
        .chain(autopilot)
        .chain(
            readout
                .subject
                .map(|(name, kind)| format!("  {}", format!("{name} {kind}").trim()).fg(ACCENT)),
        )
        .chain([sector])
        .chain(situation)
        .chain(target)
        .chain(slow_link_note(flags));
    let mut line = join_those_that_fit(parts, usize::from(width).saturating_sub(modes.width()));
    line.extend(modes);
    line
}

/// With the instruments off, draws only what the player could not do without: a pause, the
/// progress of an export, and a notice.
pub(crate) fn draw_notices_alone(hud: &mut Hud, flags: HeaderFlags, notice: Option<&str>) {
    let top = hud.layout.header.y;
    let states = [
        flags.is_paused.then(|| "paused".to_owned()),
        flags.export_percent.map(|percent| format!("saving {percent}%")),
    ];
    let states = Vec::from_iter(states.into_iter().flatten()).join("  ");
    if !states.is_empty() {
        draw_centred_in_view(hud, format!(" {states} ").fg(TARGET), top);
    }
    if let Some(notice) = notice {
        draw_centred_in_view(hud, format!(" {notice} ").fg(TARGET), top + 1);
    }
}

/// Draws as many of the keys as fit, and always Enter and the key for help. A message that leaves no room for those goes
/// over the foot of the view instead.
pub(crate) fn draw_hint(hud: &mut Hud, hint: &Hint) {
    const GAP: &str = "   ";
    let area = hud.layout.hint.inner(Margin::new(1, 0));
    let with_gap = |spans: Vec<Span<'static>>| Line::from([spans, vec![GAP.into()]].concat());
    let help = Line::from(KeyHint::new(hud.bindings.label(&[Action::Help]), "help").spans());
    let enter = hud.bindings.label(&[Action::Confirm]);
    let mut keys =
        Vec::from_iter(hint.keys.iter().map(|key| (key.is_for(&enter), with_gap(key.spans()))));
    let brief_enter = with_gap(KeyHint::new(&enter, "more").spans());
    let mut room = usize::from(area.width).saturating_sub(help.width());
    let mut line = Line::default();
    if let Some(text) = &hint.message {
        let message = with_gap(vec![text.clone().fg(TARGET)]);
        let reserved =
            if keys.iter().any(|(is_enter, _)| *is_enter) { brief_enter.width() } else { 0 };
        if message.width() + reserved <= room {
            room -= message.width();
            line = message;
        } else {
            draw_at_foot_of_view(hud, text, TARGET, hud.layout.hint.y);
        }
    }
    for (_, key) in keys.iter_mut().filter(|(is_enter, _)| *is_enter) {
        if key.width() > room {
            key.clone_from(&brief_enter);
        }
        room = room.saturating_sub(key.width());
    }
    for (is_enter, key) in keys {
        if is_enter || key.width() <= room {
            room -= if is_enter { 0 } else { key.width() };
            line.extend(key);
        }
    }
    line.extend(help);
    // With the instruments off, the hint lies over the view.
    hud.buffer.set_style(hud.layout.hint, Style::new().bg(BACKGROUND));
    line.centered().render(area, hud.buffer);
}

/// Draws a subtitle whose last line is on the view's last row, or else just above the timeline.
pub(crate) fn draw_caption(hud: &mut Hud, text: &str, has_timeline: bool) {
    draw_at_foot_of_view(
        hud,
        text,
        TEXT,
        if has_timeline { hud.layout.hint.y - 1 } else { u16::MAX },
    );
}

/// The text ends on the view's last row, or above the row `limit` if that is higher.
fn draw_at_foot_of_view(hud: &mut Hud, text: &str, color: Color, limit: u16) {
    let view = hud.layout.view;
    let lines = textwrap::wrap(text, usize::from(view.width) - 2);
    for (line, y) in lines.iter().rev().zip((view.top()..view.bottom().min(limit)).rev()) {
        draw_centred_in_view(hud, format!(" {line} ").fg(color), y);
    }
}

/// Counts down to the last moment at which braking will avoid a crash, once that is near.
pub(crate) fn draw_brake_alarm(hud: &mut Hud, readout: &Readout) {
    /// The countdown ends this much early, to give the pilot time to reach the key.
    const REACTION_SECONDS: f64 = 1.5;
    let Some(seconds) = readout.seconds_to_brake else { return };
    let text = match (seconds - REACTION_SECONDS).ceil() {
        ..=0.0 => format!(" BRAKE NOW: {} ", hud.bindings.label(&[Action::Brake])).fg(DANGER),
        left => format!(" brake in {left:.0} s ").fg(TARGET),
    };
    draw_centred_in_view(hud, text, hud.layout.view.y + hud.layout.view.height / 4);
}

/// Draws a lesson's instruction across the top of the view.
pub(crate) fn draw_instruction(hud: &mut Hud, text: &str) {
    let view = hud.layout.view;
    let lines = textwrap::wrap(text, usize::from(view.width) - 2);
    for (line, y) in lines.iter().zip(view.top() + 1..view.bottom()) {
        draw_centred_in_view(hud, format!(" {line} ").fg(PEER), y);
    }
}

/// Says what the ship hit, if it is a wreck.
pub(crate) fn draw_crash_cause(hud: &mut Hud, flight: &Flight) {
    let Status::Crashed(crash, _) = flight.status() else { return };
    draw_at_foot_of_view(hud, &describe_crash(crash, flight), DANGER, u16::MAX);
}

fn draw_centred_in_view(hud: &mut Hud, text: Span, y: u16) {
    let row = Rect { y, height: 1, ..hud.layout.view };
    let width = row.width.min(text.width() as u16);
    let area = Rect { x: row.x + (row.width - width).div_ceil(2), width, ..row };
    text.bg(BACKGROUND).render(area, hud.buffer);
}

/// Joins the parts in order, leaving out any that would make the line wider than `width`.
fn join_those_that_fit(
    parts: impl IntoIterator<Item = Span<'static>>,
    width: usize,
) -> Line<'static> {
    let mut line = Line::default();
    for part in parts {
        if line.width() + part.width() <= width {
            line.push_span(part);
        }
    }
    line
}

fn describe_crash(crash: Crash, flight: &Flight) -> String {
    let name = |address: Address| {
        flight.neighbourhood().body_state(address, 0.0).map_or("", |state| &state.body.name)
    };
    match crash {
        Crash::Ground(body, speed) => {
            format!("Hit the ground of {} at {}.", name(body), units::speed(speed))
        }
        Crash::Sea(body, speed) => {
            format!("Hit the sea of {} at {}.", name(body), units::speed(speed))
        }
        Crash::Asteroid(speed) => format!("Hit an asteroid at {}.", units::speed(speed)),
        Crash::Obstacle(kind, speed) => {
            let thing = match kind {
                ObstacleKind::Plant => "something that grows here",
                ObstacleKind::Boulder => "a boulder",
                ObstacleKind::Landmark => "the wonder",
                ObstacleKind::Station => "the station",
            };
            format!("Hit {thing} at {}.", units::speed(speed))
        }
        Crash::Burnt(star) => format!("Burnt up in the star {}.", name(star)),
        Crash::Crushed(hole) if hole.planet == 0 => {
            format!("Fell through the horizon of {}.", name(hole))
        }
        Crash::Crushed(giant) => format!("Crushed in the depths of {}.", name(giant)),
    }
}
