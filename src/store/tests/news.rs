//! The news, kept chat, daily winners, and bans that run out.

use super::sharing::{account, ask};
use super::*;
use crate::logbook::{News, NewsItem, NewsQuery};

fn news(store: &mut Store, viewer: Account, since: i64, today: Option<CourseId>) -> News {
    match ask(store, viewer, StoreRequest::ReadNews(NewsQuery { since, today, yesterday: None })) {
        Some(StoreReply::News(news)) => *news,
        other => panic!("{other:?}"),
    }
}

fn race(store: &mut Store, pilot: Account, course: CourseId, ticks: u32) {
    ask(
        store,
        pilot,
        StoreRequest::RecordRun(Run {
            course,
            time: RaceTime { ticks, pace_ticks: 5000 },
            ghost: vec![1],
        }),
    );
}

fn now(store: &Store) -> i64 {
    store.db.query_row("SELECT unixepoch()", [], |row| row.get(0)).unwrap()
}

#[test]
fn a_pilot_hears_who_came_beat_their_time_and_visited_their_world_and_nothing_that_leads_to_a_hidden_one()
 {
    let (mut store, course) = (Store::in_memory(), "canyon:0,0,0/2:1".parse().unwrap());
    let [ann, bob, cy] = ["ann", "bob", "cy"].map(|pilot| account(&mut store, &login(pilot)));
    let Some(StoreReply::Logged(first)) = ask(&mut store, ann, log_star(1, any_share_code()))
    else {
        panic!()
    };
    ask(&mut store, ann, StoreRequest::Rename(first.id, Name::new("Annwn")));
    ask(&mut store, bob, log_star(1, any_share_code()));
    for (pilot, ticks) in [(ann, 6000), (bob, 5500), (cy, 5900)] {
        race(&mut store, pilot, course, ticks);
    }
    ask(&mut store, bob, StoreRequest::KeepChat(Name::new("hello").unwrap()));
    let told = news(&mut store, ann, 0, None);
    let [
        NewsItem::Beaten { time, .. },
        NewsItem::Visited { by, world },
        NewsItem::Came { call_signs, others: 0 },
    ] = &told.items[..]
    else {
        panic!("{told:?}")
    };
    assert_eq!(
        (time.call_sign.as_str(), time.ticks, by.as_str(), Some(*world), call_signs.len()),
        ("bob", 5500, "bob", first.entry.body, 2)
    );
    assert_eq!(told.chat[0].text, "hello");

    let later = now(&store) + 1;
    assert_eq!(news(&mut store, ann, later, None).items, []);
    ask(&mut store, bob, StoreRequest::SetHidden(true));
    let told = format!("{:?}", news(&mut store, ann, 0, None));
    assert!(
        told.contains("someone") && !told.contains("bob") && !told.contains("Visited"),
        "{told}"
    );
}

#[test]
fn only_the_latest_fifty_lines_are_kept_and_a_guests_outlast_them_until_they_are_muted() {
    let mut store = Store::in_memory();
    let guest =
        Login { identity: Identity::Guest, network: Some("192.0.2.7".into()), ..login("cy") };
    let [guest, bob] = [guest, login("bob")].map(|login| account(&mut store, &login));
    for number in 1..=60 {
        ask(&mut store, guest, StoreRequest::KeepChat(Name::new(&number.to_string()).unwrap()));
    }
    ask(&mut store, guest, StoreRequest::Leave);
    let chat = news(&mut store, bob, 0, None).chat;
    assert_eq!(
        (chat.len(), chat[0].call_sign.as_str(), chat[0].text.as_str(), chat[49].text.as_str()),
        (50, "~cy", "60", "11")
    );
    store
        .impose(
            SanctionKind::Mute,
            &Sanction { who: chat[0].speaker.clone(), ..Sanction::default() },
        )
        .unwrap();
    assert_eq!(news(&mut store, bob, 0, None).chat, []);
}

#[test]
fn a_day_is_won_only_by_a_time_that_was_set_on_it() {
    let mut store = Store::in_memory();
    let [ann, bob] = ["ann", "bob"].map(|pilot| account(&mut store, &login(pilot)));
    let today = time::OffsetDateTime::from_unix_timestamp(now(&store)).unwrap().to_julian_day();
    let [course, yesterdays]: [CourseId; 2] =
        [today, today - 1].map(|day| format!("canyon:0,0,0/2:{day}").parse().unwrap());
    race(&mut store, ann, course, 6000);
    // The day is over.
    store.db.execute("UPDATE runs SET course = ?", [yesterdays.to_string()]).unwrap();
    race(&mut store, bob, yesterdays, 5000);
    race(&mut store, ann, yesterdays, 4000);
    assert_eq!(store.winner(42, Some(yesterdays)).unwrap(), Some(("ann".into(), 6000)));
}

#[test]
fn a_ban_gives_its_terms_and_runs_out() {
    let mut store = Store::in_memory();
    let terms = Terms { reason: Some("spam".into()), time_left: Some(Duration::from_secs(3600)) };
    store
        .impose(SanctionKind::Ban, &Sanction { who: "ann".into(), call_sign: None, terms })
        .unwrap();
    let terms = store.ban_of(&login("ann")).unwrap().unwrap();
    assert!(
        terms.reason.unwrap() == "spam"
            && (3590..=3600).contains(&terms.time_left.unwrap().as_secs())
    );
    store.db.execute("UPDATE sanctions SET until = until - 3600", []).unwrap();
    assert_eq!(
        (store.ban_of(&login("ann")).unwrap(), store.sanctions(SanctionKind::Ban).unwrap()),
        (None, vec![])
    );
}
