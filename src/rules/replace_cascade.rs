//! Replaced only because something upstream is.

use super::{Confidence, Finding, Link, replace};
use crate::analysis::{Cause, Facts, Feed};
use crate::fix::{Fix, FixKind, Risk};
use crate::model::{Action, Path, Progress, Pronoun, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let cascades = facts.replaces().filter_map(|(index, cause)| match cause {
        Cause::Cascade { feeds, roots, deleted_first } => finding(facts, index, feeds, roots, *deleted_first),
        _ => None,
    });
    cascades.collect()
}

fn finding(facts: &Facts<'_>, index: usize, feeds: &[Feed], roots: &[usize], deleted_first: bool) -> Option<Finding> {
    let (feed, root) = (feeds.first()?, facts.change(*roots.first()?));
    let upstream = facts.change(feed.upstream).quote();
    let causes = list(roots.iter().map(|&root| facts.change(root).quote()));
    let because = match &feed.path {
        Some(path) => say!("{} comes from {}, which gets a new object", path, &upstream),
        None => say!("{} options tie it to {}, which is replaced", Pronoun::Its, &upstream),
    };
    let may_shrink = facts.stack.is_pulumi() && facts.change(index).progress == Progress::Planned;
    let why = match deleted_first {
        true => {
            say!("{} is deleted before its replacement is created, so what depends on it has to go first.", &upstream)
        }
        false => say!("Nothing in its own code forces this.").then(
            may_shrink
                .then_some("The update compares again with the real value, and does less if that stays the same."),
        ),
    };
    let (confidence, reason) = match feeds.iter().any(|feed| feed.inferred) {
        true => (Confidence::Likely, "the link is inferred from values or from the order of the steps"),
        false => (Confidence::Certain, "the engine records where each forcing value comes from"),
    };
    let kind = match (root.action, facts.stack.is_pulumi()) {
        (Action::Create, true) => FixKind::Alias,
        (Action::Create, false) => FixKind::MovedBlock,
        _ if roots.iter().any(|&root| facts.identity.explains_shift(root)) => FixKind::MovedBlock,
        _ => FixKind::RevertInput,
    };
    let paths: Vec<&Path> = feeds.iter().filter_map(|feed| feed.path.as_ref()).collect();
    let link = Link { upstream, path: feed.path.as_ref().map(Path::quote), inferred: feed.inferred };
    let finding = replace::finding(facts, index)
        .link(link)
        .paths(paths)
        .root(root.quote())
        .because(because)
        .why(why)
        .why(
            (roots.len() > 1)
                .then(|| say!("It has several first causes, and is replaced while any of them stands: {}.", &causes)),
        )
        .confidence(confidence, reason)
        .fix(Fix::new(kind, Risk::Safe, say!("Apply the fix for {}, and this replace goes too", causes)));
    Some(finding)
}
