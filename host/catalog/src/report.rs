//! The text that a player sends with a bug report.

use std::env::consts::{ARCH, OS};

use crate::text::Inert;
use crate::{Listing, Row, without_private_paths};

impl Listing {
    /// The system, the mods and their problems, and then the lines of `more`, such as a log.
    /// The path of the player's own folder, which often holds their name, is left out.
    pub fn report(&self, game: &str, more: impl IntoIterator<Item = String>) -> String {
        let version = env!("CARGO_PKG_VERSION");
        let mut lines = vec![
            format!("{game}, Towbar {version}, {OS} on {ARCH}"),
            format!("Profile: {}", self.profile()),
        ];
        lines.extend(self.notices().iter().map(|notice| format!("notice: {}", notice.summary())));
        for (row, position) in self.rows().iter().zip(1..) {
            lines.push(format!("{position:>4}. {}", describe(row)));
            lines.extend(row.error().map(|it| format!("        error: {}", it.summary())));
            lines.extend(
                row.warnings().iter().map(|it| format!("        warning: {}", it.summary())),
            );
        }
        lines.extend(more);
        let text: String = lines.iter().map(|line| format!("{}\n", Inert(line))).collect();
        without_private_paths(&text, Some(self.home()))
    }
}

fn describe(row: &Row) -> String {
    let kind = row.files().map(|files| format!(" ({})", files.kind())).unwrap_or_default();
    let chosen = row.settings().iter().filter(|(setting, value)| setting.default != **value);
    // A text setting may hold a name or a password.
    let chosen = chosen.map(|(setting, value)| match value {
        crate::SettingValue::Text(_) => format!(", {} is set", setting.name),
        _ => format!(", {} = {value}", setting.name),
    });
    let state = if row.is_enabled() { "on " } else { "off" };
    format!(
        "{state} {} {}{kind}{}",
        row.id(),
        row.version().unwrap_or("?"),
        String::from_iter(chosen)
    )
}
