//! What a pilot is told on arriving at a server: its greeting, what has happened there, and the day's race and sight.

use time::Date;

use super::{Feature, multiplayer, races, sightseeing};
use crate::flight::{TICKS_PER_SECOND, Target, Task};
use crate::game::command::Command;
use crate::game::dialogs::{Menu, Page};
use crate::game::notices::{Rank, Ranked};
use crate::game::play::Context;
use crate::logbook::{BoardTime, KeptLine, News, NewsItem, NewsQuery, StoreRequest};
use crate::places::{RacePlace, Sight};
use crate::settings::Action;
use crate::sim::SimCommand;
use crate::text::units;
use crate::ui::format_race_time;
use crate::universe::{Address, CourseId};

/// The bulletin stays over the view for this long, or for a quarter of it once the pilot has pressed a key.
const SHOWN_TICKS: u32 = 32 * TICKS_PER_SECOND;
const GUEST_NOTE: &str =
    "You are a guest, so your flight will not be kept. Run ssh-keygen once, and it will.";

pub(super) struct ServerNews;

/// What the server has to say to everyone who arrives.
#[derive(Clone, Default)]
pub(crate) struct Welcome {
    pub(crate) server_name: Option<String>,
    /// The operator's words, as clean lines.
    pub(crate) greeting: String,
    pub(crate) day: Option<Day>,
    /// Whether the pilot has come with no key.
    pub(crate) is_for_guest: bool,
}

/// What a day offers in the server's seed.
#[derive(Clone, Copy)]
pub(crate) struct Day {
    pub(crate) date: Date,
    pub(crate) course: Option<CourseId>,
    pub(crate) yesterdays_course: Option<CourseId>,
    pub(crate) sight: Option<Sight>,
}

pub(crate) struct Bulletin {
    welcome: Welcome,
    /// When the pilot had last flown, in seconds of Unix time.
    since: i64,
    /// It is `None` until the store has answered.
    news: Option<News>,
    ticks_left: u32,
    has_been_opened: bool,
}

impl Feature for ServerNews {
    fn rows(&self, cx: &Context) -> Vec<Command> {
        Vec::from_iter(
            bulletin(cx).and_then(|bulletin| bulletin.news.as_ref()).map(|_| news_command()),
        )
    }

    fn suggestion(&self, cx: &Context) -> Option<Ranked<Command>> {
        let bulletin = bulletin(cx).filter(|bulletin| !bulletin.has_been_opened && is_alone(cx))?;
        let is_first = bulletin.ticks_left > 0 && cx.is_free();
        let has_items = !bulletin.news.as_ref()?.items.is_empty();
        (is_first || has_items)
            .then(|| if is_first { Rank::Advice } else { Rank::Tip }.of(news_command()))
    }

    fn banner(&self, cx: &Context) -> Option<Ranked<String>> {
        const MAX_GREETING_CHARS: usize = 200;
        const MAX_ITEMS: usize = 3;
        let bulletin =
            bulletin(cx).filter(|bulletin| bulletin.ticks_left > 0 && cx.may_interrupt())?;
        let Welcome { server_name, greeting, is_for_guest, .. } = &bulletin.welcome;
        let mut lines = Vec::from_iter(server_name.clone());
        match greeting.char_indices().nth(MAX_GREETING_CHARS) {
            Some((end, _)) => lines.push(format!("{}...", &greeting[..end])),
            None => lines.extend(greeting.lines().map(String::from)),
        }
        if let Some(news) = bulletin.news.as_ref().filter(|_| is_alone(cx)) {
            // One of each kind, so that a busy night does not crowd out the rest.
            let firsts = news
                .items
                .chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b))
                .map(|kind| item_row(&kind[0], cx));
            lines.extend(firsts.take(MAX_ITEMS).chain(day_rows(news, cx)).map(|row| row.title));
            // With other pilots about, the key offers their list first.
            if cx.others()?.listed().next().is_none() {
                lines.push(format!("{} lists the news", cx.key(Action::Confirm)));
            }
        }
        lines.extend(is_for_guest.then(|| GUEST_NOTE.into()));
        (!lines.is_empty()).then(|| Rank::Task.of(lines.join("\n")))
    }

    fn tick(&self, cx: &mut Context) {
        let ageing = if cx.previous_key.is_some() { 4 } else { 1 } * u32::from(cx.may_interrupt());
        if let Some(others) = &mut cx.others {
            others.bulletin.ticks_left = others.bulletin.ticks_left.saturating_sub(ageing);
        }
    }
}

