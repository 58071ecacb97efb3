//! Sorts Terragrunt's interleaved log into its units.

mod line;
mod remarks;

use foldhash::HashMap;
use itertools::Itertools;

use super::section::{Expected, Origin, Section, UnitTally};
use crate::sealed::input::decode::{Prefixed, without_escapes};
use crate::sealed::model::FileText;
use line::{LogLine, Speaker};
use remarks::{RunRemarks, UnitRemark};

/// Each is in the output of nearly every run of the engine.
const SIGNS_OF_A_RUN: [&str; 7] = [
    ": Refreshing state...",
    " the following actions",
    "Plan: ",
    "No changes. ",
    " complete! Resources: ",
    "\"change_summary\"",
    "\"format_version\"",
];
/// The place of the lines that name no unit.
const UNNAMED: usize = 0;
/// Bounds the search for a unit by the end of its path.
const MAX_FOLDERS: usize = 32;

#[derive(Default)]
struct UnitOutput {
    name: String,
    text: String,
    has_standard_output: bool,
    complaint: String,
    expected: Expected,
}

struct UnitLog {
    /// In the order in which they first speak.
    units: Vec<UnitOutput>,
    places: HashMap<String, usize>,
    remarks: RunRemarks,
}

/// Adds to `tally` the units that the log counts. Any other section is given back as it is.
pub(super) fn split(section: Section, tally: &mut UnitTally) -> Vec<Section> {
    if !section.text.lines().any(|line| is_telling(&Prefixed::parse(&without_escapes(line)))) {
        return vec![section];
    }
    let mut log = UnitLog { units: Vec::new(), places: HashMap::default(), remarks: RunRemarks::default() };
    log.place("");
    for line in section.text.lines() {
        log.add_line(&Prefixed::parse(&without_escapes(line)));
    }
    let own = log.apply_remarks();
    tally.all = tally.all.max(own.all);
    tally.stopped = tally.stopped.max(own.stopped);
    log.into_sections(&section.origin)
}

/// Other programs also print a level, or a name in brackets.
fn is_telling(line: &Prefixed<'_>) -> bool {
    let is_prefixed_run = line::split_unit(line.text).is_some_and(|(_, text)| shows_run(text));
    let message = LogLine::parse(line);
    let lists_unit = message.as_ref().and_then(|message| remarks::listed_unit(message.text.lines().next()?)).is_some();
    let lists_group = line.text.contains(" will be processed in the following order");
    let is_remark = lists_unit || lists_group || remarks::is_summary_title(line.text);
    is_remark || line::names_engine(line) || (is_prefixed_run && message.is_some())
}

fn shows_run(text: &str) -> bool {
    SIGNS_OF_A_RUN.iter().any(|sign| text.contains(sign))
}

/// The engine runs in a copy of the unit, below its folder.
fn unit_name(path: &str) -> &str {
    let folder = path.split(".terragrunt-cache").next().unwrap_or(path).trim().trim_end_matches(['/', '\\']);
    if folder == "." { "" } else { folder.trim_start_matches("./") }
}

impl UnitLog {
    fn place(&mut self, path: &str) -> usize {
        let name = unit_name(path);
        if let Some(&at) = self.places.get(name) {
            return at;
        }
        self.places.insert(name.to_owned(), self.units.len());
        self.units.push(UnitOutput { name: name.to_owned(), ..UnitOutput::default() });
        self.units.len() - 1
    }

    /// A remark may give the whole path of a unit whose lines give only its end.
    fn known_place(&self, path: &str) -> Option<usize> {
        let name = unit_name(path);
        let tails = name.match_indices(['/', '\\']).take(MAX_FOLDERS).map(|(at, _)| &name[at + 1..]);
        let is_absolute = name.starts_with('/') || name.contains(':');
        let mut spellings = std::iter::once(name).chain(tails.filter(|_| is_absolute));
        spellings.find_map(|spelling| self.places.get(spelling).copied())
    }

    fn add_line(&mut self, line: &Prefixed<'_>) {
        let Some(LogLine { unit, speaker, text }) = LogLine::parse(line) else {
            self.add_unframed(line.text);
            return;
        };
        self.remarks.interrupt();
        let at = self.place(unit.as_deref().unwrap_or_default());
        let output = &mut self.units[at];
        match speaker {
            Speaker::Engine | Speaker::EngineAside => {
                output.has_standard_output |= speaker == Speaker::Engine;
                output.text.push_str(&text);
                // The JSON format passes output on in pieces, which need not end with a line.
                if !text.contains('\n') {
                    output.text.push('\n');
                }
            }
            Speaker::TerragruntError if at != UNNAMED => output.complaint.extend([&text, "\n"]),
            Speaker::TerragruntError => {
                let mut lines = text.lines();
                self.remarks.take_error(lines.next().unwrap_or_default());
                lines.for_each(|line| self.add_unframed(line));
            }
            Speaker::Terragrunt if at == UNNAMED => text.lines().for_each(|line| self.add_unframed(line)),
            Speaker::Terragrunt => output.text.extend([&text, "\n"]),
        }
    }

    fn add_unframed(&mut self, line: &str) {
        if !self.remarks.take(line) {
            self.units[UNNAMED].text.extend([line, "\n"]);
        }
    }

    fn apply_remarks(&mut self) -> UnitTally {
        let RunRemarks { units: remarks, mut tally, .. } = std::mem::take(&mut self.remarks);
        let is_one_unit = self.units[UNNAMED].has_standard_output;
        // Terragrunt prints its list of errors twice.
        let distinct =
            remarks.into_iter().unique_by(|it| (it.path.clone(), it.expected, it.complaint.trim().to_owned()));
        for UnitRemark { path, expected, complaint } in distinct {
            let at = match self.known_place(&path) {
                Some(at) => at,
                None if is_one_unit && expected == Expected::Anything => UNNAMED,
                None => self.place(&path),
            };
            let unit = &mut self.units[at];
            unit.expected = unit.expected.max(expected);
            unit.complaint.extend([&complaint, "\n"]);
        }
        // With `-json` or `--tf-forward-stdout` the runs name no unit, so they can only be counted.
        let has_named_output = self.units.iter().skip(1).any(|unit| unit.has_standard_output);
        if !has_named_output && shows_run(&self.units[UNNAMED].text) {
            tally.all = tally.all.max(self.units.iter().filter(|unit| unit.expected != Expected::Anything).count());
            for unit in self.units.iter_mut().filter(|unit| unit.expected == Expected::Run) {
                unit.expected = Expected::Anything;
            }
        }
        tally
    }

    fn into_sections(self, outer: &Origin) -> Vec<Section> {
        let has_named_runs = self.units.iter().skip(1).any(|unit| unit.has_standard_output);
        let mut sections = Vec::new();
        for UnitOutput { name, text, complaint, expected, .. } in self.units {
            let complaint = if complaint.trim().is_empty() { None } else { Some(complaint.into()) };
            let mut origin = Origin { expected, complaint, ..outer.clone() };
            if !name.is_empty() {
                origin.unit = Some(inner_name(outer.unit.as_ref(), &name));
            } else if !has_named_runs {
                origin.expected = expected.max(outer.expected);
                origin.complaint = origin.complaint.or(outer.complaint.clone());
            } else if origin.complaint.is_none() && outer.complaint.is_some() {
                origin.expected = Expected::StoppedRun;
            }
            sections.push(Section { text: text.into(), origin });
        }
        sections
    }
}

fn inner_name(project: Option<&FileText>, unit: &str) -> FileText {
    match project {
        Some(project) => [project, "/", unit].concat().into(),
        None => unit.into(),
    }
}
