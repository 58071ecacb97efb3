//! The rows, blocks and errors of one phase, gathered into the steps that the JSON forms would hold.

use foldhash::{HashMap, HashSet};

use super::block::Block;
use super::errors::Errors;
use super::frame::{self, Frame};
use super::row::Row;
use super::{Lines, log};
use crate::catalog::{ErrorKind, classify_error};
use crate::input::join::{SOME_PROJECT, SOME_STACK, short_type};
use crate::input::pulumi::{Op, Phase, Step, bare, facts};
use crate::input::{Part, advice};
use crate::model::pulumi::{STACK_TYPE, Urn};
use crate::model::{Detail, FileKind, FileText, Path, PathDiff, Progress, Resource, Value};

/// How far a tree indents each level.
const LEVEL_WIDTH: usize = 3;

#[derive(Default)]
pub(super) struct Section<'a> {
    pub(super) errors: Errors,
    stack: Option<String>,
    project: Option<String>,
    has_heading: bool,
    /// `None` until something shows whether the command was `refresh`.
    is_refresh: Option<bool>,
    applied: bool,
    counts: Option<Vec<(Op, usize)>>,
    blocks: Vec<Block<'a>>,
    rows: Vec<Listed>,
    /// Where in `rows` each resource's steps are: a step is printed again whenever its status changes.
    places: HashMap<[String; 3], Vec<usize>>,
    /// The rows above the latest one in the tree, with their columns.
    ancestors: Vec<(usize, String)>,
}

/// A step from the progress display. `identity` is the ancestors' types, the type and the name.
struct Listed {
    identity: [String; 3],
    step: Step,
    retains: bool,
    is_verdict: bool,
}

impl<'a> Section<'a> {
    pub(super) fn has_counts(&self) -> bool {
        self.counts.is_some()
    }

    pub(super) fn ends_at(&self, frame: &Frame<'_>) -> bool {
        matches!(frame, Frame::Heading { .. }) || matches!(frame, Frame::TableHeader { .. }) && self.has_counts()
    }

    pub(super) fn add_frame(&mut self, frame: Frame<'_>, lines: &mut Lines<'_>) {
        self.errors.interrupt();
        match frame {
            Frame::Heading { stack, applied, is_refresh } => {
                self.project.take_if(|_| self.stack.as_deref() != Some(stack));
                (self.stack, self.has_heading) = (Some(stack.to_owned()), true);
                (self.applied, self.is_refresh) = (applied, Some(is_refresh));
            }
            Frame::TableHeader { applied } => {
                self.applied = applied;
                (self.rows, self.places) = Default::default();
            }
            Frame::RefreshHint => self.is_refresh = self.is_refresh.or(Some(true)),
            Frame::Counts => self.counts = frame::counts(lines).or(self.counts.take()),
            Frame::Outputs => frame::skip_outputs(lines),
            Frame::Other => {}
        }
    }

    pub(super) fn add_block(&mut self, block: Block<'a>) {
        self.errors.interrupt();
        if let Some(urn) = block.urn.and_then(Urn::parse).filter(|_| self.blocks.is_empty()) {
            (self.stack, self.project) = (Some(urn.stack.to_owned()), Some(urn.project.to_owned()));
        }
        if !block.kind.is_empty() {
            self.blocks.push(block);
        }
    }

    pub(super) fn add_row(&mut self, row: &Row<'_>) {
        self.errors.interrupt();
        if let Some(error) = row.error() {
            self.errors.add_from_row(row.kind, row.name, error);
        }
        if let Some(stack) = self.stack.as_ref().filter(|_| row.kind == STACK_TYPE && self.project.is_none()) {
            self.project = row.name.strip_suffix(stack).and_then(|rest| rest.strip_suffix('-')).map(str::to_owned);
        }
        // A preview also says "refreshing" and "running".
        let is_real = row.progress != Progress::Planned && !matches!(row.op, Op::Same | Op::Refresh | Op::Read);
        self.applied |= is_real && !self.has_heading;
        let identity = [self.ancestors_of(row), row.kind.to_owned(), row.name.to_owned()];
        let places = self.places.entry(identity.clone()).or_default();
        let latest = places.last().and_then(|&at| self.rows.get(at)).map(|listed| &listed.step);
        let is_verdict = latest.is_some_and(|step| step.op == Op::Refresh && step.progress == Progress::Started)
            && matches!(row.op, Op::Update | Op::Delete)
            && row.progress != Progress::Started;
        let is_again =
            |&at: &usize| self.rows.get(at).is_some_and(|own| (own.step.op, own.is_verdict) == (row.op, is_verdict));
        let at = places.iter().copied().find(is_again).unwrap_or_else(|| {
            let step = Step::new(row.op, FileText::default());
            self.rows.push(Listed { identity, step, retains: row.retains, is_verdict });
            places.push(self.rows.len() - 1);
            self.rows.len() - 1
        });
        if let Some(listed) = self.rows.get_mut(at) {
            describe(&mut listed.step, row);
        }
    }

