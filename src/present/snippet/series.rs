//! The steps of a fix for people: a snippet that serves many resources once, and only the first of many like steps.

use foldhash::HashMap;

use super::{Dialect, render};
use crate::report::view::SpelledStep;
use crate::sealed::{Sentence, Step, StepShape, Target, say};

/// How much there is room for. Only what repeats for each resource is ever cut.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// Like steps are all shown if they take up to about this many lines.
    lines: usize,
    /// Otherwise this many of them are.
    sample: usize,
    /// How many resources are named beside one snippet.
    names: usize,
    /// How many edits are spelled, to see which come out the same.
    compared: usize,
}

impl Room {
    pub(crate) const BRIEF: Self = Self { lines: 25, sample: 3, names: 10, compared: 500 };
    pub(crate) const PAGE: Self = Self { lines: 150, sample: 20, names: 30, compared: 100 };
    pub(crate) const ALL: Self = Self { lines: usize::MAX, sample: 0, names: usize::MAX, compared: usize::MAX };
}

/// A step, and the further resources for which it comes out the same.
struct SharedStep<'a> {
    step: &'a Step,
    shape: Option<StepShape<'a>>,
    others: Vec<&'a Target>,
}

/// The steps of one shape.
#[derive(Default)]
struct Series {
    lines_of_part: usize,
    parts: usize,
    shown_parts: usize,
    last_shown: usize,
}

pub(crate) fn spell(steps: &[Step], room: Room, dialect: Dialect<'_>) -> Vec<SpelledStep> {
    let shared = share_snippets(steps, room, dialect);
    let mut places = HashMap::default();
    let mut all_series: Vec<Series> = Vec::new();
    let mut series_of = Vec::with_capacity(shared.len());
    for run in shared.chunk_by(|one, next| one.shape == next.shape) {
        let place = *places.entry(&run[0].shape).or_insert(all_series.len());
        if place == all_series.len() {
            all_series.push(Series { lines_of_part: lines_of_part(run[0].step, dialect), ..Series::default() });
        }
        all_series[place].parts += run.iter().map(|shared| parts(shared.step)).sum::<usize>();
        series_of.extend(run.iter().map(|_| place));
    }
    let mut spelled: Vec<SpelledStep> = Vec::new();
    for (SharedStep { step, shape, others }, place) in shared.iter().zip(series_of) {
        let series = &mut all_series[place];
        let is_cut = shape.is_some() && series.lines_of_part * series.parts > room.lines;
        let taken = if is_cut { parts(step).min(room.sample - series.shown_parts) } else { parts(step) };
        if taken == 0 && is_cut {
            spelled[series.last_shown].more_alike += parts(step) + others.len();
            continue;
        }
        (series.shown_parts, series.last_shown) = (series.shown_parts + taken, spelled.len());
        let mut next = match step {
            Step::AddBlocks(blocks) => render(&Step::AddBlocks(blocks[..taken].to_vec()), dialect),
            _ => render(step, dialect),
        };
        let named = &others[..others.len().min(room.names)];
        next.text.extend(dialect.wording.rich(&same_for(named, dialect)));
        next.more_alike = parts(step) - taken + others.len() - named.len();
        spelled.push(next);
    }
    spelled
}

fn parts(step: &Step) -> usize {
    if let Step::AddBlocks(blocks) = step { blocks.len() } else { 1 }
}

/// In Markdown, where a step has its words and a fence.
fn lines_of_part(step: &Step, dialect: Dialect<'_>) -> usize {
    const BLOCK: usize = 5;
    const AROUND_CODE: usize = 3;
    match step {
        Step::AddBlocks(_) => BLOCK,
        _ => AROUND_CODE + render(step, dialect).snippet.map_or(0, |snippet| snippet.code.lines().count()),
    }
}

fn share_snippets<'a>(steps: &'a [Step], room: Room, dialect: Dialect<'_>) -> Vec<SharedStep<'a>> {
    let mut shared: Vec<SharedStep<'a>> = Vec::new();
    let mut first_with = HashMap::default();
    for (place, step) in steps.iter().enumerate() {
        let shape = step.shape();
        match step {
            Step::SetOptions { target, .. } | Step::SetInput { target, .. } if place < room.compared => {
                let SpelledStep { resource, snippet, .. } = render(step, dialect);
                let edit = (shape.clone(), resource.is_some(), snippet.map(|snippet| snippet.code));
                let first = *first_with.entry(edit).or_insert(shared.len());
                if let Some(first) = shared.get_mut(first) {
                    first.others.push(target);
                    continue;
                }
            }
            // An edit must not move to before a command.
            Step::Run(_) => first_with.clear(),
            _ => {}
        }
        shared.push(SharedStep { step, shape, others: Vec::new() });
    }
    shared
}

fn same_for(targets: &[&Target], dialect: Dialect<'_>) -> Sentence {
    let places = targets.iter().map(|target| dialect.place(target));
    places.reduce(|named, next| say!("{}, {}", named, next)).map(|all| say!(" Do the same for {}.", all)).into()
}
