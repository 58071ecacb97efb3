//! Reads the files named on the command line, within the size limits.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use whyreplace::report::view::{View, plain};
use whyreplace::{Content, InputFile, MAX_FILE_BYTES, MAX_TOTAL_BYTES};

/// `-` is standard input.
pub(crate) fn read(paths: &[PathBuf]) -> Vec<InputFile> {
    let mut room = MAX_TOTAL_BYTES;
    let files = paths.iter().map(|path| {
        let content = content(path, room).unwrap_or_else(|error| Content::Unreadable(reason(&error)));
        if let Content::Bytes(bytes) = &content {
            room -= bytes.len() as u64;
        }
        let name = if path.as_os_str() == "-" {
            "standard input".into()
        } else {
            path.file_name().unwrap_or(path.as_os_str()).to_string_lossy()
        };
        InputFile::new(name.into_owned(), content)
    });
    files.collect()
}

fn content(path: &Path, room: u64) -> io::Result<Content> {
    let (source, size): (Box<dyn Read>, _) = if path.as_os_str() == "-" {
        (Box::new(io::stdin()), 0)
    } else {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        (Box::new(file), size)
    };
    if let Some(refusal) = refusal(size, room) {
        return Ok(refusal);
    }
    // A pipe has no size, so it is read up to one byte past the limit.
    let mut bytes = Vec::with_capacity(usize::try_from(size).unwrap_or_default());
    source.take(room.min(MAX_FILE_BYTES) + 1).read_to_end(&mut bytes)?;
    Ok(refusal(bytes.len() as u64, room).unwrap_or(Content::Bytes(bytes)))
}

fn refusal(size: u64, room: u64) -> Option<Content> {
    if size > MAX_FILE_BYTES {
        Some(Content::TooLarge)
    } else if size > room {
        Some(Content::OverTotal)
    } else {
        None
    }
}

fn reason(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file",
        ErrorKind::PermissionDenied => "you have no permission to read it",
        ErrorKind::IsADirectory => "it is a folder",
        _ => "the system could not read it",
    }
}

/// An error that says why each file was not used, when none was.
pub(crate) fn require_usable(view: &View) -> Result<(), String> {
    if view.diagnosed {
        return Ok(());
    }
    let problems = view.files.iter().filter_map(|file| {
        let problem = file.problem.as_ref()?;
        let command = problem.command.as_ref().map(|command| format!("\n    {command}")).unwrap_or_default();
        Some(format!("\n  {}: {}{command}", file.name.replace('\n', " "), plain(&problem.text)))
    });
    Err(format!("no file could be used.{}", problems.collect::<String>()))
}

/// Writes a file that only its owner can read. Whatever is already at the path, a link included, is left alone.
pub(crate) fn write_new(path: &Path, content: &[u8]) -> Result<(), String> {
    let refuse = |error: io::Error| match error.kind() {
        ErrorKind::AlreadyExists => format!("{} already exists, and is never overwritten", path.display()),
        _ => format!("cannot write {}: {error}", path.display()),
    };
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create_new(true).open(path).map_err(refuse)?;
    file.write_all(content).and_then(|()| file.sync_all()).map_err(|error| {
        // Half a file must not pass for a whole one. If it cannot be removed either, the first error says why.
        let _ = std::fs::remove_file(path);
        refuse(error)
    })
}
