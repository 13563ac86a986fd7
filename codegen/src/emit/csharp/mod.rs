//! An engine's bindings in C# 9, over the library in `host/dotnet`. They hold no `unsafe` code, so an
//! engine's own assembly needs no permission for that.

mod data;
mod host;
mod interfaces;
mod layout;
mod marshalling;
mod names;
mod table;
mod unit;

use crate::Files;
use crate::emit::table::served_apis;
use crate::lower::Abi;
use unit::Unit;

pub fn host_file(abi: &Abi, root: usize) -> Files {
    let mut unit = Unit::new(abi, root);
    for (index, api) in
        served_apis(abi, root).filter(|it| it.0 != root).chain([(root, &abi.model.apis[root])])
    {
        unit.open(format!("namespace {}", names::namespace(api)));
        if index > 0 {
            unit.data(index);
        }
        unit.interfaces(index);
        if index == root {
            unit.host();
            unit.bindings();
            unit.arrays();
        }
        unit.close();
    }
    let mut files = Files::default();
    files.add(format!("{}.g.cs", unit.names.host), unit.code.finish());
    files
}
