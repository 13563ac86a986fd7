//! The valid order that is reached by moving the fewest mods.
//!
//! Two mods are at odds if the later must, perhaps through others, load before the earlier. That
//! is a partial order, so the largest set that can stay is its largest antichain, which a maximum
//! matching gives (Dilworth's and König's theorems).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fixedbitset::FixedBitSet;
use serde::Serialize;

use super::constraints::Constraints;
use crate::Manifest;

/// One mod that Sort moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The mod.
    pub id: String,
    /// Its position now, from 1.
    pub from: usize,
    /// Its position once all moves are made, from 1.
    pub to: usize,
}

/// The places in their new order, and the moves. A place without a mod takes no part.
pub fn sort(mods: &[Option<(&str, Option<&Manifest>)>]) -> (Vec<usize>, Vec<Move>) {
    let (count, links) = (mods.len(), Constraints::new(mods).kept);
    if links.iter().all(|link| link.first < link.then) {
        return ((0..count).collect(), Vec::new());
    }
    let mut followers = vec![Vec::new(); count];
    links.iter().for_each(|link| followers[link.first].push(link.then));
    let stays = largest_antichain(&at_odds(&followers));
    for (first, then) in stays.ones().zip(stays.ones().skip(1)) {
        followers[first].push(then);
    }
    let order = earliest_first(&followers);
    let moved = order.iter().zip(1..).filter(|(from, _)| !stays[**from]);
    let moves =
        moved.filter_map(|(&from, to)| Some(Move { id: mods[from]?.0.into(), from: from + 1, to }));
    let moves = moves.collect();
    (order, moves)
}

/// The order that keeps every link, and otherwise takes the earliest place first.
fn earliest_first(followers: &[Vec<usize>]) -> Vec<usize> {
    let mut waiting_for = vec![0; followers.len()];
    followers.iter().flatten().for_each(|&follower| waiting_for[follower] += 1);
    let mut ready: BinaryHeap<_> =
        (0..followers.len()).filter(|&it| waiting_for[it] == 0).map(Reverse).collect();
    let mut order = Vec::new();
    while let Some(Reverse(next)) = ready.pop() {
        order.push(next);
        for &follower in &followers[next] {
            waiting_for[follower] -= 1;
            ready.extend((waiting_for[follower] == 0).then_some(Reverse(follower)));
        }
    }
    order
}

/// For each place, the earlier places that must come after it.
fn at_odds(followers: &[Vec<usize>]) -> Vec<FixedBitSet> {
    let mut after = vec![FixedBitSet::with_capacity(followers.len()); followers.len()];
    for place in earliest_first(followers).into_iter().rev() {
        let mut all = std::mem::take(&mut after[place]);
        for &follower in &followers[place] {
            all.insert(follower);
            all.union_with(&after[follower]);
        }
        after[place] = all;
    }
    after.iter_mut().enumerate().for_each(|(place, all)| all.remove_range(place..));
    after
}

fn largest_antichain(above: &[FixedBitSet]) -> FixedBitSet {
    let count = above.len();
    let mut matching = Matching {
        above,
        upper_of: vec![None; count],
        lower_of: vec![None; count],
        came_from: vec![0; count],
    };
    for start in (0..count).filter(|&place| !above[place].is_clear()) {
        let mut upper = matching.explore(vec![start]).1;
        while let Some(end) = upper {
            let lower = matching.came_from[end];
            matching.lower_of[end] = Some(lower);
            upper = matching.upper_of[lower].replace(end);
        }
    }
    let unmatched = (0..count).filter(|&place| matching.upper_of[place].is_none());
    let (reached, _) = matching.explore(unmatched.collect());
    let is_free = |&place: &usize| {
        !reached[place] && matching.upper_of[place].is_none_or(|upper| reached[upper])
    };
    let mut antichain = FixedBitSet::with_capacity(count);
    antichain.extend((0..count).filter(is_free));
    antichain
}

/// Pairs each place, as a lower end, with at most one place above it.
struct Matching<'a> {
    above: &'a [FixedBitSet],
    upper_of: Vec<Option<usize>>,
    lower_of: Vec<Option<usize>>,
    came_from: Vec<usize>,
}

impl Matching<'_> {
    /// The upper ends that alternating paths reach, as far as the first that is unmatched.
    fn explore(&mut self, mut lowers: Vec<usize>) -> (FixedBitSet, Option<usize>) {
        let mut reached = FixedBitSet::with_capacity(self.above.len());
        while let Some(lower) = lowers.pop() {
            for upper in Vec::from_iter(self.above[lower].difference(&reached)) {
                reached.insert(upper);
                self.came_from[upper] = lower;
                match self.lower_of[upper] {
                    Some(next) => lowers.push(next),
                    None => return (reached, Some(upper)),
                }
            }
        }
        (reached, None)
    }
}
