//! Bars on the terminal while mods are downloaded, read and started.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use towbar::Options;
use towbar::catalog::text::Inert;

pub struct Starting(ProgressBar);

pub struct Downloading(ProgressBar);

/// It is drawn only where standard error is a terminal.
fn bar(template: &str) -> ProgressBar {
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr());
    bar.with_style(ProgressStyle::with_template(template).expect("the template is sound"))
}

impl Downloading {
    pub fn new() -> Self {
        let bar = bar("Downloading mods {bar:24} {decimal_bytes}/{decimal_total_bytes} {eta}");
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    pub fn show(&self, done: u64, total: u64) {
        self.0.set_length(total);
        self.0.set_position(done);
    }
}

impl Starting {
    /// It goes when this is dropped.
    pub fn new() -> Self {
        Self(bar("{prefix:22} {bar:24} {pos}/{len} {wide_msg}"))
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
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.0.suspend(print)
    }
}

impl Drop for Starting {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