impl Bulletin {
    pub(crate) fn since(since: i64) -> Self {
        Self {
            welcome: Welcome::default(),
            since,
            news: None,
            ticks_left: 0,
            has_been_opened: false,
        }
    }
}

pub(crate) fn on_arrival(welcome: Welcome, cx: &mut Context) {
    if let Some(others) = &mut cx.others {
        (others.bulletin.welcome, others.bulletin.ticks_left) = (welcome, SHOWN_TICKS);
    }
    ask_for_news(cx);
}

pub(crate) fn on_news(mut news: News, cx: &mut Context) {
    let Some(others) = &mut cx.others else { return };
    let may_read_chat = others.view.is_chat_on && !others.view.is_hidden;
    news.chat.retain(|line| may_read_chat && !others.is_muted(&line.speaker));
    news.items.retain_mut(|item| {
        let NewsItem::Came { call_signs, .. } = item else { return true };
        call_signs.retain(|name| others.listed().all(|pilot| pilot.badge.call_sign != *name));
        !call_signs.is_empty()
    });
    if others.bulletin.news.is_none() {
        others.feed.add_older(&news.chat);
    }
    others.bulletin.news = Some(news);
}

fn ask_for_news(cx: &mut Context) {
    let Some(&Bulletin { since, .. }) = bulletin(cx) else { return };
    let day = today(cx);
    let query = NewsQuery {
        since,
        today: day.and_then(|day| day.course),
        yesterday: day.and_then(|day| day.yesterdays_course),
    };
    if let Some(logbook) = &mut cx.logbook {
        logbook.queue_latest(StoreRequest::ReadNews(query));
    }
}

fn bulletin<'a>(cx: &'a Context) -> Option<&'a Bulletin> {
    Some(&cx.others()?.bulletin)
}

/// It is `None` once the day on which the pilot arrived is over.
fn today(cx: &Context) -> Option<Day> {
    bulletin(cx)?.welcome.day.filter(|day| cx.host.today.is_none_or(|today| today == day.date))
}

/// A pilot who has come to join another has better things to look at.
fn is_alone(cx: &Context) -> bool {
    !cx.is_in_wing() && cx.live.following().is_none()
}

/// The list is read afresh, since a pilot in it may have hidden.
fn news_command() -> Command {
    let open = |cx: &mut Context| {
        ask_for_news(cx);
        if let Some(others) = &mut cx.others {
            (others.bulletin.has_been_opened, others.bulletin.ticks_left) = (true, 0);
        }
        cx.open(Menu::large("News", |cx| news_rows(cx).unwrap_or_default()));
    };
    Command::new("News, and today's race and sight", open)
        .with_hint("news")
        .with_detail("What the other pilots have done and said.")
}

fn news_rows(cx: &Context) -> Option<Vec<Command>> {
    let Bulletin { welcome, news, .. } = bulletin(cx)?;
    let news = news.as_ref()?;
    let yesterday =
        news.winner_yesterday.as_ref().zip(today(cx).and_then(|day| day.yesterdays_course));
    let yesterday = yesterday.map(|((winner, ticks), course)| {
        race_row(format!("{winner} won yesterday, in {}", format_race_time(*ticks)), course, cx)
    });
    let chat = news.chat.first().map(|KeptLine { call_sign, text, .. }| {
        Command::new("Recent chat", |cx| cx.open(Menu::large("Recent chat", chat_rows)))
            .with_detail(format!("{call_sign}: {text}"))
    });
    let page = Page::new(welcome.server_name.as_deref().unwrap_or("Welcome"), &welcome.greeting);
    let greeting = (!welcome.greeting.is_empty())
        .then(|| Command::new("The operator's greeting", |cx| cx.open(page)));
    let items = news.items.iter().map(|item| item_row(item, cx));
    Some(items.chain(day_rows(news, cx)).chain(yesterday).chain(chat).chain(greeting).collect())
}

