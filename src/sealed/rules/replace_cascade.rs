//! Replaced only because something upstream is.

use super::{Confidence, Finding, Link, identity, replace};
use crate::sealed::analysis::{Cause, Facts};
use crate::sealed::fix::{Fix, FixKind, Risk};
use crate::sealed::model::{Action, Path, Progress, Pronoun, list, say};

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, cause) in facts.replaces() {
        if let Some(finding) = report(facts, index, cause) {
            findings.push(finding);
        }
    }
    findings
}

fn report(facts: &Facts, index: usize, cause: &Cause) -> Option<Finding> {
    let Cause::Cascade { feeds, roots, deleted_first } = cause else { return None };
    let feed = feeds.first()?;
    let root = facts.change(*roots.first()?);
    let upstream = facts.change(feed.upstream).quote();
    let causes = list(roots.iter().map(|&root| facts.change(root).quote()));
    let because = match &feed.path {
        Some(path) => say!("{} comes from {}, which gets a new object", path, &upstream),
        None => say!("{} options tie it to {}, which is replaced", Pronoun::Its, &upstream),
    };
    let (confidence, reason) = if feeds.iter().any(|feed| feed.inferred) {
        (Confidence::Likely, "the link is inferred from values or from the order of the steps")
    } else {
        (Confidence::Certain, "the engine records where each forcing value comes from")
    };
    let kind = if root.action == Action::Create {
        identity::fix_kind(facts.stack.engine)
    } else if roots.iter().any(|&root| facts.identity.explains_shift(root)) {
        FixKind::MovedBlock
    } else {
        FixKind::RevertInput
    };
    let mut finding = replace::finding(facts, index)
        .paths(feeds.iter().filter_map(|feed| feed.path.as_ref()))
        .root(root.quote())
        .because(because)
        .confidence(confidence, reason)
        .fix(Fix::new(kind, Risk::Safe, say!("Apply the fix for {}, and this replace goes too", &causes)));
    if *deleted_first {
        finding = finding.why(say!(
            "{} is deleted before its replacement is created, so what depends on it has to go first.",
            &upstream
        ));
    } else {
        finding = finding.why("Nothing in its own code forces this.");
        if facts.stack.is_pulumi() && facts.change(index).progress == Progress::Planned {
            finding =
                finding.why("The update compares again with the real value, and does less if that stays the same.");
        }
    }
    if roots.len() > 1 {
        finding =
            finding.why(say!("It has several first causes, and is replaced while any of them stands: {}.", causes));
    }
    Some(finding.link(Link { upstream, path: feed.path.as_ref().map(Path::quote), inferred: feed.inferred }))
}
