//! The bundle's format, which every later release must open: add fields and words, never change one.
//!
//! Each choice is a string and each field optional, so that a bundle from a later release opens too.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::fix::Risk;
use crate::model::{Action, Engine, QuoteKind, ReplaceOrder};
use crate::rules::{Confidence, Outcome, RowRole, Severity};

/// Raised only for a change that an earlier release would misread.
pub(super) const VERSION: u32 = 1;

macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name {
            $($(#[$field_doc])* #[serde(skip_serializing_if = "is_default")] pub(super) $field: $type,)*
        }
    )*};
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Our words, with each piece of the user's as `{kind:text}`. A backslash escapes a brace or itself.
pub(super) type Text = String;

records! {
    Bundle {
        whyreplace_bundle: u32,
        /// For whoever opens the file in an editor.
        about: String,
        written_by: String,
        engine: String,
        language: String,
        outcome: String,
        verdict: Text,
        /// The kinds of the files that were diagnosed.
        files: Vec<String>,
        gaps: Vec<Gap>,
        versions: Vec<Version>,
        cards: Vec<Card>,
        changes: Vec<Change>,
    }
    Gap {
        text: Text,
        command: String,
    }
    Version {
        of: Text,
        before: String,
        after: String,
        resources: Option<usize>,
    }
    Change {
        resource: String,
        action: String,
        order: String,
        unchanged: usize,
        rows: Vec<Row>,
    }
    /// One property, and how its two values compare.
    Row {
        path: String,
        role: String,
        /// Each side is `absent`, `null`, `empty`, `unknown`, `secret`, `asset` or `set`.
        before: String,
        after: String,
        /// When both are set: `equal`, `case-only` or `differs`.
        compare: String,
    }
    Card {
        headline: Text,
        findings: Vec<Finding>,
    }
    Finding {
        rule: String,
        severity: String,
        confidence: String,
        confidence_reason: Text,
        outcome: String,
        headline: Text,
        because: Text,
        effect: Text,
        why: Text,
        resources: Vec<String>,
        paths: Vec<String>,
        root: String,
        /// The resource before this one on the way from `root`, and the property that carries the change.
        upstream: String,
        through: String,
        inferred: bool,
        pairs: Vec<Vec<String>>,
        /// A public report on GitHub, as `owner/repository/issues/number`.
        bug: String,
        evidence: Vec<Evidence>,
        fixes: Vec<Fix>,
    }
    /// A `note`, `list`, `diff`, `types` or `message`.
    Evidence {
        kind: String,
        text: Text,
        items: Vec<Text>,
        unchanged: usize,
        rows: Vec<Row>,
    }
    Fix {
        kind: String,
        risk: String,
        title: Text,
        caution: Text,
        expect: Text,
        undo: Text,
        steps: Vec<Step>,
    }
    /// What to do, never how it is spelled: code and commands are made anew by the release that reads it.
    Step {
        kind: String,
        with: BTreeMap<String, String>,
        paths: Vec<String>,
        text: Text,
    }
}

/// A choice and its word in the format.
pub(super) trait Word: Sized {
    fn word(self) -> &'static str;
    fn from_word(word: &str) -> Option<Self>;
}

macro_rules! words {
    ($($type:ident { $($variant:ident = $word:literal,)* })*) => {$(
        impl Word for $type {
            fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }

            fn from_word(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$variant),)* _ => None }
            }
        }
    )*};
}

words! {
    Engine { Pulumi = "pulumi", Terraform = "terraform", OpenTofu = "opentofu", }
    Outcome {
        Destroys = "destroys", Fails = "fails", Replaces = "replaces", Unknown = "unknown", InPlace = "in-place",
        NoChanges = "no-changes",
    }
    Severity { Error = "error", Warning = "warning", Info = "info", }
    Confidence { Certain = "certain", Likely = "likely", Possible = "possible", }
    Risk { Safe = "safe", Care = "care", Downtime = "downtime", Destructive = "destructive", }
    Action {
        Replace = "replace", Delete = "delete", DeleteLeftover = "delete-leftover", Update = "update",
        Create = "create", Import = "import", Forget = "forget", Read = "read", Keep = "keep",
    }
    ReplaceOrder { CreateFirst = "create-first", DeleteFirst = "delete-first", }
    RowRole { Forces = "forces", Updates = "updates", Follows = "follows", Differs = "differs", Matches = "matches", }
    QuoteKind {
        Resource = "resource", Name = "name", Type = "type", Path = "path", Value = "value", Version = "version",
        Message = "message", File = "file", Prose = "words",
    }
}

/// The kind of a piece of [`Text`] that is a count.
pub(super) const COUNT: &str = "count";

pub(super) fn push_words(text: &mut Text, words: &str) {
    for letter in words.chars() {
        text.extend(matches!(letter, '{' | '}' | '\\').then_some('\\'));
        text.push(letter);
    }
}

pub(super) fn push_piece(text: &mut Text, kind: &str, content: &str) {
    text.extend(["{", kind, ":"]);
    push_words(text, content);
    text.push('}');
}

/// Each piece's kind, which is empty for our own words, and its content.
pub(super) fn pieces(text: &str) -> Vec<(String, String)> {
    let mut pieces = Vec::new();
    let (mut kind, mut content) = (String::new(), String::new());
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\\' => content.extend(letters.next()),
            '{' | '}' => {
                pieces.push((std::mem::take(&mut kind), std::mem::take(&mut content)));
                if letter == '{' {
                    kind = letters.by_ref().take_while(|&letter| letter != ':').collect();
                }
            }
            _ => content.push(letter),
        }
    }
    pieces.push((kind, content));
    pieces.retain(|(kind, content)| !kind.is_empty() || !content.is_empty());
    pieces
}
