//! What must never be lost, wrong or leaked, as a player or a server's owner would meet it.

mod leaks;
mod patches;
mod saves;
mod updates;
mod values;

use serde_json::Value;

use crate::support::Scratch;

/// The report of a run that ends with this status.
#[track_caller]
fn run(scratch: &Scratch, arguments: &str, status: i32) -> Value {
    scratch.towbar(&format!("run {arguments} --json")).expect(status).json()
}

/// An object at the end of a run that goes well.
#[track_caller]
fn watched(scratch: &Scratch, arguments: &str, object: &str) -> Value {
    run(scratch, &format!("{arguments} --watch {object}"), 0)["objects"][object].take()
}
