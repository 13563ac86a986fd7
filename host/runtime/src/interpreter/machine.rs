//! The module that runs scripts. A process gates and compiles it once, for all of a game's mods.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

use towbar_abi::Descriptor;
use towbar_catalog::Problem;

use super::{Interpreter, imports};
use crate::api::Table;
use crate::backend::Code;
use crate::backend::wasm::WasmCode;
use crate::gate::Terms;
use crate::prepare::{Cache, Linked, OwnHook, Source, link_wasm};

/// It takes the place of one of the mod's hooks, and that one's first three arguments.
static RUN: Descriptor = Descriptor::new("core", "run", 0, "(i32, i64, i64, i64)");

/// After a fault, it names the script's functions that were running.
static REPORT_STACK: Descriptor = Descriptor::new("core", "report_stack", 0, "()");

pub struct Machine<G> {
    pub code: WasmCode<G>,
    pub run: usize,
    pub report_stack: usize,
}

/// The gate clamps a module's memory, so a mod that asks for more of that has another.
type Key = (TypeId, &'static str, Terms);

impl<G: 'static> Machine<G> {
    pub fn of(
        (interpreter, build): (&Interpreter, &'static str),
        terms: Terms,
        cache: &Cache,
    ) -> Result<Arc<Self>, Problem> {
        static KNOWN: Mutex<Vec<(Key, Arc<dyn Any + Send + Sync>)>> = Mutex::new(Vec::new());
        // The machine itself says which of a script's functions and lines are running.
        let terms = Terms { has_exact_lines: false, reports_calls: false, ..terms };
        let (key, mut known) = (
            (TypeId::of::<G>(), build, terms),
            KNOWN.lock().unwrap_or_else(PoisonError::into_inner),
        );
        if let Some(Ok(found)) =
            known.iter().find(|it| it.0 == key).map(|it| it.1.clone().downcast())
        {
            return Ok(found);
        }
        // Those for odd limits go once no mod has them, since each takes megabytes.
        let is_usual = |key: &Key| u64::from(key.2.memory_mib) == crate::quotas::MEMORY.default;
        known.retain(|(key, _)| is_usual(key) || key.0 != TypeId::of::<G>());
        let machine = Arc::new(Self::load(interpreter, build, terms, cache)?);
        known.push((key, machine.clone()));
        Ok(machine)
    }

    fn load(it: &Interpreter, build: &str, terms: Terms, cache: &Cache) -> Result<Self, Problem> {
        let mut api = imports::api::<G>();
        [&RUN, &REPORT_STACK].into_iter().for_each(|hook| api.add_hook(hook));
        let (table, module) = (Table::new(api), (it.machine.to_vec(), build));
        let source = Source::new(build.into(), module, terms, &table, cache.clone());
        let Linked { code, hooks, .. } = link_wasm(source, &table, |_| Ok(()))?;
        let place = |wanted: &Descriptor| {
            let is_it =
                |own: &OwnHook| matches!(*own, OwnHook::Game(it) if table.hooks[it] == wanted);
            hooks.iter().position(is_it).expect("a machine exports it")
        };
        let Code::Wasm(code) = code else { unreachable!("it is wasm") };
        Ok(Self { code, run: place(&RUN), report_stack: place(&REPORT_STACK) })
    }
}
