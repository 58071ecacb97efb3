//! What `plan -json` and `apply -json` print: one message a line, with actions and reasons but no values.

use foldhash::HashMap;
use semver::Version;

use super::actions::{bare_change, reason_of};
use super::entry::resource_at;
use super::failure::ErrorParts;
use super::gaps;
use super::ledger::{Ledger, TARGETING_WARNING, Totals};
use super::secrets::gather_outputs;
use crate::sealed::input::reading::Reading;
use crate::sealed::model::{
    Action, Change, Completeness, Detail, Drift, Engine, FileText, Progress, Refresh, Value, parse_version,
};
use crate::sealed::secret::Gatherer;

#[derive(Default)]
struct MessageStream {
    running_cli: Option<Version>,
    ledger: Ledger,
    drifts: Vec<Drift>,
    /// How many objects were refreshed under each address.
    refreshed: HashMap<FileText, usize>,
}

/// `None` when no line is a message of either engine. Other lines, and a cut-off last one, are passed over.
pub(super) fn read(text: &FileText, gatherer: &mut Gatherer) -> Option<Reading> {
    let mut stream = MessageStream::default();
    let mut engine = None;
    for line in text.lines().filter(|line| line.contains("\"@module\"")) {
        let Some(start) = line.find('{') else { continue };
        let Some(message) = Value::from_json(&text.share(&line[start..])) else { continue };
        engine = match word(&message, "@module") {
            "terraform.ui" => Some(Engine::Terraform),
            "tofu.ui" => Some(Engine::OpenTofu),
            _ => continue,
        };
        gather_outputs(message.get("outputs"), gatherer);
        stream.add(&message);
    }
    Some(stream.into_reading(engine?))
}

fn text<'a>(value: &'a Value, path: &str) -> Option<&'a FileText> {
    value.lookup(path)?.as_text()
}

fn word<'a>(value: &'a Value, path: &str) -> &'a str {
    text(value, path).map_or("", FileText::as_str)
}

impl MessageStream {
    fn add(&mut self, message: &Value) {
        match word(message, "type") {
            "version" => {
                if let Some(version) = text(message, "tofu").or(text(message, "terraform")) {
                    self.running_cli = parse_version(version);
                }
            }
            "refresh_start" => {
                if let Some(address) = text(message, "hook.resource.addr") {
                    *self.refreshed.entry(address.clone()).or_default() += 1;
                }
            }
            "resource_drift" => {
                if let Some(drift) = drift(message) {
                    self.drifts.push(drift);
                }
            }
            "planned_change" => {
                if let Some(change) = self.planned_change(message) {
                    self.ledger.announce(change);
                }
            }
            "apply_start" => self.add_step(message, Progress::Started),
            "apply_complete" => self.add_step(message, Progress::Done),
            "apply_errored" => self.add_step(message, Progress::Failed),
            "change_summary" => self.add_summary(message),
            "diagnostic" => self.add_diagnostic(message),
            _ => {}
        }
    }

    fn planned_change(&self, message: &Value) -> Option<Change> {
        let planned = message.get("change")?;
        let address = text(planned, "resource.addr")?;
        let reason = reason_of(word(planned, "reason"));
        // A stream does not mark a deposed copy, but refreshes it beside the live object and gives no reason.
        let has_copies = self.refreshed.get(address).is_some_and(|&objects| objects > 1);
        let action = match word(planned, "action") {
            "delete" if has_copies && reason.is_none() => Action::DeleteLeftover,
            "noop" | "move" => Action::Keep,
            "read" => Action::Read,
            "replace" => Action::Replace,
            "import" => Action::Import,
            "remove" | "forget" => Action::Forget,
            other => step_of(other)?,
        };
        let mut change = Change { reason, ..bare_change(address, action)? };
        if let (Some(old), Some(previous)) = (&mut change.old, text(planned, "previous_resource.addr")) {
            old.address = previous.clone();
        }
        Some(change)
    }

    fn add_step(&mut self, message: &Value, progress: Progress) {
        if let (Some(address), Some(step)) =
            (text(message, "hook.resource.addr"), step_of(word(message, "hook.action")))
        {
            self.ledger.step(address, step, progress);
        }
    }

    fn add_summary(&mut self, message: &Value) {
        let Some(totals) = totals(message) else { return };
        self.ledger.totals = Some(totals);
        self.ledger.applied |= word(message, "changes.operation") != "plan";
    }

    fn add_diagnostic(&mut self, message: &Value) {
        let summary = word(message, "diagnostic.summary");
        if word(message, "diagnostic.severity") != "error" {
            self.ledger.targeted |= summary == TARGETING_WARNING;
            return;
        }
        let error = ErrorParts {
            summary,
            detail: word(message, "diagnostic.detail"),
            address: text(message, "diagnostic.address").map(FileText::as_str),
            block: word(message, "diagnostic.snippet.context"),
        };
        self.ledger.failures.push(error.into_failure());
    }

    fn into_reading(self, engine: Engine) -> Reading {
        let mut reading = self.ledger.into_reading(Detail::Actions, gaps::stream());
        if !self.drifts.is_empty() {
            let completeness = reading.run.as_ref().map_or(Completeness::Partial, |run| run.completeness);
            let drifts = self.drifts;
            reading.refresh = Some(Refresh { drifts, completeness, detail: Detail::Actions, ..Refresh::default() });
        }
        Reading { engine: Some(engine), running_cli: self.running_cli, ..reading }
    }
}

fn drift(message: &Value) -> Option<Drift> {
    let stored = resource_at(text(message, "change.resource.addr")?)?;
    let found = match word(message, "change.action") {
        "update" => Some(stored.clone()),
        "delete" => None,
        _ => return None,
    };
    Some(Drift { stored, found, paths: Vec::new() })
}

fn totals(message: &Value) -> Option<Totals> {
    let count = |path| match message.lookup(path)? {
        Value::Number(count) => count.as_u64(),
        _ => None,
    };
    Some(Totals { add: count("changes.add")?, change: count("changes.change")?, destroy: count("changes.remove")? })
}

fn step_of(word: &str) -> Option<Action> {
    match word {
        "create" => Some(Action::Create),
        "update" => Some(Action::Update),
        "delete" => Some(Action::Delete),
        _ => None,
    }
}
