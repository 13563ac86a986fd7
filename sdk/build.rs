//! The SDKs are compiled in, so a file that is added to them must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=c");
    println!("cargo::rerun-if-changed=luau");
    println!("cargo::rerun-if-changed=zig");
}
