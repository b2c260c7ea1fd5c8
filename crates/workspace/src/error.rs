use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{} is damaged ({cause}). It was left as it is; move it aside to start afresh", path.display())]
    Corrupt { path: PathBuf, cause: String },
    #[error("{} has format version {found}, and this Bearing reads up to {known}. Upgrade Bearing", path.display())]
    Newer { path: PathBuf, found: u32, known: u32 },
    #[error("{} leads outside the project, or through an absolute link. Put the file itself there", .0.display())]
    Outside(PathBuf),
    #[error("git could not be started: {0}")]
    NoGit(io::Error),
    #[error("git {verb} failed: {message}")]
    Git { verb: String, message: String },
    #[error("HOME is not set, so Bearing has nowhere to keep its state")]
    NoHome,
    #[error(transparent)]
    Config(#[from] crate::config::Problem),
}

impl Error {
    /// Whether a directory handle refused a path. The system's own refusals carry an error number.
    pub fn is_escape(error: &io::Error) -> bool {
        error.kind() == io::ErrorKind::PermissionDenied && error.raw_os_error().is_none()
    }
}

/// Names the path in an I/O error.
pub trait IoContext<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}

impl From<Error> for bearing_model::Unknown {
    fn from(error: Error) -> Self {
        Self(error.to_string())
    }
}
