//! Fonts on the HUD.

use towbar_fixtures::{ModFolder, Playing, theatre};
use towbar_stage::{Anchor, Content, Element, Placed};

use crate::square::picture;

/// A TrueType file whose only letter, 店, is a filled square of `side` ems.
fn font(side: u16) -> Vec<u8> {
    let (letter, side) = ('店' as u16, side * 1000);
    let tables: [(&[u8; 4], Vec<u16>); 7] = [
        (b"cmap", vec![0, 1, 3, 10, 0, 12, 12, 0, 0, 28, 0, 0, 0, 1, 0, letter, 0, letter, 0, 1]),
        (
            b"glyf",
            vec![
                1,
                0,
                0,
                side,
                side,
                3,
                0,
                0x101,
                0x101,
                0,
                0,
                side,
                0,
                0,
                side,
                0,
                side.wrapping_neg(),
                0,
            ],
        ),
        (b"head", [&[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000][..], &[0; 18]].concat()),
        (b"hhea", [&[1, 0, 1000][..], &[0; 14], &[2]].concat()),
        (b"hmtx", vec![1000, 0, 1000, 0]),
        (b"loca", vec![0, 0, 18, 0]),
        (b"maxp", vec![0, 0x5000, 2, 0]),
    ];
    let (mut directory, mut contents) = (vec![1, 0, 7, 0, 0, 0], Vec::new());
    for (tag, words) in tables {
        let name = [0, 2].map(|at| u16::from_be_bytes([tag[at], tag[at + 1]]));
        let (offset, length) = (12 + 16 * 7 + 2 * contents.len() as u16, 2 * words.len() as u16);
        directory.extend([name[0], name[1], 0, 0, 0, offset, 0, length]);
        contents.extend(words);
    }
    directory.into_iter().chain(contents).flat_map(u16::to_be_bytes).collect()
}

/// How many pixels a magenta 店 covers when a pack brings this font, and what the log says.
fn covered(font: &[u8]) -> (usize, Vec<String>) {
    let mods = theatre::level("");
    let mut game = mods.resource("fonts/Shop.ttf", font).start("m");
    let said = game.after(2).said_by("m");
    let (mut show, mut label) =
        (theatre::shown(&mut game), Element::new(Content::Label("店".into(), 80.0)));
    label.colour = [1.0, 0.0, 1.0, 1.0];
    show.hud.push(Placed::new(Anchor::Centre, label));
    (picture(&show).pixels().filter(|it| it.0 == [255, 0, 255, 255]).count(), said)
}

#[test]
fn a_packs_font_gives_the_letters_that_the_built_in_font_lacks() {
    let (pixels, said) = covered(&font(1));
    assert!((58 * 58..=60 * 60).contains(&pixels) && said.is_empty(), "{pixels} {said:?}");
}

#[test]
fn a_font_that_cannot_be_used_is_named_and_left_out() {
    for (file, cause) in
        [(font(1)[..60].to_vec(), "not a whole TrueType"), (font(30), "more than 16 times")]
    {
        let (pixels, said) = covered(&file);
        assert!(pixels < 2500, "{pixels}");
        assert!(
            matches!(&said[..], [only] if only.contains("Shop.ttf` is not used") && only.contains(cause)),
            "{said:?}"
        );
    }
}
