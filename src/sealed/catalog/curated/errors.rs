//! Recognises error messages of the engines, providers and clouds.

use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use strum::EnumString;

use super::table::rows;

pub(super) const TEXT: &str = include_str!("../../../../data/curated/errors.tsv");
static TABLE: LazyLock<Vec<ErrorPattern>> = LazyLock::new(|| rows(TEXT).filter_map(ErrorPattern::new).collect());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString)]
pub(crate) enum ErrorKind {
    AlreadyExists,
    /// A name that is unique across all accounts is in use, perhaps by a stranger.
    NameTaken,
    /// A deleted object that can still be restored holds the name.
    SoftDeleted,
    Protected,
    ProtectedReplace,
    DeletionGuard,
    /// A lock that is an object of its own, as in Azure.
    DeletionLock,
    NotEmpty,
    InUse,
    NestedTemplate,
    BrokenState,
    PendingOperations,
    Credentials,
    TypeNotFound,
    StateUpgrade,
    CliTooOld,
    ImportMismatch,
    ImportFailed,
    MoveFailed,
    DuplicateUrn,
    DuplicateAlias,
    Locked,
    Passphrase,
    Targeting,
    MissingPlugin,
    MissingProvider,
    IgnoreChanges,
    PlanViolation,
    HiddenReplace,
    Cycle,
    Permission,
    Quota,
    RejectedInput,
    ProgramCrashed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KnownError {
    pub(crate) kind: ErrorKind,
    /// The id, token, name or address that the message quotes. Text from the user's file.
    pub(crate) subject: Option<String>,
    /// The subject is the id under which the object can be imported.
    pub(crate) subject_is_id: bool,
    /// A clause that follows "because", or empty for a kind that a rule of its own explains.
    pub(crate) meaning: &'static str,
    /// One sentence, or empty together with `meaning`.
    pub(crate) advice: &'static str,
}

pub(crate) fn classify_error(message: &str) -> Option<KnownError> {
    // A pattern that opens with `^` matches only at the start.
    let message = format!("^{}", message.split_whitespace().join(" "));
    // ASCII case only, so that offsets into one string hold for the other.
    let lower = message.to_ascii_lowercase();
    let (row, captured) = TABLE.iter().find_map(|row| Some((row, row.find(&lower)?)))?;
    let explained = if row.meaning.is_empty() { TABLE.iter().find(|first| first.kind == row.kind)? } else { row };
    let subject = message.get(captured).filter(|subject| !subject.is_empty());
    Some(KnownError {
        kind: row.kind,
        subject_is_id: row.captures_id && subject.is_some(),
        subject: subject.map(str::to_owned),
        meaning: explained.meaning,
        advice: explained.advice,
    })
}

struct ErrorPattern {
    kind: ErrorKind,
    literals: Vec<PatternLiteral>,
    captures_id: bool,
    meaning: &'static str,
    advice: &'static str,
}

/// What stands between two wildcards, in lower case. It is empty after a wildcard that ends the pattern.
struct PatternLiteral {
    text: String,
    /// The wildcard before it is `{name}` or `{id}`, not `*`.
    follows_subject: bool,
}

impl ErrorPattern {
    fn new([kind, pattern, meaning, advice]: [&'static str; 4]) -> Option<Self> {
        let kind = kind.parse().ok()?;
        let mut literals = Vec::new();
        for between_stars in pattern.replace("{id}", "{name}").split('*') {
            for (index, text) in between_stars.split("{name}").enumerate() {
                literals.push(PatternLiteral { text: text.to_ascii_lowercase(), follows_subject: index > 0 });
            }
        }
        Some(Self { kind, literals, captures_id: pattern.contains("{id}"), meaning, advice })
    }

    /// Where the subject is, if the message matches. The range is empty for a pattern without a capture.
    fn find(&self, message: &str) -> Option<Range<usize>> {
        let mut at = 0;
        let mut subject = 0..0;
        for PatternLiteral { text, follows_subject } in &self.literals {
            let rest = message.get(at..)?;
            let skipped = if text.is_empty() { word_length(rest) } else { rest.find(text)? };
            if *follows_subject {
                subject = at..at + skipped;
            }
            at += skipped + text.len();
        }
        Some(subject)
    }
}

fn word_length(text: &str) -> usize {
    text.split(' ').next().unwrap_or(text).trim_end_matches(['.', ',', ':', ';']).len()
}
