//! Ends a game that has outlived its tool. The tool cannot always do so: it may have been killed, or
//! have started only a script that started the game.

use std::io;
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

/// How long a game gets to end by itself, once its link has closed.
pub const GRACE: Duration = Duration::from_secs(5);

unsafe extern "C" {
    /// Unlike `exit`, it runs nothing that could wait for the thread that hangs.
    safe fn _exit(status: i32) -> !;
}

pub fn watch(link: TcpStream) -> io::Result<()> {
    let wait = move || {
        let is_open = |peeked: io::Result<usize>| {
            peeked.map_or_else(|cause| cause.kind() == io::ErrorKind::Interrupted, |size| size > 0)
        };
        while is_open(link.peek(&mut [0])) {
            thread::sleep(Duration::from_millis(200));
        }
        thread::sleep(GRACE);
        _exit(1)
    };
    thread::Builder::new().name("towbar tool link".into()).spawn(wait).map(drop)
}
