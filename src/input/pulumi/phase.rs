//! One phase of a command (its preview, or the real run), from whichever form, and what it amounts to.

use foldhash::{HashMap, HashSet};

use super::entry::bare;
use super::fold::fold;
use super::step::{Op, Step};
use crate::input::{Reading, advice, message};
use crate::model::{
    Completeness, Detail, Drift, Engine, Failure, FileText, Gap, Likeness, Progress, Refresh, Role, Run, Value, count,
    say,
};

#[derive(Default)]
pub(in crate::input) struct Phase {
    pub(in crate::input) steps: Vec<Step>,
    /// What refresh steps found: `same`, `update` or `delete`, with the state as `old` and the cloud as `new`.
    pub(in crate::input) verdicts: Vec<Step>,
    /// The engine's own counts. `None` when the file ends before them.
    pub(in crate::input) counts: Option<Vec<(Op, usize)>>,
    pub(in crate::input) failures: Vec<Failure>,
    /// Warnings of a preview that the update will turn into errors.
    pub(in crate::input) forecasts: Vec<Failure>,
    pub(in crate::input) config: Vec<(FileText, FileText)>,
    pub(in crate::input) gaps: Vec<Gap>,
    pub(in crate::input) detail: Detail,
    pub(in crate::input) applied: bool,
    /// The file holds the phase from its start to its end.
    pub(in crate::input) whole: bool,
    pub(in crate::input) failed: bool,
    pub(in crate::input) shows_leftovers: bool,
    /// The form says that the command was `refresh`.
    pub(in crate::input) is_refresh: bool,
    pub(in crate::input) may_hide_drift: bool,
}

impl Phase {
    pub(super) fn add_diagnostic(&mut self, urn: Option<FileText>, severity: &str, text: &str) {
        if severity == "error" {
            self.failures.push(Failure { resource: urn, message: message::tidy(text), ..Failure::default() });
        } else if severity == "warning" && message::is_forecast(text) {
            self.forecasts.push(Failure { resource: urn, message: message::tidy(text), ..Failure::default() });
        } else if severity == "warning" && text.contains("inputs that are not known during preview") {
            self.gaps.push(advice::unknown_provider_settings());
        }
    }

    /// Whether all that happened is a refresh. With `--run-program`, one also has `same` steps for components.
    pub(super) fn only_refreshes(&self, is_verdict: impl Fn(Op) -> bool) -> bool {
        let refreshes = self.steps.iter().filter(|step| step.op == Op::Refresh);
        let refreshed: HashSet<_> = refreshes.map(|step| &step.urn).collect();
        let belongs = |step: &Step| match step.op {
            Op::Refresh | Op::Internal => true,
            op => (matches!(op, Op::Same | Op::Read) || is_verdict(op)) && !refreshed.contains(&step.urn),
        };
        !refreshed.is_empty() && self.steps.iter().all(belongs)
    }

    pub(in crate::input) fn into_reading(mut self) -> Reading {
        self.note_failed_steps();
        self.infer_verdicts();
        let counted_only = self.counted_only();
        let is_understood = self.steps.iter().all(|step| step.op != Op::Unknown);
        let completeness = match () {
            () if self.failed || !self.failures.is_empty() => Completeness::Failed,
            () if self.whole && is_understood && (self.is_refresh || counted_only == 0) => Completeness::Complete,
            () => Completeness::Partial,
        };
        let note = (completeness == Completeness::Partial).then(|| match () {
            () if !is_understood => say!("It has steps of a kind that this tool does not know, which were left out."),
            () if self.whole => {
                say!("Its summary counts {} that it does not list.", count(counted_only, "change", "changes"))
            }
            () => say!("It does not hold the whole run, so changes may be missing."),
        });
        let any_urn = self.steps.first().map(|step| step.urn.clone());
        let unchanged = self
            .verdicts
            .iter()
            .chain(&self.steps)
            .filter(|step| self.is_refresh && matches!(step.op, Op::Same | Op::Refresh));
        let unchanged = unchanged.filter_map(|step| step.old.as_deref().cloned()).collect();
        let has_refresh = self.is_refresh || self.steps.iter().any(|step| step.op == Op::Refresh);
        let refresh = (has_refresh || !self.verdicts.is_empty()).then(|| Refresh {
            unchanged,
            drifts: self.verdicts.into_iter().filter_map(drift).collect(),
            completeness,
            detail: self.detail,
            may_hide_drift: self.may_hide_drift,
            counted_only: if self.is_refresh { counted_only } else { 0 },
        });
        let run = (!self.is_refresh).then(|| {
            let (applied, detail, shows_leftovers, config) =
                (self.applied, self.detail, self.shows_leftovers, self.config);
            let mut run = Run { applied, completeness, detail, shows_leftovers, config, ..Run::default() };
            fold(self.steps, &mut run);
            run
        });
        self.failures.append(&mut self.forecasts);
        let (failures, gaps) = (self.failures, self.gaps);
        Reading { engine: Some(Engine::Pulumi), run, refresh, failures, any_urn, note, gaps, ..Reading::default() }
    }

