//! One file: decode it, recognise it by its content, and hand it to the reader of its form.

use super::clean::clean;
use super::decode::{Decoded, decode};
use super::json::{Pieces, TooDeep, split};
use super::{Content, InputFile, Json, MAX_TOTAL_BYTES, Part, Reading, advice, pulumi, terraform, text};
use crate::catalog::{Catalog, Schema};
use crate::model::{FileKind, FileReport, FileText, Gap, Quote, Sentence, say};
use crate::secret::{Gatherer, Masker};

/// The join compares each part with the run that it uses, so their number must stay small.
pub(super) const MAX_PARTS: usize = 64;

/// What a file was taken for, and what it says or why it cannot be used.
type Outcome = (FileKind, Result<Vec<Part>, Gap>);

#[derive(Default)]
pub(super) struct Reader {
    gatherer: Gatherer,
    catalog: Catalog,
    /// The files that were used so far, to notice one that is given twice.
    seen: Vec<(FileText, FileKind, Quote)>,
    /// Every file that is text, used or not, without colours and line prefixes.
    texts: Vec<FileText>,
    total_bytes: u64,
}

impl Reader {
    pub(super) fn read(&mut self, index: usize, file: InputFile) -> (FileReport, Vec<Part>) {
        let name = Quote::file(file.name);
        let (kind, parts) = match self.decode(file.content) {
            Ok(decoded) => self.read_once(&decoded, &name),
            Err(problem) => (FileKind::Unknown, Err(problem)),
        };
        let (mut parts, problem) = parts.map_or_else(|problem| (Vec::new(), Some(problem)), |parts| (parts, None));
        for part in &mut parts {
            (part.file, part.drop) = (name.clone(), file.drop);
        }
        (FileReport { index, name, kind, problem, note: None }, parts)
    }

    /// Secrets are gathered last, when the catalog has every schema that says where they are.
    pub(super) fn finish(mut self) -> (Masker, Catalog) {
        let mut secret_outputs = |kind: &str| self.catalog.secret_outputs(kind);
        for text in &self.texts {
            self.gatherer.scan(text, &mut secret_outputs);
        }
        (self.gatherer.finish(), self.catalog)
    }

    fn decode(&mut self, content: Content) -> Result<Decoded, Gap> {
        let decoded = match content {
            Content::Bytes(bytes) => decode(bytes, MAX_TOTAL_BYTES.saturating_sub(self.total_bytes)),
            Content::TooLarge => Err(advice::too_large()),
            Content::OverTotal => Err(advice::over_total()),
            Content::Unreadable(reason) => Err(advice::unreadable(reason)),
        }?;
        self.total_bytes += decoded.text.len() as u64;
        Ok(decoded)
    }

    fn read_once(&mut self, decoded: &Decoded, name: &Quote) -> Outcome {
        if let Some((_, kind, first)) = self.seen.iter().find(|(text, ..)| *text == decoded.text) {
            return (*kind, Err(Gap::new(say!("It is the same as {}, which was read.", first))));
        }
        let (text, (kind, mut parts)) = match read_plain_document(&decoded.text) {
            Some(outcome) => (decoded.text.clone(), outcome),
            None => self.read_in_pieces(&decoded.text),
        };
        self.texts.push(text.clone());
        if let Ok(parts) = &mut parts {
            self.seen.push((decoded.text.clone(), kind, name.clone()));
            for part in parts.iter_mut().filter(|part| part.reading.state.is_some()) {
                // A repair keeps every byte that it does not edit: the white space around, and nothing mended.
                let is_all = |json: &FileText| json.len() >= text.trim_ascii().len();
                let json = part.text.take().filter(|_| !decoded.lossy);
                part.text = json.map(|json| if is_all(&json) { text.clone() } else { json });
            }
        }
        (kind, parts)
    }

