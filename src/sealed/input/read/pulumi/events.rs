//! Engine events: streams, event logs, and the lists of Pulumi Cloud and the Automation API.

use foldhash::HashMap;
use serde::Deserialize;

use super::diagnostic::Diagnostic;
use super::phase::CommandPhase;
use super::step::{EngineStep, Op, op_counts};
use super::wire::{self, Count, List, OrderedMembers, SharedJson, SharedText};
use crate::sealed::input::json::{Json, Stop};
use crate::sealed::input::reading::Reading;
use crate::sealed::model::{Detail, FileText, Progress, Role};

/// Bounds the search for a step's start when a file begins one URN over and over.
const MAX_STEPS_SEARCHED: usize = 64;

/// An event, or a page of them. The snake-case names are those of the Python Automation API.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event {
    #[serde(alias = "prelude_event")]
    prelude_event: Option<PhaseBoundary>,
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
    summary_event: Option<PhaseBoundary>,
    events: List<Event>,
}

#[derive(Deserialize)]
struct StepEvent {
    metadata: EngineStep,
    planning: Option<bool>,
}

/// The payload of the event that opens a phase, or of the one that closes it.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PhaseBoundary {
    config: Option<SharedJson>,
    #[serde(alias = "resource_changes")]
    resource_changes: Option<OrderedMembers<Count>>,
    #[serde(alias = "maybe_corrupt")]
    maybe_corrupt: Option<bool>,
    result: Option<SharedText>,
}

/// Takes a file's events in order, and gives a reading for each phase.
#[derive(Default)]
pub(super) struct EventStream {
    /// Each with the byte at which its phase starts.
    readings: Vec<(usize, Reading)>,
    /// Where the latest value starts.
    offset: usize,
    open: OpenPhase,
}

/// The phase whose events are coming in.
#[derive(Default)]
struct OpenPhase {
    offset: Option<usize>,
    phase: CommandPhase,
    /// The places of each URN's steps that have begun and not ended.
    running: HashMap<FileText, Vec<usize>>,
    has_prelude: bool,
    has_lost_events: bool,
    result: Option<FileText>,
}

impl EventStream {
    /// A damaged event is skipped, and its phase is then never complete.
    pub(super) fn add_json(&mut self, json: &Json) -> Result<(), Stop> {
        self.offset = json.offset;
        self.open.offset.get_or_insert(json.offset);
        let events = match parse_events(json) {
            Ok(events) => events,
            Err(stop) => {
                self.open.has_lost_events = true;
                return Err(stop);
            }
        };
        for event in events {
            self.add(event);
        }
        self.open.has_lost_events |= !json.whole;
        Ok(())
    }

    pub(super) fn finish(mut self) -> Vec<(usize, Reading)> {
        let phase = &self.open.phase;
        if self.open.has_begun() || phase.counts.is_some() || !phase.failures.is_empty() {
            self.end_phase();
        }
        self.readings
    }

    fn add(&mut self, event: Event) {
        for inner in event.events.unwrap_or_default() {
            self.add(inner);
        }
        if let Some(prelude) = event.prelude_event {
            if self.open.has_begun() {
                self.end_phase();
            }
            self.open.has_prelude = true;
            self.open.phase.config = wire::config(prelude.config);
        }
        // The next phase has lost its prelude.
        if event.resource_pre_event.is_some() && self.open.phase.counts.is_some() {
            self.end_phase();
        }
        let open = &mut self.open;
        if let Some(begun) = event.resource_pre_event {
            open.begin_step(*begun);
        }
        if let Some(ended) = event.res_outputs_event {
            open.end_step(ended.metadata, Progress::Done);
        }
        if let Some(failed) = event.res_op_failed_event {
            open.end_step(failed.metadata, Progress::Failed);
        }
        for diagnostic in [event.diagnostic_event, event.policy_event, event.error_event].into_iter().flatten() {
            diagnostic.add_to(&mut open.phase);
        }
        if let Some(summary) = event.summary_event {
            open.phase.counts = Some(summary.resource_changes.map(op_counts).unwrap_or_default());
            open.phase.failed |= summary.maybe_corrupt == Some(true);
            open.result = wire::filled(summary.result);
        }
    }

