//! What the files say, in terms that both engines share. No format and no judgement lives here.

mod bag;
mod change;
mod datum;
mod files;
pub(crate) mod integrity;
mod json;
mod path;
pub(crate) mod pulumi;
mod resource;
mod sentence;
mod stack;
pub(crate) mod terraform;
mod value;

pub(crate) use crate::secret::{FileText, Likeness, Quote, QuoteKind, Secret};
pub(crate) use bag::{Bag, is_never_escaped};
pub(crate) use change::{Action, Change, PathDiff, Progress, Reason, ReplaceOrder};
pub(crate) use datum::Datum;
pub(crate) use files::{FileKind, FileReport, Gap};
pub(crate) use path::{Path, Segment};
pub(crate) use resource::{EngineFacts, PropertyDependency, Resource, Role};
pub(crate) use sentence::{Pronoun, Sentence, Span, count, list, say};
pub(crate) use stack::{
    Completeness, Detail, Drift, Engine, Failure, Mismatch, Refresh, Run, Stack, State, StateFacts, parse_version,
};
pub(crate) use value::{Map, Value};
