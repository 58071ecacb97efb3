//! Recognises error messages of the engines, providers and clouds.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::table::rows;

pub(super) const TEXT: &str = include_str!("../../../../data/curated/errors.tsv");
static TABLE: LazyLock<Vec<Row>> = LazyLock::new(|| rows(TEXT).filter_map(Row::new).collect());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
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
    let message = format!("^{}", message.split_whitespace().collect::<Vec<_>>().join(" "));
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

struct Row {
    kind: ErrorKind,
    /// Each literal of the pattern, and whether the text before it is the subject.
    literals: Vec<(bool, String)>,
    captures_id: bool,
    meaning: &'static str,
    advice: &'static str,
}

impl Row {
    fn new([kind, pattern, meaning, advice]: [&'static str; 4]) -> Option<Self> {
        let kind = ErrorKind::deserialize(StrDeserializer::<Error>::new(kind)).ok()?;
        let literals = pattern
            .replace("{id}", "{name}")
            .split('*')
            .flat_map(|piece| piece.split("{name}").enumerate())
            .map(|(index, literal)| (index > 0, literal.to_ascii_lowercase()))
            .collect();
        Some(Self { kind, literals, captures_id: pattern.contains("{id}"), meaning, advice })
    }

    /// Where the subject is, if the message matches. The range is empty for a pattern without a capture.
    fn find(&self, message: &str) -> Option<Range<usize>> {
        let (mut at, mut subject) = (0, 0..0);
        for (captures, literal) in &self.literals {
            let rest = message.get(at..)?;
            let skipped = if literal.is_empty() { word_length(rest) } else { rest.find(literal)? };
            if *captures {
                subject = at..at + skipped;
            }
            at += skipped + literal.len();
        }
        Some(subject)
    }
}

fn word_length(text: &str) -> usize {
    text.split(' ').next().unwrap_or(text).trim_end_matches(['.', ',', ':', ';']).len()
}
