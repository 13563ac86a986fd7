//! `cargo test`, against a real host.

use towbar_testing::Game;

#[test]
fn the_first_lap_begins_at_the_line() {
    let mut game = Game::builder().level("ringrace_res/levels/Circuit.scene").start();
    game.press("vehicle.forward");
    while game.get("Race", "ringrace.race", "/standings/0/lap") == 0 {
        assert!(game.position("Player")[2] > -21.0, "the player has passed the line");
        game.run(5);
    }
    assert!(game.position("Player")[2] < -17.0);
    assert_eq!(game.get("Race", "ringrace.race", "/standings/0/next_ring"), "Bend");
}
