//! A try of a game that is built in runs in a process of its own, which native code may crash or hang.

use std::io::Seek;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, bail};
use serde_json::Value;
use towbar::TICKS_PER_SECOND;
use towbar_harness::bisect::{Symptom, Verdict};

use crate::Global;

/// A try hangs if it takes this long beyond ten times its length at the speed of play.
const PATIENCE_SECONDS: u64 = 60;

/// It has a 1 for each mod that is in the try, and a 0 for each other.
const CHOSEN: &str = "TOWBAR_BISECT_TRY";

/// The mods to try, if this process is a try.
pub fn chosen() -> Option<Vec<bool>> {
    Some(env::var(CHOSEN).ok()?.chars().map(|it| it == '1').collect())
}

pub fn attempt(chosen: &[bool], ticks: u64, global: &Global) -> Result<Verdict> {
    let (mut answer, mut command) = (tempfile::tempfile()?, Command::new(env::current_exe()?));
    let marks = String::from_iter(chosen.iter().map(|&it| if it { '1' } else { '0' }));
    command
        .args((!global.json).then_some("--json"))
        .args(env::args_os().skip(1))
        .env(CHOSEN, marks);
    let mut child =
        command.stdin(Stdio::null()).stderr(Stdio::null()).stdout(answer.try_clone()?).spawn()?;
    let deadline = Instant::now()
        + Duration::from_secs(PATIENCE_SECONDS + ticks * 10 / u64::from(TICKS_PER_SECOND));
    while child.try_wait()?.is_none() {
        if Instant::now() > deadline {
            child.kill().and_then(|()| child.wait())?;
            return Ok(Verdict::Ran(vec![Symptom::Hang]));
        }
        thread::sleep(Duration::from_millis(5));
    }
    answer.rewind()?;
    match serde_json::from_reader::<_, Value>(answer) {
        Ok(json) if json["error"].is_string() => {
            bail!("{}", json["error"].as_str().unwrap_or_default())
        }
        Ok(json) => Ok(serde_json::from_value(json)?),
        Err(_) => Ok(Verdict::Ran(vec![Symptom::Crash])),
    }
}
