//! Keyframes, and the values between them.

use serde_json::Value as Json;

pub struct Animation {
    pub tracks: Vec<Track>,
    /// The time of the last key, in seconds.
    pub length: f32,
}

pub struct Track {
    pub object: String,
    pub component: String,
    pub field: String,
    pub ease: Ease,
    /// At least one, in the order of their times.
    pub keys: Vec<(f32, Json)>,
    /// In bytes.
    pub heaviest_key: usize,
}

#[derive(Clone, Copy)]
pub enum Ease {
    Linear,
    Smooth,
    Step,
}

impl Track {
    /// `now` is the field's own value, which tells whether its numbers are whole.
    pub fn value_at(&self, time: f32, now: &Json) -> Json {
        let next = self.keys.partition_point(|(at, _)| *at <= time);
        let (from, earlier) = &self.keys[next.saturating_sub(1)];
        let Some((until, later)) = self.keys.get(next).filter(|_| next > 0) else {
            return earlier.clone();
        };
        let share = f64::from((time - from) / (until - from));
        match self.ease {
            Ease::Linear => between(earlier, later, share, now),
            Ease::Smooth => between(earlier, later, share * share * (3.0 - 2.0 * share), now),
            Ease::Step => earlier.clone(),
        }
    }
}

/// What is not made of numbers keeps its earlier value.
fn between(earlier: &Json, later: &Json, share: f64, now: &Json) -> Json {
    match (earlier, later) {
        _ if let Some((from, to)) = earlier.as_f64().zip(later.as_f64()) => {
            let number = from + (to - from) * share;
            if now.is_i64() { (number.round() as i64).into() } else { number.into() }
        }
        (Json::Array(from), Json::Array(to)) if from.len() == to.len() => {
            (0..from.len()).map(|at| between(&from[at], &to[at], share, &now[at])).collect()
        }
        (Json::Object(from), Json::Object(_)) => from
            .iter()
            .map(|(key, from)| (key, between(from, &later[key], share, &now[key])))
            .collect(),
        _ => earlier.clone(),
    }
}
