//! What is passed over inside a folder or an archive, by `data/skipped.txt`.
//!
//! It is a deny list, so that what nobody thought of is read. Never ask it about something that the user named.

use std::sync::LazyLock;

static PATTERNS: LazyLock<NamePatterns> = LazyLock::new(|| NamePatterns::parse(include_str!("../data/skipped.txt")));

/// `name` is the last part of a path.
pub fn is_skipped_folder(name: &str) -> bool {
    matches_any(&PATTERNS.folders, name)
}

/// `name` is the last part of a path.
pub fn is_skipped_file(name: &str) -> bool {
    matches_any(&PATTERNS.files, name)
}

#[derive(Default)]
struct NamePatterns {
    folders: Vec<NamePattern>,
    files: Vec<NamePattern>,
}

impl NamePatterns {
    fn parse(list: &'static str) -> Self {
        let mut patterns = Self::default();
        for word in list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace) {
            match word.strip_suffix('/') {
                Some(folder) => patterns.folders.push(NamePattern::parse(folder)),
                None => patterns.files.push(NamePattern::parse(word)),
            }
        }
        patterns
    }
}

enum NamePattern {
    Whole(&'static str),
    Ends { start: &'static str, end: &'static str },
}

impl NamePattern {
    fn parse(word: &'static str) -> Self {
        match word.split_once('*') {
            Some((start, end)) => Self::Ends { start, end },
            None => Self::Whole(word),
        }
    }

    fn matches(&self, name: &str) -> bool {
        match *self {
            Self::Whole(whole) => name == whole,
            Self::Ends { start, end } => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        }
    }
}

fn matches_any(patterns: &[NamePattern], name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    patterns.iter().any(|pattern| pattern.matches(&name))
}
