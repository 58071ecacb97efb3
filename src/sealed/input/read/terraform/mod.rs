//! Reads the files of Terraform and OpenTofu.

mod actions;
mod config;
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
mod trace;
mod values;
mod wire;

use crate::sealed::input::reading::{Reading, Refusal};
use crate::sealed::input::recognise::{TerraformDocument, TopLevel};
use crate::sealed::model::{FileKind, FileText};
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
        shown::resources(reader, document.values)?
    } else if document.modules.is_some() {
        legacy::resources(reader, document.modules)
    } else {
        stored::resources(reader, document)?
    };
    let state = reader.state(document, resources);
    Ok(Reading { engine: Some(reader.providers.engine()), state: Some(state.into()), ..Reading::default() })
}

/// Reads the lines that `-json` prints. `None` when there are none.
pub(super) fn read_stream(text: &FileText, gatherer: &mut Gatherer) -> Option<Reading> {
    stream::read(text, gatherer).map(gaps::for_its_engine)
}

/// Reads printed output without colours or timestamps. `None` when it is not plainly these engines'.
pub(super) fn read_text(text: &FileText) -> Option<Reading> {
    text::read(text).map(gaps::for_its_engine)
}
