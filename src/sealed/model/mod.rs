//! What the files say, in terms that both engines share. No format and no judgement lives here.

mod bag;
mod change;
mod datum;
mod files;
pub(crate) mod integrity;
pub(crate) mod json;
mod path;
pub(crate) mod pulumi;
mod resource;
mod resource_type;
mod row_values;
mod sentence;
mod stack;
pub(crate) mod terraform;
mod value;
mod wanted;

pub(crate) use crate::diagnosis::{Action, Circumstance, Engine, FileKind, QuoteKind, ReplaceOrder};
pub(crate) use crate::sealed::secret::{FileText, Likeness, Quote, Secret};
pub(crate) use bag::Bag;
pub(crate) use change::{Change, PathDiff, Progress, Reason};
pub(crate) use datum::Datum;
pub(crate) use files::{FileReport, Gap};
pub(crate) use path::{Path, Segment};
pub(crate) use resource::{EngineFacts, PropertyDependency, Resource, Role, UNNAMED, unnamed_address};
pub(crate) use resource_type::type_of;
pub(crate) use row_values::{InputOwners, RowValues};
pub(crate) use sentence::{Pronoun, Sentence, Span, count, list, say};
pub(crate) use stack::{
    Completeness, Detail, Drift, Failure, Mismatch, Refresh, Run, Stack, State, StateFacts, StatedVersion,
    parse_version,
};
pub(crate) use value::{Map, Value};
pub(crate) use wanted::WantedTexts;
