//! Getting a client the mods of a server, over the engine's own network.

use std::ffi::c_char;
use std::ptr;

use towbar::catalog::{Build, Joining, Remedy, Supply};

use crate::boundary::{self, Strings, given, text};
use crate::prepare::{tb_plan, tb_prepared};
use crate::saves::{blob, refused, tb_blob};
use crate::value::{items, tb_status};

/// What a server has for its clients. It has its own copy of the files. Any thread may use it.
pub struct tb_supply(Supply);

/// A player on their way to a server. It changes none of their own mods and profiles.
pub struct tb_joining {
    joining: Joining,
    difference: Option<(tb_difference, Strings)>,
}

/// How a client comes to have what the server has.
pub type tb_remedy = u32;
/// It is downloaded, if the player agrees.
pub const TB_REMEDY_DOWNLOAD: tb_remedy = 0;
/// The server's build is in the home already.
pub const TB_REMEDY_STORED: tb_remedy = 1;
/// The player's is not used on this server.
pub const TB_REMEDY_LEFT_OUT: tb_remedy = 2;
/// Its code is native, which is never sent. The player must install it.
pub const TB_REMEDY_INSTALL: tb_remedy = 3;

/// A mod that both sides need, and that the player's profile and the server do not have alike.
#[repr(C)]
pub struct tb_difference {
    pub id: *const c_char,
    /// The version that each has, or null.
    pub server_version: *const c_char,
    pub client_version: *const c_char,
    pub remedy: tb_remedy,
    /// Of a download: its size, and its capabilities with `, ` between them.
    pub bytes: u64,
    pub capabilities: *const c_char,
    /// All of the above as one line, which is safe to print.
    pub printable: *const c_char,
}

/// For a server that runs these mods. It reads all that clients need of them, but for what an
/// `earlier` supply has already. That may be null.
#[unsafe(no_mangle)]
pub extern "C" fn tb_supply_new(
    prepared: Option<&tb_prepared>,
    earlier: Option<&tb_supply>,
) -> Option<Box<tb_supply>> {
    boundary::value(|| {
        let supply = given(prepared)?.mods.supply(earlier.map(|it| &it.0)).map_err(refused)?;
        Ok(Some(Box::new(tb_supply(supply))))
    })
}

/// The list of its mods, for a client's `tb_joining_new` or `tb_joining_follow`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_supply_lineup(supply: Option<&tb_supply>) -> Option<Box<tb_blob>> {
    boundary::value(|| Ok(blob(given(supply)?.0.lineup().to_vec())))
}

/// The answer to a client's `tb_joining_request`: at most 256 KiB of a mod.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_supply_answer(
    supply: Option<&tb_supply>,
    data: *const u8,
    size: usize,
) -> Option<Box<tb_blob>> {
    // SAFETY: the engine's promise.
    let request = unsafe { items(data, size) };
    boundary::value(|| given(supply)?.0.answer(request).map(blob).map_err(refused))
}

/// Frees a supply.
#[unsafe(no_mangle)]
pub extern "C" fn tb_supply_free(supply: Option<Box<tb_supply>>) {
    drop(supply);
}

/// Compares the player's `own` plan with a server's lineup. `server` is what the player knows it
/// by, such as its address.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_joining_new(
    home: *const c_char,
    server: *const c_char,
    own: Option<&tb_plan>,
    data: *const u8,
    size: usize,
) -> Option<Box<tb_joining>> {
    boundary::value(|| {
        // SAFETY: the engine's promise.
        let (home, server, lineup) = unsafe { (text(home)?, text(server)?, items(data, size)) };
        let joining = Joining::new(home, server, &given(own)?.0, lineup).map_err(refused)?;
        Ok(Some(Box::new(tb_joining { joining, difference: None })))
    })
}

/// Takes in the server's next lineup, once its mods have changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_joining_follow(
    joining: Option<&mut tb_joining>,
    data: *const u8,
    size: usize,
) -> tb_status {
    // SAFETY: the engine's promise.
    let lineup = unsafe { items(data, size) };
    boundary::status(|| given(joining)?.joining.follow(lineup).map_err(refused))
}

