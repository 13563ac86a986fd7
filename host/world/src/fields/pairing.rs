//! Which item of a list a mod has made of which. It may have sorted them, changed them, added some
//! and taken some away, all in one call.

use std::collections::{BTreeMap, VecDeque};

use super::Value;

/// With more items left over than this, each is not compared with every other.
const COMPARED: usize = 32;

/// For each new item, the place of the old one that it is. The surest signs are used first: being
/// the same, then having the same value in a field that tells the items apart, then being alike.
pub fn pair_items(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let mut pairing =
        Pairing { old, new, pairs: vec![None; new.len()], is_taken: vec![false; old.len()] };
    pairing.pair_ends();
    pairing.pair_equals();
    pairing.pair_by_fields();
    pairing.pair_the_rest();
    pairing.pairs
}

struct Pairing<'a> {
    old: &'a [Value],
    new: &'a [Value],
    pairs: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// The place of an old item, and that of a new one.
type Pair = (usize, usize);

fn key_of(value: &Value) -> Vec<u8> {
    let mut key = Vec::new();
    Value::fingerprint(std::slice::from_ref(value), &mut key);
    key
}

impl Pairing<'_> {
    fn take(&mut self, pairs: impl IntoIterator<Item = Pair>) {
        for (old, new) in pairs {
            if !self.is_taken[old] && self.pairs[new].is_none() {
                (self.is_taken[old], self.pairs[new]) = (true, Some(old));
            }
        }
    }

    fn left_over(&self) -> [Vec<usize>; 2] {
        let old = (0..self.old.len()).filter(|&place| !self.is_taken[place]);
        [old.collect(), (0..self.new.len()).filter(|&place| self.pairs[place].is_none()).collect()]
    }

    /// Items that look the same keep their places, where the list around them is as it was.
    fn pair_ends(&mut self) {
        let Self { old, new, .. } = *self;
        let is_same = |&(was, is): &Pair| old[was] == new[is];
        let start = (0..old.len()).zip(0..new.len()).take_while(is_same).count();
        self.take((0..start).zip(0..start));
        self.take((start..old.len()).rev().zip((start..new.len()).rev()).take_while(is_same));
    }

    fn pair_equals(&mut self) {
        let ([old, new], mut waiting) = (self.left_over(), BTreeMap::<_, VecDeque<_>>::new());
        old.into_iter()
            .for_each(|it| waiting.entry(key_of(&self.old[it])).or_default().push_back(it));
        let twin = |is: usize| Some((waiting.get_mut(&key_of(&self.new[is]))?.pop_front()?, is));
        self.take(Vec::from_iter(new.into_iter().filter_map(twin)));
    }

    /// A name or a number that stays pairs more items than a score that happens to recur.
    fn pair_by_fields(&mut self) {
        let Some(Value::Record(fields)) = self.old.first() else { return };
        let mut by_field = Vec::from_iter((0..fields.len()).map(|it| self.pairs_by_field(it)));
        by_field.sort_by_key(|pairs| std::cmp::Reverse(pairs.len()));
        let most = by_field.first().map_or(0, Vec::len);
        let [old, new] = self.left_over().map(|places| places.len());
        // One that pairs only a few does so by chance.
        if 2 * most > old.min(new) {
            self.take(by_field.swap_remove(0));
        }
    }

    /// The items whose value in this field no other has. None if it would pair two that link to
    /// different objects, as a rank does.
    fn pairs_by_field(&self, field: usize) -> Vec<Pair> {
        let mut places = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for (side, (items, left)) in [self.old, self.new].iter().zip(self.left_over()).enumerate() {
            for (place, value) in
                left.iter().filter_map(|&it| Some((it, items[it].inner().get(field)?)))
            {
                places.entry(key_of(value)).or_default()[side].push(place);
            }
        }
        let unique = places.values().filter(|both| both.iter().all(|it| it.len() == 1));
        let pairs = Vec::from_iter(unique.map(|[old, new]| (old[0], new[0])));
        let is_sound = pairs.iter().all(|&(was, is)| !links_differ(&self.old[was], &self.new[is]));
        if is_sound { pairs } else { Vec::new() }
    }

    fn pair_the_rest(&mut self) {
        let [old, new] = self.left_over();
        if old.len().max(new.len()) > COMPARED {
            return self.take(old.into_iter().zip(new));
        }
        let all = old.iter().flat_map(|&was| new.iter().map(move |&is| (was, is)));
        let mut all = Vec::from_iter(all);
        all.sort_by_cached_key(|&(was, is)| {
            let (old, new) = (&self.old[was], &self.new[is]);
            // The bits of numbers that are not negative are in their order.
            (links_differ(old, new), distance(old, new).to_bits(), was.abs_diff(is))
        });
        self.take(all);
    }
}

