//! A native mod on one side: a private copy of its library, so that its statics are its own.

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::path::Path;
use std::sync::Arc;
use std::{fs, ptr, slice};

use libloading::Library;
use tempfile::TempDir;
use towbar_abi::ErrorKind;
use towbar_abi::native::{self, ENTRY_SYMBOL, HostTable, VERSION};

use super::image::{Image, parse_import};
use super::{Witness, copies, unloading};
use crate::api::Entry;
use crate::backend::dispatch::{dispatch, stopped};
use crate::backend::{EntryPoint, Memory};
use crate::call::Crossing;

pub struct Instance<G> {
    hooks: crate::backend::Hooks<native::Hook>,
    /// The library points at its entries.
    image: Arc<Image<G>>,
    witness: Witness,
    library: ManuallyDrop<Library>,
    /// The next one before the library was loaded.
    thread_key: Option<u64>,
    /// Kept while the mod runs, so that a debugger can read the copy.
    _folder: TempDir,
    /// A library's thread-locals belong to the thread that it was loaded on.
    _game: PhantomData<*const G>,
}

struct Running<'a, G> {
    cx: Crossing<'a, G>,
    instance: *const Instance<G>,
}

fn next_thread_key() -> Option<u64> {
    unloading::next_thread_key().map(Into::into)
}

thread_local! {
    /// The [`Running`] of the library that this thread is in. Null outside a hook.
    static RUNNING: Cell<*mut c_void> = const { Cell::new(ptr::null_mut()) };
}

pub fn running() -> *mut c_void {
    RUNNING.get()
}

impl<G: 'static> Instance<G> {
    /// # Safety
    /// `frame` must be what [`running`] gave in a call that is still waiting.
    pub unsafe fn enter_again(
        frame: *mut c_void,
        entry: EntryPoint,
        slots: &[u64],
        cx: Crossing<'_, G>,
    ) {
        // SAFETY: the caller's promise.
        unsafe { &*(*frame.cast::<Running<'_, G>>()).instance }.run(entry, slots, cx);
    }

    pub fn new(
        image: &Arc<Image<G>>,
        scratch: &Path,
        witness: Witness,
    ) -> Result<Self, Box<dyn std::error::Error>> {
        let folder = copies::folder_in(scratch)?;
        let path = folder.path().join(&image.file_name);
        fs::write(&path, &image.bytes)?;
        let host = const { &HostTable { version: VERSION, find: find::<G>, call: call::<G> } };
        let thread_key = next_thread_key();
        // SAFETY: the player allowed these very bytes, and the symbols have the ABI's types. The
        // library is not dropped with this, since a thread or a destructor of its own may outlive it.
        unsafe {
            witness.during(|| copies::load_beside(folder.path(), &image.beside))?;
            let library = ManuallyDrop::new(witness.during(|| Library::new(&path))?);
            let entry = library.get::<native::Entry>(ENTRY_SYMBOL)?;
            let version = witness.during(|| entry(host));
            if version != VERSION {
                return Err(format!(
                    "it is built for version {version} of the native ABI, not {VERSION}"
                )
                .into());
            }
            let hooks = image
                .hook_symbols
                .iter()
                .map(|symbol| library.get(symbol.as_str()).map(|hook| *hook));
            Ok(Self {
                hooks: hooks.collect::<Result<_, _>>()?,
                image: image.clone(),
                witness,
                library,
                thread_key,
                _folder: folder,
                _game: PhantomData,
            })
        }
    }

    /// For an instance that has stopped in good order. Its library stays if anything may still use it.
    pub fn unload(self) {
        let has_no_key = self.thread_key.is_some() && self.thread_key == next_thread_key();
        if has_no_key && unloading::leaves_nothing_behind(&self.image.bytes) {
            self.witness.during(|| drop(ManuallyDrop::into_inner(self.library)));
        }
    }

    #[inline(always)]
    pub fn run(&self, entry: EntryPoint, slots: &[u64], cx: Crossing<'_, G>) {
        // The system ran the library's constructors as it loaded it.
        let EntryPoint::Hook(number) = entry else { return };
        let mut running = Running { cx, instance: self };
        let outer = RUNNING.replace((&raw mut running).cast());
        // SAFETY: the hook's fingerprint matched, so it reads these slots. It does not unwind.
        self.witness.during(|| unsafe { self.hooks[number](slots.as_ptr()) });
        RUNNING.set(outer);
    }
}

/// # Safety
/// Only a library of an `Instance<G>` may call this, with text that ends with a NUL.
unsafe extern "C" fn find<G>(import: *const u8) -> *const c_void {
    // SAFETY: the caller's promise, and `run` keeps the frame alive.
    let (running, text) =
        unsafe { (RUNNING.get().cast::<Running<'_, G>>().as_ref(), CStr::from_ptr(import.cast())) };
    let entry =
        running.zip(parse_import(text.to_bytes_with_nul())).and_then(|(running, (api, field))| {
            // SAFETY: the instance is running.
            unsafe { &*running.instance }.image.imports.get(&(api.to_owned(), field.to_owned()))
        });
    entry.map_or(ptr::null(), |entry| ptr::from_ref(entry).cast())
}

/// # Safety
/// Only a library of an `Instance<G>` may call this, with what `find` gave it and valid slots.
unsafe extern "C" fn call<G>(function: *const c_void, slots: *const u64, count: u32) -> u64 {
    // SAFETY: the caller's promise, and `run` keeps the frame and the image alive.
    unsafe {
        let Some(running) = RUNNING.get().cast::<Running<'_, G>>().as_mut() else {
            return ErrorKind::WrongTime as u64;
        };
        let entry = &*function.cast::<Entry<G>>();
        // A wasm mod would be gone by now, so what this one does as it unwinds must not count.
        if running.cx.call.instance.fault.is_some() {
            return stopped(&entry.descriptor);
        }
        let slots = if count == 0 { &[] } else { slice::from_raw_parts(slots, count as usize) };
        let witness = &(*running.instance).witness;
        witness.apart(|| dispatch(entry, &mut running.cx, slots, Memory::process(Some(witness))))
    }
}
