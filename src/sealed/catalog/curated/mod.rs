//! Facts about providers that no SDK publishes, read on first use from the tables in `data/curated/`.
//!
//! A `kind` is a Pulumi type token or a Terraform type. Property paths come back in that engine's spelling.

mod children;
mod circumstances;
mod condition;
mod constraint;
mod coupled;
mod csharp;
mod deletion;
mod errors;
mod exclusive;
mod habits;
mod immutable;
mod imports;
mod known_bugs;
mod names;
mod routes;
mod stored_data;
mod successors;
mod table;
#[cfg(test)]
mod tests;
mod traps;
mod usual_causes;

pub(crate) use children::{InlinePair, OwnedSet, inline_pairs, lists_children, owned_sets};
pub(crate) use circumstances::circumstances_in;
pub(crate) use coupled::coupled_inputs;
pub(crate) use csharp::csharp_namesake;
pub(crate) use deletion::{
    DeletionEffect, DeletionSetting, UnseenUsers, blocking_properties, deletion_settings, is_passive_user, unseen_users,
};
pub(crate) use errors::{
    ErrorKind, ErrorLine, KnownError, advice_named, classify_error, general_advice, is_error_source,
};
pub(crate) use exclusive::{Clash, Exclusive, exclusive_claim};
pub(crate) use habits::{Habit, object_family};
pub(crate) use immutable::{immutable_inputs, is_defining, is_looked_up};
pub(crate) use imports::{StoredImport, import_id, stored_import};
pub(crate) use known_bugs::{KnownBug, Sign, Stopgap, known_bugs};
pub(crate) use names::{Duplicate, PhysicalName, longest_prefix, physical_name};
pub(crate) use routes::{CommandPiece, Route, RouteLine, RoutePart, is_route_source, routes};
pub(crate) use stored_data::{Loss, Stake, StoredData, is_named_like_a_store, lesser_losses, loss, stored_data};
pub(crate) use successors::{Successor, predecessors, successor};
pub(crate) use table::{snake_case, type_key};
pub(crate) use traps::{Trap, WayOut, trap};
pub(crate) use usual_causes::usual_cause;
