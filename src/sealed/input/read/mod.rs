//! The third stage: reads each file, on its own, into its runs, states and logs.

mod engines;
mod forms;
mod interner;
mod lengths;
mod lines;
mod message;
mod paste;
mod placed;
mod printed;
mod pulumi;
mod section;
mod sides;
mod terraform;
#[cfg(test)]
mod tests;
pub(super) mod text;
mod unfinished;
mod units;
mod urns;

pub(super) use message::{NO_MESSAGE, says_nothing};
pub(super) use urns::{SOME_PROJECT, SOME_STACK, bare_resource, facts_mut, short_type};

use foldhash::HashMap;

use crate::sealed::catalog::Catalog;
use crate::sealed::input::decode::Decoded;
use crate::sealed::input::file::SourceFile;
use crate::sealed::input::reading::{FileContents, FileFault, Record};
use crate::sealed::input::recognise::recognise;
use crate::sealed::model::{FileKind, FileText, Gap, Quote, say};
use crate::sealed::secret::{Gatherer, Masker};

/// Reads one file after another, and collects the secrets and provider schemas of them all.
#[derive(Default)]
pub(super) struct FileReader {
    gatherer: Gatherer,
    catalog: Catalog,
    /// To notice a file that is given twice: by folder, by drop, and by whether it is given as earlier.
    accepted: HashMap<(Vec<String>, u32, bool), Vec<AcceptedFile>>,
    /// Every file that is text, accepted or not, without colours and line prefixes.
    texts: Vec<FileText>,
}

struct AcceptedFile {
    text: FileText,
    kind: FileKind,
    name: Quote,
}

impl FileReader {
    pub(super) fn read(&mut self, decoded: &Decoded, source: &SourceFile) -> FileContents {
        // Two units, or two moments of one, can have files that are alike to the last byte.
        let place = (source.folder().to_vec(), source.placement.drop, source.placement.before);
        let mut neighbours = self.accepted.get(&place).into_iter().flatten();
        if let Some(first) = neighbours.find(|file| file.text == decoded.text) {
            let problem = Gap::new(say!("It is the same as {}, which was read.", &first.name));
            return FileContents::refused(first.kind, FileFault::Copy.with(problem));
        }
        let (text, mut contents) = match forms::read_sole_document(&decoded.text, &mut self.gatherer) {
            Some(contents) => (decoded.text.clone(), contents),
            None => {
                let file = recognise(&decoded.text);
                let contents = forms::read(&file, &mut self.gatherer, &mut self.catalog);
                (file.text, contents)
            }
        };
        if let Err(problem) = contents.records.iter().flatten().try_for_each(|record| lengths::check(&record.reading)) {
            contents = FileContents::refused(contents.kind, problem);
        }
        if let Ok(records) = &mut contents.records {
            self.accepted.entry(place).or_default().push(AcceptedFile {
                text: decoded.text.clone(),
                kind: contents.kind,
                name: source.name.clone(),
            });
            for record in records.iter_mut().filter(|record| record.reading.state.is_some()) {
                keep_json_for_repair(record, &text, decoded);
            }
        }
        self.texts.push(text);
        contents
    }

    /// Secrets are gathered last, when the catalog has every schema that says where they are.
    pub(super) fn finish(mut self) -> (Masker, Catalog) {
        let mut secret_outputs = |kind: &str| self.catalog.secret_outputs(kind);
        for text in &self.texts {
            self.gatherer.scan_file(text, &mut secret_outputs);
        }
        (self.gatherer.finish(), self.catalog)
    }
}

/// A repair keeps every byte that it does not edit. So it needs the white space around the JSON, and cannot be made
/// when decoding replaced bytes.
fn keep_json_for_repair(record: &mut Record, text: &FileText, decoded: &Decoded) {
    let json = &mut record.reading.json;
    let is_whole_file = json.as_ref().is_some_and(|json| json.len() >= text.trim_ascii().len());
    if decoded.lossy {
        *json = None;
    } else if is_whole_file {
        *json = Some(text.clone());
    }
}
