//! All code that can read the text of a file.
//!
//! Its modules are private, and nothing that is listed below gives that text out. So the rest of the crate can get it
//! only from a [`Masker`], and the compiler sees to that. Never list `FileText`, `Stack`, `Resource` or `Facts` here.

mod analysis;
mod catalog;
mod examine;
mod fix;
mod input;
mod model;
mod repair;
mod rules;
mod secret;
mod triage;

// Files go in, and a diagnosis comes out. The repaired export is the one output that keeps secrets.
pub(crate) use examine::{Examination, OpenedBundle, Unit, UnitSource, examine};
#[cfg(fuzzing)]
pub use input::fuzzing;
pub(crate) use input::is_mail_space;
pub use input::{Content, InputFile, MAX_FILE_BYTES, MAX_FILES, MAX_TOTAL_BYTES};
pub(crate) use repair::Repairable;
pub use repair::Repaired;

// The parts of a diagnosis, which hold file text only as quotes.
pub(crate) use fix::{
    Alias, Block, Command, Fix, InputForm, MoveSpan, OldParent, PlanEntry, Quoted, ResourceOption, ShellLine,
    StateEdit, Step, StepShape, Target, ToolCall, WordPart, opening,
};
pub(crate) use model::{Datum, FileReport, Gap, RowValues, Sentence, Span, count, list, say, type_of};
pub(crate) use rules::{Finding, Link, pages as rule_pages};
#[cfg(test)]
pub(crate) use secret::Gatherer;
pub(crate) use secret::{MASK, Masker, Namesakes, Quote, Shown};
pub(crate) use triage::{
    Advice, Card, ChangeSummary, Comparison, Diagnosis, Gist, Move, MoveEdit, Moves, OpenFix, PatternMatches,
};

// Syntax and provider knowledge, for text that is masked already.
pub(crate) use catalog::{
    Catalog, SdkToken, csharp_namesake, has_free_keys, is_error_source, is_provider_word, is_route_source,
};
pub(crate) use model::pulumi::{PROVIDER_TYPE_PREFIX, STACK_TYPE, Urn, own_source};
pub(crate) use model::terraform::{Address, Instance, is_identifier, quoted, split_instance};
pub(crate) use model::{Path, Segment, Value, parse_version};
