//! Scripts across a save and a change of their files. A script has no hook to save with, so all of
//! its memory is kept.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Host, Script};
use crate::backend::Code;
use crate::{Api, ModIndex};

/// Most of a script's memory is zeros, which are left out in pieces of this size.
const PIECE_BYTES: usize = 256;

#[doc(hidden)]
#[derive(Clone, Deserialize, Serialize)]
pub struct ScriptImage {
    /// Of the module that it fits.
    sha256: String,
    size: u64,
    /// Each with its address.
    pieces: Vec<(u32, ByteBuf)>,
    globals: Vec<u64>,
}

impl ScriptImage {
    /// About how many bytes it takes.
    pub fn weight(&self) -> usize {
        self.pieces.len() * PIECE_BYTES + size_of_val(&*self.globals)
    }
}

#[doc(hidden)]
impl<G: 'static> Host<G> {
    /// None if the script is gone, or changes its tables, which no runtime lets a host copy.
    pub fn script_image(&mut self, script: Script) -> Option<ScriptImage> {
        let running = self.scripts.running.get_mut(&script.0)?;
        let Code::Wasm(module, _) = &running.code.code else { return None };
        module.parts.state.as_ref()?;
        let pieces = running.instance.memory().chunks(PIECE_BYTES).zip((0..).step_by(PIECE_BYTES));
        let used = pieces.filter(|(piece, _)| **piece != [0; PIECE_BYTES]);
        Some(ScriptImage {
            pieces: used.map(|(piece, at)| (at, piece.to_vec().into())).collect(),
            sha256: running.code.identity.1.clone(),
            size: running.instance.memory_bytes(),
            globals: running.instance.globals(),
        })
    }

    /// An instance that goes on from an image. None if the file is another by now.
    pub fn resume_script(
        &mut self,
        api: fn() -> Api<G>,
        (path, owner): (&str, Option<ModIndex>),
        image: &ScriptImage,
    ) -> Option<Script> {
        let code = self.script_code(api, path, owner).ok();
        let script =
            self.add_script(code.filter(|it| it.identity.1 == image.sha256)?, path, owner).ok()?;
        let instance = &mut self.scripts.running.get_mut(&script.0)?.instance;
        let mut fill = || {
            let memory = instance.start_over(image.size, &image.globals)?;
            image.pieces.iter().try_for_each(|(at, piece)| {
                memory.get_mut(*at as usize..)?.get_mut(..piece.len())?.copy_from_slice(piece);
                Some(())
            })
        };
        let is_whole = fill().is_some();
        if !is_whole {
            self.drop_script(script);
        }
        self.note_script_memory(script);
        is_whole.then_some(script)
    }

    /// Whether a script's file is another by now, or why that does not load.
    pub fn has_script_changed(
        &mut self,
        api: fn() -> Api<G>,
        script: Script,
        path: &str,
    ) -> Result<bool, String> {
        let Some(running) = self.scripts.running.get(&script.0) else { return Ok(false) };
        let (code, owner) = (running.code.clone(), running.owner);
        Ok(self.script_code(api, path, owner)?.identity != code.identity)
    }
}
