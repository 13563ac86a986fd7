//! The agents across a save or a reload. The host saves their objects, but no channel.

use towbar::prelude::*;

/// For each agent: its velocity and its hive, the length of its object's id, and that id.
pub fn of_agents() -> Result<Vec<u8>> {
    let (all, generations, mut bytes) = (agents::fetch()?, agents::generations()?, Vec::new());
    for ((agent, &generation), index) in all.iter().zip(&*generations).zip(0..) {
        if generation != 0
            && let Some(object) = agents::object_in(Slot { index, generation })?
        {
            let (id, vectors) = (object.id()?, [agent.velocity, agent.hive]);
            bytes.extend(vectors.iter().flat_map(Vec3::to_array).flat_map(f32::to_le_bytes));
            bytes.push(id.len() as u8);
            bytes.extend(id.bytes());
        }
    }
    Ok(bytes)
}

/// The agents whose objects are still there.
pub fn agents_in(mut bytes: &[u8]) -> Result<Vec<(Object, Vec3, Vec3)>> {
    let mut all = Vec::new();
    while let Some(([numbers @ .., length], rest)) = bytes.split_first_chunk::<25>() {
        let (id, rest) = rest.split_at_checked((*length).into()).ok_or("an id is cut short")?;
        let parts = Vec::from_iter(numbers.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)));
        let object = Object::with_id(&String::from_utf8_lossy(id))?;
        all.extend(object.map(|it| (it, Vec3::from_slice(&parts), Vec3::from_slice(&parts[3..]))));
        bytes = rest;
    }
    Ok(all)
}
