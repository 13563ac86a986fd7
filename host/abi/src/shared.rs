//! What mods share with each other, services and channels: their names and their limits.

/// The longest shape, in letters.
pub const SHAPE_LENGTH: usize = 4096;

/// The most that a call to a service takes, and the most that it gives.
pub const SERVICE_BYTES: u64 = 8 << 20;

/// The largest record in a channel.
pub const ITEM_BYTES: usize = 512;

/// The most that a channel's slots take, or a ring's events of one tick.
pub const CHANNEL_BYTES: usize = 4 << 20;

/// How many channels a mod may declare.
pub const CHANNELS_PER_MOD: usize = 16;

/// The room that a mod leaves before and after its buffer for a channel, for the host's guards.
pub const GUARD_BYTES: usize = 64;

/// The name that a mod's own API must have: its id in lower case, with `_` for anything else
/// than a letter or a digit.
pub fn api_name(mod_id: &str) -> String {
    mod_id.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_")
}

/// The name, fingerprint and shape in `grid.nearest#1a2b3c4dUZSfE`. None if it has no shape.
pub fn split_shape(field: &str) -> Option<(&str, u32, &str)> {
    let (name, rest) = field.split_once('#')?;
    let (fingerprint, shape) = rest.split_at_checked(8).filter(|it| !it.1.is_empty())?;
    Some((name, u32::from_str_radix(fingerprint, 16).ok()?, shape))
}
