//! The functions that a `@lasting` class has without declaring them. The engine has no part in them.

use towbar::Result;
use towbar::glue::{Args, Crossing};

use crate::boundary::text;
use crate::engine::Engine;
use crate::table::tb_function;
use crate::thunk::damaged;

pub(crate) fn serve(
    function: &tb_function,
    cx: &mut Crossing<'_, Engine>,
    args: &mut Args<'_>,
) -> Result {
    // SAFETY: a table's strings are literals.
    let (class, verb) =
        unsafe { text(function.signature.name) }?.split_once('.').ok_or_else(damaged)?;
    let kind = cx.game.tables.kind_of(class).ok_or_else(damaged)?;
    let (first, at) = (args.slot::<u64, _>(0, cx)?, function.signature.shape.result.slot as usize);
    match verb {
        "with_lasting_id" => {
            let key = cx.call.with_lasting_id(kind, first)?;
            let handle = key.map_or(0, |key| cx.call.object_handle(kind, key));
            args.return_flat(at, &handle, cx)
        }
        "with_mod_data" => {
            let keys = cx.call.with_mod_data(kind)?.into_iter();
            let handles = Vec::from_iter(keys.map(|key| cx.call.object_handle(kind, key)));
            args.return_array(at, &handles, cx)
        }
        _ => {
            let key = cx.call.resolve(kind, first)?;
            match verb {
                "lasting_id" => args.return_flat(at, &cx.call.lasting_id(kind, key)?, cx),
                "mod_data" => args.return_bytes(at, cx.call.mod_data(kind, key)?, cx),
                "set_mod_data" => {
                    args.bytes(1, cx).and_then(|it| cx.call.set_mod_data(kind, key, it))
                }
                _ => Err(damaged()),
            }
        }
    }
}
