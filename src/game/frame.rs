//! Gathers what a frame shows, and what it sounds like. Drawing changes nothing but caches, so a host may skip any frame.

use std::time::Duration;

use super::dialogs::{DialogStack, Kind};
use super::features::{self, multiplayer, races, surveys};
use super::play::{Activity, Context, Home, Pause};
use super::stages::{self, Stage};
use super::{Game, hints};
use crate::display::{
    FrameStage, Instruments, Photo, PlayerText, Shot, SteadyText, Surface, Window,
};
use crate::raster::Bitmap;
use crate::settings::HudMode;
use crate::sound::Soundscape;
use crate::term::Screen;
use crate::ui::HeaderFlags;

/// Who a frame is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    Player,
    /// Someone who watches a recording, and has no use for hints or notices.
    Viewer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ViewMotion {
    Stopped,
    Slow,
    Fast,
}

impl Game {
    /// Draws a frame. `finished` is called after each stage, so that a benchmark can time them.
    pub(crate) fn draw(&mut self, finished: impl FnMut(FrameStage)) -> &Screen {
        self.draw_on(self.play.surface, Audience::Player, finished)
    }

    pub(crate) fn draw_for_recording(&mut self) -> &Screen {
        self.draw_on(self.play.surface.for_recording(), Audience::Viewer, |_| ())
    }

    /// The same, except that pixels stay pixels. The view then has about so many of them for each cell.
    pub(crate) fn draw_for_gif(&mut self, pixels_per_cell: u32) -> &Screen {
        self.draw_on(self.play.surface.for_gif(pixels_per_cell), Audience::Viewer, |_| ())
    }

    /// Draws a frame in another window than the player's, with the view in real pixels.
    pub(crate) fn draw_for_video(&mut self, window: Window) -> &Screen {
        self.draw_on(self.play.surface.for_video(window), Audience::Viewer, |_| ())
    }

    fn draw_on(
        &mut self,
        mut surface: Surface,
        audience: Audience,
        finished: impl FnMut(FrameStage),
    ) -> &Screen {
        surface.limits.may_be_tiny &=
            !self.dialogs.is_open() && matches!(self.play.stage, Stage::Flight);
        surface.limits.is_seldom_drawn = self.play.host.is_asleep;
        let is_view_stopped = self.is_view_stopped();
        let is_moving = self.motion() == ViewMotion::Fast && !is_view_stopped;
        let mut cx = self.play.context(self.dialogs.cover());
        let filming = stages::film(surface.framing(), &mut cx);
        let is_plain_flight =
            !self.dialogs.is_open() && matches!(cx.stage, Stage::Flight | Stage::Watch(_));
        let is_reading = self.dialogs.top().is_some_and(|dialog| dialog.kind() == Kind::Page);
        let steady_text = is_plain_flight.then(|| SteadyText {
            notice: cx.notices.message().map(|message| message.item.into()),
            tick: cx.tick,
        });
        let seconds =
            if cx.settings().reduced_motion { 0.0 } else { cx.tick as f64 * crate::flight::TICK };
        let portrait = self
            .dialogs
            .top()
            .filter(|_| audience == Audience::Player)
            .and_then(|dialog| dialog.portrait(&cx));
        let shot = Shot {
            portrait: portrait.map(|portrait| (portrait, seconds)),
            pointer: self.steering.pointer,
            is_moving,
            steady_text,
            ..stages::shot(filming, &cx)
        };
        let instruments = || Instruments {
            bindings: cx.bindings,
            standings: races::standings(&cx),
            has_forecasts: matches!(cx.stage, Stage::Replay(_)) || cx.live.formation().is_none(),
            burn_field: if let Stage::Map(map) = &cx.stage { map.burn_field() } else { None },
            caption: match (&cx.stage, audience) {
                (Stage::Replay(replay), _) => replay.moment.caption.as_deref(),
                (Stage::Watch(_), _) => None,
                (_, Audience::Player) => cx.notices.caption(),
                (_, Audience::Viewer) => cx.notices.script_caption(),
            },
            subject: stages::subject(&cx),
            survey: surveys::progress(&cx)
                .filter(|_| cx.stage.is_live() && cx.flight().is_low() && !cx.is_racing()),
            fade: cx
                .live
                .ending
                .as_ref()
                .filter(|_| is_plain_flight || is_reading)
                .map_or(0.0, |ending| ending.fade()),
            is_studying: matches!(cx.stage, Stage::Map(_))
                || matches!(cx.live.activity, Activity::Lesson(_)),
            for_player: (audience == Audience::Player && surface.window.is_large_enough())
                .then(|| player_text(&self.dialogs, is_view_stopped, &cx)),
        };
        self.display.draw(&surface, shot, instruments, finished)
    }

    /// Draws the view alone, and returns its cells and its pixels. Returns `None` if the window is too small.
    pub(crate) fn render_view(&mut self) -> Option<(&Screen, Bitmap)> {
        let mut cx = self.play.context(self.dialogs.cover());
        let filming = stages::film(cx.surface.framing(), &mut cx);
        self.display.draw_scene(cx.surface, &stages::shot(filming, &cx))
    }

    /// Copies what is needed to render the present view later.
    pub(crate) fn snapshot_view(&mut self) -> Photo {
        let mut cx = self.play.context(self.dialogs.cover());
        let filming = stages::film(cx.surface.framing(), &mut cx);
        Photo::new(cx.surface, stages::shot(filming, &cx))
    }

