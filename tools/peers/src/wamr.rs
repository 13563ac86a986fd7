//! WAMR with nothing around it: no gate and no fuel. Nothing here is ever freed.

use std::ffi::{CStr, CString, c_void};
use std::path::PathBuf;
use std::{fs, ptr, slice};

use anyhow::{Result, ensure};
use towbar_bench::{Engine, Entrant, Work};
use towbar_wamr as sys;

const STACK_BYTES: u32 = 16 << 10;

/// An export of an instance of its own.
struct Export {
    environment: sys::wasm_exec_env_t,
    function: sys::wasm_function_inst_t,
}

/// What an environment's user data points to.
struct Data {
    engine: Engine,
    memory: sys::wasm_memory_inst_t,
}

/// WAMR must have started.
fn load(module: Vec<u8>) -> Result<sys::wasm_module_t> {
    let (bytes, none) = (module.leak(), ptr::null_mut());
    // SAFETY: the bytes live for ever, and no other thread is using WAMR.
    let module = unsafe { sys::wasm_runtime_load(bytes.as_mut_ptr(), bytes.len() as u32, none, 0) };
    ensure!(!module.is_null(), "WAMR refused the module");
    Ok(module)
}

impl Export {
    fn new(module: sys::wasm_module_t, name: &CStr) -> Result<Self> {
        // SAFETY: the module is loaded, and each result is checked before it is used.
        unsafe {
            let instance = sys::wasm_runtime_instantiate(module, 0, 0, ptr::null_mut(), 0);
            ensure!(!instance.is_null());
            let environment = sys::wasm_runtime_create_exec_env(instance, STACK_BYTES);
            let function = sys::wasm_runtime_lookup_function(instance, name.as_ptr());
            ensure!(!environment.is_null() && !function.is_null());
            Ok(Self { environment, function })
        }
    }

    #[inline]
    fn call<const N: usize>(&self, mut cells: [u32; N]) {
        let (environment, cells) = (self.environment, cells.as_mut_ptr());
        // SAFETY: the function is of this environment's instance, and has no result.
        assert!(unsafe {
            sys::wasm_runtime_call_wasm(environment, self.function, N as u32, cells)
        });
    }
}

unsafe extern "C" fn first(_: sys::wasm_exec_env_t, slots: *mut u64) {
    // SAFETY: WAMR gives a raw native room for its result.
    unsafe { *slots = 0 }
}

unsafe extern "C" fn push(environment: sys::wasm_exec_env_t, slots: *mut u64) {
    // SAFETY: `entrant` set the user data, the import has two parameters, and the module waits.
    unsafe {
        let Data { engine, memory } = &mut *sys::wasm_runtime_get_user_data(environment).cast();
        let size = sys::wasm_memory_get_cur_page_count(*memory) as usize * (64 << 10);
        let bytes = slice::from_raw_parts(sys::wasm_memory_get_base_address(*memory).cast(), size);
        *slots = engine.push_from(*slots, bytes, *slots.add(1) as u32).into();
    }
}

unsafe extern "C" fn tally(environment: sys::wasm_exec_env_t, slots: *mut u64) {
    // SAFETY: `entrant` set the user data, and the import has one parameter.
    unsafe {
        (*sys::wasm_runtime_get_user_data(environment).cast::<Data>()).engine.add(*slots as u32);
    }
}

/// Towbar must have started WAMR.
pub fn entrant(work: Work, wasm: &[u8]) -> Result<Entrant> {
    type Raw = unsafe extern "C" fn(sys::wasm_exec_env_t, *mut u64);
    let natives: [(&CStr, Raw); 3] =
        [(c"Thing.first", first), (c"Thing.push", push), (c"tally.add", tally)];
    let symbols = Box::leak(Box::new(natives.map(|(name, function)| sys::NativeSymbol {
        symbol: name.as_ptr(),
        func_ptr: function as *mut c_void,
        signature: ptr::null(),
        attachment: ptr::null_mut(),
    })));
    // SAFETY: the symbols and the data live for ever, and the data is not used during a call.
    unsafe {
        ensure!(sys::wasm_runtime_register_natives_raw(c"bench".as_ptr(), symbols.as_mut_ptr(), 3));
        let name = CString::new(work.export())?;
        let all = (0..work.instances())
            .map(|_| Export::new(load(wasm.to_vec())?, &name))
            .collect::<Result<Vec<_>>>()?;
        // Only work that is done in one instance calls the host.
        let hook = &all[0];
        let instance = sys::wasm_runtime_get_module_inst(hook.environment);
        let memory = sys::wasm_runtime_get_default_memory(instance);
        let data = Box::into_raw(Box::new(Data { engine: Engine::default(), memory }));
        sys::wasm_runtime_set_user_data(hook.environment, data.cast());
        Ok(Box::new(move |repeats| {
            (0..repeats).for_each(|_| all.iter().for_each(|hook| hook.call([])));
            (*data).engine.take_tally()
        }))
    }
}

/// Nothing else in this process may use WAMR.
pub fn start(modules: &[PathBuf]) -> Result<Box<dyn FnMut()>> {
    ensure!(sys::start());
    let modules = modules.iter().map(|path| load(fs::read(path)?)).collect::<Result<Vec<_>>>()?;
    let on_side = |hook: &'static CStr| modules.iter().map(move |&it| Export::new(it, hook));
    let hooks = on_side(c"server_tick").chain(on_side(c"client_tick"));
    let hooks = hooks.collect::<Result<Vec<_>>>()?;
    Ok(Box::new(move || hooks.iter().for_each(|hook| hook.call([(1f32 / 60.0).to_bits()]))))
}
