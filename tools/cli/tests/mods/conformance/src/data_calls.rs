//! Data assets and storage.

use towbar::prelude::*;

use crate::object_calls::{Bell, bell};
use crate::trace;

#[derive(Debug, Default, Fields)]
pub struct Tone {
    pitch: f32,
    words: Vec<String>,
}

pub fn start() -> Result<()> {
    trace!((storage::set("best", "12.5"), storage::get("best"), storage::keys()));
    trace!((storage::remove("best"), storage::get("best")));
    register_asset::<Tone>()
}

pub fn run() -> Result<()> {
    let shared = Data::<Tone>::load("conformance_res/low.asset")?;
    trace!((shared.type_name(), shared.path(), shared.revision(), shared.read()));
    let copy = shared.duplicate()?;
    trace!((
        copy.set("/words/-", r#""dong""#),
        copy.set("/pitch", "true"),
        copy.get("/words"),
        shared.get("/words")
    ));
    trace!((
        copy.set_field("/words/0", &"ding".into()),
        copy.set_field("/pitch", &f64::NAN.into()),
        copy.field("/words")
    ));
    trace!((copy.save("tone"), copy.discard(), copy.read().map(drop), shared.discard()));
    trace!(Data::<Tone>::load_saved("tone")?.map(|saved| saved.read()));
    let own = bell()?.read::<Bell>()?.and_then(|bell| bell.tone).ok_or("the bell has no tone")?;
    trace!((own.path(), own.write(&Tone { pitch: 3.0, words: Vec::new() }), own.read()));
    Ok(())
}
