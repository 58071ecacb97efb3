//! Sets aside the files of another engine or another stack.

use super::best;
use crate::input::{Part, Reading};
use crate::model::pulumi::{STACK_TYPE, Urn};
use crate::model::{Action, Completeness, Detail, Engine, FileText, Mismatch, Quote, Sentence, StateFacts, say};

/// Stand in a URN for what a piece of text does not show.
pub(in crate::input) const SOME_STACK: &str = "<stack>";
pub(in crate::input) const SOME_PROJECT: &str = "<project>";

/// A run that renames its project has two; more than a few can only be damage.
const MAX_HOMES: usize = 4;

/// A Pulumi stack and its project, or a Terraform lineage and nothing.
#[derive(Clone, PartialEq)]
struct Home {
    stack: FileText,
    project: FileText,
}

pub(super) fn set_aside(parts: &mut [Part]) -> Vec<Mismatch> {
    let mut mismatches = Vec::new();
    if parts.len() > 1 {
        other_engines(parts, &mut mismatches);
        other_stacks(parts, &mut mismatches);
        super::terraform::unrelated_states(parts, &mut mismatches);
    }
    mismatches
}

fn acts(part: &Part) -> bool {
    part.reading.run.is_some() || part.reading.refresh.is_some()
}

fn other_engines(parts: &mut [Part], mismatches: &mut Vec<Mismatch>) {
    let is_pulumi = |part: &Part| part.reading.engine.map(|engine| engine == Engine::Pulumi);
    let rank = |_, part: &Part| is_pulumi(part).map(|_| (part.drop, acts(part), part.reading.state.is_some()));
    let Some(anchor) = best(parts, rank) else { return };
    let tool = |part: &Part| match part.reading.engine {
        Some(Engine::Terraform) => "Terraform",
        Some(Engine::OpenTofu) => "OpenTofu",
        _ => "Pulumi",
    };
    let own = &parts[anchor];
    let clause = |part: &Part| {
        let is_foreign = is_pulumi(part).is_some() && is_pulumi(part) != is_pulumi(own);
        is_foreign.then(|| say!("{} is from {} and {} from {}", &part.file, tool(part), &own.file, tool(own)))
    };
    let clauses = parts.iter().map(clause).collect();
    leave_out(parts, anchor, clauses, mismatches);
}

fn other_stacks(parts: &mut [Part], mismatches: &mut Vec<Mismatch>) {
    let homes: Vec<_> = parts.iter().map(|part| homes(&part.reading)).collect();
    let stored =
        || parts.iter().zip(&homes).filter(|(part, _)| part.reading.state.is_some()).flat_map(|(_, homes)| homes);
    let stored: Vec<_> = stored().take(MAX_HOMES * MAX_HOMES).cloned().collect();
    let rank = |at: usize, part: &Part| {
        let has_state = meet(&homes[at], &stored, false);
        let is_json = part.reading.run.as_ref().is_some_and(|run| run.detail != Detail::Text);
        (!homes[at].is_empty()).then(|| (acts(part), part.drop, has_state, is_json, part.reading.state.is_some()))
    };
    let Some(anchor) = best(parts, rank) else { return };
    let any_project = may_rename_project(&parts[anchor].reading);
    let clause = |(part, own): (&Part, &Vec<Home>)| {
        let (first, other) = (own.first()?, homes[anchor].first()?);
        (!meet(own, &homes[anchor], any_project)).then(|| difference(&part.file, first, &parts[anchor].file, other))
    };
    let clauses = parts.iter().zip(&homes).map(clause).collect();
    leave_out(parts, anchor, clauses, mismatches);
}

fn difference(file: &Quote, home: &Home, other_file: &Quote, other: &Home) -> Sentence {
    let (what, one, another) = match () {
        () if home.project.is_empty() => return say!("{} and {} are states of different lineages", file, other_file),
        () if home.stack != other.stack => ("stack", &home.stack, &other.stack),
        () => ("project", &home.project, &other.project),
    };
    say!("{} is from {} {} and {} from {}", file, what, Quote::name(one), other_file, Quote::name(another))
}

