//! Sort, on random manifests, against plain searches that are slow but clearly right.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use towbar_catalog::{Catalog, Edit};

use crate::support::Disk;

/// `(first, then, kind)`. The mods are in the order of their numbers.
type Link = (usize, usize, usize);

fn catalog_of(disk: &Disk, count: usize, links: &[Link]) -> Catalog {
    let mut manifests = vec![json!({"version": "1", "load_after": [], "load_before": []}); count];
    for &(first, then, kind) in links {
        match kind {
            0 => manifests[then]["dependencies"][first.to_string()] = "*".into(),
            1 => manifests[then]["optional_dependencies"][first.to_string()] = "*".into(),
            2 => {
                manifests[then]["load_after"].as_array_mut().unwrap().push(first.to_string().into())
            }
            _ => manifests[first]["load_before"]
                .as_array_mut()
                .unwrap()
                .push(then.to_string().into()),
        }
    }
    for (id, manifest) in manifests.iter().enumerate() {
        disk.write(&format!("home/mods/{id}/mod.json"), manifest.to_string());
    }
    disk.with_order(&String::from_iter((0..count).map(|id| format!("{id} "))))
}

fn order(catalog: &Catalog) -> Vec<usize> {
    catalog.listing().rows().iter().map(|row| row.id().parse().unwrap()).collect()
}

/// Whether each mod must come before each other, through any number of links.
fn closure(count: usize, links: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<bool>> {
    let mut before = vec![vec![false; count]; count];
    links.for_each(|(first, then)| before[first][then] = true);
    for via in 0..count {
        for (from, to) in (0..count).flat_map(|from| (0..count).map(move |to| (from, to))) {
            before[from][to] |= before[from][via] && before[via][to];
        }
    }
    before
}

fn any_links() -> impl Strategy<Value = (usize, Vec<Link>)> {
    (2..9usize).prop_flat_map(|count| {
        (Just(count), prop::collection::vec((0..count, 0..count, 0..4usize), 0..14))
    })
}

/// Links that some order keeps.
fn sound_links() -> impl Strategy<Value = (usize, Vec<Link>)> {
    any_links().prop_flat_map(|(count, links)| {
        Just(Vec::from_iter(0..count)).prop_shuffle().prop_map(move |hidden| {
            let ranked = links.iter().filter(|it| it.0 != it.1);
            (
                count,
                ranked.map(|&(a, b, kind)| (hidden[a.min(b)], hidden[a.max(b)], kind)).collect(),
            )
        })
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_result_is_valid_and_no_order_needs_fewer_moves((count, links) in sound_links()) {
        let disk = Disk::new();
        let mut catalog = catalog_of(&disk, count, &links);
        let moves = catalog.listing().moves();
        catalog.apply(Edit::Sort).unwrap();
        let sorted = order(&catalog);
        prop_assert!(catalog.listing().rows().iter().all(|row| row.problems().count() == 0));
        let place = |id| sorted.iter().position(|&it| it == id);
        prop_assert!(links.iter().all(|&(first, then, _)| place(first) < place(then)));

        let unmoved = sorted.iter().filter(|id| moves.iter().all(|it| it.id != id.to_string()));
        prop_assert!(unmoved.is_sorted());
        prop_assert!(moves.iter().all(|it| sorted[it.to - 1] == it.from - 1));

        let can_stay = |set: &u32| {
            let staying: Vec<_> = (0..count).filter(|id| set >> id & 1 == 1).collect();
            let chain = staying.windows(2).map(|pair| (pair[0], pair[1]));
            let before = closure(count, links.iter().map(|it| (it.0, it.1)).chain(chain));
            (0..count).all(|id| !before[id][id])
        };
        let most = (0..1 << count).filter(can_stay).map(u32::count_ones).max().unwrap();
        prop_assert_eq!(moves.len(), count - most as usize);
    }

    #[test]
    fn with_cycles_it_is_repeatable_and_skips_only_what_it_must((count, links) in any_links()) {
        let disks = [Disk::new(), Disk::new()];
        let mut catalogs = disks.each_ref().map(|disk| catalog_of(disk, count, &links));
        catalogs.iter_mut().for_each(|catalog| _ = catalog.apply(Edit::Sort).unwrap());
        prop_assert_eq!(order(&catalogs[0]), order(&catalogs[1]));
        prop_assert_eq!(catalogs[0].listing().moves(), []);

        let before = closure(count, links.iter().filter(|it| it.2 == 0).map(|it| (it.0, it.1)));
        for id in 0..count {
            let is_stuck = (0..count).any(|other| before[other][other] && before[other][id]);
            let row = catalogs[0].listing().get(&id.to_string()).unwrap();
            prop_assert_eq!(row.will_load(), !is_stuck);
            prop_assert!(row.problems().all(|it| it.fix() != Some(&Edit::Sort)));
        }
    }
}
