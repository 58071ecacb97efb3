//! Hands each stretch of printed output to the reader of the engine that printed it.

use super::lines::indentation;
use super::terraform::Surroundings;
use super::{terraform, text};
use crate::sealed::input::reading::Record;
use crate::sealed::input::recognise::{Headed, cut_at_headings};
use crate::sealed::model::{FileKind, FileText};

/// Pulumi indents by this much what a program or a provider prints, which can be Terraform's output.
const QUOTE_INDENT: usize = 4;

#[derive(Clone, Copy)]
enum Printer {
    Pulumi { margin: usize },
    Terraform,
}

/// In the order of the text.
pub(super) fn read(printed: &FileText, surroundings: Surroundings) -> Vec<Record> {
    let mut current = None;
    let Headed { preamble, parts } = cut_at_headings(printed, |line| {
        current = Some(next_printer(current, line)?);
        current
    });
    if parts.len() <= 1 && !matches!(current, Some(Printer::Pulumi { .. })) {
        return read_either(printed, surroundings);
    }
    let mut records = read_terraform(&preamble, surroundings);
    // Otherwise it may hold the command, or the first errors, of the run that follows.
    let mut lead_in = if records.is_empty() { preamble.as_str() } else { "" };
    for (printer, part) in &parts {
        let stretch = if lead_in.is_empty() { part.clone() } else { [lead_in, part].concat().into() };
        lead_in = "";
        records.extend(match printer {
            Printer::Pulumi { .. } => text::read(&stretch),
            Printer::Terraform => read_either(&stretch, surroundings),
        });
    }
    records
}

/// `None` unless another engine begins to print with this line.
fn next_printer(current: Option<Printer>, line: &str) -> Option<Printer> {
    let terraform_may_begin = match current {
        Some(Printer::Pulumi { margin }) => indentation(line) < margin + QUOTE_INDENT,
        Some(Printer::Terraform) => false,
        None => true,
    };
    if terraform_may_begin && terraform::is_printed_by_engine(line) {
        return Some(Printer::Terraform);
    }
    if matches!(current, Some(Printer::Pulumi { .. })) {
        return None;
    }
    text::margin_of_phase(line).map(|margin| Printer::Pulumi { margin })
}

fn read_either(printed: &FileText, surroundings: Surroundings) -> Vec<Record> {
    let records = read_terraform(printed, surroundings);
    if records.is_empty() { text::read(printed) } else { records }
}

fn read_terraform(printed: &FileText, surroundings: Surroundings) -> Vec<Record> {
    let readings = terraform::read_text(printed, surroundings);
    readings.into_iter().map(|reading| Record::new(FileKind::TerraformText, reading)).collect()
}
