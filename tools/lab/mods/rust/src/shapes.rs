//! Values that hold others in more ways than a list does, and calls that are more than plain.

use towbar::prelude::*;
use towbar::{Any, AnyObject, Map};

use crate::{check, refused};

pub fn values(anchor: Thing) -> Result<()> {
    check(
        "wide flags",
        echo::traits(Traits::LAST | Traits::BRAVE)? == Traits(0x8000_0000_0000_0001),
    );
    let scores = echo::scores(&Scores::from([("b".into(), 1), ("a".into(), -2)]))?;
    check("map", scores.keys().eq(["b", "a"]) && scores["a"] == -2);
    for target in
        [Target::Nothing, Target::Point(Vec3::Y), Target::Thing(anchor), Target::Named("é".into())]
    {
        check("variant", echo::target(&target)? == target);
    }
    let tile = Tile { edges: [1, 2, 3, 4, 5, 255], height: 0.5 };
    check("array", echo::tile(tile)? == tile);

    let leaf = |name: &str| Tech { name: name.into(), ..Tech::default() };
    let mut tech =
        Tech { unlocks: vec![leaf("cart")], needs: Some(leaf("axe").into()), ..leaf("wheel") };
    check("recursion", echo::tech(&tech)? == tech);
    for _ in 0..70 {
        tech = Tech { needs: Some(tech.into()), ..Tech::default() };
    }
    refused(echo::tech(&tech), ErrorKind::InvalidArgument);

    let (object, map) = (Any::Object(AnyObject::of(anchor)), Map::from([(1.into(), "one".into())]));
    let all = Any::List(vec![
        Any::Nothing,
        true.into(),
        (-3).into(),
        1.5.into(),
        Any::Bytes(vec![9]),
        object.clone(),
        Any::Map(map),
    ]);
    check("any", echo::any(&all)? == all);
    let Any::Object(back) = echo::any(&object)? else { return Err("it is no object".into()) };
    check("any object", back.downcast::<Thing>()? == anchor);
    refused(back.downcast::<Machine>(), ErrorKind::WrongType);
    Ok(())
}

pub fn calls(anchor: Thing) -> Result<()> {
    let asking = BenchGreetOptions { mark: "?".into(), ..Default::default() };
    check(
        "defaults",
        bench::greet("a")? == "a 2 ! 5" && bench::greet_with("b", asking)? == "b 2 ? 5",
    );
    check("no callback", !bench::offer()? && bench::offer_with(Some(Box::new(|| Ok(()))))?.0);
    let mut letters = 0;
    let shown = Thing::each(|thing| {
        letters += thing.name()?.len();
        Ok(true)
    })?;
    check("scoped", shown == 1 && letters == 6);
    anchor.on_poked(|poked| {
        poked.force += poked.sender.name()?.len() as i32;
        Ok(())
    })?;
    check("own event", bench::strike(anchor, 3)? == Some(3));

    check("base", Coin::strike(2026)?.value()? == 2026);
    check("derived", Coin::try_from(&Token::mint(2500)?)?.year()? == 2500);
    refused(Coin::try_from(&Token::mint(5)?), ErrorKind::WrongType);
    Ok(())
}

pub fn damage(event: &mut DamageEvent) -> Result<()> {
    event.amount *= 2;
    event.tags.push(event.target.name()?);
    event.cancelled = event.fire;
    if event.amount < 0 { Err("Healing".into()) } else { Ok(()) }
}
