//! The sources of cases: a built-in problem, a folder, or the user's generator.

mod folder;
mod generated;
mod layout;

pub use folder::from_folder;
pub use generated::{from_generator, full_size, growing};

use crate::jury::Rejection;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// A case, which is read or generated only when its turn comes.
pub struct Case {
    /// What reports call it.
    pub name: String,
    /// The command line that prints its input, for a case of `stress`.
    pub recipe: Option<String>,
    load: Box<dyn Fn() -> Result<Input, Rejection>>,
}

impl Case {
    fn new(name: impl Into<String>, load: impl Fn() -> Result<Input, Rejection> + 'static) -> Self {
        Self { name: name.into(), recipe: None, load: Box::new(load) }
    }

    /// Reads or generates it.
    pub fn load(&self) -> Result<Input, Rejection> {
        (self.load)()
    }
}

/// An input, and what came with it.
pub struct Input {
    /// The input.
    pub bytes: Vec<u8>,
    /// Its answer.
    pub answer: Option<Vec<u8>>,
    /// Something that the user should know about the case.
    pub note: Option<String>,
    /// A copy for programs to read.
    file: TempPath,
}

impl Input {
    fn new(bytes: impl Into<Vec<u8>>, answer: Option<Vec<u8>>) -> Result<Self, Rejection> {
        let bytes = bytes.into();
        Ok(Self { file: scratch(".in", &bytes)?, bytes, answer, note: None })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.file
    }

    /// Leaves the input in the temporary folder.
    pub fn save(self) -> io::Result<PathBuf> {
        Ok(self.file.keep()?)
    }
}

/// A temporary file, deleted on drop.
pub(crate) fn scratch(suffix: &str, bytes: &[u8]) -> Result<TempPath, Rejection> {
    let write = || {
        let mut file = tempfile::Builder::new().prefix("judge-").suffix(suffix).tempfile()?;
        file.write_all(bytes).map(|()| file.into_temp_path())
    };
    write().map_err(|error| Rejection::Jury(format!("cannot write a temporary file: {error}")))
}

/// The bytes of one of the jury's files.
pub fn read(path: &Path) -> Result<Vec<u8>, Rejection> {
    std::fs::read(path).map_err(|error| Rejection::Jury(format!("cannot read {path:?}: {error}")))
}
