//! The end of a run, for people.

use towbar::catalog::text::Inert;
use towbar::{Backend, FunctionUse, HookUse, ModState, PhysicsUse};
use towbar_harness::Report;

use crate::output::Output;

const FUNCTIONS_LISTED: usize = 40;

pub fn summarise(report: &Report, output: &mut Output) {
    output.line(match &*report.world_hash {
        "" => format!("Ran {} ticks.", report.ticks),
        hash => format!("Ran {} ticks. World hash: {hash}", report.ticks),
    });
    for (name, object) in &report.objects {
        let shown = if object.is_null() {
            "there is no such object".to_owned()
        } else {
            object.to_string()
        };
        output.line(Inert(format_args!("{name}: {shown}")));
    }
    for row in &report.mods {
        let status = &row.status;
        let backend = match status.backend {
            Backend::None => "no code".to_owned(),
            backend => backend.to_string(),
        };
        let state = match (status.state, status.tick_us) {
            (ModState::Skipped, _) => "skipped".to_owned(),
            (ModState::Running, Some(time)) => {
                format!("{backend}, running, {:.1} µs a tick", time.p50)
            }
            (ModState::Running, None) => format!("{backend}, running"),
            _ => format!("{backend}, stopped"),
        };
        let version = row.version.as_ref().map(|version| format!(" {version}")).unwrap_or_default();
        output.line(Inert(format_args!("{}{version}: {state}", row.id)));
        if let Some(physics) = status.physics.filter(|it| it.fuel_per_tick > 0 || it.held > 0) {
            output.line(format_args!("    {}", physics_in_words(physics)));
        }
        if let Some(why) = &status.not_compiled {
            output.line(format_args!("    it was not compiled, since {}", Inert(why)));
        }
        for function in status.fault.iter().flat_map(|fault| &fault.stack) {
            output.line(format_args!("    in {}", Inert(function)));
        }
    }
}

pub fn physics_in_words(PhysicsUse { fuel_per_tick, tick_us, held, .. }: PhysicsUse) -> String {
    let time = tick_us.map(|time| format!("{time:.1} µs and ")).unwrap_or_default();
    let held = if held > 0 { format!(", with {held} held still") } else { String::new() };
    format!("physics takes {time}{fuel_per_tick} units of fuel a tick for its bodies{held}")
}

/// Every hook that ran, the heaviest first.
pub fn list_hooks(report: &Report, output: &mut Output) {
    let mut rows = Vec::new();
    for row in &report.mods {
        for (side, status) in &row.instances {
            rows.extend(status.hooks.iter().map(|used| (&row.id, side, used)));
        }
    }
    rows.sort_by(|one, other| other.2.total_us.total_cmp(&one.2.total_us));
    output.line(
        "\n  total ms  longest µs     calls          fuel  host calls  grew KiB  side    hook",
    );
    for (id, side, HookUse { hook, calls, total_us, max_us, fuel, host_calls, memory_bytes, .. }) in
        rows
    {
        output.line(format_args!(
            "{:>10.2} {max_us:>11.1} {calls:>9} {fuel:>13} {host_calls:>11} {:>9}  {side}  {}",
            total_us / 1000.0,
            memory_bytes >> 10,
            Inert(format_args!("{id}: {hook}"))
        ));
    }
}

/// The mods' own functions, the heaviest first.
pub fn list_functions(report: &Report, output: &mut Output) {
    let instances =
        report.mods.iter().flat_map(|row| row.instances.iter().map(move |it| (&row.id, it)));
    let rows = instances
        .flat_map(|(id, (side, status))| status.functions.iter().map(move |it| (id, side, it)));
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|(.., used)| std::cmp::Reverse(used.own_fuel));
    output.line("\n      own fuel    total fuel    own ms  total ms     calls  side    function");
    for (id, side, used) in rows.iter().take(FUNCTIONS_LISTED) {
        let FunctionUse { function, calls, own_us, total_us, own_fuel, total_fuel, .. } = used;
        let ([own, total], name) =
            ([own_us, total_us].map(|it| it / 1000.0), format!("{id}: {function}"));
        output.line(format_args!(
            "{own_fuel:>14} {total_fuel:>13} {own:>9.2} {total:>9.2} {calls:>9}  {side}  {}",
            Inert(name)
        ));
    }
    if let Some(more @ 1..) = rows.len().checked_sub(FUNCTIONS_LISTED) {
        output.line(format_args!("and {more} more, which --json has"));
    }
    for row in report.mods.iter().filter(|it| it.status.backend == Backend::Native) {
        output.line(format_args!(
            "{} is native code: a profiler of the system sees into that",
            Inert(&row.id)
        ));
    }
}
