//! People get the log as it comes. JSON gets it at the end, so it is kept.

use towbar::{Level, LogEntry};
use towbar_harness::Report;

use crate::output::Output;

/// The text that a JSON report's log may hold, counting each line's own fields.
const REPORTED_LOG_BYTES: usize = 64 << 20;

#[derive(Default)]
pub struct KeptLog {
    entries: Vec<LogEntry>,
    bytes: usize,
    dropped: u64,
}

impl KeptLog {
    pub fn take(&mut self, entries: Vec<LogEntry>, output: &mut Output) {
        for entry in entries {
            if !output.is_json() {
                output.line(&entry);
                continue;
            }
            if entry.level == Level::Error {
                output.aside(&entry);
            }
            self.bytes += size_of::<LogEntry>() + entry.message().len();
            if self.bytes <= REPORTED_LOG_BYTES {
                self.entries.push(entry)
            } else {
                self.dropped += 1
            }
        }
    }

    /// Says how the game went.
    pub fn finish(mut self, mut report: Report, output: &mut Output) -> Report {
        self.take(std::mem::take(&mut report.log), output);
        (report.log, report.dropped_log_lines) = (self.entries, self.dropped);
        super::summary::summarise(&report, output);
        report
    }
}
