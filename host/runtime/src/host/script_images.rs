//! Scripts across a save and a change of their files. A script has no hook to save with, so all of
//! its memory is kept.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::script_tiers::ScriptInstance;
use super::scripts::Running;
use super::{Host, Script, ScriptMods};
use crate::backend::Code;
use crate::{Api, ModIndex};

/// Most of a script's memory is zeros, which are left out in pieces of this size.
const PIECE_BYTES: usize = 256;

#[doc(hidden)]
#[derive(Clone, Deserialize, Serialize)]
pub struct ScriptImage {
    /// Of the file that it was taken from.
    sha256: String,
    /// Of that file's code, which comments and names are no part of.
    #[serde(default)]
    code: String,
    size: u64,
    /// Each with its address.
    pieces: Vec<(u32, ByteBuf)>,
    globals: Vec<u64>,
    /// What a trap costs depends on it.
    #[serde(default)]
    busy_calls: u8,
    /// The marks of its written pages, which decide what its memory counts as.
    #[serde(default)]
    written: u64,
}

impl ScriptImage {
    /// About how many bytes it takes.
    pub fn weight(&self) -> usize {
        self.pieces.len() * PIECE_BYTES + size_of_val(&*self.globals)
    }

    /// Whether both are of one script's code.
    pub fn is_like(&self, other: &Self) -> bool {
        self.fits((&other.sha256, &other.code))
    }

    fn fits(&self, (file, code): (&str, &str)) -> bool {
        self.sha256 == file || (self.code == code && !code.is_empty())
    }
}

impl<G: 'static> Running<G> {
    pub(super) fn image(&mut self) -> Option<ScriptImage> {
        let Code::Wasm(code) = &self.code.code else { return None };
        code.parts.state.as_ref()?;
        let memory = &*self.instance.memory();
        let starts = self.written.spans(memory.len()).flat_map(|span| span.step_by(PIECE_BYTES));
        let pieces = starts.map(|at| (&memory[at..][..PIECE_BYTES], at as u32));
        let used = pieces.filter(|(piece, _)| **piece != [0; PIECE_BYTES]);
        debug_assert_eq!(
            used.clone().count(),
            memory.chunks(PIECE_BYTES).filter(|piece| **piece != [0; PIECE_BYTES]).count(),
            "a write has not marked its page"
        );
        let (sha256, code) = self.code.identity.clone();
        Some(ScriptImage {
            pieces: used.map(|(piece, at)| (at, piece.to_vec().into())).collect(),
            sha256,
            code,
            size: self.instance.memory_bytes(),
            globals: self.instance.globals(),
            busy_calls: self.busy_calls,
            written: self.written.marks,
        })
    }
}

#[doc(hidden)]
impl<G: 'static> Host<G> {
    /// Also of one that has ended with its mod. None if the script has faulted, or changes its
    /// tables, which no runtime lets a host copy.
    pub fn script_image(&mut self, script: Script) -> Option<ScriptImage> {
        match self.scripts.running.get_mut(script) {
            Some(running) => running.image(),
            None => self.scripts.left.get(&script).cloned(),
        }
    }

    /// Whether an image is of the code that a file has now, or why that does not load.
    pub fn script_fits(
        &mut self,
        api: fn() -> Api<G>,
        (path, owner): (&str, Option<ModIndex>),
        image: &ScriptImage,
    ) -> Result<bool, String> {
        let (file, code) = &self.script_code(api, path, owner)?.identity;
        Ok(image.fits((file, code)))
    }

    /// An instance that goes on from an image which [fits](Self::script_fits). None if that is damaged.
    pub fn resume_script(
        &mut self,
        api: fn() -> Api<G>,
        (path, mods): (&str, ScriptMods),
        image: &ScriptImage,
    ) -> Option<Script> {
        let code = self.script_code(api, path, mods.owner).ok()?;
        let script = self.add_script(code, path, mods, None).ok()?;
        let running = self.scripts.running.get_mut(script)?;
        running.written.marks |= image.written;
        for (at, piece) in &image.pieces {
            running.written.mark((*at).into(), piece.len());
        }
        running.busy_calls = image.busy_calls;
        self.scripts.to_compile.extend(running.is_busy().then_some(script));
        let ScriptInstance::Interpreted(instance) = &mut running.instance else { return None };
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

    /// Whether a script's code is another by now, or why that does not load.
    pub fn has_script_changed(
        &mut self,
        api: fn() -> Api<G>,
        script: Script,
        path: &str,
    ) -> Result<bool, String> {
        let Some(running) = self.scripts.running.get(script) else { return Ok(false) };
        let (code, owner) = (running.code.clone(), running.mods.owner);
        Ok(self.script_code(api, path, owner)?.identity.1 != code.identity.1)
    }
}
