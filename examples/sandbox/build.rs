//! The pack is compiled in, so a file that is added to it must cause a rebuild.

fn main() {
    println!("cargo::rerun-if-changed=sandbox_res");
}
