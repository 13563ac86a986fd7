//! `towbar test --driven`: a game that a Rust test steers, with a line of JSON each way.

use std::io;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use towbar::catalog::{JsonFile, Plan};
use towbar::{Side, Vec2};
use towbar_harness::{Driver, Launcher, Scenario};

use crate::output::{Outcome, Output, inert};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Run(u64),
    Input(String, f32),
    Mouse(f32, f32),
    Describe { object: String, on_client: bool },
    Set { object: String, component: String, pointer: String, value: Value },
}

/// The first line is a scenario without steps, which says how the game starts.
pub fn serve(game: &dyn Launcher, plan: Plan, id: &str, output: &mut Output) -> Result<Outcome> {
    let mut lines = io::stdin().lines();
    let first = lines.next().context("standard input is empty")??;
    let scenario = Scenario::read(JsonFile::parse("the test's set-up", first.as_bytes())?)?;
    let launch = scenario.prepare_for(game, plan, id, game.options())?;
    let session = &mut *launch.start(scenario.setup()).map_err(inert)?;
    reply(session, Ok(Value::Null), output);
    for line in lines {
        let answer = answer(session, serde_json::from_str(&line?)?);
        reply(session, answer, output);
    }
    Outcome::new(true, Value::Null)
}

fn answer(session: &mut dyn Driver, request: Request) -> towbar::Result<Value> {
    match request {
        Request::Run(ticks) => (0..ticks).try_for_each(|_| session.tick())?,
        Request::Input(name, strength) => session.set_input(&name, strength)?,
        Request::Mouse(x, y) => session.move_mouse(Vec2 { x, y })?,
        Request::Describe { object, on_client } => {
            let side = if on_client { Side::Client } else { Side::Server };
            return session.object(side, &object).map(Value::from);
        }
        Request::Set { object, component, pointer, value } => {
            session.set(&object, &component, &pointer, &value)?
        }
    }
    Ok(Value::Null)
}

fn reply(session: &mut dyn Driver, answer: towbar::Result<Value>, output: &mut Output) {
    let out = session
        .mods_that_are_out()
        .into_iter()
        .next()
        .map(|(id, reason)| format!("{id} is out: {reason}"));
    let (error, value) = (answer.as_ref().err().map(ToString::to_string).or(out), answer.ok());
    output.reply(&json!({ "value": value, "error": error, "signals": session.take_signals(), "log": session.take_log() }));
}
