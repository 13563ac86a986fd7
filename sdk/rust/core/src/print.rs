//! The standard library's printing macros, but to the log. Its own print nothing in wasm.
//!
//! ```no_run
//! use towbar_sdk::print::{dbg, println};
//!
//! println!("{} laps", dbg!(1 + 2));
//! ```

/// Logs a line.
#[doc(inline)]
pub use crate::__println as println;

/// Logs a warning.
#[doc(inline)]
pub use crate::__eprintln as eprintln;

/// Logs an expression with its place and its value, and gives that back.
#[doc(inline)]
pub use crate::__dbg as dbg;

#[doc(hidden)]
#[macro_export]
macro_rules! __println {
    () => { $crate::log::info("") };
    ($($format:tt)+) => { $crate::info!($($format)+) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __eprintln {
    () => { $crate::log::warn("") };
    ($($format:tt)+) => { $crate::warn!($($format)+) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __dbg {
    ($value:expr $(,)?) => {
        match $value {
            value => {
                $crate::info!("{}:{}: {} = {:?}", file!(), line!(), stringify!($value), &value);
                value
            }
        }
    };
}
