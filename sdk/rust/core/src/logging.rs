//! Log lines with formatting.

/// Logs a detail that only the mod's author needs. It takes what `format!` does.
#[macro_export]
macro_rules! debug {
    ($($format:tt)*) => { $crate::log::debug(&::std::format!($($format)*)) };
}

/// Logs a line. It takes what `format!` does.
#[macro_export]
macro_rules! info {
    ($($format:tt)*) => { $crate::log::info(&::std::format!($($format)*)) };
}

/// Logs about something that looks wrong. It takes what `format!` does.
#[macro_export]
macro_rules! warn {
    ($($format:tt)*) => { $crate::log::warn(&::std::format!($($format)*)) };
}

/// Logs about something that failed. It takes what `format!` does.
#[macro_export]
macro_rules! error {
    ($($format:tt)*) => { $crate::log::error(&::std::format!($($format)*)) };
}
