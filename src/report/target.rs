//! An output file that is replaced only by a complete new one.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Error, ErrorKind, Result, Seek};
use std::path::{Path, PathBuf};

/// As many links as Linux follows.
const MOST_LINKS: usize = 40;

pub struct Target {
    file: File,
    /// The file that `file` is a draft of. A device or pipe is written directly.
    replaces: Option<PathBuf>,
}

impl Target {
    /// Fails now, before any long work, if `path` cannot be written.
    pub fn open(path: &Path) -> Result<Self> {
        let Some(real) = regular_file(path)? else {
            return Ok(Self { file: OpenOptions::new().append(true).open(path)?, replaces: None });
        };
        if fs::metadata(&real).is_ok_and(|old| old.permissions().readonly()) {
            return Err(Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        // The draft has no name, so nothing is left behind however the program ends.
        Ok(Self { file: tempfile::tempfile_in(folder(&real))?, replaces: Some(real) })
    }

    pub fn is_draft(&self) -> bool {
        self.replaces.is_some()
    }

    pub fn file(&mut self) -> &mut File {
        &mut self.file
    }

    pub fn commit(mut self) -> Result<()> {
        let Some(path) = self.replaces else { return Ok(()) };
        let create = |name: &Path| OpenOptions::new().write(true).create_new(true).open(name);
        let mut named = tempfile::Builder::new().prefix(".dicecalc").make_in(folder(&path), create)?;
        if let Ok(old) = fs::metadata(&path) {
            named.as_file().set_permissions(old.permissions())?;
        }
        self.file.rewind()?;
        io::copy(&mut self.file, named.as_file_mut())?;
        named.as_file().sync_all()?;
        named.persist(path)?;
        Ok(())
    }
}

/// Where `path` leads, unless that is a device, a pipe or an open descriptor such as /dev/stdout.
fn regular_file(path: &Path) -> Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let within = fs::canonicalize(folder(&path))?;
        if within.starts_with("/proc") || within.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::symlink_metadata(&path) {
            Ok(found) if found.is_symlink() => path = within.join(fs::read_link(&path)?),
            Ok(found) => return Ok(found.is_file().then_some(path)),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Some(path)),
            Err(error) => return Err(error),
        }
    }
    Err(Error::other("its links form a loop"))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