    fn end_phase(&mut self) {
        let ended = std::mem::replace(&mut self.open, OpenPhase { offset: Some(self.offset), ..OpenPhase::default() });
        self.readings.push((ended.offset.unwrap_or_default(), ended.into_reading()));
    }
}

/// A list or a page that is cut off still gives its whole events. Half an event gives nothing.
fn parse_events(json: &Json) -> Result<Vec<Event>, Stop> {
    if json.is_list() {
        wire::parse(&json.text)
    } else if json.whole || json.has("events") {
        Ok(vec![wire::parse(&json.text)?])
    } else {
        Ok(Vec::new())
    }
}

impl OpenPhase {
    fn has_begun(&self) -> bool {
        self.has_prelude || !self.phase.steps.is_empty()
    }

    fn begin_step(&mut self, event: StepEvent) {
        let mut step = event.metadata;
        if event.planning != Some(true) {
            self.phase.applied = true;
            step.progress = Progress::Started;
        }
        self.running.entry(step.urn.clone()).or_default().push(self.phase.steps.len());
        self.phase.steps.push(step);
    }

    fn end_step(&mut self, ended: EngineStep, progress: Progress) {
        let Some(at) = self.take_running(&ended) else {
            // The stack and components end twice, and any other step has lost its start.
            let has_object = ended.sides().any(|side| side.id.is_some());
            let changes_something = !matches!(ended.op, Op::Same | Op::Read | Op::Refresh | Op::Internal);
            self.has_lost_events |= has_object && changes_something;
            self.phase.failed |= progress == Progress::Failed;
            return;
        };
        let step = &mut self.phase.steps[at];
        if progress == Progress::Failed {
            step.progress = progress;
            return;
        }
        let was_applied = step.progress == Progress::Started;
        if was_applied {
            step.progress = progress;
        }
        if step.op == Op::Refresh {
            self.phase.verdicts.push(ended);
        } else if was_applied && ended.new.is_some() {
            step.new = ended.new;
        }
    }

    /// The place of the step that has ended. A refresh ends under the name of its verdict, and any other under its own.
    fn take_running(&mut self, ended: &EngineStep) -> Option<usize> {
        let running = self.running.get_mut(&ended.urn)?;
        for position in (0..running.len()).rev().take(MAX_STEPS_SEARCHED) {
            let op = self.phase.steps[running[position]].op;
            if op == ended.op || op == Op::Refresh {
                return Some(running.remove(position));
            }
        }
        None
    }

    fn is_whole(&self) -> bool {
        let steps = &self.phase.steps;
        let has_all_steps = !steps.is_empty() && !self.has_lost_events && !steps.iter().any(is_unfinished);
        let has_succeeded = match self.result.as_deref() {
            Some(result) => result == "succeeded",
            None => steps.iter().any(EngineStep::is_root),
        };
        self.has_prelude && has_all_steps && has_succeeded && self.phase.counts.is_some()
    }

    fn into_reading(self) -> Reading {
        let phase = CommandPhase {
            whole: self.is_whole(),
            failed: self.phase.failed || self.result.as_deref() == Some("failed"),
            is_refresh: self.phase.only_refreshes(&[]),
            detail: Detail::Values,
            shows_leftovers: true,
            ..self.phase
        };
        phase.into_reading()
    }
}

/// Components need not end, since a program is free not to register their outputs.
fn is_unfinished(step: &EngineStep) -> bool {
    let is_custom = step.sides().any(|side| side.role != Role::Component);
    step.progress == Progress::Started && step.op != Op::Same && is_custom
}
