//! The search for a set of mods that still goes wrong, and does not with any one of them left out.

use std::collections::HashMap;

/// Each turn halves its way to the last mod of the shortest run from the start that is needed.
/// `needs` has the places of the mods that each requires. The `given` mods are always in.
/// There is no answer if it does not happen with them all.
pub fn smallest<E>(
    needs: &[&[usize]],
    mut given: Vec<bool>,
    mut happens: impl FnMut(&[bool]) -> Result<bool, E>,
) -> Result<Option<Vec<bool>>, E> {
    let mut known = HashMap::new();
    let mut happens_with = |given: &[bool], first: usize| -> Result<(bool, Vec<bool>), E> {
        let chosen = with_needs(needs, given.iter().enumerate().map(|(at, &it)| it || at < first));
        let verdict = known.get(&chosen).copied().map_or_else(|| happens(&chosen), Ok)?;
        known.insert(chosen.clone(), verdict);
        Ok((verdict, chosen))
    };
    let mut suspects = given.len();
    loop {
        // That no mod is to blame is so rare that only the halving looks into it.
        if given.contains(&true)
            && let (true, chosen) = happens_with(&given, 0)?
        {
            return Ok(Some(chosen));
        }
        let (mut low, mut high) = (0, suspects);
        while low < high {
            let middle = low.midpoint(high);
            if happens_with(&given, middle)?.0 { high = middle } else { low = middle + 1 }
        }
        match happens_with(&given, high)? {
            (false, _) => return Ok(None),
            (true, chosen) if high == 0 => return Ok(Some(chosen)),
            _ => (given[high - 1], suspects) = (true, high - 1),
        }
    }
}

fn with_needs(needs: &[&[usize]], chosen: impl Iterator<Item = bool>) -> Vec<bool> {
    let mut chosen = Vec::from_iter(chosen);
    let mut waiting = Vec::from_iter((0..chosen.len()).filter(|&place| chosen[place]));
    while let Some(place) = waiting.pop() {
        waiting
            .extend(needs[place].iter().filter(|&&it| !std::mem::replace(&mut chosen[it], true)));
    }
    chosen
}
