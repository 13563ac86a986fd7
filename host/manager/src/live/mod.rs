//! How the mods of a running game are doing.

mod measure;
mod page;
mod plot;

use std::collections::BTreeMap;

use towbar::{Backend, HookUse, Host, ModState, Side, TickUse};

pub(crate) use page::{Page, title};

/// How many of a side's mods are plotted.
const PLOTTED: usize = 6;

/// A look at a running game's mods. It can be sent to the thread that draws.
#[derive(Clone, Debug, Default)]
pub struct Live(BTreeMap<String, Use>);

#[derive(Clone, Debug)]
struct Use {
    state: ModState,
    reason: Option<String>,
    has_fault: bool,
    backend: Backend,
    would_gain_from_compiling: bool,
    /// In a usual tick: time, fuel and host calls. Then memory.
    figures: [Option<f64>; 4],
    hooks: Vec<(Side, HookUse)>,
    /// Of both sides. Only the heaviest mods that are running have any.
    history: Vec<TickUse>,
}

impl Live {
    /// The mods of one side. Times, hooks and the plot need [`Options::timing`](towbar::Options::timing).
    pub fn of<G: 'static>(host: &Host<G>) -> Self {
        let mut mods =
            Vec::from_iter(host.mods().map(|(index, id)| (index, id, host.status(index))));
        mods.sort_by_key(|(.., status)| std::cmp::Reverse(status.tick_us.map(|it| it.p99 as u64)));
        let used = mods.into_iter().enumerate().map(|(rank, (index, id, status))| {
            let metered = |figure: u64| status.backend.is_wasm().then_some(figure as f64);
            let is_plotted = rank < PLOTTED && status.state == ModState::Running;
            let used = Use {
                state: status.state,
                has_fault: status.fault.is_some(),
                backend: status.backend,
                would_gain_from_compiling: status.would_gain_from_compiling,
                figures: [
                    status.tick_us.map(|times| times.p50),
                    metered(status.fuel_per_tick),
                    host.history(index).last().map(|tick| tick.host_calls as f64),
                    metered(status.memory_bytes),
                ],
                history: host.history(index).take_while(|_| is_plotted).collect(),
                hooks: status.hooks.into_iter().map(|hook| (host.side(), hook)).collect(),
                reason: status.reason,
            };
            (id.to_owned(), used)
        });
        Self(used.collect())
    }

    /// Adds the other side. A mod that is stopped on either shows as stopped.
    pub fn and(mut self, other: Self) -> Self {
        for (id, more) in other.0 {
            let Some(own) = self.0.get_mut(&id) else {
                self.0.insert(id, more);
                continue;
            };
            for (own, more) in own.figures.iter_mut().zip(more.figures) {
                *own = own.iter().copied().chain(more).reduce(|one, other| one + other);
            }
            own.has_fault |= more.has_fault;
            own.hooks.extend(more.hooks);
            own.history.extend(more.history);
            own.would_gain_from_compiling |= more.would_gain_from_compiling;
            if more.backend == Backend::Wasmtime {
                own.backend = more.backend;
            }
            if own.state == ModState::Running {
                (own.state, own.reason) = (more.state, more.reason);
            }
        }
        self
    }

    /// Each mod that a fault has stopped, with the reason.
    pub(crate) fn faults(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .filter(|it| it.1.has_fault)
            .filter_map(|(id, _)| Some((&**id, self.why_stopped(id)?)))
    }

    pub(crate) fn why_stopped(&self, id: &str) -> Option<&str> {
        self.0.get(id).filter(|used| used.state == ModState::Stopped)?.reason.as_deref()
    }
}
