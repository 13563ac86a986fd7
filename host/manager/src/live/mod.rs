//! How the mods of a running game are doing.

mod measure;
mod page;
mod plot;

use std::collections::BTreeMap;

use towbar::{
    Backend, HookUse, Host, ModIndex, ModState, ModStatus, PhysicsUse, QuotaUse, Side, TickUse,
};

pub(crate) use page::{Page, title};

/// How many of a side's mods are plotted.
const PLOTTED: usize = 6;

/// A look at a running game's mods. It can be sent to the thread that draws.
///
/// ```
/// use towbar::Host;
/// use towbar_manager::Live;
///
/// fn look<G: 'static>(server: &Host<G>, client: &Host<G>) -> Live {
///     Live::of(server).and(Live::of(client))
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Live(BTreeMap<String, Use>);

/// How many ticks it takes to tell that a game cannot keep up, and not that it has had a slow one.
const TICKS_TO_TELL: usize = 30;

#[derive(Clone, Debug)]
struct Use {
    state: ModState,
    reason: Option<String>,
    has_fault: bool,
    /// Its functions that were running at the fault.
    stack: Vec<String>,
    backend: Backend,
    would_gain_from_compiling: bool,
    physics: Option<PhysicsUse>,
    /// If the mods of its side take longer than a tick lasts, and it is the heaviest of them: how many
    /// milliseconds it takes.
    overload_ms: Option<f64>,
    /// In a usual tick: time, fuel and host calls. Then memory.
    figures: [Option<f64>; 4],
    hooks: Vec<(Side, HookUse)>,
    quotas: Vec<(Side, QuotaUse)>,
    /// Of both sides. Only the heaviest mods that are running have any.
    history: Vec<TickUse>,
}

impl Live {
    /// The mods of one side. Times, hooks and the plot need [`Options::timing`](towbar::Options::timing).
    pub fn of<G: 'static>(host: &Host<G>) -> Self {
        let mut mods =
            Vec::from_iter(host.mods().map(|(index, id)| (index, id, host.status(index))));
        mods.sort_by_key(|(.., status)| std::cmp::Reverse(status.tick_us.map(|it| it.p99 as u64)));
        let overload = overload(host, &mods);
        let used = mods.into_iter().enumerate().map(|(rank, (index, id, status))| {
            let metered = |figure: u64| status.backend.is_wasm().then_some(figure as f64);
            let is_plotted = rank < PLOTTED && status.state == ModState::Running;
            let used = Use {
                state: status.state,
                has_fault: status.fault.is_some(),
                stack: status.fault.iter().flat_map(|it| it.stack.clone()).collect(),
                backend: status.backend,
                would_gain_from_compiling: status.would_gain_from_compiling,
                physics: status.physics,
                overload_ms: overload.filter(|it| it.0 == index).map(|it| it.1 / 1000.0),
                figures: [
                    status.tick_us.map(|times| times.p50),
                    metered(status.fuel_per_tick),
                    host.history(index).last().map(|tick| tick.host_calls as f64),
                    metered(status.memory_bytes),
                ],
                history: host.history(index).take_while(|_| is_plotted).collect(),
                hooks: status.hooks.into_iter().map(|hook| (host.side(), hook)).collect(),
                quotas: status.quotas.into_iter().map(|quota| (host.side(), quota)).collect(),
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
            if own.stack.is_empty() {
                own.stack = more.stack;
            }
            own.physics = own.physics.or(more.physics);
            own.overload_ms = own.overload_ms.or(more.overload_ms);
            own.hooks.extend(more.hooks);
            own.quotas.extend(more.quotas);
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

    pub(crate) fn stack_of(&self, id: &str) -> &[String] {
        self.0.get(id).map_or(&[], |used| &used.stack)
    }

    /// The heaviest mod of a game that cannot keep up, with the milliseconds that it takes in a tick.
    pub(crate) fn heaviest_of_overload(&self) -> Option<(&str, f64)> {
        let all = self.0.iter().filter_map(|(id, used)| Some((&**id, used.overload_ms?)));
        all.max_by(|one, other| one.1.total_cmp(&other.1))
    }

    pub(crate) fn why_stopped(&self, id: &str) -> Option<&str> {
        self.0.get(id).filter(|used| used.state == ModState::Stopped)?.reason.as_deref()
    }
}

/// The heaviest mod with its microseconds, if the mods and their physics take longer than a tick lasts.
fn overload<G: 'static>(
    host: &Host<G>,
    mods: &[(ModIndex, &str, ModStatus)],
) -> Option<(ModIndex, f64)> {
    let usual_time = |(index, _, status): &(ModIndex, &str, ModStatus)| {
        let all = Vec::from_iter(host.history(*index).map(|tick| tick.time_us));
        let mut recent = all.last_chunk().copied().unwrap_or([0.0; TICKS_TO_TELL]);
        recent.sort_by(f64::total_cmp);
        let own = if status.state == ModState::Running { recent[TICKS_TO_TELL / 2] } else { 0.0 };
        (*index, own + status.physics.and_then(|physics| physics.tick_us).unwrap_or(0.0))
    };
    let times = Vec::from_iter(mods.iter().map(usual_time));
    let is_too_long =
        times.iter().map(|it| it.1).sum::<f64>() > f64::from(host.tick_seconds()) * 1e6;
    let heaviest = times.into_iter().max_by(|one, other| one.1.total_cmp(&other.1));
    heaviest.filter(|_| is_too_long && host.current_tick() >= TICKS_TO_TELL as u64)
}
