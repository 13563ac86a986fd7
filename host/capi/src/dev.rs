//! The game's end of its link to `towbar dev`.

use std::ffi::c_char;

use towbar::catalog::DevLink;

use crate::boundary::{self, given, text};
use crate::prepare::tb_plan;
use crate::value::tb_status;

/// A link to the `towbar dev` that has started the game.
pub struct tb_dev(DevLink);

/// Null if the game was started in another way.
#[unsafe(no_mangle)]
pub extern "C" fn tb_dev_new() -> Option<Box<tb_dev>> {
    DevLink::from_environment().map(|link| Box::new(tb_dev(link)))
}

/// If there is a new build: `usual`, with the author's mods in it. Call it between ticks, pass the
/// plan to `tb_prepare_next` and `tb_host_reload`, free it, and call `tb_dev_answer`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_dev_next_plan(
    dev: Option<&mut tb_dev>,
    usual: Option<&tb_plan>,
) -> Option<Box<tb_plan>> {
    boundary::value(|| {
        Ok(given(dev)?.0.next_plan(&given(usual)?.0).map(|it| Box::new(tb_plan(it))))
    })
}

/// Says why the latest build is not running, or with null that it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_dev_answer(dev: Option<&tb_dev>, error: *const c_char) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let error = (!error.is_null()).then(|| unsafe { text(error) }).transpose()?;
        Ok(given(dev)?.0.answer(error).map_err(|problem| problem.summary())?)
    })
}

/// Frees the link.
#[unsafe(no_mangle)]
pub extern "C" fn tb_dev_free(dev: Option<Box<tb_dev>>) {
    drop(dev);
}
