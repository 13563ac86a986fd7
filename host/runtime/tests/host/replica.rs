//! An engine's own objects, over a network that loses and reorders.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use towbar::replication::{DATAGRAM_BYTES, Outgoing, Replica};

/// The even fields are reliable.
const FIELDS: u32 = 4;
const OBJECTS: u64 = 5;

fn values(replica: &Replica) -> Vec<Option<&[u8]>> {
    (0..OBJECTS)
        .flat_map(|object| (0..FIELDS).map(move |field| replica.get(object, field)))
        .collect()
}

#[test]
fn a_value_at_rest_costs_nothing_and_one_past_the_limit_is_refused() {
    let mut server = Replica::new();
    let mut tick = |value: &[u8]| {
        server.set(1, 1, value, false).unwrap();
        let Outgoing { reliable, unreliable, .. } = server.take_outgoing();
        (!reliable.is_empty(), unreliable.len())
    };
    assert_eq!([tick(b"a"), tick(b"b")], [(true, 0), (false, 1)]);
    let resting = Vec::from_iter((0..100).map(|_| tick(b"b")).filter(|it| *it != (false, 0)));
    assert_eq!(resting, [(true, 0)]);
    assert_eq!(tick(&[0; DATAGRAM_BYTES]), (true, 0));
    assert!(server.set(1, 1, &vec![0; 1 << 20], true).unwrap_err().message().contains("256 KiB"));
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::with_cases(300) })]

    #[test]
    fn reliable_values_all_arrive_in_order_and_the_rest_converge(
        deeds in prop::collection::vec((0..OBJECTS, 0..=FIELDS, 0..20_usize, 0..12_usize), 1..200),
    ) {
        let (mut server, mut client, mut on_the_way) = (Replica::new(), Replica::new(), Vec::new());
        let (mut set, mut got, mut stream_is_at) = (Vec::new(), Vec::new(), 0);
        for tick in 0..deeds.len() + 10 {
            let (object, field, late, stream_late) = deeds.get(tick).copied().unwrap_or((OBJECTS, FIELDS, 0, 0));
            let value = tick.to_be_bytes().to_vec();
            if field == FIELDS {
                server.remove(object);
            } else {
                server.set(object, field, &value, field % 2 == 0).unwrap();
                set.extend((field % 2 == 0).then_some(value));
            }
            let Outgoing { reliable, unreliable, .. } = server.take_outgoing();
            stream_is_at = (tick + stream_late).max(stream_is_at);
            on_the_way.extend((!reliable.is_empty()).then_some((stream_is_at, reliable.concat())));
            on_the_way.extend(unreliable.iter().filter(|_| late < 15).map(|it| (tick + late, it.to_vec())));
        }
        on_the_way.sort_by_key(|(arrival, _)| *arrival);
        for (_, packet) in on_the_way {
            for update in client.receive(&packet).unwrap() {
                got.extend(update.field.filter(|it| it % 2 == 0).map(|it| client.get(update.object, it).unwrap().to_vec()));
            }
        }
        let mut late_joiner = Replica::new();
        late_joiner.receive(&server.whole_state()).unwrap();
        prop_assert_eq!(got, set);
        prop_assert_eq!(values(&client), values(&server));
        prop_assert_eq!(values(&late_joiner), values(&server));
    }

    #[test]
    fn any_bytes_are_taken_or_called_damaged(bytes in prop::collection::vec(prop_oneof![0..4_u8, any::<u8>()], 0..60)) {
        if let Err(error) = Replica::new().receive(&bytes) {
            prop_assert!(error.message().contains("damaged"), "{error}");
        }
    }
}
