//! Fonts that packs bring, for the letters on the HUD that the built-in font lacks.

use std::fmt;

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::ControlBoundsPen;
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};
use towbar::catalog::Resource;

use super::library::Shelf;
use super::{Files, Flaw, Library, Medium};

/// In ems. A renderer makes a bitmap of a letter's full size before it asks whether that fits.
const LETTER_SIZE: f32 = 16.0;

/// What checking one letter is counted as.
const LETTER_BYTES: usize = 1024;

/// A TrueType or OpenType file whose outlines have been checked. Its hints have not: draw it without.
pub struct Font {
    bytes: Vec<u8>,
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({} bytes)", self.bytes.len())
    }
}

impl AsRef<[u8]> for Font {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Font {
    pub(crate) fn is_offered(resource: &Resource) -> bool {
        ["ttf", "otf"].iter().any(|extension| resource.name_in("fonts", extension).is_some())
    }
}

impl Medium for Font {
    const NOUN: &'static str = "font";
    const FATE: &'static str = "is not used";

    fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw> {
        let flaw = |cause: &dyn fmt::Display| {
            format!("it is not a whole TrueType or OpenType file ({cause})")
        };
        let font = FontRef::from_index(bytes, 0).map_err(|it| flaw(&it))?;
        let em = font.head().map_err(|it| flaw(&it))?.units_per_em();
        let outlines = font.outline_glyphs();
        if em == 0 || outlines.format().is_none() || !font.charmap().has_map() {
            return Err("it has no letters that are drawn as outlines".into());
        }
        for (_, outline) in outlines.iter() {
            files.make_room(1, LETTER_BYTES)?;
            let mut pen = ControlBoundsPen::new();
            outline
                .draw((Size::new(1.0), LocationRef::default()), &mut pen)
                .map_err(|it| flaw(&it))?;
            let size = pen.bounding_box().map(|it| (it.x_max - it.x_min).max(it.y_max - it.y_min));
            if size.is_some_and(|size| size > LETTER_SIZE) {
                return Err(format!("a letter is more than {LETTER_SIZE} times the text's size"));
            }
        }
        Ok(Self { bytes: bytes.to_vec() })
    }

    fn placeholder() -> Self {
        Self { bytes: Vec::new() }
    }

    fn shelf(library: &mut Library) -> &mut Shelf<Self> {
        &mut library.fonts
    }
}
