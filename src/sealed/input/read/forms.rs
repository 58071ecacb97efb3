//! Hands a file to the reader of its form.

use super::{pulumi, terraform, text};
use crate::sealed::catalog::{Catalog, Schema};
use crate::sealed::input::advice::PREVIEW;
use crate::sealed::input::json::Json;
use crate::sealed::input::reading::{FileContents, Reading, Record};
use crate::sealed::input::recognise::{PulumiValue, Recognised, presume_document};
use crate::sealed::model::{FileKind, FileText, Gap, say};
use crate::sealed::secret::Gatherer;

/// The join compares each record with the run that it uses, so their number must stay small.
const MAX_RECORDS: usize = 64;

/// `None` unless all of the text is one sound Pulumi document.
pub(super) fn read_sole_document(text: &FileText) -> Option<FileContents> {
    let (kind, json) = presume_document(text)?;
    let read = pulumi::read(&[PulumiValue { kind, json: &json }]);
    if read.first_damage.is_some() {
        return None;
    }
    Some(FileContents::of(kind, read.records))
}

pub(super) fn read(file: &Recognised, gatherer: &mut Gatherer, catalog: &mut Catalog) -> FileContents {
    if let Err(problem) = file.check_nesting() {
        return FileContents::refused(FileKind::Unknown, problem);
    }
    let contents = match read_json(file, gatherer, catalog) {
        // A log can quote JSON that only looks like one of the forms.
        Some(refused) if refused.records.is_err() && file.opening_json().is_none() => {
            read_printed(&file.text).unwrap_or(refused)
        }
        Some(contents) => contents,
        None => read_excerpt(file)
            .or_else(|| read_printed(&file.text))
            .unwrap_or_else(|| FileContents::refused(FileKind::Unknown, file.refusal())),
    };
    if contents.records.as_ref().is_ok_and(|records| records.len() > MAX_RECORDS) {
        let text = say!("It holds more than {} runs or states. Give only the one in question.", MAX_RECORDS);
        return FileContents::refused(contents.kind, Gap::settled_by(text, PREVIEW));
    }
    contents
}

/// `None` when no value is of a known form.
fn read_json(file: &Recognised, gatherer: &mut Gatherer, catalog: &mut Catalog) -> Option<FileContents> {
    if let Some(json) = file.bundle() {
        return Some(read_bundle(json));
    }
    if let Some(json) = file.provider_schema() {
        return Some(read_schema(json, catalog));
    }
    read_terraform(file, gatherer).or_else(|| read_pulumi(file))
}

fn read_bundle(json: &Json) -> FileContents {
    if !json.whole {
        let problem = Gap::new("It is a hand-over bundle, but is cut off or damaged. Ask for it again.");
        return FileContents::refused(FileKind::Bundle, problem);
    }
    let reading = Reading { json: Some(json.text.clone()), ..Reading::default() };
    FileContents::of(FileKind::Bundle, vec![Record::new(FileKind::Bundle, reading)])
}

fn read_schema(json: &Json, catalog: &mut Catalog) -> FileContents {
    if json.whole
        && let Some(schema) = Schema::parse(&json.text)
    {
        catalog.add_schema(schema);
        return FileContents::of(FileKind::PulumiSchema, Vec::new());
    }
    FileContents::refused(FileKind::PulumiSchema, pulumi::gaps::damaged_schema())
}

/// The file is refused only when none of its documents can be read.
fn read_terraform(file: &Recognised, gatherer: &mut Gatherer) -> Option<FileContents> {
    let mut records = Vec::new();
    let mut first_refusal = None;
    for document in file.terraform_documents() {
        let kind = document.kind;
        match terraform::read_document(document, gatherer) {
            Ok(reading) => records.push(Record::new(kind, reading)),
            Err(problem) => first_refusal = first_refusal.or(Some(FileContents::refused(kind, problem))),
        }
    }
    if file.has_terraform_stream()
        && let Some(reading) = terraform::read_stream(&file.text, gatherer)
    {
        records.push(Record::new(FileKind::TerraformStream, reading));
    }
    match records.first() {
        Some(first) => Some(FileContents::of(first.kind, records)),
        None => first_refusal,
    }
}

fn read_pulumi(file: &Recognised) -> Option<FileContents> {
    let values = file.pulumi_values();
    let kind = values.iter().map(|value| value.kind).min()?;
    let pulumi::ReadValues { mut records, first_damage } = pulumi::read(&values);
    let damage = first_damage.map(|at| pulumi::gaps::damaged(kind, &file.text, at));
    let Some(last) = records.last_mut() else {
        return match damage {
            Some(damage) => Some(FileContents::refused(kind, damage)),
            None if kind == FileKind::PulumiHistory => {
                Some(FileContents::refused(kind, pulumi::gaps::history_record()))
            }
            None => None,
        };
    };
    if let Some(damage) = damage {
        last.reading.note = Some(damage.text.then("It was read as far as it could be."));
    }
    add_prose(&file.prose(), &mut records);
    Some(FileContents::of(kind, records))
}

fn read_excerpt(file: &Recognised) -> Option<FileContents> {
    let record = pulumi::read_excerpt(file)?;
    let kind = record.kind;
    let mut records = vec![record];
    add_prose(&file.prose(), &mut records);
    Some(FileContents::of(kind, records))
}

fn read_printed(printed: &FileText) -> Option<FileContents> {
    if let Some(reading) = terraform::read_text(printed) {
        return Some(FileContents::of(FileKind::TerraformText, vec![Record::new(FileKind::TerraformText, reading)]));
    }
    let records = text::read(printed);
    let kind = records.iter().map(|record| record.kind).max()?;
    Some(FileContents::of(kind, records))
}

/// A ticket may have printed output beside the JSON. Otherwise, what stands there is standard error.
fn add_prose(prose: &FileText, records: &mut Vec<Record>) {
    let printed = text::read(prose);
    if printed.iter().any(|record| record.reading.engine.is_some()) {
        records.extend(printed);
    } else if let Some(last) = records.last_mut() {
        last.reading.add_failures(text::failures(prose));
    }
}