    /// The document of `preview --refresh` has no verdicts, but each later step starts from what the refresh found.
    fn infer_verdicts(&mut self) {
        if self.is_refresh || self.detail != Detail::Full || !self.verdicts.is_empty() {
            return;
        }
        let refreshes = self.steps.iter().filter(|step| step.op == Op::Refresh);
        let stored = refreshes.filter_map(|step| Some((&step.urn, step.old.as_ref()?)));
        let stored: HashMap<_, _> = stored.filter(|(_, old)| old.role == Role::Managed && !old.leftover).collect();
        let verdict = |step: &Step| {
            let op = match step.op {
                Op::Create => Op::Delete,
                Op::Update | Op::Replace => Op::Same,
                _ => return None,
            };
            let old = Some((*stored.get(&step.urn)?).clone());
            Some(Step { old, new: step.old.clone(), ..Step::new(op, step.urn.clone()) })
        };
        self.verdicts = self.steps.iter().filter_map(verdict).collect();
    }

    /// A failed step has no message of its own, and the file may lack the one that goes with it.
    fn note_failed_steps(&mut self) {
        let mut failed = self.steps.iter().filter(|step| step.progress == Progress::Failed).peekable();
        self.failed |= failed.peek().is_some();
        if self.failed && self.failures.iter().all(|failure| message::says_nothing(&failure.message)) {
            let message = FileText::from(message::NO_MESSAGE);
            let failure = |resource| Failure { resource, message: message.clone(), ..Failure::default() };
            self.failures.extend(failed.map(|step| failure(Some(step.urn.clone()))));
            if self.failures.is_empty() {
                self.failures.push(failure(None));
            }
        }
    }

    /// How many changes the engine counts beyond those that the file lists.
    fn counted_only(&self) -> usize {
        let steps = if self.is_refresh { &self.verdicts } else { &self.steps };
        let missing = |op: Op| {
            let counted = self.counts.iter().flatten().filter(|(counted, _)| *counted == op);
            let counted = counted.map(|(_, number)| *number).max().unwrap_or(0);
            counted.saturating_sub(steps.iter().filter(|step| step.op == op).count())
        };
        let counted_ops = [Op::Create, Op::Update, Op::Delete, Op::Replace, Op::Import, Op::Unknown];
        counted_ops.into_iter().map(missing).fold(0, usize::saturating_add)
    }
}

fn drift(verdict: Step) -> Option<Drift> {
    let stored = verdict.old.unwrap_or_else(|| bare(&verdict.urn));
    let found = match (verdict.op, verdict.new) {
        (Op::Delete, _) => None,
        (Op::Update, new) => Some(new.unwrap_or_else(|| bare(&verdict.urn))),
        (_, Some(new)) if !verdict.same_outputs && new.outputs.is_known() => {
            if Value::compare(Some(&stored.outputs), Some(&new.outputs)) != Likeness::Different {
                return None;
            }
            Some(new)
        }
        _ => return None,
    };
    let detailed: Vec<_> = verdict.detailed.into_iter().flatten().map(|diff| diff.path).collect();
    let paths = if detailed.is_empty() { verdict.diffs } else { detailed };
    Some(Drift { stored: *stored, found: found.map(|found| *found), paths })
}