/// Count `index` from 0 until this is null. It lasts until the next call of this.
#[unsafe(no_mangle)]
pub extern "C" fn tb_joining_difference(
    joining: Option<&mut tb_joining>,
    index: usize,
) -> *const tb_difference {
    let Some(tb_joining { joining, difference }) = joining else { return ptr::null() };
    let (Some(it), mut strings) = (joining.differences().get(index), Strings::default()) else {
        return ptr::null();
    };
    let (remedy, bytes, capabilities) = match &it.remedy {
        Remedy::Download { bytes, capabilities, .. } => {
            (TB_REMEDY_DOWNLOAD, *bytes, capabilities.join(", "))
        }
        Remedy::Stored => (TB_REMEDY_STORED, 0, String::new()),
        Remedy::LeftOut => (TB_REMEDY_LEFT_OUT, 0, String::new()),
        _ => (TB_REMEDY_INSTALL, 0, String::new()),
    };
    let mut version = |build: &Option<Build>| strings.keep(build.as_ref().map(|it| &*it.version));
    let described = tb_difference {
        server_version: version(&it.server),
        client_version: version(&it.client),
        id: strings.keep(Some(&it.id)),
        remedy,
        bytes,
        capabilities: strings.keep(Some(&capabilities)),
        printable: strings.keep(Some(&towbar::catalog::text::Inert(it).to_string())),
    };
    &raw const difference.insert((described, strings)).0
}

/// Whether all that is lacking can be downloaded.
#[unsafe(no_mangle)]
pub extern "C" fn tb_joining_is_possible(joining: Option<&tb_joining>) -> bool {
    boundary::value(|| Ok(given(joining)?.joining.is_possible()))
}

/// Whether something must be downloaded that the player has not agreed to.
#[unsafe(no_mangle)]
pub extern "C" fn tb_joining_needs_consent(joining: Option<&tb_joining>) -> bool {
    boundary::value(|| Ok(given(joining)?.joining.needs_consent()))
}

/// Says that the player agrees to the downloads, and to those mods' later builds on this visit, as
/// long as they add no capability.
#[unsafe(no_mangle)]
pub extern "C" fn tb_joining_accept(joining: Option<&mut tb_joining>) -> tb_status {
    boundary::status(|| given(joining).map(|it| it.joining.accept()))
}

/// How many bytes have been downloaded. Unless `total` is null, it gets how many there are in all.
#[unsafe(no_mangle)]
pub extern "C" fn tb_joining_progress(
    joining: Option<&tb_joining>,
    total: Option<&mut u64>,
) -> u64 {
    let (done, all) = boundary::value(|| Ok(given(joining)?.joining.progress()));
    total.into_iter().for_each(|total| *total = all);
    done
}

/// What the server must answer next. It is empty once nothing is lacking. A download that was
/// broken off goes on from where it was.
#[unsafe(no_mangle)]
pub extern "C" fn tb_joining_request(joining: Option<&mut tb_joining>) -> Option<Box<tb_blob>> {
    boundary::value(|| {
        Ok(blob(given(joining)?.joining.request().map_err(refused)?.unwrap_or_default()))
    })
}

/// Takes in the answer to the last request. A mod that is whole is checked, and put in the store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_joining_receive(
    joining: Option<&mut tb_joining>,
    data: *const u8,
    size: usize,
) -> tb_status {
    // SAFETY: the engine's promise.
    let answer = unsafe { items(data, size) };
    boundary::status(|| given(joining)?.joining.receive(answer).map_err(refused))
}

/// The server's mods in its order and with its settings, and then the player's own that run on the
/// client alone. It is written down as the profile for that server.
#[unsafe(no_mangle)]
pub extern "C" fn tb_joining_plan(joining: Option<&mut tb_joining>) -> Option<Box<tb_plan>> {
    boundary::value(|| {
        Ok(Some(Box::new(tb_plan(given(joining)?.joining.plan().map_err(refused)?))))
    })
}

/// A secret by which this server knows the player again. It is empty before `tb_joining_plan`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_joining_ticket(joining: Option<&tb_joining>) -> Option<Box<tb_blob>> {
    boundary::value(|| Ok(blob(given(joining)?.joining.ticket().into())))
}

/// Frees it. What has been downloaded stays.
#[unsafe(no_mangle)]
pub extern "C" fn tb_joining_free(joining: Option<Box<tb_joining>>) {
    drop(joining);
}
