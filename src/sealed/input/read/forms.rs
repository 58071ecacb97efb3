//! Hands a file to the readers of its forms.

use super::section::{self, RefusedForm};
use super::unfinished::{falls_short, stopped_at_start};
use super::units::{self, ReadSection};
use super::{engines, pulumi, terraform};
use crate::sealed::catalog::{Catalog, Schema};
use crate::sealed::input::advice::PREVIEW;
use crate::sealed::input::json::Json;
use crate::sealed::input::reading::{FileContents, Reading, Record};
use crate::sealed::input::recognise::{
    PulumiValue, RecognisedFile, engine_shown_by, presumed_kind, terraform_document, terraform_or_opentofu,
};
use crate::sealed::model::{Engine, FileKind, FileText, Gap, say};
use crate::sealed::secret::Gatherer;

/// Room for 1,000 units, each with a state, a refresh, a preview and an update.
const MAX_RECORDS: usize = 5000;

/// `None` unless all of the text is one sound document. That spares a pass to find the values in it.
pub(super) fn read_sole_document(text: &FileText, gatherer: &mut Gatherer) -> Option<FileContents> {
    let json = Json::presumed(text)?;
    let Some(kind) = presumed_kind(&json) else {
        let document = terraform_document(&json)?;
        let record = Record::new(document.kind, terraform::read_document(document, gatherer).ok()?);
        return Some(FileContents::of(record.kind, vec![record]));
    };
    let read = pulumi::read(&[PulumiValue { kind, json: &json }]);
    if !read.damage.is_empty() || read.placed.is_empty() {
        return None;
    }
    Some(FileContents::of(kind, read.placed.into_iter().map(|placed| placed.record).collect()))
}

pub(super) fn read(file: &RecognisedFile, gatherer: &mut Gatherer, catalog: &mut Catalog) -> FileContents {
    for section in &file.sections {
        if let Some(json) = section.bundle() {
            return read_bundle(json);
        }
    }
    if let [section] = &file.sections[..]
        && let Some(json) = section.provider_schema()
    {
        return read_schema(json, catalog);
    }
    match read_records(file, gatherer) {
        Ok(records) => FileContents::of(kind_of(&records), records),
        Err(RefusedForm { kind, fault, mut problem }) => {
            if problem.asks_for(PREVIEW) && kind == FileKind::Unknown {
                problem = for_its_engine(problem, &file.text);
            }
            FileContents::refused(kind, fault.with(problem))
        }
    }
}

/// Asks for the run of the engine that the text speaks of, or else of either.
fn for_its_engine(problem: Gap, text: &str) -> Gap {
    match engine_shown_by(text) {
        Some(Engine::Pulumi) => problem,
        Some(engine) => Gap::settled_by(problem.text, engine.preview_command()),
        None => Gap::new(problem.text.then(say!(
            "With Pulumi, give the output of `pulumi preview --json`, and with Terraform or OpenTofu that of `plan`."
        ))),
    }
}

/// The file is refused only when it is past a limit, or nothing in it can be read.
fn read_records(file: &RecognisedFile, gatherer: &mut Gatherer) -> Result<Vec<Record>, RefusedForm> {
    let mut sections = Vec::new();
    let mut refusals = Vec::new();
    let mut number = 0;
    for section in &file.sections {
        section.check_nesting().map_err(|problem| RefusedForm::new(FileKind::Unknown, problem))?;
        let mut records = section::read(section, gatherer).unwrap_or_else(|refusal| {
            refusals.push((sections.len(), refusal));
            Vec::new()
        });
        if !records.last().is_some_and(|last| falls_short(&last.reading))
            && let Some(stopped) = stopped_at_start(&section.text)
        {
            records.push(stopped);
        }
        number += records.len();
        check_number(number)?;
        sections.push(ReadSection { origin: &section.origin, records });
    }
    if number == 0 && sections.len() == refusals.len() && !refusals.is_empty() {
        return Err(refusals.swap_remove(0).1);
    }
    for (at, refusal) in refusals {
        sections[at].records.extend(refusal.into_missing_run());
    }
    let engine = engine_of(&sections, file);
    let mut records = units::assemble(sections, file.tally, engine);
    if records.is_empty() {
        return Err(RefusedForm::new(FileKind::Unknown, file.refusal()));
    }
    check_number(records.len())?;
    engines::name(&mut records, &file.text);
    Ok(records)
}

fn check_number(records: usize) -> Result<(), RefusedForm> {
    if records <= MAX_RECORDS {
        return Ok(());
    }
    let text = say!("It holds more than {} runs or states, which is over the limit. Give it in parts.", MAX_RECORDS);
    Err(RefusedForm::new(FileKind::Unknown, Gap::new(text)))
}

/// Terraform or OpenTofu, for the units whose own lines do not tell.
fn engine_of(sections: &[ReadSection<'_>], file: &RecognisedFile) -> Engine {
    let records = sections.iter().flat_map(|section| &section.records);
    let mut engines = records.filter_map(|record| record.reading.engine).peekable();
    if engines.peek().is_none() {
        return terraform_or_opentofu(&file.text);
    }
    engines.find(|&engine| engine == Engine::OpenTofu).unwrap_or(Engine::Terraform)
}

/// JSON counts for more than the text around it, and among Pulumi's printed forms, one with errors is a log.
fn kind_of(records: &[Record]) -> FileKind {
    let kinds = records.iter().map(|record| record.kind);
    let is_printed = |kind: &FileKind| matches!(kind, FileKind::PulumiText | FileKind::TerraformText | FileKind::Log);
    let of_json = kinds.clone().filter(|kind| !is_printed(kind)).min();
    let of_terraform = kinds.clone().find(|&kind| kind == FileKind::TerraformText);
    of_json.or(of_terraform).or(kinds.max()).unwrap_or(FileKind::Unknown)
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