    pub(crate) fn soundscape(&self) -> Soundscape {
        let (sim, settings) = (self.play.stage.sim(self.play.live().sim()), self.settings());
        let mut sound = Soundscape::of(sim.flight(), sim.helm().throttle);
        sound.volume = if settings.mute { 0.0 } else { f32::from(settings.volume) / 100.0 };
        sound.chime_count = self.play.notices.chime_count;
        // The sound goes on under the menu, so that the player can judge the volume.
        let is_in_menu = self.play.stage.is_live()
            && self.dialogs.top().is_some_and(|dialog| dialog.kind() == Kind::Menu);
        if self.is_view_stopped() && !is_in_menu { sound.ambient_only() } else { sound }
    }

    /// How long a frame may stay on the screen before another is worth drawing.
    pub(crate) fn min_frame_interval(&self) -> Duration {
        const SLOW_FRAME: Duration = Duration::from_micros(1_000_000 / 24);
        /// While time is stopped, only notices come and go.
        const STILL_FRAME: Duration = Duration::from_millis(250);
        /// Images are costly, so their time goes into resolution instead of a higher frame rate.
        const IMAGE_FRAME: Duration = Duration::from_millis(32);
        let interval = match self.motion() {
            ViewMotion::Stopped => STILL_FRAME,
            ViewMotion::Slow => SLOW_FRAME,
            ViewMotion::Fast => Duration::ZERO,
        };
        let unattended = self.play.host.wandering.filter(|_| !self.dialogs.is_open());
        let interval = unattended.map_or(interval, |wandering| wandering.frame_time);
        if self.play.surface.image_protocol().is_some() {
            interval.max(IMAGE_FRAME)
        } else {
            interval
        }
    }

    /// Whether the player would lose little by a low frame rate: the view hardly moves, they are going nowhere, and nobody is
    /// flying with them.
    pub(crate) fn may_rest(&self) -> bool {
        let (helm, flight) = (self.play.live().sim().helm(), self.flight());
        let is_under_way = helm.trip().is_some() || flight.is_cruising() || flight.race().is_some();
        self.motion() != ViewMotion::Fast
            && !self.is_running_by_itself()
            && !self.is_watching_a_pilot()
            && (self.is_view_stopped() || !is_under_way)
            && self.play.others.as_ref().is_none_or(|others| !others.is_in_wing())
    }

    /// A view counts as fast for a moment after any input, so that it answers at once.
    fn motion(&self) -> ViewMotion {
        /// In radians a second. A view that moves more slowly shifts by under a tenth of a dot in a slow frame.
        const SLOW_MOTION: f64 = 0.05;
        let live = self.play.live();
        if self.idle_time() < Duration::from_secs(1) {
            ViewMotion::Fast
        } else if self.dialogs.top().is_some_and(|dialog| dialog.has_portraits()) {
            ViewMotion::Slow
        } else if self.is_view_stopped() {
            ViewMotion::Stopped
        } else if self.play.stage.is_live()
            && live.ending.is_none()
            && live.camera.kind().is_for_piloting()
            && self.flight().apparent_motion() * f64::from(live.sim().helm().warp) < SLOW_MOTION
        {
            ViewMotion::Slow
        } else {
            ViewMotion::Fast
        }
    }

    pub(super) fn is_view_stopped(&self) -> bool {
        self.play.stage.is_stopped(self.play.live().pause, self.dialogs.cover())
    }

    /// Whether a frame drawn now would show the message of the hint line.
    pub(super) fn is_message_visible(&self) -> bool {
        !self.dialogs.is_open() && self.play.surface.window.is_large_enough()
    }
}

fn player_text<'a>(
    dialogs: &DialogStack,
    is_view_stopped: bool,
    cx: &'a Context,
) -> PlayerText<'a> {
    // With the instruments off, a replay shows its controls only while it is paused.
    let has_controls = cx.settings().hud != HudMode::Off || is_view_stopped;
    let is_chatting = dialogs.top().is_some_and(|dialog| dialog.kind() == Kind::Chat);
    let is_replay = matches!(cx.stage, Stage::Replay(_));
    PlayerText {
        flags: header_flags(cx),
        hint: hints::hint(dialogs, cx),
        notice: cx.notices.message().map(|message| message.item),
        timeline: match &cx.stage {
            Stage::Replay(replay) if has_controls => Some(replay.timeline()),
            _ => None,
        },
        chat: if is_replay || is_chatting { Vec::new() } else { multiplayer::recent_chat(cx) },
        has_brake_alarm: cx.stage.is_live(),
        // A pause clears the view, so that a wreck can be photographed.
        has_crash_cause: cx.stage.is_live() && !is_view_stopped,
        banner: features::banner(cx),
        dialog: dialogs.top().map(|dialog| dialog.view(cx)),
    }
}

fn header_flags(cx: &Context) -> HeaderFlags {
    let is_replay = matches!(cx.stage, Stage::Replay(_));
    HeaderFlags {
        is_replay,
        is_visit: cx.logbook.is_some() && !matches!(cx.home, Home::Here),
        is_recording: cx.host.is_recording,
        is_watching: matches!(cx.stage, Stage::Watch(_)),
        is_in_wing: !is_replay && cx.is_in_wing(),
        is_in_formation: !is_replay && cx.live.formation().is_some(),
        export_percent: cx.host.export.map(|export| export.percent),
        is_store_unwritable: cx.host.store_warning.is_some(),
        is_paused: match &cx.stage {
            Stage::Replay(replay) => !replay.is_playing,
            Stage::Watch(_) => false,
            Stage::Flight | Stage::Map(_) => cx.live.pause != Pause::Running,
        },
        is_link_slow: cx.surface.is_link_slow(),
    }
}
