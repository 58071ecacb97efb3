//! Follows each cascade up to its first causes.

use super::Cause;

/// More first causes than this are not tracked for one resource.
const MAX_ROOTS: usize = 4;

/// Sets the `roots` of every [`Cause::Cascade`].
pub(super) fn fill_in(causes: &mut [Vec<Cause>]) {
    let roots_by_change = roots_by_change(causes);
    for (index, own_causes) in causes.iter_mut().enumerate() {
        for cause in own_causes {
            let Cause::Cascade { feeds, roots, .. } = cause else { continue };
            for feed in feeds {
                match &roots_by_change[feed.upstream] {
                    Some(above) => roots.extend(above),
                    None => roots.push(feed.upstream),
                }
            }
            keep_first_few(roots);
            // Guessed links can form a circle, which explains nothing.
            if roots.contains(&index) {
                *cause = Cause::Unexplained;
            }
        }
    }
}

/// Goes upstream before downstream, and without recursion: a chain can be as long as the stack.
fn roots_by_change(causes: &[Vec<Cause>]) -> Vec<Option<Vec<usize>>> {
    let mut found: Vec<Option<Vec<usize>>> = vec![None; causes.len()];
    let mut entered = vec![false; causes.len()];
    let mut pending: Vec<_> = (0..causes.len()).rev().filter(|&index| !causes[index].is_empty()).collect();
    while let Some(index) = pending.pop() {
        let upstreams = upstreams(&causes[index]);
        if !entered[index] {
            // It comes up again once its upstreams are done.
            entered[index] = true;
            pending.push(index);
            pending.extend(upstreams.iter().filter(|&&upstream| !entered[upstream]));
        } else if found[index].is_none() {
            let mut roots = Vec::new();
            for upstream in upstreams {
                roots.extend_from_slice(found[upstream].as_deref().unwrap_or_default());
            }
            if roots.is_empty() {
                roots.push(index);
            }
            keep_first_few(&mut roots);
            found[index] = Some(roots);
        }
    }
    found
}

/// None for a change that has a cause of its own.
fn upstreams(causes: &[Cause]) -> Vec<usize> {
    match causes {
        [Cause::Cascade { feeds, .. }] => feeds.iter().map(|feed| feed.upstream).collect(),
        [Cause::Provider { provider: Some(provider) }] => vec![*provider],
        _ => Vec::new(),
    }
}

fn keep_first_few(roots: &mut Vec<usize>) {
    roots.sort();
    roots.dedup();
    roots.truncate(MAX_ROOTS);
}
