//! Facts to findings. Rules never see or silence each other.

mod finding;
mod hazard;
mod identity;
mod past;
mod rejected_types;
mod replace;
mod version_advice;

pub(crate) use crate::diagnosis::{Confidence, Outcome, RowRole, Severity};
pub(crate) use finding::{DiffRow, Evidence, Finding, Link};

use crate::analysis::Facts;
use crate::model::{Detail, say};

/// A rule's part in a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CardRole {
    /// Explains a replace or delete that the user is unlikely to want, so the card leads with avoiding it.
    Accident,
    /// Explains one that may be intended, so the card can lead with making it succeed, if nothing is lost by that.
    Cause,
    /// Says only that the code dropped a resource, so a hazard beside it speaks and advises for itself.
    Removal,
    /// Knows a deeper reason for what another finding reports, so its fix leads.
    Insight,
    /// Joins the card of its first resource, or else has its own.
    Other,
}

impl CardRole {
    /// Whether it says why a resource is replaced or deleted.
    pub(crate) fn is_cause(self) -> bool {
        matches!(self, Self::Accident | Self::Cause | Self::Removal)
    }
}

pub(crate) struct Rule {
    pub(crate) id: &'static str,
    pub(crate) role: CardRole,
    check: fn(&Facts<'_>) -> Vec<Finding>,
}

/// Each line has a rule's id, its module and its [`CardRole`]. `<module>.rs` has
/// `pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding>`, and `<module>.md` is the rule's page.
macro_rules! rules {
    ($($id:literal $module:ident $part:ident,)*) => {
        $(mod $module;)*

        const RULES: &[Rule] = &[$(Rule { id: $id, role: CardRole::$part, check: $module::check }),*];

        /// Apart from the rules, so that the worker's wasm does not carry them.
        pub(crate) const PAGES: &[(&str, &str)] = &[$(($id, include_str!(concat!(stringify!($module), ".md")))),*];
    };
}

// Among findings that are equally bad, the earlier rule comes first.
rules! {
    // One object, seen as a delete plus a create.
    "project-renamed" project_renamed Accident,
    "type-changed" type_changed Accident,
    "reparented" reparented Accident,
    "index-changed" index_changed Accident,
    "renamed" renamed Accident,
    // Why a replace or delete.
    "forced-replace" forced_replace Cause,
    "cosmetic-replace" cosmetic_replace Accident,
    "cloud-filled-value" cloud_filled_value Accident,
    "unknown-replace" unknown_replace Cause,
    "replace-requested" replace_requested Cause,
    "provider-changed" provider_changed Accident,
    "import-mismatch" import_mismatch Accident,
    "replace-cascade" replace_cascade Cause,
    "unexplained-replace" unexplained_replace Cause,
    "removed" removed Removal,
    // Will fail or destroy.
    "run-failed" run_failed Other,
    "shared-physical-id" shared_physical_id Other,
    "data-loss" data_loss Other,
    "protected-delete" protected_delete Other,
    "deletion-guard" deletion_guard Other,
    "name-collision" name_collision Other,
    "empty-state" empty_state Other,
    "already-exists" already_exists Other,
    "nested-template-delete" nested_template_delete Other,
    "delete-in-use" delete_in_use Other,
    // Types and versions.
    "type-not-in-provider" type_not_in_provider Other,
    "wrong-provider" wrong_provider Other,
    "state-upgrade-failed" state_upgrade_failed Other,
    "known-bug" known_bug Insight,
    "provider-downgrade" provider_downgrade Other,
    "provider-major-upgrade" provider_major_upgrade Other,
    "cli-downgrade" cli_downgrade Other,
    // State.
    "inputs-mismatch" inputs_mismatch Other,
    "broken-state" broken_state Other,
    "pending-operations" pending_operations Other,
    "pending-delete" pending_delete Other,
    "pending-replacement" pending_replacement Cause,
    "stale-credentials" stale_credentials Other,
    // Drift.
    "inline-child-conflict" inline_child_conflict Other,
    "real-drift" real_drift Other,
    "harmless-drift" harmless_drift Other,
    "perpetual-diff" perpetual_diff Other,
}

pub(crate) fn find(id: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.id == id)
}

pub(crate) fn check_all(facts: &Facts<'_>) -> Vec<Finding> {
    let stack = facts.stack;
    let details = stack.run.iter().map(|run| run.detail).chain(stack.refresh.iter().map(|refresh| refresh.detail));
    let from_text = details.into_iter().any(|detail| detail == Detail::Text);
    let is_saved_plan = stack.is_pulumi() && stack.run.as_ref().is_some_and(|run| run.detail == Detail::Actions);
    let deleted = &past::deleted(facts);
    let findings = RULES.iter().flat_map(|rule| {
        (rule.check)(facts).into_iter().map(move |mut found| {
            found.rule = rule.id.into();
            past::reword(deleted, rule, found)
        })
    });
    findings
        .map(|finding| match finding.confidence {
            Confidence::Certain if from_text => {
                let reason = say!("{}, but it was read from text meant for people", &finding.confidence_reason);
                finding.confidence(Confidence::Likely, reason)
            }
            Confidence::Certain if is_saved_plan && !finding.paths.is_empty() => {
                finding.confidence(Confidence::Likely, "a saved plan shows what changed, but not what forces a replace")
            }
            _ => finding,
        })
        .collect()
}
