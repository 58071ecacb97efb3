//! One phase of a command (its preview, or the real run), from whichever form, and what it amounts to.

use std::mem::take;

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::fold::fold;
use super::step::{EngineStep, Op, OpCount};
use crate::sealed::input::read::message;
use crate::sealed::input::read::urns::bare_resource;
use crate::sealed::input::reading::Reading;
use crate::sealed::model::pulumi::Urn;
use crate::sealed::model::{
    Completeness, Detail, Drift, Engine, Failure, FileText, Gap, Likeness, Progress, Refresh, Resource, Role, Run,
    Sentence, Value, count, say,
};

/// The kinds of step whose number is checked against the engine's own count.
const COUNTED_OPS: [Op; 6] = [Op::Create, Op::Update, Op::Delete, Op::Replace, Op::Import, Op::Unknown];

#[derive(Default)]
pub(crate) struct CommandPhase {
    pub(crate) steps: Vec<EngineStep>,
    /// What refresh steps found: `same`, `update` or `delete`, with the state as `old` and the cloud as `new`.
    pub(crate) verdicts: Vec<EngineStep>,
    /// The engine's own counts. `None` when the file ends before them.
    pub(crate) counts: Option<Vec<OpCount>>,
    pub(crate) failures: Vec<Failure>,
    /// Warnings of a preview that the update will turn into errors.
    pub(crate) forecasts: Vec<Failure>,
    pub(crate) config: Vec<(FileText, FileText)>,
    pub(crate) changed_outputs: Vec<FileText>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) detail: Detail,
    pub(crate) applied: bool,
    /// The file holds the phase from its start to its end.
    pub(crate) whole: bool,
    pub(crate) failed: bool,
    pub(crate) shows_leftovers: bool,
    /// The form says that the command was `refresh`.
    pub(crate) is_refresh: bool,
    pub(crate) may_hide_drift: bool,
}

impl CommandPhase {
    /// Whether all that happened is a refresh. With `--run-program`, one also has `same` steps for components.
    /// `verdict_ops` are those that this form writes in place of a refresh step.
    pub(super) fn only_refreshes(&self, verdict_ops: &[Op]) -> bool {
        let refreshed: HashSet<_> = self.refresh_steps().map(|step| &step.urn).collect();
        let belongs_to_refresh = |step: &EngineStep| match step.op {
            Op::Refresh | Op::Internal => true,
            Op::Same | Op::Read => !refreshed.contains(&step.urn),
            op => verdict_ops.contains(&op) && !refreshed.contains(&step.urn),
        };
        !refreshed.is_empty() && self.steps.iter().all(belongs_to_refresh)
    }

    pub(crate) fn into_reading(mut self) -> Reading {
        self.note_failed_steps();
        self.infer_verdicts();
        let counted_only = self.counted_only();
        let (completeness, note) = self.completeness(counted_only);
        let any_urn = self.steps.first().map(|step| step.urn.clone());
        let refresh = self.take_refresh(completeness, counted_only);
        let run = self.take_run(completeness);
        self.failures.append(&mut self.forecasts);
        Reading {
            engine: Some(Engine::Pulumi),
            run,
            refresh,
            failures: self.failures,
            any_urn,
            note,
            gaps: self.gaps,
            ..Reading::default()
        }
    }

    fn refresh_steps(&self) -> impl Iterator<Item = &EngineStep> {
        self.steps.iter().filter(|step| step.op == Op::Refresh)
    }

    /// A partial phase comes with the reason.
    fn completeness(&self, counted_only: usize) -> (Completeness, Option<Sentence>) {
        if self.failed || !self.failures.is_empty() {
            return (Completeness::Failed, None);
        }
        let reason = if self.steps.iter().any(|step| step.op == Op::Unknown) {
            say!("It has steps of a kind that this tool does not know, which were left out.")
        } else if !self.whole {
            say!("It does not hold the whole run, so changes may be missing.")
        } else if counted_only > 0 && !self.is_refresh {
            say!("Its summary counts {} that it does not list.", count(counted_only, "change", "changes"))
        } else if !self.is_refresh && self.lists_more_than_it_counts() {
            say!("It lists changes that its summary does not count, so the two may not be of one run.")
        } else {
            return (Completeness::Complete, None);
        };
        (Completeness::Partial, Some(reason))
    }

    fn take_refresh(&mut self, completeness: Completeness, counted_only: usize) -> Option<Refresh> {
        let has_refreshed = self.is_refresh || !self.verdicts.is_empty() || self.refresh_steps().next().is_some();
        if !has_refreshed {
            return None;
        }
        let mut refresh =
            Refresh { completeness, detail: self.detail, may_hide_drift: self.may_hide_drift, ..Refresh::default() };
        if self.is_refresh {
            refresh.counted_only = counted_only;
            for step in self.verdicts.iter().chain(&self.steps) {
                if let (Op::Same | Op::Refresh, Some(old)) = (step.op, &step.old) {
                    refresh.unchanged.push(Resource::clone(old));
                }
            }
        }
        refresh.drifts = take(&mut self.verdicts).into_iter().filter_map(drift).collect();
        Some(refresh)
    }

