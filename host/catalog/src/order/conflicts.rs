//! Which mods give way, where some cannot run with others.

/// A mod that would load but for conflicts, by the places of other such mods.
pub struct Rival<'a> {
    pub refuses: Vec<usize>,
    /// They all come before it.
    pub requires: &'a [usize],
}

/// Each mod that gives way, with one that it refuses. A mod gives way only to one that is sure to
/// load; where none is, as when two refuse each other, the last gives way.
pub fn giving_way(mods: &[Option<Rival<'_>>]) -> Vec<(usize, usize)> {
    let (mut is_in, mut losers) = (Vec::from_iter(mods.iter().map(Option::is_some)), Vec::new());
    loop {
        let (mut is_sure, mut clashes) = (vec![false; mods.len()], Vec::new());
        for (place, rival) in
            mods.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?)))
        {
            is_in[place] &= rival.requires.iter().all(|&required| is_in[required]);
        }
        for (place, rival) in mods
            .iter()
            .enumerate()
            .filter(|it| is_in[it.0])
            .filter_map(|(at, it)| Some((at, it.as_ref()?)))
        {
            let before = clashes.len();
            clashes.extend(
                rival.refuses.iter().filter(|&&other| is_in[other]).map(|&other| (place, other)),
            );
            is_sure[place] =
                clashes.len() == before && rival.requires.iter().all(|&it| is_sure[it]);
        }
        let Some(&last) = clashes.last() else { return losers };
        clashes.retain(|&(_, other)| is_sure[other]);
        for (place, other) in if clashes.is_empty() { vec![last] } else { clashes } {
            if std::mem::replace(&mut is_in[place], false) {
                losers.push((place, other));
            }
        }
    }
}
