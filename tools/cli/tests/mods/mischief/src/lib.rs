//! Misbehaves at tick 3, in the way that the resource `deed_res/deed` names.

use std::hint::black_box;

use towbar::prelude::*;

#[derive(Default)]
struct Mischief;

#[inline(never)]
fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(recurse(depth + 1)) + 1 }
}

#[inline(never)]
fn use_most_of_the_stack() -> u8 {
    let mut bytes = [0u8; 900 << 10];
    black_box(&mut bytes)[123] = 7;
    bytes[123]
}

fn deed() -> Result<String> {
    Ok(String::from_utf8_lossy(&resources::read("deed_res/deed")?).into())
}

#[export]
impl Mod for Mischief {
    fn server_tick(&mut self, _dt: f32) -> Result<()> {
        match deed()?.as_str() {
            _ if time::tick() != 3 => {}
            "panic" => panic!("oh {}", black_box("dear")),
            "recurse" => info!("{}", recurse(0)),
            "hoard" => info!("{}", black_box(vec![1u8; 100 << 20]).len()),
            "stack" => info!("the stack held {}", use_most_of_the_stack()),
            "print" => println!("this is not JSON"),
            "fuel" => info!("it has fuel: {}", instance::fuel_left().is_some()),
            "leak" => std::mem::forget(Blueprint::load("Props/Crate")?),
            "spawn" => info!("{:?}", Blueprint::load("Props/Crate")?.spawn("Box", Vec3::ZERO)),
            _ => {}
        }
        Ok(())
    }

    fn client_tick(&mut self, _dt: f32) -> Result<()> {
        assert!(time::tick() != 3 || deed()? != "client panic", "only here");
        Ok(())
    }
}
