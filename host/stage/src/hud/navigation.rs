//! Where a direction takes the focus. It follows the rows and columns, and so needs no font.

use super::reach::Stop;

#[derive(Clone, Copy, PartialEq)]
pub struct Direction {
    pub is_sideways: bool,
    /// 1 for down or right, and -1 for up or left.
    pub sign: i32,
}

/// Where two stops part ways.
fn fork(one: &Stop, other: &Stop) -> usize {
    one.path.iter().zip(&other.path).take_while(|(one, other)| one == other).count()
}

/// The stop that lies beside `stops[from]`, in the innermost row or column that has one that way.
/// `recency` tells how lately a widget has had the focus.
pub fn neighbour<'a>(
    stops: &[&'a Stop],
    from: usize,
    Direction { is_sideways, sign }: Direction,
    recency: impl Fn(u64) -> u64,
) -> Option<&'a Stop> {
    let (start, mut onwards) =
        (stops[from], if sign > 0 { stops[from + 1..].to_vec() } else { stops[..from].to_vec() });
    if sign < 0 {
        onwards.reverse();
    }
    let runs_that_way = |it: &&&Stop| start.path[fork(start, it)].is_in_row == is_sideways;
    let nearest = *onwards.iter().find(runs_that_way)?;
    let depth = fork(start, nearest);
    onwards.retain(|it| it.path.get(..=depth) == Some(&nearest.path[..=depth]));
    let column = |it: &Stop| it.path.iter().skip(depth).rfind(|turn| turn.is_in_row).copied();
    let better = if is_sideways {
        // Coming back to a list, the player is where they left it.
        onwards.iter().filter(|it| recency(it.key) > 0).max_by_key(|it| recency(it.key))
    } else {
        onwards.iter().find(|it| column(start).is_some() && column(it) == column(start))
    };
    Some(better.copied().unwrap_or(nearest))
}
