//! The last stage: decides which of the files' records are used, and says why. Files come in an order that depends
//! on their content alone, latest drop first, and a tie goes to the first.

mod addresses;
mod failures;
mod foreign;
mod mismatch;
mod part;
mod refreshes;
mod remarks;
mod runs;
mod states;
mod terraform;
mod thin;

use crate::sealed::catalog::Catalog;
use crate::sealed::input::reading::{ReadFile, Record};
use crate::sealed::model::{Engine, FileKind, FileReport, FileText, Stack, say};
use part::{FilePart, best};

#[derive(Default)]
pub(super) struct Joined {
    pub(super) stack: Stack,
    /// The JSON of the Pulumi state in use, if it is whole.
    pub(super) state_text: Option<FileText>,
    /// The JSON of a hand-over bundle, when that is what is to be shown.
    pub(super) bundle: Option<FileText>,
}

pub(super) fn join(files: Vec<ReadFile>, catalog: &Catalog) -> Joined {
    let mut parts = Vec::new();
    let mut reports = Vec::new();
    for ReadFile { index, name, drop, contents } in files {
        let mut report = FileReport { index, name, kind: contents.kind, problem: None, note: None };
        let first_part = parts.len();
        match contents.records {
            Ok(records) => {
                for Record { kind, reading } in records {
                    parts.push(FilePart { kind, reading, file: report.name.clone(), drop, remark: None, used: false });
                }
            }
            Err(problem) => report.problem = Some(problem),
        }
        reports.push((report, first_part..parts.len()));
    }
    let mut joined = match choose_bundle(&mut parts) {
        Some(bundle) => Joined { bundle: parts[bundle].reading.json.take(), ..Joined::default() },
        None => join_parts(&mut parts, catalog),
    };
    for (mut report, own_parts) in reports {
        remarks::add_to(&mut report, &parts[own_parts]);
        joined.stack.files.push(report);
    }
    joined.stack.files.sort_by(|a, b| a.name.cmp(&b.name));
    joined
}

fn join_parts(parts: &mut [FilePart], catalog: &Catalog) -> Joined {
    let mismatches = foreign::set_aside(parts);
    let mut stack = Stack { engine: engine(parts), mismatches, ..Stack::default() };
    addresses::resolve(parts);
    failures::drop_mended(parts);
    terraform::compare_with_plan(parts);
    let run_at = runs::choose(parts, &mut stack);
    stack.refresh = refreshes::choose(parts);
    let state_at = states::choose(parts, run_at, &mut stack);
    if let Some(run) = &mut stack.run {
        thin::complete(run, stack.state.as_ref(), catalog);
    }
    stack.failures = failures::collect(parts);
    add_version_and_gaps(parts, &mut stack);
    let state_text = state_at.and_then(|at| parts[at].reading.json.take());
    Joined { stack, state_text, bundle: None }
}

/// A bundle is a finished diagnosis, so it cannot be joined: it is shown when no other file is as recent.
fn choose_bundle(parts: &mut [FilePart]) -> Option<usize> {
    let latest = best(parts, |_, part| Some((part.drop, part.kind != FileKind::Bundle)))?;
    if parts[latest].kind != FileKind::Bundle {
        for bundle in parts.iter_mut().filter(|part| part.kind == FileKind::Bundle) {
            bundle.remark = Some(say!("The other files were diagnosed instead. Give a bundle on its own to see it."));
        }
        return None;
    }
    parts[latest].used = true;
    let name = parts[latest].file.clone();
    for other in parts.iter_mut().filter(|part| !part.used) {
        other.remark = Some(say!("The hand-over bundle {} is shown, and cannot be combined with other files.", &name));
    }
    Some(latest)
}

/// Both write `terraform_version`, so one sign of OpenTofu settles it.
fn engine(parts: &[FilePart]) -> Engine {
    if parts.iter().any(|part| part.reading.engine == Some(Engine::OpenTofu)) {
        return Engine::OpenTofu;
    }
    parts.iter().find_map(|part| part.reading.engine).unwrap_or_default()
}

fn add_version_and_gaps(parts: &mut [FilePart], stack: &mut Stack) {
    for part in parts.iter_mut().filter(|part| part.used || part.reading.is_only_a_version()) {
        part.used = true;
        if stack.running_cli.is_none() {
            stack.running_cli = part.reading.running_cli.take();
        }
        for gap in part.reading.gaps.drain(..) {
            if !stack.gaps.contains(&gap) {
                stack.gaps.push(gap);
            }
        }
    }
}
