//! Sending an event whose record is in the engine's memory.

use std::ffi::c_void;

use bumpalo::Bump;
use towbar::glue::{Audience, Crossing, EventParts, Reader};
use towbar::{Call, Event, Result};
use towbar_abi::form::{Described, Form};

use crate::access::{Need, with_host_for};
use crate::boundary::{self, given, text};
use crate::decode::Decoder;
use crate::encode::Value;
use crate::engine::{Engine, Tables};
use crate::host::tb_host;
use crate::table::{TB_PASS_ENCODED, tb_signature};
use crate::thunk::damaged;
use crate::value::{Handle, tb_type};

/// Its record has `cancelled`, and then a field for each parameter.
struct AnyEvent {
    audience: Audience,
    signature: &'static tb_signature,
    record: &'static tb_type,
    address: *mut u8,
    tables: &'static Tables,
    /// Holds the strings and lists that mods have given it.
    room: Bump,
}

fn holds_resources(ty: &'static tb_type, seen: &mut Vec<*const tb_type>) -> bool {
    match ty.handle() {
        Some(handle) => matches!(handle, Handle::Resource(_)),
        None if ty.is_number()
            || matches!(ty.form(), Form::Bool | Form::Text)
            || seen.contains(&&raw const *ty) =>
        {
            false
        }
        None => {
            seen.push(ty);
            ty.members().iter().filter_map(|it| it.ty).any(|ty| holds_resources(ty, seen))
        }
    }
}

impl AnyEvent {
    fn field(&self, param: usize) -> *mut u8 {
        self.address.wrapping_add(self.record.offset_of(param + 1))
    }

    fn lower_each(
        &self,
        parts: &mut EventParts,
        call: &mut Call<'_>,
        is_wanted: impl Fn(usize, &'static tb_type) -> bool,
    ) {
        let mut held = 0;
        for (place, param) in self.signature.shape.params().iter().enumerate() {
            // SAFETY: the field is of the parameter's type.
            let value = unsafe { Value::new(param, self.field(place).cast(), self.tables) };
            match value.filter(|_| param.described.is_some_and(|ty| is_wanted(place, ty))) {
                Some(value) if param.passing == TB_PASS_ENCODED => parts.hold(held, &value, call),
                Some(value) => parts.slot(param.slot as usize, &value, call),
                None => {}
            }
            held += usize::from(param.passing == TB_PASS_ENCODED);
        }
    }
}

impl Event<Engine> for AnyEvent {
    fn audience(&self) -> Audience {
        self.audience
    }

    fn cancelled(&mut self) -> &mut bool {
        // SAFETY: it is the record's first field.
        unsafe { &mut *self.address.cast() }
    }

    fn lower(&self, parts: &mut EventParts, call: &mut Call<'_>) {
        self.lower_each(parts, call, |_, ty| !holds_resources(ty, &mut Vec::new()));
    }

    fn lower_resources(&self, parts: &mut EventParts, call: &mut Call<'_>) {
        self.lower_each(parts, call, |_, ty| holds_resources(ty, &mut Vec::new()));
    }

    fn change(
        &mut self,
        input: &mut Reader<'_>,
        parts: &mut EventParts,
        cx: &mut Crossing<'_, Engine>,
    ) -> Result {
        cx.game.retire_waiting(&mut cx.call);
        let (changeable, mut changes) =
            (self.signature.shape.result.described.ok_or_else(damaged)?, Vec::new());
        for member in &changeable.members()[1..] {
            if let Some(ty) = member.ty.filter(|_| !input.rest().is_empty()) {
                let value = Decoder { cx, room: &self.room }.value(ty, input)?;
                changes.push((self.address.wrapping_add(member.offset as usize), value, ty.size));
            }
        }
        input.finish()?;
        for &(field, value, size) in &changes {
            // SAFETY: both hold a value of one type.
            unsafe { field.copy_from_nonoverlapping(value, size as usize) };
        }
        self.lower_each(parts, &mut cx.call, |place, _| {
            changes.iter().any(|it| it.0 == self.field(place))
        });
        Ok(())
    }
}

/// For generated code: sends an event through the mods. Returns false if one has cancelled it. The
/// strings and lists that they give it last until the next event that gets any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_host_send(
    host: *mut tb_host,
    signature: Option<&'static tb_signature>,
    record: Option<&'static tb_type>,
    event: *mut c_void,
) -> bool {
    // SAFETY: the engine's promise, as with every host. Generated code passes a record of this
    // type, whose first parameter is its sender if it has one.
    boundary::value(|| unsafe {
        let (signature, record) = (given(signature)?, given(record)?);
        let address = given(std::ptr::NonNull::new(event))?.as_ptr().cast();
        with_host_for(Need::Hooks, host, |mods, engine| {
            let (name, tables) = (text(signature.name)?, engine.tables);
            let sender = signature.shape.params().first().and_then(|it| it.described?.handle());
            let audience = match sender.filter(|_| name.contains('.')) {
                Some(Handle::Class(place) | Handle::Resource(place)) => {
                    let key = event.byte_add(record.offset_of(1)).cast::<u64>().read();
                    Audience::Subscribers(tables.kinds[place], key, name)
                }
                _ => Audience::Mods(tables.hook(signature)?),
            };
            let mut event =
                AnyEvent { audience, signature, record, address, tables, room: Bump::new() };
            let goes_on = mods.send(engine, &mut event);
            if event.room.allocated_bytes() > 0 {
                engine.event_room = event.room;
            }
            Ok(goes_on)
        })
    })
}
