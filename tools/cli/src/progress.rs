//! A bar on the terminal while mods are read and started.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use towbar::Options;
use towbar::catalog::text::Inert;

/// It is drawn only where standard error is a terminal, and goes when this is dropped.
pub struct Starting(ProgressBar);

impl Starting {
    pub fn new() -> Self {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
        let style = ProgressStyle::with_template("{prefix:22} {bar:24} {pos}/{len} {wide_msg}");
        Self(bar.with_style(style.expect("the template is sound")))
    }

    pub fn listening_to(&self, options: Options) -> Options {
        let bar = self.0.clone();
        options.on_progress(move |progress| {
            bar.set_prefix(match progress.side {
                Some(side) => format!("Starting on the {side}"),
                None => "Reading mods".into(),
            });
            bar.set_length(progress.total as u64);
            bar.set_position(progress.done as u64);
            bar.set_message(Inert(progress.id).to_string());
        })
    }

    /// Takes the bar away while something is printed.
    pub fn aside(&self, print: impl FnOnce()) {
        self.0.suspend(print);
    }
}

impl Drop for Starting {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
