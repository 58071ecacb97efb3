//! Reads the files of Terraform and OpenTofu.

mod actions;
mod boundary;
mod config;
mod coverage;
mod delta;
mod entry;
mod failure;
mod gaps;
mod ledger;
mod legacy;
mod plan;
mod reader;
mod secrets;
mod shown;
mod stored;
mod stream;
#[cfg(test)]
mod tests;
mod text;
mod totals;
mod trace;
mod values;
mod wire;

pub(super) use gaps::for_its_engine;
pub(super) use text::{Surroundings, is_whole_heading, opens_excerpt, printed_messages};

use super::placed::PlacedRecord;
use crate::sealed::input::reading::{Reading, Record, Refusal};
use crate::sealed::input::recognise::{TerraformDocument, TopLevel};
use crate::sealed::model::{Failure, FileKind, FileText};
use crate::sealed::secret::Gatherer;
use reader::DocumentReader;
use wire::Misshapen;

/// Reads a plan or a state.
pub(super) fn read_document(document: TerraformDocument<'_>, gatherer: &mut Gatherer) -> Result<Reading, Refusal> {
    let top_level = document.top_level?;
    let mut reader = DocumentReader::new(document.json, gatherer);
    let read = match document.kind {
        FileKind::TerraformPlan => plan::read(&mut reader, &top_level),
        _ => read_state(&mut reader, &top_level),
    };
    read.map(gaps::for_its_engine).map_err(|Misshapen(key)| gaps::misshapen(key).into())
}

fn read_state(reader: &mut DocumentReader, document: &TopLevel) -> Result<Reading, Misshapen> {
    let resources = if document.format_version.is_some() {
        shown::resources(reader, wire::section("values", document.values)?)
    } else if document.modules.is_some() {
        legacy::resources(reader, document.modules)
    } else {
        stored::resources(reader, document)?
    };
    let state = reader.state(document, resources);
    Ok(Reading { engine: Some(reader.providers.engine()), state: Some(state.into()), ..Reading::default() })
}

/// Reads the lines that `-json` prints, into one record for each run.
pub(super) fn read_streams(text: &FileText, gatherer: &mut Gatherer) -> Vec<PlacedRecord> {
    let mut placed = Vec::new();
    for (offset, reading) in stream::read(text, gatherer) {
        placed.push(PlacedRecord {
            offset,
            record: Record::new(FileKind::TerraformStream, gaps::for_its_engine(reading)),
        });
    }
    placed
}

/// Reads printed output without colours or timestamps, into one reading for each run. There are none when it is not
/// plainly these engines'.
pub(super) fn read_text(text: &FileText, surroundings: Surroundings) -> Vec<Reading> {
    text::read(text, surroundings).into_iter().map(gaps::for_its_engine).collect()
}

/// An error that is only a message, which may name its resource.
pub(super) fn quoted_failure(message: &str) -> Failure {
    failure::ErrorParts { summary: message, detail: "", address: None, block: "" }.into_failure()
}

pub(super) fn is_printed_by_engine(line: &str) -> bool {
    text::is_printed_by_engine(line)
}
