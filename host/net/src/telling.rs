//! What both ends log of their mods.

use towbar::catalog::Problem;
use towbar::{Host, Level, ModState};

pub fn log_change<G: 'static>(mods: &mut Host<G>) {
    let shown = |(index, id)| {
        let is_running = mods.status(index).state == ModState::Running;
        mods.prepared_mod(index).version().filter(|_| is_running).map(|it| format!("{id} {it}"))
    };
    let all = Vec::from_iter(mods.mods().filter_map(shown)).join(", ");
    let all = if all.is_empty() { "none" } else { &all };
    mods.log(
        None,
        Level::Info,
        format!("the server's mods have changed, and these run now: {all}"),
    );
    log_skipped(mods);
}

pub fn log_skipped<G: 'static>(mods: &mut Host<G>) {
    for index in Vec::from_iter(mods.mods().map(|(index, _)| index)) {
        if let Some(why) = mods.prepared_mod(index).skipped().map(Problem::summary) {
            mods.log(Some(index), Level::Error, format!("{} was skipped: {why}", mods.id(index)));
        }
    }
}
