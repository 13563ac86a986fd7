//! Decides where a function notes its place in the source, for a fault's report. None of that costs fuel.

use wasmparser::Operator;

use super::charges::ends_block;
use super::rewrite::Counters;
use super::{Survey, Terms};
use crate::lines::{FunctionLines, Site};

pub struct Sites<'a> {
    lines: &'a FunctionLines,
    /// The global that holds the number of its stack.
    own: u32,
    last_call: u32,
    has_exact_lines: bool,
    /// What `own` and `last_call` are sure to hold here.
    known: [Option<u32>; 2],
}

impl<'a> Sites<'a> {
    /// None for a function that has none of the mod's own code.
    pub fn of(survey: &'a Survey<'_>, defined: usize, terms: Terms) -> Option<Self> {
        let (lines, last_call) = survey.lines().zip(Counters::of(survey).last_call)?;
        let rank = lines.rank_of(defined)?;
        Some(Self {
            lines: &lines.functions[rank],
            own: last_call + 1 + rank as u32,
            last_call,
            has_exact_lines: terms.has_exact_lines,
            known: [None; 2],
        })
    }

    /// The globals to set before an instruction, each with its value.
    pub fn before(&mut self, place: u32, operator: &Operator<'_>) -> Vec<(u32, u32)> {
        let site = Site::of(operator).filter(|&it| it != Site::Access || self.has_exact_lines);
        let mut stores = Vec::new();
        if let Some(site) = site {
            let stack = self.lines.stack_at(place);
            let wanted = [(self.own, true), (self.last_call, site == Site::Call && stack != 0)];
            for (known, (global, is_wanted)) in self.known.iter_mut().zip(wanted) {
                stores.extend(
                    (is_wanted && known.replace(stack) != Some(stack)).then_some((global, stack)),
                );
            }
        }
        // A call may come back to this function.
        if ends_block(operator) || site == Some(Site::Call) {
            self.known = [None; 2];
        }
        stores
    }
}
