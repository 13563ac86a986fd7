//! What every exported function does at its edge: it catches panics, and keeps the last error.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

use towbar::{Error, ErrorKind, Result};

use crate::value::{OK, tb_status};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last function that failed on this thread did. It lasts until the next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn tb_last_error() -> *const c_char {
    LAST_ERROR.try_with(|text| text.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

fn attempt<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let result = outcome.unwrap_or_else(|_| Err("Towbar's own code panicked".into()));
    result
        .inspect_err(|error| _ = LAST_ERROR.try_with(|text| text.replace(c_text(error.message()))))
}

pub(crate) fn status(work: impl FnOnce() -> Result) -> tb_status {
    attempt(work).map_or_else(|error| error.kind() as tb_status, |()| OK)
}

/// A failure gives null, false or 0.
pub(crate) fn value<T: Default>(work: impl FnOnce() -> Result<T>) -> T {
    attempt(work).unwrap_or_default()
}

pub(crate) fn invalid(message: impl Into<String>) -> Error {
    ErrorKind::InvalidArgument.because(message)
}

pub(crate) fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| invalid("a pointer is null"))
}

/// # Safety
/// `text` must be null, or end with a NUL and stay as it is for `'a`.
pub(crate) unsafe fn text<'a>(text: *const c_char) -> Result<&'a str> {
    given((!text.is_null()).then_some(()))?;
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| invalid("a string is not UTF-8"))
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// The strings that a returned struct points to.
#[derive(Default)]
pub(crate) struct Strings(Vec<CString>);

impl Strings {
    pub fn keep(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.0.push_mut(c_text(text)).as_ptr())
    }
}