    fn ancestors_of(&mut self, row: &Row<'_>) -> String {
        while self.ancestors.pop_if(|(column, _)| *column + LEVEL_WIDTH > row.column).is_some() {}
        if self.ancestors.last().is_some_and(|(column, _)| column + LEVEL_WIDTH != row.column) {
            self.ancestors.clear();
        }
        let kinds = self.ancestors.iter().map(|(_, kind)| kind.as_str()).filter(|&kind| kind != STACK_TYPE);
        let chain = kinds.collect::<Vec<_>>().join("$");
        self.ancestors.push((row.column, row.kind.to_owned()));
        chain
    }

    /// Ends the phase and starts the next, of the same stack. `None` when it held nothing.
    pub(super) fn finish(&mut self) -> Option<Part> {
        let is_refresh = self.is_refresh.unwrap_or_else(|| self.looks_like_refresh());
        let next = Self { stack: self.stack.clone(), project: self.project.clone(), ..Self::default() };
        let mut ended = std::mem::replace(self, next);
        let failures = std::mem::take(&mut ended.errors).finish();
        let kind = if failures.is_empty() { FileKind::PulumiText } else { FileKind::Log };
        let has_steps = !ended.blocks.is_empty()
            || ended.rows.iter().any(|row| row.step.op != Op::Same || row.identity[1] == STACK_TYPE);
        if !has_steps && !(ended.has_heading && (ended.has_counts() || kind == FileKind::Log)) {
            // The command's line comes before its heading.
            self.is_refresh = ended.is_refresh;
            return (kind == FileKind::Log).then(|| log(failures));
        }
        let (applied, counts) = (ended.applied, ended.counts.take());
        let mut phase = Phase { failures, is_refresh, applied, counts, detail: Detail::Text, ..Phase::default() };
        let has_heading = ended.has_heading;
        let has_blocks = !ended.blocks.is_empty();
        let guessed = ended.add_steps(&mut phase);
        if has_blocks && applied {
            place_errors(&mut phase, &guessed);
        }
        let is_unfinished =
            |step: &Step| step.progress == Progress::Started && !matches!(step.op, Op::Same | Op::Refresh | Op::Read);
        phase.whole = has_heading && phase.counts.is_some() && !phase.steps.iter().any(is_unfinished);
        phase.may_hide_drift = !is_refresh;
        phase.gaps.extend(phase.steps.iter().any(|step| step.op == Op::Replace).then(advice::text_is_thin));
        Some(Part { guessed, ..Part::new(kind, phase.into_reading()) })
    }

    /// For an excerpt that has lost its heading.
    fn looks_like_refresh(&self) -> bool {
        let is_real = |row: &Listed| !row.is_verdict && !matches!(row.step.op, Op::Same | Op::Refresh);
        let mut changed = self.blocks.iter().filter(|block| !matches!(block.op, Op::Same | Op::Refresh)).peekable();
        let has_sign = changed.peek().is_some() || self.rows.iter().any(|row| row.step.op == Op::Refresh);
        has_sign
            && changed.all(|block| matches!(block.op, Op::Update | Op::Delete) && block.shows_only_outputs())
            && (!self.blocks.is_empty() || !self.rows.iter().any(is_real))
            && !(self.applied && self.blocks.iter().any(|block| block.op == Op::Delete))
    }

    /// Gives the URNs that had to be guessed. A block says more than a row, so it takes the place of its resource's.
    fn add_steps(self, phase: &mut Phase) -> HashSet<FileText> {
        let mut guessed = HashSet::default();
        let (stack, project) =
            (self.stack.as_deref().unwrap_or(SOME_STACK), self.project.as_deref().unwrap_or(SOME_PROJECT));
        let mut guess = |ancestors: &str, kind: &str, name: &str| {
            let urn = FileText::from(Urn { stack, project, ancestors, kind, name }.spell());
            guessed.insert(urn.clone());
            urn
        };
        let urns = self.blocks.iter().filter_map(|block| Urn::parse(block.urn?));
        let in_blocks: HashSet<_> = urns.map(|urn| (short_type(urn.kind), urn.name.to_owned())).collect();
        for Listed { identity: [ancestors, kind, name], mut step, retains, is_verdict } in self.rows {
            step.urn = guess(&ancestors, &kind, &name);
            step.old = retains.then(|| side(&step.urn, false, true));
            if !in_blocks.contains(&(kind, name)) {
                place(step, is_verdict, phase);
            }
        }
        for block in self.blocks {
            let urn = block.urn.map_or_else(|| guess("", block.kind, block.id.unwrap_or("<name>")), FileText::from);
            add_block(block, urn, phase);
        }
        guessed
    }
}

