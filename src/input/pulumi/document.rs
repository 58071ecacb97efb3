//! The document that `preview --json` prints, and the summary that `--output json` prints.

use serde::Deserialize;

use super::phase::Phase;
use super::step::{Op, Step};
use super::wire::{self, Count, List, Members, Raw, Text, filled};
use crate::input::json::Stop;
use crate::input::{Json, Reading, advice};
use crate::model::{Detail, Progress, say};

/// Named as in a preview document, with the names that a summary uses as aliases.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    config: Option<Raw>,
    #[serde(alias = "resources")]
    steps: List<Step>,
    diagnostics: List<Diagnostic>,
    #[serde(alias = "summary")]
    change_summary: Option<Members<Count>>,
    maybe_corrupt: Option<bool>,
    result: Option<Text>,
}

/// Also the payload of diagnostic, policy and error events.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Diagnostic {
    #[serde(alias = "resourceUrn", alias = "resource_urn")]
    urn: Option<Text>,
    #[serde(alias = "error")]
    message: Option<Text>,
    severity: Option<Text>,
    #[serde(alias = "enforcement_level")]
    enforcement_level: Option<Text>,
}

impl Diagnostic {
    pub(super) fn add_to(self, phase: &mut Phase) {
        let level = filled(self.enforcement_level).or(filled(self.severity));
        let severity = level.as_deref().filter(|&level| level != "mandatory").unwrap_or("error");
        phase.add_diagnostic(filled(self.urn), severity, &filled(self.message).unwrap_or_default());
    }
}

pub(super) fn counts(summary: Option<Members<Count>>) -> Option<Vec<(Op, usize)>> {
    summary.map(|summary| summary.0.into_iter().map(|(op, Count(number))| (Op::named(&op), number)).collect())
}

pub(super) fn read_preview(json: &Json) -> Result<Reading, Stop> {
    let (mut phase, _) = parse(json)?;
    let has_steps = !phase.steps.is_empty();
    phase.whole = json.whole && phase.counts.is_some() && phase.steps.iter().any(Step::is_root);
    phase.shows_leftovers =
        phase.steps.iter().any(|step| matches!(step.op, Op::CreateReplacement | Op::DeleteReplaced));
    let mut reading = phase.into_reading();
    if json.whole && !has_steps && reading.failures.is_empty() {
        reading.note = Some(say!("It has no steps, not even the stack's own, so the preview did not run to its end."));
    }
    Ok(reading)
}

/// A summary does not say whether its phase was a dry run. `follows_another` tells: that one was the preview.
pub(super) fn read_summary(json: &Json, follows_another: bool) -> Result<Reading, Stop> {
    let (mut phase, result) = parse(json)?;
    phase.detail = Detail::Actions;
    phase.applied = follows_another;
    phase.whole = json.whole && result.as_ref().is_some_and(|result| result.0 == "succeeded") && phase.counts.is_some();
    phase.failed |= result.is_some_and(|result| result.0 == "failed");
    phase.shows_leftovers = !phase.steps.is_empty();
    for step in phase.steps.iter_mut().filter(|step| follows_another && step.progress == Progress::Planned) {
        step.progress = if phase.whole { Progress::Done } else { Progress::Started };
    }
    phase.gaps.push(advice::summary_is_thin());
    Ok(phase.into_reading())
}

fn parse(json: &Json) -> Result<(Phase, Option<Text>), Stop> {
    let document: Document = wire::parse(&json.text)?;
    let mut phase = Phase {
        steps: document.steps.unwrap_or_default(),
        counts: counts(document.change_summary),
        config: wire::config(document.config),
        failed: document.maybe_corrupt == Some(true),
        may_hide_drift: true,
        ..Phase::default()
    };
    for diagnostic in document.diagnostics.into_iter().flatten() {
        diagnostic.add_to(&mut phase);
    }
    // A refresh rewrites the step of each resource that it found changed or gone.
    let is_verdict = |op| matches!(op, Op::Update | Op::Delete);
    phase.is_refresh = phase.only_refreshes(is_verdict);
    if phase.is_refresh {
        phase.verdicts = phase.steps.extract_if(.., |step| is_verdict(step.op)).collect();
    }
    Ok((phase, document.result))
}
