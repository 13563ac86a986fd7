//! A bad network between one client and its server.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

const LOST_PERCENT: u32 = 10;
const DELAY_MS: u32 = 150;
const JITTER_MS: u32 = 40;

/// It loses, delays and reorders packets both ways, until it is dropped.
pub struct Relay {
    pub address: String,
    counts: Arc<Mutex<Counts>>,
}

#[derive(Default)]
struct Counts {
    passed: u32,
    lost: u32,
    overtaken: u32,
}

impl Relay {
    pub fn to(server: &str) -> Self {
        let (socket, server) = (UdpSocket::bind("127.0.0.1:0").unwrap(), server.parse().unwrap());
        socket.set_read_timeout(Some(Duration::from_millis(1))).unwrap();
        let relay =
            Self { address: socket.local_addr().unwrap().to_string(), counts: Arc::default() };
        let counts = Arc::downgrade(&relay.counts);
        thread::spawn(move || {
            let (mut random, mut client) =
                (TestRng::deterministic_rng(RngAlgorithm::ChaCha), server);
            let mut waiting = BTreeMap::<Instant, (SocketAddr, Vec<u8>)>::new();
            while let Some(counts) = counts.upgrade() {
                let mut packet = [0; 2048];
                if let Ok((size, from)) = socket.recv_from(&mut packet) {
                    let counts = &mut counts.lock().unwrap();
                    client = if from == server { client } else { from };
                    let delay = DELAY_MS + random.next_u32() % JITTER_MS;
                    let due = Instant::now() + Duration::from_millis(delay.into());
                    if random.next_u32() % 100 < LOST_PERCENT {
                        counts.lost += 1;
                        continue;
                    }
                    let to = if from == server { client } else { server };
                    counts.passed += 1;
                    counts.overtaken += u32::from(waiting.range(due..).any(|it| it.1.0 == to));
                    waiting.insert(due, (to, packet[..size].to_vec()));
                }
                for (_, (to, packet)) in waiting.extract_if(..Instant::now(), |_, _| true) {
                    socket.send_to(&packet, to).ok();
                }
            }
        });
        relay
    }

    #[track_caller]
    pub fn assert_it_was_bad(&self) {
        let Counts { passed, lost, overtaken } = *self.counts.lock().unwrap();
        assert!(lost * 20 > passed && overtaken > 20, "{passed} {lost} {overtaken}");
    }
}
