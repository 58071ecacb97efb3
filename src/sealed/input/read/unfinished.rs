//! Records for the runs that a file speaks of, but does not hold.

use super::terraform::is_printed_by_engine;
use crate::sealed::input::reading::{Reading, Record};
use crate::sealed::model::{Completeness, Detail, Engine, FileKind, Gap, Run, Sentence};

/// A run of which nothing is known. `why` says how the file shows that there is one.
pub(super) fn missing_run(kind: FileKind, engine: Engine, why: impl Into<Sentence>) -> Record {
    let run = Run { completeness: Completeness::Partial, detail: Detail::Text, ..Run::default() };
    let gaps = vec![Gap::settled_by(why, engine.preview_command())];
    Record::new(kind, Reading { engine: Some(engine), run: Some(run), gaps, ..Reading::default() })
}

/// Whether it holds a run, a refresh, or the errors of one.
pub(super) fn tells_of_a_run(reading: &Reading) -> bool {
    reading.has_run_or_refresh() || !reading.failures.is_empty()
}

/// Whether it tells of a run that failed, or of only a part of one.
pub(super) fn falls_short(reading: &Reading) -> bool {
    let of_run = reading.run.as_ref().map(|run| run.completeness);
    let completeness = of_run.or(reading.refresh.as_ref().map(|refresh| refresh.completeness));
    !reading.failures.is_empty() || completeness.is_some_and(|it| it != Completeness::Complete)
}

/// A job's last lines are its clean-up, so the sign that it was stopped can stand this far from the end.
const CLOSING_LINES: usize = 200;
/// What a shell or a CI system prints when a command ends badly.
const STOP_SIGNS: [&str; 5] =
    ["The operation was canceled", "Process completed with exit code", "ERROR: Job failed", "Killed", "Terminated"];
/// What stands in a log before a run prints anything of its own.
const START_SIGNS: [(&str, Engine); 9] = [
    ("Acquiring state lock", Engine::Terraform),
    ("Terraform has been successfully initialized", Engine::Terraform),
    ("OpenTofu has been successfully initialized", Engine::OpenTofu),
    ("terraform plan", Engine::Terraform),
    ("terraform apply", Engine::Terraform),
    ("tofu plan", Engine::OpenTofu),
    ("tofu apply", Engine::OpenTofu),
    ("pulumi preview", Engine::Pulumi),
    ("pulumi up", Engine::Pulumi),
];
/// How a log shows a command that is being run, as against one that is advised.
const PROMPTS: [&str; 4] = ["##[group]Run ", "Run ", "$ ", "+ "];

/// The run that a log begins last, if it is stopped before it prints anything.
pub(super) fn stopped_at_start(log: &str) -> Option<Record> {
    let mut lines = log.lines().rev().take(CLOSING_LINES).map(|line| line.trim().trim_start_matches("##[error]"));
    lines.find(|line| STOP_SIGNS.iter().any(|sign| line.starts_with(sign)))?;
    for line in lines {
        let command = PROMPTS.iter().find_map(|prompt| line.strip_prefix(prompt));
        let is_start = |sign: &str| {
            let is_command = sign.starts_with(char::is_lowercase);
            if is_command { command.is_some_and(|command| command.starts_with(sign)) } else { line.starts_with(sign) }
        };
        if let Some(&(_, engine)) = START_SIGNS.iter().find(|(sign, _)| is_start(sign)) {
            let kind = if engine == Engine::Pulumi { FileKind::PulumiText } else { FileKind::TerraformText };
            return Some(missing_run(
                kind,
                engine,
                "The log begins a run, which is stopped before it prints anything.",
            ));
        }
        if is_printed_by_engine(line) || line == "Resources:" || line.starts_with(['{', '}']) {
            return None;
        }
    }
    None
}