    /// Also gives the text as it was read, which may have been cleaned.
    fn read_in_pieces(&mut self, text: &FileText) -> (FileText, Outcome) {
        let (text, pieces) = take_apart(text);
        let Ok(pieces) = pieces else { return (text, (FileKind::Unknown, Err(advice::too_deep()))) };
        let outcome = match self.read_json(&text, &pieces) {
            // A log can quote JSON that only looks like one of the forms.
            Some(refusal @ (_, Err(_))) if pieces.values.first().is_some_and(|json| !starts_file(json, &text)) => {
                read_text(&text).unwrap_or(refusal)
            }
            Some(outcome) => outcome,
            None => read_excerpt(&pieces).or_else(|| read_text(&text)).unwrap_or_else(|| refuse(&text, &pieces)),
        };
        let outcome = match outcome {
            (kind, Ok(parts)) if parts.len() > MAX_PARTS => (kind, Err(advice::too_many_runs())),
            outcome => outcome,
        };
        (text, outcome)
    }

    /// `None` when no value is of a known form. `text` is the whole file.
    fn read_json(&mut self, text: &FileText, pieces: &Pieces) -> Option<Outcome> {
        if let Some(json) = pieces.values.iter().find(|json| json.has("whyreplaceBundle") && !json.is_list()) {
            let part = Part { text: Some(json.text.clone()), ..Part::new(FileKind::Bundle, Reading::default()) };
            return Some((FileKind::Bundle, if json.whole { Ok(vec![part]) } else { Err(advice::damaged_bundle()) }));
        }
        if let Some(json) = pieces.values.first().filter(|json| is_schema(json)) {
            return Some((FileKind::PulumiSchema, self.read_schema(json)));
        }
        self.read_terraform(text, pieces).or_else(|| read_pulumi(text, pieces))
    }

    fn read_terraform(&mut self, text: &FileText, pieces: &Pieces) -> Option<Outcome> {
        let marks = ["format_version", "resource_changes", "lineage", "serial", "encrypted_data", "backend"];
        let documents = pieces.values.iter().filter(|json| marks.iter().any(|key| json.has(key)));
        let read = documents.filter_map(|json| terraform::read_json(&json.text, !json.whole, &mut self.gatherer));
        let (mut parts, mut refusal) = (Vec::new(), None);
        for (kind, reading) in read {
            match reading {
                Ok(reading) => parts.push(Part::new(kind, reading)),
                Err(problem) => refusal = refusal.or(Some((kind, Err(problem)))),
            }
        }
        if pieces.values.iter().any(|json| json.has("@level")) {
            let reading = terraform::read_stream(text, &mut self.gatherer);
            parts.extend(reading.map(|reading| Part::new(FileKind::TerraformStream, reading)));
        }
        parts.first().map(|part| part.kind).map(|kind| (kind, Ok(parts))).or(refusal)
    }

    fn read_schema(&mut self, json: &Json) -> Result<Vec<Part>, Gap> {
        let schema = json.whole.then(|| Schema::parse(&json.text)).flatten().ok_or_else(advice::damaged_schema)?;
        self.catalog.add_schema(schema);
        Ok(Vec::new())
    }
}

/// `text` is free of colours and line prefixes.
fn read_text(text: &FileText) -> Option<Outcome> {
    if let Some(reading) = terraform::read_text(text) {
        return Some((FileKind::TerraformText, Ok(vec![Part::new(FileKind::TerraformText, reading)])));
    }
    let parts = text::read(text);
    Some((parts.iter().map(|part| part.kind).max()?, Ok(parts)))
}

fn read_excerpt(pieces: &Pieces) -> Option<Outcome> {
    let mut parts = vec![pulumi::read_excerpt(&pieces.values)?];
    add_prose(pieces, &mut parts);
    Some((parts.first()?.kind, Ok(parts)))
}

/// A ticket may have printed output beside the JSON. Otherwise, what stands there is standard error.
fn add_prose(pieces: &Pieces, parts: &mut Vec<Part>) {
    let prose = FileText::from(pieces.prose.iter().map(FileText::as_str).collect::<Vec<_>>().join("\n"));
    let printed = text::read(&prose);
    if printed.iter().any(|part| part.reading.engine.is_some()) {
        parts.extend(printed);
    } else if let Some(last) = parts.last_mut() {
        last.reading.add_failures(text::failures(&prose));
    }
}

