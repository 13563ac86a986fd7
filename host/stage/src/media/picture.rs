//! Pictures, from PNG and JPEG files.

use std::fmt;
use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader, Limits};

use super::library::Shelf;
use super::{Files, Flaw, Library, Medium};

const SIDE: u32 = 4096;

/// A decoded picture.
#[non_exhaustive]
pub struct Picture {
    /// Its width and height.
    pub size: [u32; 2],
    /// Red, green, blue and opacity, in rows from the top.
    pub pixels: Vec<[u8; 4]>,
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({:?})", self.size)
    }
}

impl Picture {
    /// The next smaller one of a mipmap, unless this is one pixel.
    pub fn halved(&self) -> Option<Self> {
        let ([width, height], size) = (self.size, self.size.map(|side| (side / 2).max(1)));
        let at =
            |x: u32, y: u32| self.pixels[(y.min(height - 1) * width + x.min(width - 1)) as usize];
        let mean = |index: u32| {
            let (x, y) = (index % size[0] * 2, index / size[0] * 2);
            let four = [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];
            [0, 1, 2, 3]
                .map(|part| (four.iter().map(|it| u16::from(it[part])).sum::<u16>() / 4) as u8)
        };
        (size != self.size)
            .then(|| Self { size, pixels: (0..size[0] * size[1]).map(mean).collect() })
    }
}

/// Upright, and with as many bits as its file has.
pub(super) fn open(bytes: &[u8], files: &mut Files<'_>) -> Result<DynamicImage, Flaw> {
    let flaw =
        |cause: &dyn fmt::Display| format!("it is not a whole PNG or JPEG picture ({cause})");
    let mut reader =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|it| flaw(&it))?;
    // For a row, and the chunks beside the pixels. A colour profile could inflate a thousandfold.
    let mut limits = Limits::default();
    limits.max_alloc = Some(bytes.len() as u64 * 4 + (256 << 10));
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(|it| flaw(&it))?;
    let (width, height) = decoder.dimensions();
    if ![width, height].iter().all(|side| (1..=SIDE).contains(side)) {
        return Err(format!("it is {width} by {height} pixels, and the most is {SIDE} by {SIDE}"));
    }
    files.make_room((width * height) as usize, 4)?;
    let orientation = decoder.orientation().map_err(|it| flaw(&it))?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(|it| flaw(&it))?;
    image.apply_orientation(orientation);
    Ok(image)
}

impl Medium for Picture {
    const NOUN: &'static str = "texture";

    fn decode(bytes: &[u8], files: &mut Files<'_>) -> Result<Self, Flaw> {
        let image = open(bytes, files)?;
        let size = [image.width(), image.height()];
        Ok(Self { size, pixels: image.into_rgba8().as_chunks().0.to_vec() })
    }

    fn placeholder() -> Self {
        let check = |index: u32| {
            if (index / 16 + index / 1024).is_multiple_of(2) {
                [255, 0, 220, 255]
            } else {
                [20, 20, 20, 255]
            }
        };
        Self { size: [64; 2], pixels: (0..64 * 64).map(check).collect() }
    }

    fn shelf(library: &mut Library) -> &mut Shelf<Self> {
        &mut library.pictures
    }
}