fn item_row(item: &NewsItem, cx: &Context) -> Command {
    let universe = cx.universe();
    match item {
        NewsItem::Beaten { course, time: BoardTime { call_sign, .. } } => {
            race_row(format!("{call_sign} beat your time: {}", course.title(universe)), *course, cx)
        }
        NewsItem::Timed { course, time: BoardTime { call_sign, ticks, .. } } => race_row(
            format!("{call_sign} raced {} in {}", course.title(universe), format_race_time(*ticks)),
            *course,
            cx,
        ),
        NewsItem::Visited { by, world } => {
            world_row(format!("{by} visited your {}", universe.name_of(*world)), *world)
        }
        NewsItem::Named { by, world } => {
            world_row(format!("{by} named a world {}", universe.name_of(*world)), *world)
        }
        NewsItem::Came { call_signs, others } => {
            let who = match (&call_signs[..], others) {
                ([one], 0) => one.clone(),
                ([one, other], 0) => format!("{one} and {other}"),
                _ => {
                    format!("{} and {} others", call_signs[0], call_signs.len() as u32 + others - 1)
                }
            };
            let call_signs = call_signs.clone();
            Command::new(format!("{who} came by"), |cx| {
                cx.open(Menu::large("Pilots", move |cx| visitor_rows(&call_signs, cx)))
            })
            .with_detail("Shows where their ships are.")
        }
    }
}

fn day_rows(news: &News, cx: &Context) -> Vec<Command> {
    let Some(day) = today(cx) else { return Vec::new() };
    let race = day.course.map(|course| {
        let standing = match &news.leader_today {
            Some((leader, ticks)) => format!("{leader} leads, in {}", format_race_time(*ticks)),
            None => format!("a {}, with no time yet", course.kind.name()),
        };
        race_row(format!("Today's race: {standing}"), course, cx)
    });
    let sight = day.sight.map(|sight| {
        let set_out = move |cx: &mut Context| {
            sightseeing::target_sight(sight, cx);
            cx.command_ship(SimCommand::EngageAutopilot(Task::Go));
        };
        Command::new(
            format!("Today's sight: {}", sight.title(&cx.universe().name_of(sight.body))),
            set_out,
        )
        .with_detail("The autopilot flies there.")
    });
    race.into_iter().chain(sight).collect()
}

fn race_row(title: String, id: CourseId, cx: &Context) -> Command {
    let place = RacePlace::Course { seed: cx.universe().seed(), id };
    Command::new(title, move |cx| races::start(place, cx))
        .with_detail("Race it, against the ghosts of its best pilots. Your flight waits for you.")
}

fn world_row(title: String, world: Address) -> Command {
    let set_out = move |cx: &mut Context| {
        let target = Target::body(cx.universe(), world);
        let may_land = target.as_ref().is_some_and(|target| {
            target.is_reached(cx.flight()) && target.as_body().is_some_and(|body| body.is_solid())
        });
        cx.set_target(target);
        cx.command_ship(SimCommand::EngageAutopilot(if may_land { Task::Land } else { Task::Go }));
    };
    Command::new(title, set_out)
        .with_detail("The autopilot flies there, or lands if you are there already.")
}

fn visitor_rows(call_signs: &[String], cx: &Context) -> Vec<Command> {
    let Some(others) = cx.others() else { return Vec::new() };
    let pilots = others
        .listed()
        .chain(others.view.parking.ships())
        .filter(|pilot| call_signs.contains(&pilot.badge.call_sign));
    pilots.map(|pilot| multiplayer::pilot_row(pilot, others, cx.universe())).collect()
}

fn chat_rows(cx: &Context) -> Vec<Command> {
    let lines =
        bulletin(cx).and_then(|bulletin| bulletin.news.as_ref()).map_or(&[][..], |news| &news.chat);
    let row = |(number, KeptLine { call_sign, text, age_s, .. }): (usize, &KeptLine)| {
        let line = format!("{call_sign}: {text}");
        Command::new(&line, |cx| multiplayer::chat_command().run(cx))
            .with_id(number.to_string())
            .with_value(units::duration(f64::from(*age_s)))
            .with_detail(line)
    };
    lines.iter().enumerate().map(row).collect()
}