    fn take_run(&mut self, completeness: Completeness) -> Option<Run> {
        if self.is_refresh {
            return None;
        }
        let mut run = Run {
            applied: self.applied,
            completeness,
            detail: self.detail,
            shows_leftovers: self.shows_leftovers,
            config: take(&mut self.config),
            changed_outputs: take(&mut self.changed_outputs),
            ..Run::default()
        };
        fold(take(&mut self.steps), &mut run);
        Some(run)
    }

    /// The document of `preview --refresh` has no verdicts, but each later step starts from what the refresh found.
    fn infer_verdicts(&mut self) {
        if self.is_refresh || self.detail != Detail::Full || !self.verdicts.is_empty() {
            return;
        }
        let mut stored = HashMap::default();
        for step in self.refresh_steps() {
            if let Some(old) = &step.old
                && old.role == Role::Managed
                && !old.leftover
            {
                stored.insert(&step.urn, old);
            }
        }
        let mut verdicts = Vec::new();
        for step in &self.steps {
            let verdict = match step.op {
                Op::Create => Op::Delete,
                Op::Update | Op::Replace => Op::Same,
                _ => continue,
            };
            if let Some(&before_refresh) = stored.get(&step.urn) {
                let (old, new) = (Some(before_refresh.clone()), step.old.clone());
                verdicts.push(EngineStep { old, new, ..EngineStep::new(verdict, step.urn.clone()) });
            }
        }
        self.verdicts = verdicts;
    }

    /// A failed step has no message of its own, and the file may lack the one that goes with it.
    fn note_failed_steps(&mut self) {
        let failed_steps: Vec<_> = self.steps.iter().filter(|step| step.progress == Progress::Failed).collect();
        self.failed |= !failed_steps.is_empty();
        let is_explained = self.failures.iter().any(|failure| !message::says_nothing(&failure.message));
        if !self.failed || is_explained {
            return;
        }
        let unexplained = Failure { message: message::NO_MESSAGE.into(), ..Failure::default() };
        for step in failed_steps {
            self.failures.push(Failure { resource: Some(step.urn.clone()), ..unexplained.clone() });
        }
        if self.failures.is_empty() {
            self.failures.push(unexplained);
        }
    }

    /// The engine counts neither its default providers, nor the deletes of leftovers in every form.
    fn lists_more_than_it_counts(&self) -> bool {
        let Some(counts) = &self.counts else { return false };
        let is_counted = |step: &&EngineStep| !is_default_provider(&step.urn) && !step.starts_from_leftover();
        [Op::Create, Op::Update, Op::Delete, Op::Replace].into_iter().any(|op| {
            let steps = self.steps.iter().filter(|step| step.op == op).filter(is_counted);
            steps.map(|step| &step.urn).unique().count() > counted(counts, op)
        })
    }

    /// How many changes the engine counts beyond those that the file lists.
    fn counted_only(&self) -> usize {
        let Some(counts) = &self.counts else { return 0 };
        let steps = if self.is_refresh { &self.verdicts } else { &self.steps };
        let mut unlisted: usize = 0;
        for op in COUNTED_OPS {
            let listed = steps.iter().filter(|step| step.op == op).count();
            unlisted = unlisted.saturating_add(counted(counts, op).saturating_sub(listed));
        }
        unlisted
    }
}

fn counted(counts: &[OpCount], op: Op) -> usize {
    counts.iter().filter(|count| count.op == op).map(|count| count.steps).max().unwrap_or(0)
}

fn is_default_provider(urn: &str) -> bool {
    Urn::parse(urn).is_some_and(|urn| urn.is_default_provider())
}

/// `None` when the refresh found the resource as it was stored.
fn drift(verdict: EngineStep) -> Option<Drift> {
    let stored = verdict.old.unwrap_or_else(|| bare_resource(&verdict.urn));
    let found = match (verdict.op, verdict.new) {
        (Op::Delete, _) => None,
        (Op::Update, new) => Some(new.unwrap_or_else(|| bare_resource(&verdict.urn))),
        (_, Some(new)) if !verdict.same_outputs && outputs_differ(&stored, &new) => Some(new),
        _ => return None,
    };
    let paths = match verdict.detailed {
        Some(detailed) if !detailed.is_empty() => detailed.into_iter().map(|diff| diff.path).collect(),
        _ => verdict.diff_keys,
    };
    Some(Drift { stored: *stored, found: found.map(|found| *found), paths })
}

fn outputs_differ(stored: &Resource, found: &Resource) -> bool {
    found.outputs.is_known() && Value::compare(Some(&stored.outputs), Some(&found.outputs)) == Likeness::Different
}