fn links_differ(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Record(one), Value::Record(other)) => {
            one.iter().zip(&**other).any(|(one, other)| links_differ(one, other))
        }
        (Value::Object(_), _) | (_, Value::Object(_)) => one != other,
        _ => false,
    }
}

/// From 0 to 1 for each value.
fn distance(one: &Value, other: &Value) -> f64 {
    let apart = |one: f64, other: f64| (one - other).abs() / (one.abs() + other.abs()).max(1e-30);
    match (one, other) {
        (Value::Record(one), Value::Record(other)) => one
            .iter()
            .zip(&**other)
            .map(|(one, other)| distance(one, other))
            .fold(0.0, |a, b| a + b),
        (&Value::Integer(one), &Value::Integer(other)) => apart(one as f64, other as f64),
        _ if !one.floats().is_empty() && !other.floats().is_empty() => {
            let parts = one.floats().iter().zip(other.floats());
            parts.map(|(&one, &other)| apart(one.into(), other.into())).fold(0.0, f64::max)
        }
        _ => f64::from(u8::from(one != other)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Object;

    /// Each is a link, which is empty for 0, and then numbers.
    fn pairs(old: &[&[i64]], new: &[&[i64]]) -> Vec<Option<usize>> {
        let item = |fields: &&[i64]| {
            let link = Some(fields[0] as u64).filter(|&key| key > 0).map(Object);
            let numbers = fields[1..].iter().map(|&it| Value::Integer(it));
            Value::Record(
                [link.map_or(Value::Nothing, Value::Object)].into_iter().chain(numbers).collect(),
            )
        };
        pair_items(&Vec::from_iter(old.iter().map(item)), &Vec::from_iter(new.iter().map(item)))
    }

    #[test]
    fn items_are_found_again_when_they_are_sorted_added_and_removed() {
        let found = pairs(
            &[&[0, 1], &[0, 2], &[0, 3], &[0, 4]],
            &[&[0, 4], &[0, 9], &[0, 2], &[0, 1], &[0, 3]],
        );
        assert_eq!(found, [Some(3), None, Some(1), Some(0), Some(2)]);
        assert_eq!(pairs(&[&[0], &[7], &[0]], &[&[7], &[0]]), [Some(1), Some(2)]);
    }

    #[test]
    fn a_field_that_stays_counts_for_more_than_a_score_that_recurs() {
        let found = pairs(
            &[&[0, 10, 1], &[0, 11, 2], &[0, 50, 3]],
            &[&[0, 53, 3], &[0, 13, 2], &[0, 11, 1]],
        );
        assert_eq!(found, [Some(2), Some(1), Some(0)]);
    }

    #[test]
    fn a_rank_is_not_taken_for_a_name() {
        let found = pairs(
            &[&[0, 1, 900], &[0, 2, 500], &[7, 3, 490]],
            &[&[0, 1, 901], &[7, 2, 510], &[0, 3, 501]],
        );
        assert_eq!(found, [Some(0), Some(2), Some(1)]);
    }

    #[test]
    fn items_with_nothing_that_stays_go_by_what_is_nearest() {
        assert_eq!(pairs(&[&[0, 100], &[0, 500]], &[&[0, 505], &[0, 101]]), [Some(1), Some(0)]);
    }
}
