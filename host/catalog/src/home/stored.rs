//! A JSON file of the player's, with a twin that stands in when it is damaged.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::unused_path;
use crate::{JsonFile, Problem};

/// Of every JSON file in a home.
const FORMAT: u64 = 1;

pub trait Document: DeserializeOwned + Serialize + Default {
    /// Refuses what its types cannot.
    fn check(&self, file: &JsonFile) -> Result<(), Problem>;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stored<T> {
    pub value: T,
    /// Whether the value is what the file itself holds.
    pub is_sound: bool,
    /// What the player should know of where the value came from.
    pub notice: Option<Problem>,
    /// Why the file must be left as it is.
    pub refusal: Option<Problem>,
    /// Files to set aside before writing, since a person may still make sense of them.
    pub damaged: Vec<PathBuf>,
}

pub enum Unusable {
    Missing(Problem),
    Damaged(Problem),
    Refused(Problem),
}

impl<T: Document> Stored<T> {
    pub fn load(path: &Path) -> Self {
        let mut stored = Self::default();
        let cause = match Self::read(path) {
            Ok(value) => return Self { value, is_sound: true, ..stored },
            Err(Unusable::Refused(problem)) => return Self { refusal: Some(problem), ..stored },
            Err(Unusable::Missing(_)) => None,
            Err(Unusable::Damaged(problem)) => {
                stored.damaged.push(path.to_owned());
                Some(problem)
            }
        };
        let name = path.file_name().unwrap_or_default().display();
        let afresh = format!("{name} is damaged and has no good copy, so it starts afresh");
        stored.notice = match (Self::read(&twin(path)), cause) {
            (Ok(value), cause) => {
                stored.value = value;
                let cause = cause.unwrap_or_else(|| Problem::new("it is gone").at(path.display()));
                Some(cause.within(format!("{name} is damaged, so its last good copy is used")))
            }
            (Err(Unusable::Refused(problem)), _) => {
                return Self { refusal: Some(problem), ..stored };
            }
            (Err(Unusable::Missing(_)), cause) => cause.map(|cause| cause.within(afresh)),
            (Err(Unusable::Damaged(problem)), cause) => {
                stored.damaged.push(twin(path));
                Some(cause.unwrap_or(problem).within(afresh))
            }
        };
        stored
    }

    /// Reads one file, and not its twin.
    pub fn read(path: &Path) -> Result<T, Unusable> {
        let file = match JsonFile::read_bytes(path) {
            Ok(bytes) if !bytes.is_empty() && bytes.iter().all(|&byte| byte == 0) => {
                Err(Problem::new("the file holds only zeros").at(path.display()))
            }
            Ok(bytes) => JsonFile::parse(path.display(), &bytes),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                return Err(Unusable::Missing(Problem::cannot("read", path)(cause)));
            }
            Err(cause) => return Err(Unusable::Refused(Problem::cannot("read", path)(cause))),
        };
        Self::from_json(file.map_err(Unusable::Damaged)?)
    }

    pub fn from_json(mut file: JsonFile) -> Result<T, Unusable> {
        let mut content = file.take_value();
        let format = content.as_object_mut().and_then(|object| object.shift_remove("format"));
        match format.as_ref().map(|it| it.as_f64()) {
            Some(Some(format)) if format > FORMAT as f64 => {
                let message = format!("this file has format {format}, from a newer Towbar");
                let problem = file.problem(&[], message).quoting(None);
                return Err(Unusable::Refused(
                    problem.help("update the game; the file is untouched"),
                ));
            }
            Some(None) => {
                return Err(Unusable::Damaged(
                    file.problem(&["format"], "`format` is not a number"),
                ));
            }
            _ => {}
        }
        let value: T = file.read_part(&content, &[]).map_err(Unusable::Damaged)?;
        value.check(&file).map(|()| value).map_err(Unusable::Damaged)
    }
}

impl From<Unusable> for Problem {
    fn from(unusable: Unusable) -> Self {
        let (Unusable::Missing(problem) | Unusable::Damaged(problem) | Unusable::Refused(problem)) =
            unusable;
        problem
    }
}

/// Copies a file aside before it is written over, and returns where to.
pub fn keep_damaged(path: &Path) -> Result<PathBuf, Problem> {
    let kept = unused_path(|number| path.with_added_extension(format!("damaged-{number}")));
    fs::copy(path, &kept).map(|_| kept).map_err(Problem::cannot("keep a copy of", path))
}

pub fn twin(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}

/// The text of a file, with its format first.
pub fn to_text(content: &impl Serialize) -> Result<String, Problem> {
    #[derive(Serialize)]
    struct File<T> {
        format: u64,
        #[serde(flatten)]
        content: T,
    }
    let text = serde_json::to_string_pretty(&File { format: FORMAT, content });
    let text =
        text.map_err(|cause| Problem::new(format!("the change cannot be stored: {cause}")))?;
    // A file that could not be read back would lose all of it.
    if text.len() as u64 >= crate::limits::JSON_BYTES {
        let limit = crate::limits::JSON_BYTES >> 20;
        return Err(Problem::new(format!("the change would make a file larger than {limit} MiB")));
    }
    Ok(text + "\n")
}
