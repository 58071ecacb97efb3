//! What `plan -json` and `apply -json` print: one message a line, with actions and reasons but no values.

use foldhash::HashMap;

use super::entry::resource_at;
use super::ledger::{Ledger, TARGETING_WARNING, bare_change};
use super::plan::reason_of;
use super::text::failure;
use super::values::gather_outputs;
use super::{Reading, gaps};
use crate::model::{Action, Completeness, Detail, Drift, Engine, FileText, Progress, Refresh, Value, parse_version};
use crate::secret::Gatherer;

#[derive(Default)]
struct Stream {
    reading: Reading,
    ledger: Ledger,
    drifts: Vec<Drift>,
    /// How many objects were refreshed under each address.
    refreshed: HashMap<FileText, usize>,
}

/// `None` when no line is a message of either engine. Other lines, and a cut-off last one, are passed over.
pub(super) fn read(text: &FileText, gatherer: &mut Gatherer) -> Option<Reading> {
    let mut stream = Stream::default();
    for line in text.lines().filter(|line| line.contains("\"@module\"")) {
        let Some(message) = line.find('{').and_then(|start| Value::from_json(&text.share(&line[start..]))) else {
            continue;
        };
        stream.reading.engine = Some(match word(&message, "@module") {
            "terraform.ui" => Engine::Terraform,
            "tofu.ui" => Engine::OpenTofu,
            _ => continue,
        });
        gather_outputs(message.get("outputs"), gatherer);
        stream.take(&message);
    }
    let Stream { mut reading, ledger, drifts, .. } = stream;
    reading.engine?;
    reading.gaps.extend(ledger.targeted.then(gaps::targeted));
    (reading.run, reading.failures) = ledger.finish(Detail::Actions);
    let completeness = reading.run.as_ref().map_or(Completeness::Partial, |run| run.completeness);
    let refresh = Refresh { drifts, completeness, detail: Detail::Actions, ..Refresh::default() };
    reading.refresh = (!refresh.drifts.is_empty()).then_some(refresh);
    reading.gaps.extend(reading.run.as_ref().filter(|run| !run.changes.is_empty()).map(|_| gaps::stream()));
    Some(reading)
}

fn text<'a>(value: &'a Value, path: &str) -> Option<&'a FileText> {
    value.lookup(path)?.as_text()
}

fn word<'a>(value: &'a Value, path: &str) -> &'a str {
    text(value, path).map_or("", FileText::as_str)
}

impl Stream {
    fn take(&mut self, message: &Value) -> Option<()> {
        match word(message, "type") {
            "version" => {
                self.reading.running_cli = parse_version(text(message, "tofu").or(text(message, "terraform"))?)
            }
            "refresh_start" => *self.refreshed.entry(text(message, "hook.resource.addr")?.clone()).or_default() += 1,
            "resource_drift" => {
                let stored = resource_at(text(message, "change.resource.addr")?)?;
                let action =
                    Some(word(message, "change.action")).filter(|action| matches!(*action, "update" | "delete"))?;
                self.drifts.push(Drift {
                    found: (action == "update").then(|| stored.clone()),
                    stored,
                    paths: Vec::new(),
                });
            }
            "planned_change" => self.announce(message.get("change")?)?,
            "apply_start" => self.step(message, Progress::Started)?,
            "apply_complete" => self.step(message, Progress::Done)?,
            "apply_errored" => self.step(message, Progress::Failed)?,
            "change_summary" => {
                let count = |key| if let Value::Number(count) = message.lookup(key)? { count.as_u64() } else { None };
                self.ledger.totals = Some([count("changes.add")?, count("changes.change")?, count("changes.remove")?]);
                self.ledger.applied |= word(message, "changes.operation") != "plan";
            }
            "diagnostic" if word(message, "diagnostic.severity") == "error" => {
                let parts = ["diagnostic.summary", "diagnostic.detail"].map(|part| word(message, part));
                let address = text(message, "diagnostic.address").map(FileText::as_str);
                self.ledger.failures.push(failure(parts, address, word(message, "diagnostic.snippet.context")));
            }
            "diagnostic" => self.ledger.targeted |= word(message, "diagnostic.summary") == TARGETING_WARNING,
            _ => {}
        }
        Some(())
    }

    fn announce(&mut self, planned: &Value) -> Option<()> {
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
        let mut change = bare_change(address, action)?;
        change.reason = reason;
        if let Some((old, previous)) = change.old.as_mut().zip(text(planned, "previous_resource.addr")) {
            old.address = previous.clone();
        }
        self.ledger.announce(change);
        Some(())
    }

    fn step(&mut self, message: &Value, progress: Progress) -> Option<()> {
        self.ledger.step(text(message, "hook.resource.addr")?, step_of(word(message, "hook.action"))?, progress);
        Some(())
    }
}

fn step_of(word: &str) -> Option<Action> {
    match word {
        "create" => Some(Action::Create),
        "update" => Some(Action::Update),
        "delete" => Some(Action::Delete),
        _ => None,
    }
}
