//! Scripted input.

use std::ops::Range;
use std::str::FromStr;

/// An input action that is held from one tick up to, but not including, another.
/// It is written `ACTION`, `ACTION@FROM..TO`, `ACTION@FROM..` or `ACTION@..TO`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hold {
    action: String,
    ticks: Range<u64>,
}

impl Hold {
    /// The action's name.
    pub fn action(&self) -> &str {
        &self.action
    }

    /// The ticks that it is held for.
    pub fn ticks(&self) -> &Range<u64> {
        &self.ticks
    }

    /// Whether the player holds it in this tick of the client.
    pub fn covers(&self, tick: u64) -> bool {
        self.ticks.contains(&tick)
    }
}

impl FromStr for Hold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (action, range) = text.split_once('@').unwrap_or((text, ".."));
        let tick =
            |text: &str, open: u64| if text.is_empty() { Some(open) } else { text.parse().ok() };
        let ticks =
            range.split_once("..").and_then(|(from, to)| Some(tick(from, 0)?..tick(to, u64::MAX)?));
        match ticks {
            Some(ticks) if ticks.start <= ticks.end => {
                Ok(Self { action: action.to_owned(), ticks })
            }
            Some(_) => Err(format!("the ticks {range} end before they start")),
            None => Err(format!("`{range}` is not a range of ticks, as in {action}@60..400")),
        }
    }
}
