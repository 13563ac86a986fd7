//! The one crate that a mod depends on: the SDK, and a module per API of its game.

use towbar_abi::CORE_API;

use super::guest::guest_module;
use super::names;
use super::unit::{declare_module, docs};
use crate::emit::code::Code;
use crate::emit::{game_of, generated_apis, notice};
use crate::files::Files;
use crate::lower::Abi;
use crate::model::Api;

pub fn guest_crate(abi: &Abi, root: usize) -> Files {
    let mut files = Files::default();
    let mut lib = Code::default();
    let game = &abi.model.apis[game_of(abi, root)];
    lib.line(format!("// {}", notice(game)));
    lib.gap();
    lib.line(format!(
        "//! All that a mod for `{}` needs. Most start with the [`prelude`].",
        game.name
    ));
    lib.gap();
    lib.line("#[doc(hidden)]");
    lib.line("pub use ::towbar_sdk::glue;");
    lib.line("pub use ::towbar_sdk::*;");
    let used = &abi.model.apis[..root];
    for api in used.iter().filter(|api| api.built_in && api.name != CORE_API) {
        lib.gap();
        docs(&mut lib, &api.docs);
        lib.line(format!("pub use ::{} as {};", names::guest_crate(api), names::module(&api.name)));
    }
    for (index, api) in generated_apis(abi, root) {
        declare_module(&mut lib, api);
        files.add(format!("{}.rs", names::module(&api.name)), guest_module(abi, index));
    }
    lib.gap();
    lib.line("/// Every API's names in one place. Where two have the same name, the game's wins.");
    lib.line("#[allow(ambiguous_glob_reexports, deprecated, unused_imports)]");
    lib.open("pub mod prelude {");
    for api in &abi.model.apis[..=root] {
        let shipped = api.built_in && api.name != abi.model.apis[root].name;
        lib.line(match shipped {
            true => format!("pub use ::{}::prelude::*;", names::guest_crate(api)),
            false => format!("pub use crate::{}::*;", names::module(&api.name)),
        });
    }
    if generated_apis(abi, root).any(|(_, api)| api.name == game.name) {
        let winners = exported_names(abi, game);
        lib.list(&format!("pub use crate::{}::{{", names::module(&game.name)), &winners, "};");
    }
    lib.close("}");
    files.add("lib.rs", lib.finish());
    files
}

fn exported_names(abi: &Abi, api: &Api) -> Vec<String> {
    let types = api.types.iter().map(|&id| names::ty(&abi.model.def(id).name, api));
    types.chain(api.modules.iter().map(|module| names::module(&module.name))).collect()
}
