//! Gives the library an install name under `@rpath` on macOS, where it would be the path that it was built at.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libtowbar_host.dylib");
    }
}
