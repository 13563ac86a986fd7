//! Channels in compiled mods, beyond the lab's scenario.

use crate::support::projects::{C, CPP, RUST, ZIG, ticking};
use crate::support::{BACK_ENDS, Scratch, texts};

#[test]
fn an_overrun_names_the_mod_and_the_channel() {
    let (past, before) = ("past the last", "before the first");
    let deeds = [
        (
            C,
            "tb_Slice_world_Transform all; world_Transforms_fetch(&all); all.data[all.size].position.x = 1;",
            past,
        ),
        (CPP, "world::transforms::fetch()->data()[-1].scale.z = 1;", before),
        (
            ZIG,
            "const all = try towbar.world.transforms.fetch(); all.ptr[all.len].position.x = 1;",
            past,
        ),
        (
            RUST,
            "let mut all = transforms::fetch()?; unsafe { (*all.as_mut_ptr().add(all.len())).position.x = 1.0 };",
            past,
        ),
    ];
    for (language, deed, place) in deeds {
        let scratch = Scratch::new();
        scratch.build("clumsy", language, None, &ticking(language, deed));
        for back_end in BACK_ENDS {
            let cause = format!("it wrote {place} item of the channel `world.transforms`");
            assert_eq!(scratch.run_bad("clumsy", back_end, &cause)["fault"]["kind"], "overrun");
        }
    }
}

#[test]
fn a_slice_outlives_the_growth_of_memory() {
    let deed = r#"let player = Object::find("Player")?.ok_or("no player")?;
        let (slot, mut all) = (player.track()?, transforms::fetch()?);
        std::hint::black_box(Vec::<u8>::with_capacity(2 << 20)).leak();
        all[slot.index as usize].position.x += 8.0;
        transforms::store(&all)?;
        info!("{:.0}", player.transform()?.position.x);"#;
    let scratch = Scratch::new();
    scratch.build("grower", RUST, None, &ticking(RUST, deed));
    for back_end in BACK_ENDS {
        let report = scratch.towbar(&format!("run grower --ticks 3 --json {back_end}")).json();
        assert_eq!(texts(&report, "grower"), ["8", "16", "24"]);
        let grown = report["mods"][0]["memory_bytes"].as_u64().unwrap() > 6 << 20;
        assert_eq!(grown, back_end != "--native");
    }
}