/// Empties each part that has a clause. One that a later file has taken the place of is no mismatch: the user
/// has already put it right.
pub(super) fn leave_out(
    parts: &mut [Part],
    anchor: usize,
    clauses: Vec<Option<Sentence>>,
    mismatches: &mut Vec<Mismatch>,
) {
    let latest = |has: fn(&Part) -> bool| {
        parts
            .iter()
            .zip(&clauses)
            .filter(|(part, clause)| clause.is_none() && has(part))
            .map(|(part, _)| part.drop)
            .max()
    };
    let (latest_run, latest_state) = (latest(acts), latest(|part| part.reading.state.is_some()));
    let anchor = parts[anchor].file.clone();
    for (part, clause) in parts.iter_mut().zip(clauses) {
        let Some(clause) = clause else { continue };
        let successor = if part.reading.state.is_some() && !acts(part) { latest_state } else { latest_run };
        part.reading = Reading::default();
        part.remark = Some(say!("It does not belong with the other files: {}.", &clause));
        if Some(part.drop) >= successor && mismatches.last().is_none_or(|last| last.clause != clause) {
            mismatches.push(Mismatch { clause, files: vec![part.file.clone(), anchor.clone()] });
        }
    }
}

fn homes(reading: &Reading) -> Vec<Home> {
    if let Some(StateFacts::Terraform(facts)) = reading.state.as_ref().map(|state| &state.engine) {
        return facts
            .lineage
            .iter()
            .map(|lineage| Home { stack: lineage.clone(), project: FileText::default() })
            .collect();
    }
    // An import checks that all of a state's URNs are of one stack, so its ends speak for it.
    let stored =
        reading.state.iter().flat_map(|state| state.resources.first().into_iter().chain(state.resources.last()));
    let changes = reading.run.iter().flat_map(|run| run.unlisted.iter().chain(&run.changes));
    let changed = changes.flat_map(|change| change.new.iter().chain(&change.old)).map(|side| &**side);
    let drifted = reading.refresh.iter().flat_map(|refresh| &refresh.drifts).map(|drift| &drift.stored);
    let addresses = stored.chain(changed).chain(drifted).map(|resource| &resource.address);
    let failed = reading.failures.iter().filter_map(|failure| failure.resource.as_ref());
    let mut homes: Vec<Home> = Vec::new();
    let mut last_prefix = None;
    for address in addresses.chain(failed).chain(&reading.any_urn) {
        if last_prefix.is_some_and(|prefix: &str| address.starts_with(prefix)) {
            continue;
        }
        let Some(urn) = Urn::parse(address).filter(|urn| urn.stack != SOME_STACK) else { continue };
        last_prefix = address.get(.."urn:pulumi:::::".len() + urn.stack.len() + urn.project.len());
        let home = Home { stack: address.share(urn.stack), project: address.share(urn.project) };
        if homes.len() < MAX_HOMES && !homes.contains(&home) {
            homes.push(home);
        }
    }
    homes
}

fn meet(some: &[Home], others: &[Home], any_project: bool) -> bool {
    let same_project =
        |a: &Home, b: &Home| a.project == b.project || [a, b].iter().any(|home| home.project == SOME_PROJECT);
    some.iter().any(|a| others.iter().any(|b| a.stack == b.stack && (any_project || same_project(a, b))))
}

/// A run that creates its root and stops early has not reached the deletes that would show the old project.
fn may_rename_project(reading: &Reading) -> bool {
    reading.run.as_ref().filter(|run| run.completeness != Completeness::Complete).is_some_and(|run| {
        let mut created = run.changes.iter().filter(|change| change.action == Action::Create);
        created.any(|change| change.resource().is_some_and(|new| new.kind == STACK_TYPE))
    })
}
