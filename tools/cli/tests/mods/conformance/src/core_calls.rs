//! The core API.

use towbar::prelude::*;

use crate::trace;

pub fn run() {
    debug!("a detail");
    warn!("a warning");
    error!("an error, with \u{1b}[31m and\na second line");
    log::info("");
    trace!((time::tick(), time::seconds()));
    trace!((random::bits(), random::unit(), random::below(6)));
    trace!(random::below(0));
    trace!(resources::exists("CONFORMANCE_RES/greeting.TXT"));
    trace!(resources::exists("conformance_res/nothing"));
    trace!(resources::read("conformance_res/Greeting.txt").map(String::from_utf8));
    trace!(resources::read("conformance_res/nothing"));
    trace!((resources::list("CONFORMANCE_RES/g"), resources::list("nothing")));
    // It is too long for the first buffer, so the rest is fetched.
    let scout = resources::read("sandbox_res/blueprints/Vehicles/Scout.blueprint");
    trace!(scout.map(|bytes| bytes.len() > 256 && bytes.ends_with(b"}\n")));
    trace!((settings::boolean("lights"), settings::integer("laps"), settings::float("power")));
    trace!((settings::choice("tyres"), settings::text("plate"), settings::key("horn")));
    trace!(settings::colour("paint"));
    trace!(settings::float("laps"));
    trace!(settings::float("powr"));
    trace!((storage::get("best"), storage::set("best", "1:02"), storage::set("last", "é")));
    trace!((storage::get("best"), storage::remove("best"), storage::keys()));
    trace!(storage::set("", "nameless"));
    trace!((translation::text("title"), translation::text("no key")));
    let values = [("laps".to_owned(), towbar::Any::Integer(3))];
    trace!(translation::text_with("laps-left", &values.into_iter().collect()));
    // Outside `command_given` each of these is refused.
    trace!((command::boolean("a"), command::integer("a").is_ok(), command::float("a").is_ok()));
    trace!((command::text("a").is_ok(), command::colour("a").is_ok()));
    trace!((command::sender().is_ok(), command::reply("").is_ok()));
    trace!((instance::mod_id(), instance::side()));
    // The one answer that differs between back ends.
    std::hint::black_box(instance::fuel_left());
}
