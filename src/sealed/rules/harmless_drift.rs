//! A refresh finds differences that no deploy will act on.

use super::evidence::{drift_rows, listing};
use super::{Confidence, Finding, Outcome, Severity};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::hazards::{DriftVerdict, Drifted, Inline, Lineup};
use crate::sealed::fix::{Command, Fix, FixKind, Risk};
use crate::sealed::model::{Engine, Quote, Resource, count, list, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for drifted in &facts.hazards.drifted {
        let is_harmless = drifted
            .paths
            .iter()
            .all(|(_, verdict)| matches!(verdict, DriftVerdict::Children(_) | DriftVerdict::Unasked));
        if is_harmless && !drifted.paths.is_empty() {
            findings.push(report(facts, drifted));
        }
    }
    if let Some(finding) = counted_only(facts) {
        findings.push(finding);
    }
    findings
}

fn report(facts: &Facts, drifted: &Drifted) -> Finding {
    let stored = &drifted.drift.stored;
    let paths: Vec<_> = drifted.paths.iter().map(|(path, _)| path).collect();
    let headline = say!("the drift in {} of {} is harmless", list(paths.iter().copied()), stored.quote());
    let finding = Finding::new(Severity::Info, headline)
        .about([stored.quote()])
        .paths(paths.iter().copied())
        .effect("A refresh only records the new values in the state. Nothing in the cloud changes.")
        .evidence(drift_rows(drifted.drift, &paths))
        .fix(Fix::new(FixKind::NoneNeeded, Risk::Safe, "Nothing to do: accept the refresh"));

    let mut lists_children = false;
    let mut children = Vec::new();
    for (_, verdict) in &drifted.paths {
        if let DriftVerdict::Children(listed) = verdict {
            lists_children = true;
            children.extend(listed.iter().map(|child| child.quote()));
        }
    }
    if lists_children {
        return with_children(finding, children);
    }
    match facts.stack.engine {
        Engine::Pulumi => finding
            .because("only outputs changed")
            .confidence(Confidence::Likely, "the program sets none of these values, or ignores them")
            .why("The cloud reports values that the program does not ask for."),
        Engine::Terraform | Engine::OpenTofu => finding
            .because("the configuration does not object to it")
            .confidence(Confidence::Likely, "nothing is planned for these attributes")
            .why("The configuration does not set these values, ignores them, or already asks for the new ones."),
    }
}

/// `children` is empty when the files do not show whose the new entries are.
fn with_children(finding: Finding, children: Vec<Quote>) -> Finding {
    let finding = finding.why(
        "The cloud reports standalone children as part of their parent, which learns of them at its next refresh.",
    );
    if children.is_empty() {
        return finding
            .because("an empty list has been filled, as it is by standalone children")
            .confidence(Confidence::Possible, "only the state can show that the new entries belong to this stack");
    }
    finding
        .because(say!("it only reflects the standalone {}", list(&children)))
        .confidence(
            Confidence::Certain,
            "the new entries belong to resources of this stack, and its own code sets no such list",
        )
        .why("Keep that property unset on the parent: setting it, even to an empty list, would remove them.")
        .evidence(listing("Standalone children", &children))
        .about(children)
}

/// A refresh document can count an update without showing it. Parents that lag behind their children would explain it.
fn counted_only(facts: &Facts) -> Option<Finding> {
    let hidden = facts.stack.refresh.as_ref()?.counted_only;
    if hidden == 0 {
        return None;
    }
    let lagging: Vec<_> = facts.hazards.inline.iter().filter(|inline| lags_behind_children(facts, inline)).collect();
    let mut parents: Vec<&Resource> = lagging.iter().map(|inline| inline.parent).collect();
    parents.dedup_by_key(|parent| &parent.address);
    if parents.len() != hidden {
        return None;
    }
    let parents: Vec<_> = parents.into_iter().map(Resource::quote).collect();
    let headline = say!(
        "the refresh counts {} without showing it, probably harmless drift in {}",
        count(hidden, "change", "changes"),
        list(&parents)
    );
    let show = Fix::new(FixKind::RecheckFiles, Risk::Safe, "Save the refresh in the form that shows it")
        .step(Command::ShowDrift);
    let finding = Finding::new(Severity::Info, headline)
        .confidence(Confidence::Possible, "this form of refresh hides changed outputs and deleted objects alike")
        .outcome(Outcome::Unknown)
        .about(parents)
        .paths(lagging.iter().map(|inline| &inline.property))
        .why(
            "The state does not yet list standalone children in their parent's outputs, and a refresh adds them there.",
        )
        .fix(show);
    Some(finding)
}

fn lags_behind_children(facts: &Facts, inline: &Inline) -> bool {
    let entries: Vec<_> = match inline.parent.outputs.at(&inline.property) {
        Some(value) => value.items().iter().collect(),
        None => Vec::new(),
    };
    !inline.is_declared(facts) && Lineup::new(&inline.children).owners(&entries).len() < inline.children.len()
}
