//! The manager's own text, in the player's language. `languages/en.ftl` in the catalog has the keys.

use std::cell::RefCell;
use std::sync::Arc;

use towbar::catalog::Translations;

use crate::parts::line;

/// Any mod may translate the manager, so its text is bounded as theirs is.
const LENGTH: usize = 600;

thread_local! {
    /// Those of the manager that is being drawn, so that no part of it need be handed them.
    static CURRENT: RefCell<Arc<Translations>> = RefCell::default();
}

pub fn speak(translations: &Arc<Translations>) {
    CURRENT.set(translations.clone());
}

pub fn say(key: &str) -> String {
    say_with(key, [])
}

pub fn say_with<const N: usize>(key: &str, values: [(&str, serde_json::Value); N]) -> String {
    let values = values.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    line(&CURRENT.with_borrow(|it| it.own(key, &values)), LENGTH)
}

/// For a message whose one value is `$name`.
pub fn say_of(key: &str, name: impl Into<String>) -> String {
    say_with(key, [("name", name.into().into())])
}

/// For a message whose one value is `$count`.
pub fn say_count(key: &str, count: usize) -> String {
    say_with(key, [("count", count.into())])
}
