//! Telling each mod who has come and gone since it last heard, which is longer for one that was off.

use towbar::{Host, ModIndex, Side};

use crate::idl::hooks::{PlayerJoined, PlayerLeft};
use crate::{HasWorld, Object, World};

impl World {
    /// To each running mod that has heard of the level.
    pub(crate) fn introduce_to_all<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        present: &[Object],
    ) {
        for index in Vec::from_iter(mods.mods().map(|(index, _)| index)) {
            Self::introduce(game, mods, index, present);
        }
    }

    pub(crate) fn introduce<G: HasWorld>(
        game: &mut G,
        mods: &mut Host<G>,
        to: ModIndex,
        present: &[Object],
    ) {
        let listens = mods.side() == Side::Server && mods.is_running(to);
        let Some(known) = game.world().scenes.told.get_mut(&to).filter(|_| listens) else { return };
        let known = std::mem::replace(known, present.to_vec());
        for &avatar in known.iter().filter(|it| !present.contains(it)) {
            // A mod can do nothing with a dormant one.
            let is_put_away = game.world().players.is_left(avatar);
            if is_put_away {
                game.world().wake_family(mods, avatar);
            }
            if game.world().objects.is_awake(avatar) {
                mods.call(game, to, &PlayerLeft { avatar });
            }
            if is_put_away {
                game.world().put_away(mods, avatar);
            }
        }
        for &avatar in present.iter().filter(|it| !known.contains(it)) {
            mods.call(game, to, &PlayerJoined { avatar });
        }
    }
}
