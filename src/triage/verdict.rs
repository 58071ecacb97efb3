//! The outcome, and the one sentence that says what will happen and why.

use super::Card;
use crate::model::{Action, Completeness, Run, Sentence, Stack, count, list, say};
use crate::rules::{Finding, Outcome, Severity};

pub(super) fn reach(stack: &Stack, cards: &[Card]) -> (Outcome, Sentence) {
    let outcome = cards.iter().filter_map(Card::outcome).fold(outcome_of_files(stack), Outcome::min);
    let leading = cards.iter().find(|card| card.outcome() == Some(outcome));
    let sentence = match (outcome, leading) {
        (Outcome::Replaces, _) if cards.iter().any(explains) => of_replaces(stack, cards),
        (Outcome::Destroys | Outcome::Fails, Some(card)) => {
            let is_hazard = |card: &&Card| card.outcome().is_some_and(|outcome| outcome <= Outcome::Fails);
            match cards.iter().filter(is_hazard).count().saturating_sub(1) {
                0 => card.headline.clone(),
                more => say!("{} ({} below)", &card.headline, count(more, "more problem", "more problems")),
            }
        }
        (Outcome::Replaces | Outcome::Unknown, Some(card)) => card.headline.clone(),
        (Outcome::Fails, None) => say!("The run failed"),
        (Outcome::Unknown, None) => of_unknown(stack, cards),
        _ => with_warning(of_changes(stack, cards), cards),
    };
    (outcome, sentence)
}

/// What the changes amount to, whatever the rules found.
fn outcome_of_files(stack: &Stack) -> Outcome {
    let refreshed = stack
        .refresh
        .as_ref()
        .map(|refresh| (refresh.completeness, refresh.may_hide_drift || refresh.counted_only > 0));
    match (&stack.run, refreshed) {
        _ if !stack.failures.is_empty() => Outcome::Fails,
        (Some(Run { completeness: Completeness::Failed, .. }), _) | (None, Some((Completeness::Failed, _))) => {
            Outcome::Fails
        }
        (Some(run @ Run { completeness: Completeness::Complete, .. }), _) => match &run.changes[..] {
            [] => Outcome::NoChanges,
            changes if changes.iter().any(|change| change.action.removes()) => Outcome::Replaces,
            _ => Outcome::InPlace,
        },
        // Two exports show what differs between them, not what the next run does.
        (None, Some((Completeness::Complete, false))) if stack.earlier_state.is_none() => Outcome::NoChanges,
        _ => Outcome::Unknown,
    }
}

fn explains(card: &Card) -> bool {
    card.findings.iter().any(Finding::is_cause)
}

fn of_replaces(stack: &Stack, cards: &[Card]) -> Sentence {
    let causes: Vec<_> = cards.iter().filter(|card| explains(card)).collect();
    match causes[..] {
        [only] => only.headline.clone(),
        [first, ..] => {
            say!("{}, for {} reasons; first, {}", tally(stack, true), causes.len(), &first.headline)
        }
        [] => tally(stack, true),
    }
}

fn of_changes(stack: &Stack, cards: &[Card]) -> Sentence {
    match &stack.run {
        Some(run) if run.changes.iter().any(|change| change.action.removes()) => tally(stack, false),
        Some(run) if !run.changes.is_empty() => {
            say!("Nothing {} replaced or deleted: {}", if run.applied { "was" } else { "will be" }, tally(stack, false))
        }
        Some(run) if run.applied => say!("Nothing changed"),
        Some(_) => say!("Nothing will change"),
        None => match cards.first() {
            Some(card) if card.severity() == Severity::Info => card.headline.clone(),
            _ => say!("The refresh found no drift that matters"),
        },
    }
}

fn with_warning(sentence: Sentence, cards: &[Card]) -> Sentence {
    match cards.iter().find(|card| card.severity() < Severity::Info) {
        Some(card) => say!("{}, but {}", sentence, &card.headline),
        None => sentence,
    }
}

fn of_unknown(stack: &Stack, cards: &[Card]) -> Sentence {
    let applied = stack.run.as_ref().is_some_and(|run| run.applied);
    let preview = if applied { "record of the run" } else { stack.engine.preview_word() };
    let limit = match (&stack.run, &stack.refresh) {
        _ if stack.files.iter().all(|file| file.problem.is_some()) => return say!("No file could be used"),
        (Some(run), _) if run.changes.is_empty() || !cards.is_empty() => {
            say!("the {} is incomplete, so more may change than it shows", preview)
        }
        (Some(_), _) => {
            return say!("The {} is incomplete: {}, and more may change than it shows", preview, tally(stack, false));
        }
        (None, Some(refresh)) if refresh.completeness != Completeness::Complete && stack.earlier_state.is_none() => {
            say!("this is only part of a refresh, so there may be more drift")
        }
        (None, Some(_)) if stack.earlier_state.is_none() => say!("this form of refresh can hide drift"),
        (None, _) => say!("only a {} can tell what the next run will do", preview),
    };
    match cards.first() {
        Some(card) => say!("{}; {}", &card.headline, limit),
        None if stack.run.is_none() && stack.state.is_some() => say!("No problem shows in the state, but {}", limit),
        None => say!("Cannot tell: {}", limit),
    }
}

/// "2 resources will be replaced and 1 deleted".
fn tally(stack: &Stack, removals_only: bool) -> Sentence {
    const VERBS: [(Action, &str); 7] = [
        (Action::Replace, "replaced"),
        (Action::Delete, "deleted"),
        (Action::DeleteLeftover, "deleted as a leftover"),
        (Action::Update, "updated in place"),
        (Action::Create, "created"),
        (Action::Import, "imported"),
        (Action::Forget, "dropped from the state"),
    ];
    let applied = stack.run.as_ref().is_some_and(|run| run.applied);
    let counted = VERBS
        .into_iter()
        .filter(|(action, _)| action.removes() || !removals_only)
        .map(|(action, verb)| (stack.changes().iter().filter(|change| change.action == action).count(), verb));
    list(counted.filter(|(number, _)| *number > 0).enumerate().map(|(place, (number, verb))| {
        let auxiliary = match (applied, number) {
            (false, _) => "will be",
            (true, 1) => "was",
            (true, _) => "were",
        };
        match place {
            0 => say!("{} {} {}", count(number, "resource", "resources"), auxiliary, verb),
            _ => say!("{} {}", number, verb),
        }
    }))
}
