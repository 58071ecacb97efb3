//! Facts to findings. Rules never see or silence each other.

mod already_exists;
mod broken_state;
mod cli_downgrade;
mod cloud_filled_value;
mod cosmetic_replace;
mod data_loss;
mod delete_in_use;
mod deletion_guard;
mod empty_state;
mod finding;
mod forced_replace;
mod harmless_drift;
mod hazard;
mod identity;
mod import_mismatch;
mod index_changed;
mod inline_child_conflict;
mod inputs_mismatch;
mod known_bug;
mod name_collision;
mod nested_template_delete;
mod pending_delete;
mod pending_operations;
mod pending_replacement;
mod perpetual_diff;
mod project_renamed;
mod protected_delete;
mod provider_changed;
mod provider_downgrade;
mod provider_major_upgrade;
mod real_drift;
mod rejected_types;
mod removed;
mod renamed;
mod reparented;
mod replace;
mod replace_cascade;
mod replace_requested;
mod run_failed;
mod shared_physical_id;
mod stale_credentials;
mod state_upgrade_failed;
mod type_changed;
mod type_not_in_provider;
mod unexplained_replace;
mod unknown_replace;
mod version_advice;
mod wrong_provider;

pub(crate) use crate::analysis::RowRole;
pub(crate) use finding::{Confidence, DiffRow, Evidence, Finding, Link, Outcome, Severity};

use crate::analysis::Facts;
use crate::model::{Detail, say};

/// A rule's part in a card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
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

pub(crate) struct Rule {
    pub(crate) id: &'static str,
    pub(crate) part: Part,
    pub(crate) page: &'static str,
    check: fn(&Facts<'_>) -> Vec<Finding>,
}

/// `<module>.rs` has `pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding>`, and `<module>.md` is the rule's page.
macro_rules! rule {
    ($id:literal, $module:ident, $part:ident) => {
        Rule {
            id: $id,
            part: Part::$part,
            page: include_str!(concat!(stringify!($module), ".md")),
            check: $module::check,
        }
    };
}

/// Among findings that are equally bad, the earlier rule comes first.
pub(crate) const RULES: &[Rule] = &[
    // One object, seen as a delete plus a create.
    rule!("project-renamed", project_renamed, Accident),
    rule!("type-changed", type_changed, Accident),
    rule!("reparented", reparented, Accident),
    rule!("index-changed", index_changed, Accident),
    rule!("renamed", renamed, Accident),
    // Why a replace or delete.
    rule!("forced-replace", forced_replace, Cause),
    rule!("cosmetic-replace", cosmetic_replace, Accident),
    rule!("cloud-filled-value", cloud_filled_value, Accident),
    rule!("unknown-replace", unknown_replace, Cause),
    rule!("replace-requested", replace_requested, Cause),
    rule!("provider-changed", provider_changed, Accident),
    rule!("import-mismatch", import_mismatch, Accident),
    rule!("replace-cascade", replace_cascade, Cause),
    rule!("unexplained-replace", unexplained_replace, Cause),
    rule!("removed", removed, Removal),
    // Will fail or destroy.
    rule!("run-failed", run_failed, Other),
    rule!("shared-physical-id", shared_physical_id, Other),
    rule!("data-loss", data_loss, Other),
    rule!("protected-delete", protected_delete, Other),
    rule!("deletion-guard", deletion_guard, Other),
    rule!("name-collision", name_collision, Other),
    rule!("empty-state", empty_state, Other),
    rule!("already-exists", already_exists, Other),
    rule!("nested-template-delete", nested_template_delete, Other),
    rule!("delete-in-use", delete_in_use, Other),
    // Types and versions.
    rule!("type-not-in-provider", type_not_in_provider, Other),
    rule!("wrong-provider", wrong_provider, Other),
    rule!("state-upgrade-failed", state_upgrade_failed, Other),
    rule!("known-bug", known_bug, Insight),
    rule!("provider-downgrade", provider_downgrade, Other),
    rule!("provider-major-upgrade", provider_major_upgrade, Other),
    rule!("cli-downgrade", cli_downgrade, Other),
    // State.
    rule!("inputs-mismatch", inputs_mismatch, Other),
    rule!("broken-state", broken_state, Other),
    rule!("pending-operations", pending_operations, Other),
    rule!("pending-delete", pending_delete, Other),
    rule!("pending-replacement", pending_replacement, Cause),
    rule!("stale-credentials", stale_credentials, Other),
    // Drift.
    rule!("inline-child-conflict", inline_child_conflict, Other),
    rule!("real-drift", real_drift, Other),
    rule!("harmless-drift", harmless_drift, Other),
    rule!("perpetual-diff", perpetual_diff, Other),
];

pub(crate) fn find(id: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.id == id)
}

pub(crate) fn check_all(facts: &Facts<'_>) -> Vec<Finding> {
    let stack = facts.stack;
    let details = stack.run.iter().map(|run| run.detail).chain(stack.refresh.iter().map(|refresh| refresh.detail));
    let from_text = details.into_iter().any(|detail| detail == Detail::Text);
    let is_saved_plan = stack.is_pulumi() && stack.run.as_ref().is_some_and(|run| run.detail == Detail::Actions);
    let findings =
        RULES.iter().flat_map(|rule| (rule.check)(facts).into_iter().map(|found| Finding { rule: rule.id, ..found }));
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
