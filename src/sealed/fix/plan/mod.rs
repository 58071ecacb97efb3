//! Merges the fixes of a whole diagnosis into one ordered plan.
//!
//! A deploy applies the whole program, so one fix's deploy must wait for the other fixes' edits. Each fix is
//! therefore cut at its deploys, and the plan goes in rounds: every fix's next part, then one shared deploy.

mod clash;
mod item;
mod repeats;
mod round;
#[cfg(test)]
mod tests;

use self::item::{PlanItem, touches_state};
use super::{Command, Fix, FixKind, Risk, Step};
use crate::sealed::model::{Sentence, say};

const BACK_UP: Step = Step::Run(Command::BackUpState);
const PREVIEW: Step = Step::Run(Command::Preview);
const SAVE_LATER_PREVIEW: Step = Step::Run(Command::SaveLaterPreview);
const DEPLOY: Step = Step::Run(Command::Update);
/// How many expectations the closing preview can state and still be read.
const MAX_EXPECTATIONS: usize = 4;

/// `chosen` has the most important fix first: of two that clash, the later is left out.
pub(crate) fn plan(chosen: &[&Fix]) -> Vec<Fix> {
    let (fixes, refusal) = clash::settle(chosen.iter().copied().filter(|fix| fix.kind != FixKind::NoneNeeded));
    let (rechecks, fixes): (Vec<_>, Vec<_>) = fixes.into_iter().partition(|fix| fix.kind == FixKind::RecheckFiles);

    let mut plan = round::merge(rechecks.into_iter().map(|fix| PlanItem::new(fix, fix.steps.clone())).collect());
    if let Some(refusal) = refusal {
        plan.push(refusal);
    }
    if fixes.is_empty() {
        if let Some(last) = plan.last_mut()
            && last.steps.last() != Some(&Step::Run(Command::SavePreview))
        {
            last.steps.push(SAVE_LATER_PREVIEW);
        }
        return plan;
    }
    if fixes.iter().any(|fix| needs_backup(fix)) {
        plan.push(Fix::new(FixKind::BackupFirst, Risk::Safe, "Back up the state").step(BACK_UP));
    }
    // The last round is the only one that no deploy follows.
    for Round { items, deploy } in rounds(&fixes) {
        let mut merged = round::merge(items);
        let expected = take_expectations(&mut merged);
        plan.append(&mut merged);
        plan.push(match deploy.map(PlanItem::into_fix) {
            Some(deploy) => {
                let expect = deploy.expect.clone().then(expected);
                deploy.expect(expect)
            }
            None => closing_preview(expected),
        });
    }
    plan
}

#[derive(Default)]
struct Round {
    items: Vec<PlanItem>,
    /// Stands for each fix that asks for a deploy at this point.
    deploy: Option<PlanItem>,
}

fn rounds(fixes: &[&Fix]) -> Vec<Round> {
    let mut rounds: Vec<Round> = Vec::new();
    for fix in fixes {
        let parts: Vec<&[Step]> = fix.steps.split(|step| *step == DEPLOY).collect();
        rounds.resize_with(rounds.len().max(parts.len()), Round::default);
        for (index, (part, round)) in parts.iter().zip(&mut rounds).enumerate() {
            let steps = own_steps(part);
            let is_first_part = index == 0;
            let ends_in_deploy = index + 1 < parts.len();
            if ends_in_deploy {
                let deploy = round.deploy.get_or_insert_with(|| shared_deploy(fix.kind));
                deploy.raise_risk(fix.risk);
                // A fix that opens with the deploy has no other place to say what it is for.
                if is_first_part && steps.is_empty() {
                    deploy.absorb(PlanItem::new(fix, steps));
                    continue;
                }
            }
            if is_first_part {
                round.items.push(PlanItem::new(fix, steps));
            } else if !steps.is_empty() {
                let rest = Fix::new(fix.kind, fix.risk, say!("{} (continued)", &fix.title)).undo(&fix.undo);
                round.items.push(PlanItem::new(&rest, steps));
            }
        }
    }
    rounds
}

fn shared_deploy(kind: FixKind) -> PlanItem {
    PlanItem::new(&Fix::new(kind, Risk::Care, "Check the changes, then deploy them"), vec![PREVIEW, DEPLOY])
}

/// Without the backup and the closing preview, which the plan has once for all.
fn own_steps(part: &[Step]) -> Vec<Step> {
    let part = part.strip_suffix(&[PREVIEW]).unwrap_or(part);
    part.iter().filter(|step| **step != BACK_UP).cloned().collect()
}

fn needs_backup(fix: &Fix) -> bool {
    fix.kind == FixKind::BackupFirst
        || fix.risk >= Risk::Downtime
        || fix.steps.iter().any(|step| *step == BACK_UP || *step == DEPLOY || touches_state(step))
}

/// Moves what the fixes promise to the preview that will show it, unless there is too much to read in one place.
fn take_expectations(fixes: &mut [Fix]) -> Sentence {
    if fixes.iter().filter(|fix| !fix.expect.is_empty()).count() > MAX_EXPECTATIONS {
        return say!("Each step above says what to expect of it.");
    }
    let mut expected: Vec<Sentence> = Vec::new();
    for fix in fixes {
        let expect = std::mem::take(&mut fix.expect);
        if !expected.contains(&expect) {
            expected.push(expect);
        }
    }
    expected.into_iter().fold(Sentence::default(), Sentence::then)
}

fn closing_preview(expected: Sentence) -> Fix {
    Fix::new(FixKind::RecheckFiles, Risk::Safe, "Check the result")
        .steps([PREVIEW, SAVE_LATER_PREVIEW])
        .expect(expected.then("If it shows a replace or a delete that you did not intend, do not deploy."))
}