fn refuse(text: &str, pieces: &Pieces) -> Outcome {
    let problem = match pieces.values.first().filter(|json| starts_file(json, text)) {
        Some(json) if json.whole => advice::unrelated_json(),
        Some(_) => advice::broken_json(),
        None => advice::unrelated_text(),
    };
    (FileKind::Unknown, Err(problem))
}

fn starts_file(json: &Json, text: &str) -> bool {
    json.offset == text.len() - text.trim_ascii_start().len()
}

/// The usual large file, one sound export or preview, is read in a single pass.
fn read_plain_document(text: &FileText) -> Option<Outcome> {
    let json =
        Json::presumed(text).filter(|json| ["deployment", "checkpoint", "steps"].iter().any(|key| json.has(key)))?;
    let kind = pulumi::recognise(&json)?;
    let (parts, damage) = pulumi::read(&[(kind, &json)]);
    damage.is_none().then_some((kind, Ok(parts)))
}

/// A file that is nothing but sound JSON is not cleaned, and so never copied.
fn take_apart(text: &FileText) -> (FileText, Result<Pieces, TooDeep>) {
    match split(text) {
        Ok(pieces) if !pieces.prose.is_empty() => {
            drop(pieces);
            let text = clean(text);
            let pieces = split(&text);
            (text, pieces)
        }
        pieces => (text.clone(), pieces),
    }
}

fn is_schema(json: &Json) -> bool {
    let has_own_key = ["provider", "types", "functions", "meta", "language", "version"].iter().any(|key| json.has(key));
    json.has("name") && (json.has("resources") || !json.whole) && has_own_key && !json.is_list()
}

fn read_pulumi(text: &FileText, pieces: &Pieces) -> Option<Outcome> {
    // Amid other text, a value with no telling key is more likely the body of an error than a preview.
    let is_alone = pieces.values.len() == 1 && pieces.prose.is_empty();
    let tells = |json: &&Json| json.keys().next().is_some() || is_alone && json.whole;
    let known = |json| Some((pulumi::recognise(json)?, json));
    let values: Vec<_> = pieces.values.iter().filter(tells).filter_map(known).collect();
    let kind = values.iter().map(|(kind, _)| *kind).min()?;
    let (mut parts, damage) = pulumi::read(&values);
    let damage = damage.map(|at| {
        let before = text.get(..text.floor_char_boundary(at)).unwrap_or_default();
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count();
        advice::damaged(kind, before.bytes().filter(|&byte| byte == b'\n').count() + 1, column + 1)
    });
    let Some(last) = parts.last_mut() else {
        let problem = damage.or_else(|| (kind == FileKind::PulumiHistory).then(advice::history_record))?;
        return Some((kind, Err(problem)));
    };
    if let Some(damage) = damage {
        last.reading.note = Some(damage.text.then("It was read as far as it could be."));
    }
    add_prose(pieces, &mut parts);
    Some((kind, Ok(parts)))
}

/// Says what the join made of a file's parts.
pub(super) fn conclude(mut report: FileReport, parts: &[Part]) -> FileReport {
    let is_used = parts.is_empty() || parts.iter().any(|part| part.used);
    let mut sentences: Vec<&Sentence> = Vec::new();
    let notes = parts.iter().filter(|part| part.used).filter_map(|part| part.reading.note.as_ref());
    let remark = parts.iter().rev().filter(|part| part.used == is_used).find_map(|part| part.remark.as_ref());
    let unused = parts.iter().filter(|part| !part.used).find_map(|part| part.remark.as_ref());
    for sentence in notes.take(2).chain(remark.or(unused)) {
        if !sentences.contains(&sentence) {
            sentences.push(sentence);
        }
    }
    let text = sentences.into_iter().fold(Sentence::default(), Sentence::then);
    if !is_used {
        let text = if text.is_empty() { say!("It adds nothing to the other files.") } else { text };
        report.problem = Some(Gap::new(text));
    } else if !text.is_empty() {
        report.note = Some(text);
    }
    report
}
