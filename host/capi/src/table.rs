//! An engine's function table, as generated code writes it. No engine fills these in by hand.

use std::ffi::{c_char, c_void};

use towbar::Genre;

use crate::call::tb_call;
use crate::channels::tb_channel;
use crate::host::tb_side;
use crate::value::{items, tb_status, tb_type};

/// The version of these structs.
pub(crate) const FORMAT: u32 = 4;

pub const TB_PASS_SLOT: u32 = 0;
pub const TB_PASS_SIGNED_SLOT: u32 = 1;
pub const TB_PASS_FLAT: u32 = 2;
pub const TB_PASS_ITEMS: u32 = 3;
pub const TB_PASS_ENCODED: u32 = 4;
pub const TB_PASS_CALLBACK: u32 = 5;
pub const TB_PASS_OPTIONAL_CALLBACK: u32 = 6;

pub const TB_ROLE_DECLARED: u32 = 0;
pub const TB_ROLE_CAST: u32 = 1;
pub const TB_ROLE_RETAIN: u32 = 2;
pub const TB_ROLE_RELEASE: u32 = 3;
pub const TB_ROLE_CHANNEL: u32 = 4;
pub const TB_ROLE_LASTING: u32 = 5;
pub const TB_ROLE_SCOPED: u32 = 6;
pub const TB_ROLE_SUBSCRIBE: u32 = 7;

/// For generated code: a parameter or a result.
#[repr(C)]
pub struct tb_param {
    /// Null for a callback, and where there is no result.
    pub described: Option<&'static tb_type>,
    pub passing: u32,
    pub slot: u32,
    /// What a flat value, or one item, takes in a mod's memory.
    pub size: u32,
}

/// For generated code: what a function, hook or callback takes and gives.
#[repr(C)]
pub struct tb_shape {
    params: *const tb_param,
    param_count: usize,
    pub result: tb_param,
}

/// For generated code: a function or a hook, as mods are linked against it.
#[repr(C)]
pub struct tb_signature {
    pub api: *const c_char,
    pub name: *const c_char,
    pub fingerprint: u32,
    /// After a `|` come the forms that it had with fewer parameters.
    pub wasm_type: *const c_char,
    pub side: tb_side,
    pub capability: *const c_char,
    pub cost: u32,
    pub infallible: bool,
    pub shape: tb_shape,
}

/// For generated code.
#[repr(C)]
pub struct tb_function {
    pub signature: tb_signature,
    pub role: u32,
    pub thunk: Option<
        unsafe extern "C" fn(
            call: *mut tb_call,
            arguments: *const *const c_void,
            out: *mut c_void,
        ) -> tb_status,
    >,
    pub gives_resources: bool,
    /// Null unless it is a channel's.
    pub channel: Option<&'static tb_channel>,
}

/// For generated code: a class or a resource.
#[repr(C)]
pub struct tb_class {
    pub name: *const c_char,
    /// Its own place, if it has no base.
    pub base: usize,
    pub test: Option<unsafe extern "C" fn(game: *mut c_void, key: u64) -> bool>,
    pub release: Option<unsafe extern "C" fn(game: *mut c_void, key: u64)>,
}

/// All that a game offers its mods. Its generated bindings have a function that returns it.
#[repr(C)]
pub struct tb_api {
    pub format: u32,
    pub name: *const c_char,
    pub version: u32,
    functions: *const &'static tb_function,
    function_count: usize,
    hooks: *const &'static tb_signature,
    hook_count: usize,
    classes: *const tb_class,
    class_count: usize,
}

/// For generated code: what a table of format 2 or later is the start of.
#[repr(C)]
pub struct tb_api_and_values {
    api: tb_api,
    /// Its constants and members, each as `name=value`.
    values: *const *const c_char,
    value_count: usize,
    has_one_side: bool,
    has_no_ticks: bool,
    /// From format 4: the lines of its IDL files. An empty one ends each file.
    sources: *const *const c_char,
    source_count: usize,
}

// SAFETY: a table, and all that it points to, is constant and static.
unsafe impl Sync for tb_api {}

impl tb_shape {
    pub(crate) fn params(&self) -> &[tb_param] {
        // SAFETY: generated code gives a static array with its length.
        unsafe { items(self.params, self.param_count) }
    }
}

impl tb_api {
    pub(crate) fn functions(&self) -> &[&'static tb_function] {
        // SAFETY: generated code gives a static array with its length.
        unsafe { items(self.functions, self.function_count) }
    }

    pub(crate) fn hooks(&self) -> &[&'static tb_signature] {
        // SAFETY: as above.
        unsafe { items(self.hooks, self.hook_count) }
    }

    /// An earlier format ends before the later fields, so no reference is made to the whole.
    fn whole(&self, format: u32) -> Option<*const tb_api_and_values> {
        (self.format >= format).then(|| std::ptr::from_ref(self).cast())
    }

    pub(crate) fn values(&self) -> &[*const c_char] {
        // SAFETY: the format says what follows it, in the same static of the engine's.
        self.whole(2).map_or(&[], |whole| unsafe { items((*whole).values, (*whole).value_count) })
    }

    pub(crate) fn genre(&self) -> Genre {
        // SAFETY: as above.
        let read = |whole: *const tb_api_and_values| unsafe {
            Genre::new((*whole).has_one_side, (*whole).has_no_ticks)
        };
        self.whole(2).map(read).unwrap_or_default()
    }

    pub(crate) fn sources(&self) -> &[*const c_char] {
        // SAFETY: as above.
        self.whole(4).map_or(&[], |whole| unsafe { items((*whole).sources, (*whole).source_count) })
    }

    pub(crate) fn classes(&self) -> &[tb_class] {
        // SAFETY: as above.
        unsafe { items(self.classes, self.class_count) }
    }
}
