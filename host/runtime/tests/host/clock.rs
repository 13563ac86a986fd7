//! The clock, given frames of known length.

use std::time::Duration;

use towbar::Clock;

fn ticks(clock: &mut Clock, frames: u32, milliseconds: u64) -> usize {
    (0..frames).map(|_| clock.advance(Duration::from_millis(milliseconds)).len()).sum()
}

#[test]
fn any_frame_rate_gives_sixty_ticks_a_second() {
    for (frames, milliseconds) in [(1001, 1), (143, 7), (11, 91)] {
        assert_eq!(ticks(&mut Clock::new(), frames, milliseconds), 60);
    }
}

#[test]
fn a_stall_gives_eight_ticks_and_no_debt() {
    let mut clock = Clock::new();
    assert_eq!([ticks(&mut clock, 1, 5000), ticks(&mut clock, 1, 1)], [8, 0]);
}

#[test]
fn a_paused_clock_gives_only_its_steps() {
    let mut clock = Clock::new();
    clock.set_paused(true);
    clock.step();
    assert_eq!(ticks(&mut clock, 10, 100), 1);
    clock.set_paused(false);
    assert_eq!(ticks(&mut clock, 1, 51), 3);
}

#[test]
fn the_time_scale_changes_how_many_ticks_are_due_and_not_their_length() {
    let mut clock = Clock::new();
    clock.set_time_scale(0.5);
    assert_eq!(Vec::from_iter(clock.advance(Duration::from_millis(101))), [1.0 / 60.0; 3]);
}
