//! What Godot's own interface can do, and its Rust bindings cannot without a panic or an allocation.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use godot::builtin::{StringName, Variant, VariantType};
use godot::sys::{self, GodotFfi, interface_fn};
use smallvec::SmallVec;

fn addresses(arguments: &[Variant]) -> SmallVec<[sys::GDExtensionConstVariantPtr; 8]> {
    arguments.iter().map(|it| it.sys().cast()).collect()
}

/// A variant that Godot makes, unless it gives an error.
///
/// # Safety
/// `make` must write a variant, whatever the error.
#[inline]
unsafe fn made(
    make: impl FnOnce(sys::GDExtensionUninitializedVariantPtr, *mut sys::GDExtensionCallError),
) -> Result<Variant, String> {
    let mut error = sys::default_call_error();
    // SAFETY: the caller's promise.
    let result = unsafe { Variant::new_with_uninit(|place| make(place.cast(), &raw mut error)) };
    match error.error {
        sys::GDEXTENSION_CALL_OK => Ok(result),
        sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD => Err("there is no such method".into()),
        sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT => {
            Err(format!("its parameter {} has another type", error.argument + 1))
        }
        sys::GDEXTENSION_CALL_ERROR_INSTANCE_IS_NULL => Err("its object is gone".into()),
        _ => Err(format!("it takes {} arguments", error.expected)),
    }
}

#[inline]
pub fn call(
    target: &Variant,
    method: &StringName,
    arguments: &[Variant],
) -> Result<Variant, String> {
    let (arguments, target) = (addresses(arguments), target.sys().cast_mut().cast());
    // SAFETY: each pointer is to a live value. A target that a method may change is shared, and lies behind its variant.
    unsafe {
        made(|result, error| {
            interface_fn!(variant_call)(
                target,
                method.sys().cast(),
                arguments.as_ptr(),
                arguments.len() as i64,
                result,
                error,
            )
        })
    }
}

/// As `Vector2(…)` does in a script.
pub fn construct(ty: VariantType, arguments: &[Variant]) -> Option<Variant> {
    let arguments = addresses(arguments);
    // SAFETY: each pointer is to a live value.
    let made = unsafe {
        made(|result, error| {
            interface_fn!(variant_construct)(
                ty.ord as _,
                result,
                arguments.as_ptr(),
                arguments.len() as i32,
                error,
            )
        })
    };
    made.ok()
}

/// An entry of a dictionary, or a member of anything else.
pub fn get(target: &Variant, key: &Variant) -> Option<Variant> {
    let mut is_valid = 0;
    // SAFETY: each pointer is to a live value, and Godot always writes a result.
    let result = unsafe {
        made(|result, _| {
            interface_fn!(variant_get)(
                target.sys().cast(),
                key.sys().cast(),
                result,
                &raw mut is_valid,
            )
        })
    };
    result.ok().filter(|_| is_valid != 0)
}

/// Returns whether there is such a member, and it takes this value.
pub fn set(target: &mut Variant, key: &Variant, value: &Variant) -> bool {
    let mut is_valid = 0;
    // SAFETY: each pointer is to a live value.
    unsafe {
        interface_fn!(variant_set)(
            target.sys_mut().cast(),
            key.sys().cast(),
            value.sys().cast(),
            &raw mut is_valid,
        )
    };
    is_valid != 0
}

/// Null once the object has been freed. An id is never used again.
#[inline]
fn address_of(id: u64) -> sys::GDExtensionObjectPtr {
    // SAFETY: it takes any number.
    unsafe { interface_fn!(object_get_instance_from_id)(id) }
}

#[inline]
pub fn object_with(id: u64) -> Option<Variant> {
    let mut object = Some(address_of(id)).filter(|it| !it.is_null())?;
    // SAFETY: the object is alive.
    Some(unsafe {
        Variant::new_with_uninit(|place| {
            sys::builtin_fn!(object_to_variant)(place.cast(), (&raw mut object).cast())
        })
    })
}

/// None unless it holds an object that is alive.
pub fn id_of(value: &Variant) -> Option<u64> {
    // SAFETY: it takes any variant, and gives 0 for one that holds no object.
    let id = unsafe { interface_fn!(variant_get_object_instance_id)(value.sys().cast()) };
    (!address_of(id).is_null()).then_some(id)
}

/// Hears of objects as they are freed, on any thread. Godot has no signal for that, but tells each
/// language that has bound an object.
#[derive(Default)]
pub struct Watch(Arc<Freed>);

#[derive(Default)]
struct Freed {
    has_any: AtomicBool,
    ids: Mutex<Vec<u64>>,
}

static CALLBACKS: sys::GDExtensionInstanceBindingCallbacks =
    sys::GDExtensionInstanceBindingCallbacks {
        create_callback: Some(bind),
        free_callback: Some(unbind),
        reference_callback: None,
    };

/// What is bound is the object's id.
unsafe extern "C" fn bind(_: *mut c_void, object: *mut c_void) -> *mut c_void {
    // SAFETY: Godot passes a live object.
    ptr::without_provenance_mut(
        unsafe { interface_fn!(object_get_instance_id)(object.cast()) } as usize
    )
}

unsafe extern "C" fn unbind(token: *mut c_void, _: *mut c_void, id: *mut c_void) {
    // SAFETY: each binding holds a count of its watch, which `Watch::add` took.
    let freed = unsafe { Arc::from_raw(token.cast::<Freed>()) };
    freed.ids.lock().unwrap_or_else(PoisonError::into_inner).push(id.addr() as u64);
    freed.has_any.store(true, Relaxed);
}

impl Watch {
    fn token(&self) -> *mut c_void {
        Arc::as_ptr(&self.0).cast_mut().cast()
    }

    pub fn add(&self, id: u64) {
        let (object, binding) = (address_of(id), interface_fn!(object_get_instance_binding));
        // SAFETY: the object is alive. With no callbacks Godot only looks, and `unbind` gives the count back.
        unsafe {
            if !object.is_null() && binding(object, self.token(), ptr::null()).is_null() {
                Arc::increment_strong_count(Arc::as_ptr(&self.0));
                binding(object, self.token(), &raw const CALLBACKS);
            }
        }
    }

    /// Each object must be removed before the library is unloaded. It is then reported as freed.
    pub fn remove(&self, id: u64) {
        let object = address_of(id);
        if !object.is_null() {
            // SAFETY: the object is alive.
            unsafe { interface_fn!(object_free_instance_binding)(object, self.token()) };
        }
    }

    #[inline]
    pub fn has_freed(&self) -> bool {
        self.0.has_any.load(Relaxed)
    }

    pub fn take_freed(&self) -> Vec<u64> {
        self.0.has_any.store(false, Relaxed);
        std::mem::take(&mut self.0.ids.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
