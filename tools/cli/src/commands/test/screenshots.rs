//! Draws a scenario's screenshots, and compares them with those beside it.

use std::any::Any;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use towbar::catalog::text::fold;
use towbar::catalog::write_atomically;
use towbar_build::{TESTS, test_files};
use towbar_harness::{Driver, Screenshot, Session};
use towbar_render::{Offscreen, difference};
use towbar_sandbox::Sandbox;

/// Where the pictures go that differ from the stored ones.
const DIFFERING: &str = ".towbar/screenshots";

pub struct Album {
    project: PathBuf,
    /// Whether a picture that is new or differs is stored.
    updates: bool,
    offscreen: Option<Offscreen>,
    pub written: Vec<PathBuf>,
}

fn write(path: &Path, picture: &RgbaImage) -> Result<(), String> {
    let mut bytes = Cursor::new(Vec::new());
    let encoder = image::codecs::png::PngEncoder::new_with_quality(
        &mut bytes,
        image::codecs::png::CompressionType::Default,
        Default::default(),
    );
    picture.write_with_encoder(encoder).map_err(|cause| cause.to_string())?;
    write_atomically(path, bytes.into_inner()).map_err(|problem| problem.summary())
}

impl Album {
    pub fn new(project: &Path, updates: bool) -> Self {
        Self { project: project.to_owned(), updates, offscreen: None, written: Vec::new() }
    }

    /// The error says what was found in place of the stored picture.
    pub fn compare(&mut self, game: &mut dyn Driver, shot: &Screenshot) -> Result<(), String> {
        let session = (game as &mut dyn Any).downcast_mut::<Session<Sandbox>>();
        let session = session.ok_or("that this game gives tools no pictures")?;
        let offscreen = self.offscreen.take().map_or_else(Offscreen::new, Ok);
        let offscreen = offscreen.map_err(|it| {
            format!("that {}; --no-screenshots leaves these steps out", it.summary())
        })?;
        let found = self
            .offscreen
            .insert(offscreen)
            .picture(&session.with_client(Sandbox::show))
            .map_err(|it| it.summary())?;
        let (name, all) = (format!("{}.png", shot.name), test_files(&self.project, &[".png"]));
        let is_it = |path: &PathBuf| {
            path.file_name().is_some_and(|it| fold(&it.to_string_lossy()) == fold(&name))
        };
        let path = all
            .into_iter()
            .flatten()
            .find(is_it)
            .unwrap_or_else(|| self.project.join(TESTS).join(&name));
        let Err((complaint, marked)) = judge(&path, &found, shot.within) else { return Ok(()) };
        // A later back end is compared with what the first one drew.
        if self.updates && !self.written.contains(&path) {
            return write(&path, &found).map(|()| self.written.push(path));
        }
        let [found_at, marked_at] = ["found", "marked"]
            .map(|it| self.project.join(DIFFERING).join(format!("{}.{it}.png", shot.name)));
        write(&found_at, &found)?;
        marked.iter().try_for_each(|marked| write(&marked_at, marked))?;
        let see = marked.map_or(found_at, |_| marked_at);
        Err(format!(
            "{complaint}; see {}, and store it with --update if it is right",
            see.display()
        ))
    }
}

fn judge(path: &Path, found: &RgbaImage, within: f64) -> Result<(), (String, Option<RgbaImage>)> {
    let unusable = |why: &dyn std::fmt::Display| {
        (format!("that {} cannot be compared ({why})", path.display()), None)
    };
    let stored = image::open(path).map_err(|cause| unusable(&cause))?.into_rgba8();
    if stored.dimensions() != found.dimensions() {
        return Err(unusable(&format_args!(
            "it is not {} by {} pixels",
            found.width(),
            found.height()
        )));
    }
    let (part, marked) = difference(&stored, found);
    (part <= within).then_some(()).ok_or_else(|| {
        (
            format!("that {:.2}% of it differs, where {}% may", part * 100.0, within * 100.0),
            Some(marked),
        )
    })
}
