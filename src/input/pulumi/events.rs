//! Engine events: streams, event logs, and the lists of Pulumi Cloud and the Automation API.

use foldhash::HashMap;
use serde::Deserialize;

use super::document::{Diagnostic, counts};
use super::phase::Phase;
use super::step::{Op, Step};
use super::wire::{self, Count, List, Members, Raw, Text};
use crate::input::json::Stop;
use crate::input::{Json, Reading};
use crate::model::{Detail, FileText, Progress, Role};

/// An event, or a page of them. The snake-case names are those of the Python Automation API.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    #[serde(alias = "prelude_event")]
    prelude_event: Option<Bounds>,
    #[serde(alias = "resource_pre_event")]
    resource_pre_event: Option<Box<StepEvent>>,
    #[serde(alias = "res_outputs_event")]
    res_outputs_event: Option<Box<StepEvent>>,
    #[serde(alias = "res_op_failed_event")]
    res_op_failed_event: Option<Box<StepEvent>>,
    #[serde(alias = "diagnostic_event")]
    diagnostic_event: Option<Box<Diagnostic>>,
    #[serde(alias = "policy_event")]
    policy_event: Option<Box<Diagnostic>>,
    #[serde(alias = "error_event")]
    error_event: Option<Box<Diagnostic>>,
    #[serde(alias = "summary_event")]
    summary_event: Option<Bounds>,
    events: List<Event>,
}

#[derive(Deserialize)]
struct StepEvent {
    metadata: Step,
    planning: Option<bool>,
}

/// The payload of the event that opens a phase, or of the one that closes it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Bounds {
    config: Option<Raw>,
    #[serde(alias = "resource_changes")]
    resource_changes: Option<Members<Count>>,
    #[serde(alias = "maybe_corrupt")]
    maybe_corrupt: Option<bool>,
    result: Option<Text>,
}

/// Takes a file's events in order, and gives a reading for each phase.
#[derive(Default)]
pub(super) struct Stream {
    readings: Vec<Reading>,
    phase: Phase,
    /// The steps of each URN that have begun and not ended.
    running: HashMap<FileText, Vec<usize>>,
    has_start: bool,
    has_gap: bool,
    result: Option<FileText>,
}

impl Stream {
    /// A damaged event is skipped, and its phase is then never complete.
    pub(super) fn add_json(&mut self, json: &Json) -> Result<(), Stop> {
        let events = match () {
            () if json.is_list() => wire::parse(&json.text),
            () if json.whole || json.has("events") => wire::parse(&json.text).map(|event| vec![event]),
            () => Ok(Vec::new()),
        };
        events.inspect_err(|_| self.has_gap = true)?.into_iter().for_each(|event| self.add(event));
        self.has_gap |= !json.whole;
        Ok(())
    }

    pub(super) fn finish(mut self) -> Vec<Reading> {
        if self.has_start
            || self.phase.counts.is_some()
            || !self.phase.steps.is_empty()
            || !self.phase.failures.is_empty()
        {
            self.end_phase();
        }
        self.readings
    }

    fn add(&mut self, event: Event) {
        event.events.into_iter().flatten().for_each(|event| self.add(event));
        if let Some(prelude) = event.prelude_event {
            if self.has_start || !self.phase.steps.is_empty() {
                self.end_phase();
            }
            self.has_start = true;
            self.phase.config = wire::config(prelude.config);
        }
        if let Some(begun) = event.resource_pre_event {
            self.begin(*begun);
        }
        if let Some(ended) = event.res_outputs_event {
            self.end(ended.metadata, Progress::Done);
        }
        if let Some(failed) = event.res_op_failed_event {
            self.end(failed.metadata, Progress::Failed);
        }
        for diagnostic in [event.diagnostic_event, event.policy_event, event.error_event].into_iter().flatten() {
            diagnostic.add_to(&mut self.phase);
        }
        if let Some(summary) = event.summary_event {
            self.phase.counts = Some(counts(summary.resource_changes).unwrap_or_default());
            self.phase.failed |= summary.maybe_corrupt == Some(true);
            self.result = wire::filled(summary.result);
        }
    }

    fn begin(&mut self, event: StepEvent) {
        let mut step = event.metadata;
        if event.planning != Some(true) {
            self.phase.applied = true;
            step.progress = Progress::Started;
        }
        self.running.entry(step.urn.clone()).or_default().push(self.phase.steps.len());
        self.phase.steps.push(step);
    }

    fn end(&mut self, ended: Step, progress: Progress) {
        let Some(step) = take_running(&mut self.running, &mut self.phase.steps, &ended) else {
            // The stack and components end twice, and any other step has lost its start.
            self.has_gap |= ended.old.iter().chain(&ended.new).any(|side| side.id.is_some())
                && !matches!(ended.op, Op::Same | Op::Read | Op::Refresh | Op::Internal);
            self.phase.failed |= progress == Progress::Failed;
            return;
        };
        let was_applied = step.progress == Progress::Started;
        if was_applied || progress == Progress::Failed {
            step.progress = progress;
        }
        match step.op {
            _ if progress == Progress::Failed => {}
            Op::Refresh => self.phase.verdicts.push(ended),
            _ if was_applied && ended.new.is_some() => step.new = ended.new,
            _ => {}
        }
    }

    fn end_phase(&mut self) {
        let readings = std::mem::take(&mut self.readings);
        let ended = std::mem::replace(self, Self { readings, ..Self::default() });
        let mut phase = ended.phase;
        let result = ended.result.as_deref();
        let has_ended = result.map_or_else(|| phase.steps.iter().any(Step::is_root), |result| result == "succeeded");
        phase.whole = ended.has_start
            && !ended.has_gap
            && !phase.steps.iter().any(is_unfinished)
            && has_ended
            && phase.counts.is_some()
            && !phase.steps.is_empty();
        phase.failed |= result == Some("failed");
        phase.detail = Detail::Values;
        phase.shows_leftovers = true;
        phase.is_refresh = phase.only_refreshes(|_| false);
        self.readings.push(phase.into_reading());
    }
}

/// Components need not end, since a program is free not to register their outputs.
fn is_unfinished(step: &Step) -> bool {
    let is_custom = step.old.iter().chain(&step.new).any(|side| side.role != Role::Component);
    step.progress == Progress::Started && step.op != Op::Same && is_custom
}

/// A refresh step ends under the name of its verdict, and any other under its own.
fn take_running<'a>(
    running: &mut HashMap<FileText, Vec<usize>>,
    steps: &'a mut [Step],
    ended: &Step,
) -> Option<&'a mut Step> {
    /// Bounds the search when a file begins one URN over and over.
    const LATEST: usize = 64;
    let begun = running.get_mut(&ended.urn)?;
    let is_ended = |&at: &usize| steps.get(at).is_some_and(|step| step.op == ended.op || step.op == Op::Refresh);
    let back = begun.iter().rev().take(LATEST).position(is_ended)?;
    steps.get_mut(begun.remove(begun.len() - 1 - back))
}
