//! Decides which of the files' readings are used, and says why. Parts come in an order that depends on their
//! content alone, latest drop first, and a tie goes to the first.

mod addresses;
mod foreign;
mod runs;
mod states;
mod terraform;
mod thin;

use std::cmp::Reverse;

pub(super) use addresses::short_type;
use foldhash::HashSet;

pub(super) use foreign::{SOME_PROJECT, SOME_STACK};

use super::{Input, Part, message};
use crate::catalog::Catalog;
use crate::model::{Completeness, Engine, Failure, FileKind, Refresh, Stack, say};

pub(super) fn join(parts: &mut [Part], catalog: &Catalog) -> Input {
    if let Some(bundle) = choose_bundle(parts) {
        return Input { bundle: parts[bundle].text.take(), ..Input::default() };
    }
    let mut stack = Stack { mismatches: foreign::set_aside(parts), ..Stack::default() };
    stack.engine = engine(parts);
    addresses::resolve(parts);
    drop_mended_failures(parts);
    terraform::compare_with_plan(parts);
    let run_at = runs::choose(parts, &mut stack);
    stack.refresh = choose_refresh(parts);
    let state_text = states::choose(parts, run_at, &mut stack).and_then(|at| parts[at].text.take());
    if let Some(run) = &mut stack.run {
        thin::complete(run, stack.state.as_ref(), catalog);
    }
    stack.failures = failures(parts);
    for part in parts.iter_mut().filter(|part| part.used || part.reading.is_only_a_version()) {
        part.used = true;
        stack.running_cli = stack.running_cli.take().or(part.reading.running_cli.take());
        for gap in part.reading.gaps.drain(..) {
            if !stack.gaps.contains(&gap) {
                stack.gaps.push(gap);
            }
        }
    }
    Input { stack, state_text, ..Input::default() }
}

/// The place of the part that `rank` puts highest, among those that it ranks at all.
fn best<K: Ord>(parts: &[Part], rank: impl Fn(usize, &Part) -> Option<K>) -> Option<usize> {
    let ranked = parts.iter().enumerate().filter_map(|(at, part)| Some((rank(at, part)?, Reverse(at))));
    ranked.max().map(|(_, Reverse(at))| at)
}

/// A bundle is a finished diagnosis, so it cannot be joined: it is shown when no other file is as recent.
fn choose_bundle(parts: &mut [Part]) -> Option<usize> {
    let latest = best(parts, |_, part| Some((part.drop, part.kind != FileKind::Bundle)))?;
    let (name, is_bundle) = (parts[latest].file.clone(), parts[latest].kind == FileKind::Bundle);
    for (at, part) in parts.iter_mut().enumerate() {
        if is_bundle && at != latest {
            part.remark =
                Some(say!("The hand-over bundle {} is shown, and cannot be combined with other files.", &name));
        } else if !is_bundle && part.kind == FileKind::Bundle {
            part.remark = Some(say!("The other files were diagnosed instead. Give a bundle on its own to see it."));
        }
    }
    parts[latest].used |= is_bundle;
    is_bundle.then_some(latest)
}

/// Both write `terraform_version`, so one sign of OpenTofu settles it.
fn engine(parts: &[Part]) -> Engine {
    let engines = || parts.iter().filter_map(|part| part.reading.engine);
    engines().find(|&engine| engine == Engine::OpenTofu).or_else(|| engines().next()).unwrap_or_default()
}

/// The errors of a preview or refresh are history once the same command, added later, went through.
fn drop_mended_failures(parts: &mut [Part]) {
    let dry_run = |part: &Part| part.reading.run.as_ref().filter(|run| !run.applied).map(|run| run.completeness);
    let refresh = |part: &Part| {
        part.reading.refresh.as_ref().filter(|_| part.reading.run.is_none()).map(|refresh| refresh.completeness)
    };
    let update = |part: &Part| part.reading.run.as_ref().filter(|run| run.applied).map(|run| run.completeness);
    for command in [dry_run, refresh, update] {
        let succeeded = parts.iter().filter(|part| command(part) == Some(Completeness::Complete));
        let latest = succeeded.map(|part| part.drop).max();
        for part in parts.iter_mut().filter(|part| command(part).is_some() && Some(part.drop) < latest) {
            part.reading.failures.clear();
        }
    }
}

fn choose_refresh(parts: &mut [Part]) -> Option<Refresh> {
    let chosen = best(parts, |_, part| {
        let refresh = part.reading.refresh.as_ref()?;
        let shows = !refresh.drifts.is_empty() || !refresh.may_hide_drift;
        let is_complete = refresh.completeness == Completeness::Complete;
        let detail = (!refresh.may_hide_drift, is_complete, Reverse(refresh.detail as u8), refresh.drifts.len());
        Some((shows, part.drop, !refresh.drifts.is_empty(), detail))
    })?;
    let (name, drop) = (parts[chosen].file.clone(), parts[chosen].drop);
    parts[chosen].used = true;
    let refresh = parts[chosen].reading.refresh.take();
    for part in parts.iter_mut().filter(|part| part.reading.refresh.is_some() && !part.used) {
        part.reading.gaps.clear();
        let reason = if part.drop < drop { "was added later" } else { "shows at least as much" };
        part.remark = (part.file != name).then(|| say!("The refresh in {} was used, which {}.", &name, reason));
    }
    refresh
}

/// Each distinct error once, without the closing lines that say only that there was one.
fn failures(parts: &mut [Part]) -> Vec<Failure> {
    let mut all = Vec::new();
    for part in parts.iter_mut().filter(|part| !part.reading.failures.is_empty()) {
        if !part.used && part.remark.is_some() {
            part.remark = part.remark.take().map(|remark| say!("Only its errors were used.").then(remark));
        }
        part.used = true;
        all.append(&mut part.reading.failures);
    }
    if all.iter().any(|failure| !message::says_nothing(&failure.message)) {
        all.retain(|failure| !message::says_nothing(&failure.message));
    }
    let is_placed = |failure: &Failure| failure.resource.is_some() || failure.name.is_some();
    let placed: HashSet<_> = all.iter().filter(|one| is_placed(one)).map(|one| one.message.clone()).collect();
    let mut seen = HashSet::default();
    all.retain(|failure| {
        let short = failure.resource.is_none().then(|| (failure.kind.clone(), failure.name.clone()));
        (is_placed(failure) || !placed.contains(&failure.message))
            && seen.insert((failure.resource.clone(), short, failure.message.clone()))
    });
    all
}
