//! Reads the files of Terraform and OpenTofu.

mod config;
mod entry;
mod gaps;
mod ledger;
mod legacy;
mod plan;
mod state;
mod stream;
#[cfg(test)]
mod tests;
mod text;
mod trace;
mod values;
mod wire;

pub(super) use gaps::binary_plan;

use super::Reading;
use crate::model::{FileKind, FileText, Gap};
use crate::secret::Gatherer;
use state::Reader;
use wire::{Document, Misshapen, Source};

/// The newest `version` of a stored state, and the newest major `format_version` of a shown document.
const STATE_VERSION: u64 = 4;
const FORMAT_MAJOR: u64 = 1;

/// Reads one JSON document. `None` when it is not one of these engines'.
pub(super) fn read_json(
    text: &FileText,
    cut_off: bool,
    gatherer: &mut Gatherer,
) -> Option<(FileKind, Result<Reading, Gap>)> {
    let document: Document = super::json::parse(text).ok()?;
    let reader = Reader::new(Source { text, cut_off }, gatherer);
    let major = |raw: wire::Raw| raw?.get().trim_matches('"').split('.').next()?.parse::<u64>().ok();
    let is_plan = [document.planned_values, document.resource_changes, document.configuration, document.variables]
        .iter()
        .any(Option::is_some);
    // People cut a plan down to its changes before they pass it on.
    let is_shown = document.format_version.or(document.resource_changes).is_some();
    let is_stored = document.version.is_some()
        && (document.lineage.is_some() || document.serial.is_some())
        && (document.resources.or(document.modules).is_some() || document.terraform_version.is_some());
    let kind = if is_plan { FileKind::TerraformPlan } else { FileKind::TerraformState };
    let read = if document.encrypted_data.is_some() {
        let is_state = document.lineage.is_some();
        return Some((if is_state { kind } else { FileKind::TerraformPlan }, Err(gaps::encrypted(is_state))));
    } else if document.version.is_some() && document.backend.is_some() {
        return Some((FileKind::Unknown, Err(gaps::backend_pointer())));
    } else if !is_shown && !is_stored {
        return None;
    } else if document.provider_schemas.or(document.valid).is_some() {
        return Some((FileKind::Unknown, Err(gaps::neither_plan_nor_state())));
    } else if major(document.format_version) > Some(FORMAT_MAJOR) || major(document.version) > Some(STATE_VERSION) {
        return Some((kind, Err(gaps::newer_format())));
    } else if is_plan {
        reader.read_plan(&document)
    } else {
        reader.read_state(&document)
    };
    Some((kind, read.map(gaps::for_its_engine).map_err(|Misshapen(key)| gaps::misshapen(key))))
}

/// Reads the lines that `-json` prints. `None` when there are none.
pub(super) fn read_stream(text: &FileText, gatherer: &mut Gatherer) -> Option<Reading> {
    stream::read(text, gatherer).map(gaps::for_its_engine)
}

/// Reads printed output without colours or timestamps. `None` when it is not plainly these engines'.
pub(super) fn read_text(text: &FileText) -> Option<Reading> {
    text::read(text).map(gaps::for_its_engine)
}
