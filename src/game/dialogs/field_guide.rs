//! The list of what there is to be found on one world, beside a portrait of the selected species.

use std::sync::Arc;

use super::Menu;
use crate::flight::Target;
use crate::game::command::Command;
use crate::game::features::surveys;
use crate::game::play::Context;
use crate::logbook::{facts, whereabouts};
use crate::scene::Portrait;
use crate::universe::{Find, Survey};

pub(crate) fn open(survey: Arc<Survey>, cx: &mut Context) {
    cx.open(Menu::new("Field guide", move |cx| rows(&survey, cx)).of_places());
}

fn rows(survey: &Arc<Survey>, cx: &Context) -> Vec<Command> {
    let (world, Some(logbook)) = (survey.body.address, cx.logbook()) else { return Vec::new() };
    let row = |(index, find): (usize, &Find)| {
        let (thing, name) = (find.thing, logbook.finds.name_of(&find.name, world.sector));
        let (label, owned) = (thing.label(), (find.clone(), Arc::clone(survey)));
        let unfound = if surveys::repeats_a_label(find, survey) {
            format!("another {label}")
        } else {
            label.into()
        };
        let (title, value, detail) = match name {
            Some(name) => (
                name,
                "found",
                format!("{}. {}", capitalised(label), facts(thing, survey, cx.universe())),
            ),
            None => (
                unfound.as_str(),
                "",
                format!("Not found yet. Look {}.", whereabouts(thing, survey)),
            ),
        };
        let portrait = thing.is_species().then_some(Portrait {
            world,
            species: thing,
            is_found: name.is_some(),
        });
        let command = Command::new(title, move |cx| surveys::seek(&owned.0, &owned.1, cx));
        command
            .with_id(index.to_string())
            .with_value(value)
            .with_detail(detail)
            .with_portrait(portrait)
    };
    let name = cx.universe().name_of(world);
    let target = Command::new("Found so far", move |cx| {
        cx.set_target(Target::body(cx.universe(), world));
        cx.notices.say(&format!("Target: {name}"));
    });
    let target = target
        .with_value(logbook.finds.progress(survey))
        .with_detail("Bring each thing into close view to find it. This row targets the world.");
    survey.finds.iter().enumerate().map(row).chain([target]).collect()
}

fn capitalised(label: &str) -> String {
    label[..1].to_uppercase() + &label[1..]
}
