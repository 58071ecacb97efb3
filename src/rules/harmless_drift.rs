use super::hazard::{drift_rows, listing};
use super::{Confidence, Finding, Outcome, Severity};
use crate::analysis::Facts;
use crate::analysis::hazards::{Drifted, Lineup, Verdict};
use crate::fix::{Command, Fix, FixKind, Risk};
use crate::model::{Resource, count, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    facts.hazards.drifted.iter().filter_map(|drifted| report(facts, drifted)).chain(uncounted(facts)).collect()
}

fn report(facts: &Facts<'_>, drifted: &Drifted<'_>) -> Option<Finding> {
    let stored = &drifted.drift.stored;
    let is_harmless = |verdict: &Verdict<'_>| matches!(verdict, Verdict::Children(_) | Verdict::Unasked);
    if drifted.paths.is_empty() || !drifted.paths.iter().all(|(_, verdict)| is_harmless(verdict)) {
        return None;
    }
    let paths: Vec<_> = drifted.paths.iter().map(|(path, _)| path).collect();
    let children = drifted.paths.iter().flat_map(|(_, verdict)| match verdict {
        Verdict::Children(children) => &children[..],
        _ => &[],
    });
    let children: Vec<_> = children.map(|child| child.quote()).collect();
    let finding = Finding::new(
        Severity::Info,
        say!("the drift in {} of {} is harmless", list(paths.iter().copied()), stored.quote()),
    )
    .about([stored.quote()])
    .paths(paths.iter().copied())
    .effect("A refresh only records the new values in the state. Nothing in the cloud changes.")
    .evidence(drift_rows(drifted.drift, paths))
    .fix(Fix::new(FixKind::NoneNeeded, Risk::Safe, "Nothing to do: accept the refresh"));
    let lists_children = drifted.paths.iter().any(|(_, verdict)| matches!(verdict, Verdict::Children(_)));
    Some(match &children[..] {
 [] if lists_children => finding
   .because("an empty list has been filled, as it is by standalone children")
   .confidence(Confidence::Possible, "only the state can show that the new entries belong to this stack")
   .why("The cloud reports standalone children as part of their parent, which learns of them at its next refresh."),
        [] if facts.stack.is_pulumi() => finding
            .because("only outputs changed")
            .confidence(Confidence::Likely, "the program sets none of these values, or ignores them")
            .why("The cloud reports values that the program does not ask for."),
        [] => finding
            .because("the configuration does not object to it")
            .confidence(Confidence::Likely, "nothing is planned for these attributes")
            .why("The configuration does not set these values, ignores them, or already asks for the new ones."),
        _ => finding
            .because(say!("it only reflects the standalone {}", list(&children)))
            .confidence(Confidence::Certain, "the new entries belong to resources of this stack, and its own code sets no such list")
            .about(children.iter().cloned())
            .why("The cloud reports standalone children as part of their parent, which learns of them at its next refresh.")
            .why("Keep that property unset on the parent: setting it, even to an empty list, would remove them.")
            .evidence(listing("Standalone children", &children)),
    })
}

/// A refresh document can count an update without showing it. Parents that lag behind their children would explain it.
fn uncounted(facts: &Facts<'_>) -> Option<Finding> {
    let hidden = facts.stack.refresh.as_ref().map(|refresh| refresh.counted_only).filter(|hidden| *hidden > 0)?;
    let lagging = facts.hazards.inline.iter().filter(|list| {
        let entries: Vec<_> =
            list.parent.outputs.at(&list.property).into_iter().flat_map(|value| value.items()).collect();
        !list.is_declared(facts) && Lineup::new(&list.children).owners(&entries).len() < list.children.len()
    });
    let lagging: Vec<_> = lagging.collect();
    let mut parents: Vec<&Resource> = lagging.iter().map(|list| list.parent).collect();
    parents.dedup_by_key(|parent| &parent.address);
    let names = list(parents.iter().map(|parent| parent.quote()));
    let finding = Finding::new(
        Severity::Info,
        say!(
            "the refresh counts {} without showing it, probably harmless drift in {}",
            count(hidden, "change", "changes"),
            names
        ),
    )
    .confidence(Confidence::Possible, "this form of refresh hides changed outputs and deleted objects alike")
    .outcome(Outcome::Unknown)
    .about(parents.iter().map(|parent| parent.quote()))
    .paths(lagging.iter().map(|list| &list.property))
    .why("The state does not yet list standalone children in their parent's outputs, and a refresh adds them there.")
    .fix(
        Fix::new(FixKind::RecheckFiles, Risk::Safe, "Save the refresh in the form that shows it")
            .step(Command::ShowDrift),
    );
    (parents.len() == hidden).then_some(finding)
}
