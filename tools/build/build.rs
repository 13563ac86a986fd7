//! The SDKs are compiled in, so a file that is added to them must cause a rebuild.

fn main() {
    for folder in ["sdk/rust", "sdk/templates", "host/abi/src"] {
        println!("cargo::rerun-if-changed=../../{folder}");
    }
}
