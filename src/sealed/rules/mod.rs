//! Facts to findings. Rules never see or silence each other.

// What the rules share.
mod adopt;
mod delete_first;
mod evidence;
mod finding;
mod identity;
mod importing;
mod keep;
mod keep_provider;
mod logged;
mod meant;
mod more_files;
mod new_name;
mod past;
mod rejected_types;
mod removal;
mod replace;
mod review;
mod steps;
mod version_advice;
mod version_move;
mod views;

// The rules.
mod already_exists;
mod broken_state;
mod cli_downgrade;
mod cloud_filled_value;
mod cosmetic_replace;
mod data_loss;
mod delete_in_use;
mod deletion_guard;
mod empty_state;
mod forced_replace;
mod harmless_drift;
mod import_mismatch;
mod index_changed;
mod inline_child_conflict;
mod inputs_mismatch;
mod known_bug;
mod known_error;
mod moved_between_units;
mod name_collision;
mod nested_template_delete;
mod not_carried_over;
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
mod removed;
mod renamed;
mod reparented;
mod replace_cascade;
mod replace_requested;
mod run_failed;
mod shared_physical_id;
mod stale_credentials;
mod state_upgrade_failed;
mod type_changed;
mod type_not_in_provider;
mod unexplained_replace;
mod unknown_contents;
mod unknown_replace;
mod update_refused;
mod wrong_provider;

use std::sync::LazyLock;

use foldhash::HashMap;

pub(crate) use crate::diagnosis::{Confidence, Outcome, RowRole, Severity};
pub(crate) use finding::{DiffRow, Evidence, Finding, Link};

use self::known_error::{Additions, with_further_cases};
use self::past::Past;
use self::views::Views;
use crate::sealed::analysis::Facts;
use crate::sealed::model::{Detail, Stack, say};

/// What a rule's findings do on a card.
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
    /// Has a card of its own, since it neither causes nor follows from what else is found about its resources.
    Apart,
}

impl CardRole {
    /// Whether it says why a resource is replaced or deleted.
    pub(crate) const fn is_cause(self) -> bool {
        matches!(self, Self::Accident | Self::Cause | Self::Removal)
    }
}

/// What later files must hold to show that a rule's finding is gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Witness {
    Run,
    /// A state, beside a whole run.
    State,
    Refresh,
}

pub(crate) struct Rule {
    pub(crate) id: &'static str,
    pub(crate) role: CardRole,
    pub(crate) witness: Witness,
    /// In Markdown.
    page: &'static str,
    check: fn(&Facts) -> Vec<Finding>,
    /// Its fixes prevent a delete, so they come too late once the old object is gone.
    prevents_delete: bool,
    /// It knows only the family of a logged error, so the error's own entry has something to add.
    takes_additions: bool,
}

impl Rule {
    const fn seen_in(self, witness: Witness) -> Self {
        Self { witness, ..self }
    }

    /// For a cause whose fixes already start from the old object being gone.
    const fn after_the_delete(self) -> Self {
        Self { prevents_delete: false, ..self }
    }

    const fn with_additions(self) -> Self {
        Self { takes_additions: true, ..self }
    }
}

/// `<module>.rs` has the rule's `check`, and `<module>.md` is its page.
macro_rules! rule {
    ($id:literal, $module:ident, $role:ident) => {
        Rule {
            id: $id,
            role: CardRole::$role,
            witness: Witness::Run,
            page: include_str!(concat!(stringify!($module), ".md")),
            check: $module::check,
            prevents_delete: CardRole::$role.is_cause(),
            takes_additions: false,
        }
    };
}

