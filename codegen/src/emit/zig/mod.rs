//! Zig, for mods: a file per API, and the root of the module `towbar`.

mod data;
mod functions;
mod hooks;
mod names;
mod unit;

use crate::emit::code::Code;
use crate::emit::{has_world, notice};
use crate::files::Files;
use crate::lower::Abi;
use unit::{Unit, docs};

pub fn guest_module(abi: &Abi, root: usize) -> Files {
    let (mut files, mut code) = (Files::default(), Code::default());
    let apis = &abi.model.apis[..=root];
    code.line(format!("//! All that a mod for `{}` needs.", apis[root].name));
    code.line(format!("// {}", notice(&apis[root])));
    for (index, api) in apis.iter().enumerate() {
        let path = format!("api/{}", names::file(api));
        code.gap();
        docs(&mut code, &api.docs);
        code.line(format!("pub const {} = @import({path:?});", names::api(api)));
        let mut unit = Unit::new(abi, index);
        unit.data();
        unit.groups();
        unit.hooks();
        files.add(path, unit.code.finish());
    }
    code.gap();
    code.line("pub const Error = glue_.Error;");
    code.line("pub const Subscription = glue_.Subscription;");
    code.line("pub const Any = core.Any;");
    code.line("pub const Map = glue_.Map;");
    code.line("pub const math = glue_.math;");
    for name in ["gpa", "scratch", "free"] {
        code.line(format!("pub const {name} = @import(\"sdk/memory.zig\").{name};"));
    }
    if has_world(abi, root) {
        for name in [
            "register",
            "registerAsset",
            "readComponent",
            "writeComponent",
            "readAsset",
            "writeAsset",
        ] {
            code.line(format!("pub const {name} = @import(\"sdk/components.zig\").{name};"));
        }
    }
    code.gap();
    code.line("pub const glue_ = @import(\"sdk/glue.zig\");");
    code.list("pub const apis_ = .{ ", &Vec::from_iter(apis.iter().map(names::api)), " };");
    files.add("towbar.zig", code.finish());
    files
}