/// `--diff` prints an error without its resource. Only a create finds its object there already, so one create settles it.
fn place_errors(phase: &mut Phase, guessed: &HashSet<FileText>) {
    let creates = |step: &&mut Step| matches!(step.op, Op::Create | Op::CreateReplacement | Op::Replace);
    let mut creates = phase.steps.iter_mut().filter(creates);
    let Some(first) = creates.next() else { return };
    if guessed.contains(&first.urn) || creates.any(|other| other.urn != first.urn) {
        return;
    }
    for failure in phase.failures.iter_mut().filter(|failure| failure.resource.is_none() && failure.name.is_none()) {
        if classify_error(&failure.message).is_some_and(|known| known.kind == ErrorKind::AlreadyExists) {
            (failure.resource, first.progress) = (Some(first.urn.clone()), Progress::Failed);
        }
    }
}

fn describe(step: &mut Step, row: &Row<'_>) {
    if step.progress != Progress::Failed {
        step.progress = row.progress;
    }
    let keys: Vec<_> = row.changed_keys().collect();
    // These two are options that the display lists among the properties.
    if keys == ["provider"] && step.op != Op::Update {
        step.keys = vec![Path::key("provider")];
    } else if !keys.is_empty() {
        step.diffs = keys.into_iter().filter(|key| !["provider", "protect"].contains(key)).map(Path::key).collect();
    }
}

fn place(step: Step, is_verdict: bool, phase: &mut Phase) {
    let is_verdict = is_verdict || phase.is_refresh && matches!(step.op, Op::Update | Op::Delete);
    if is_verdict { &mut phase.verdicts } else { &mut phase.steps }.push(step);
}

fn side(urn: &FileText, protected: bool, retains: bool) -> Box<Resource> {
    let mut resource = bare(urn);
    if let Some(facts) = facts(&mut resource) {
        (facts.protect, facts.retain_on_delete) = (protected, retains);
    }
    resource
}

fn add_block(block: Block<'_>, urn: FileText, phase: &mut Phase) {
    let is_verdict = block.op == Op::Refresh || phase.is_refresh;
    let printed = if is_verdict && block.properties.changed.is_empty() { block.outputs } else { block.properties };
    // Under `--refresh`, a step keeps that name whatever it found.
    let op = match block.op {
        Op::Refresh if printed.changed.is_empty() => Op::Refresh,
        Op::Refresh if printed.new.is_empty() && printed.old.get("id").is_some() => Op::Delete,
        Op::Refresh => Op::Update,
        op => op,
    };
    let make_side = |values: Value, id: Option<&str>, provider: Option<&str>| {
        let mut side = side(&urn, block.protected, block.retains);
        (side.id, side.provider) = (id.map(FileText::from), provider.map(FileText::from));
        if !printed.changed.is_empty() || !values.is_empty() {
            *if is_verdict { &mut side.outputs } else { &mut side.inputs } = values.into();
        }
        Some(side)
    };
    let (old_provider, new_provider) = block.providers.unzip();
    let mut step = Step::new(op, urn.clone());
    step.old = make_side(printed.old, block.id, old_provider);
    step.new = make_side(printed.new, block.id.filter(|_| is_verdict || op == Op::Import), new_provider);
    if old_provider != new_provider && printed.changed.is_empty() && op != Op::Update {
        step.keys = vec![Path::key("provider")];
    }
    let diff = |path| PathDiff { path, forces_replace: false };
    step.diffs = printed.changed.iter().map(|path| path.truncated(1)).collect();
    step.diffs.dedup();
    step.detailed = is_verdict.then(|| printed.changed.into_iter().map(diff).collect());
    if phase.applied {
        step.progress =
            if phase.failures.is_empty() && phase.counts.is_some() { Progress::Done } else { Progress::Started };
    }
    place(step, is_verdict && matches!(op, Op::Update | Op::Delete), phase);
}