/// Among findings that are equally bad, the earlier rule comes first.
static RULES: &[Rule] = &[
    // One object, seen as a delete plus a create.
    rule!("project-renamed", project_renamed, Accident),
    rule!("type-changed", type_changed, Accident),
    rule!("reparented", reparented, Accident),
    rule!("index-changed", index_changed, Accident),
    rule!("renamed", renamed, Accident),
    rule!("moved-between-units", moved_between_units, Accident),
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
    rule!("update-refused", update_refused, Other),
    rule!("known-error", known_error, Other),
    rule!("run-failed", run_failed, Other),
    rule!("shared-physical-id", shared_physical_id, Other),
    rule!("data-loss", data_loss, Other),
    rule!("unknown-contents", unknown_contents, Other),
    rule!("not-carried-over", not_carried_over, Other),
    rule!("protected-delete", protected_delete, Other),
    rule!("deletion-guard", deletion_guard, Other).with_additions(),
    rule!("name-collision", name_collision, Other),
    rule!("empty-state", empty_state, Other),
    rule!("already-exists", already_exists, Other).with_additions(),
    rule!("nested-template-delete", nested_template_delete, Other),
    rule!("delete-in-use", delete_in_use, Other).with_additions(),
    // Types and versions.
    rule!("type-not-in-provider", type_not_in_provider, Other).seen_in(Witness::State),
    rule!("wrong-provider", wrong_provider, Other),
    rule!("state-upgrade-failed", state_upgrade_failed, Other),
    rule!("known-bug", known_bug, Insight),
    rule!("provider-downgrade", provider_downgrade, Other),
    rule!("provider-major-upgrade", provider_major_upgrade, Other),
    rule!("cli-downgrade", cli_downgrade, Other),
    // State.
    rule!("inputs-mismatch", inputs_mismatch, Apart),
    rule!("broken-state", broken_state, Apart).seen_in(Witness::State),
    rule!("pending-operations", pending_operations, Other).seen_in(Witness::State),
    rule!("pending-delete", pending_delete, Other).seen_in(Witness::State),
    rule!("pending-replacement", pending_replacement, Cause).after_the_delete(),
    rule!("stale-credentials", stale_credentials, Other).seen_in(Witness::Refresh),
    // Drift.
    rule!("inline-child-conflict", inline_child_conflict, Other),
    rule!("real-drift", real_drift, Other).seen_in(Witness::Refresh),
    rule!("harmless-drift", harmless_drift, Other).seen_in(Witness::Refresh),
    rule!("perpetual-diff", perpetual_diff, Other),
];

pub(crate) fn find(id: &str) -> Option<&'static Rule> {
    static BY_ID: LazyLock<HashMap<&str, &Rule>> = LazyLock::new(|| RULES.iter().map(|rule| (rule.id, rule)).collect());
    BY_ID.get(id).copied()
}

/// Each rule's id and its page.
pub(crate) fn pages() -> impl Iterator<Item = (&'static str, &'static str)> {
    RULES.iter().map(|rule| (rule.id, rule.page))
}

pub(crate) fn check_all(facts: &Facts) -> Vec<Finding> {
    let (past, views) = (Past::of(facts), Views::of(facts));
    let additions = Additions::of(facts);
    let by_rule: Vec<_> = RULES.iter().map(|rule| (rule.check)(facts).into_boxed_slice()).collect();
    let mut findings = Vec::with_capacity(by_rule.iter().map(|found| found.len()).sum());
    for (rule, found) in RULES.iter().zip(by_rule) {
        for finding in found {
            let mut finding = if rule.takes_additions { additions.add_to(finding) } else { finding };
            finding.rule = rule.id.into();
            if facts.stack.is_only_pasted() && finding.root.is_none() {
                finding = with_further_cases(facts, finding);
            }
            views.redirect_advice(&mut finding);
            if rule.prevents_delete {
                past.update_advice(&mut finding);
            }
            findings.push(limit_confidence(facts.stack, finding));
        }
    }
    review::review_fixes(facts.stack, &mut findings);
    meant::turn_advice(facts, &mut findings);
    findings
}

/// No finding is surer than the form of the files allows.
fn limit_confidence(stack: &Stack, finding: Finding) -> Finding {
    if finding.confidence != Confidence::Certain {
        return finding;
    }
    let run = stack.run.as_ref().map(|run| run.detail);
    let refresh = stack.refresh.as_ref().map(|refresh| refresh.detail);
    if run == Some(Detail::Text) || refresh == Some(Detail::Text) {
        let reason = say!("{}, but it was read from text meant for people", &finding.confidence_reason);
        return finding.confidence(Confidence::Likely, reason);
    }
    let is_saved_plan = stack.is_pulumi() && run == Some(Detail::Actions);
    if is_saved_plan && !finding.paths.is_empty() {
        return finding
            .confidence(Confidence::Likely, "a saved plan shows what changed, but not what forces a replace");
    }
    finding
}
