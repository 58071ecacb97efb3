//! Chooses the refresh.

use std::cmp::Reverse;

use super::part::JoinPart;
use crate::sealed::input::part::best;
use crate::sealed::model::{Completeness, Detail, Refresh, say};

/// Earlier fields count for more.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RefreshRank {
    /// It shows drift, or could not have hidden any.
    is_conclusive: bool,
    drop: u32,
    has_drift: bool,
    hides_nothing: bool,
    is_complete: bool,
    detail: Reverse<Detail>,
    drifts: usize,
}

fn rank(part: &JoinPart) -> Option<RefreshRank> {
    let refresh = part.reading.refresh.as_ref()?;
    let has_drift = !refresh.drifts.is_empty();
    Some(RefreshRank {
        is_conclusive: has_drift || !refresh.may_hide_drift,
        drop: part.drop,
        has_drift,
        hides_nothing: !refresh.may_hide_drift,
        is_complete: refresh.completeness == Completeness::Complete,
        detail: Reverse(refresh.detail),
        drifts: refresh.drifts.len(),
    })
}

pub(super) fn choose(parts: &mut [JoinPart]) -> Option<Refresh> {
    let chosen = &mut parts[best(parts, |_, part| rank(part))?];
    chosen.used = true;
    let refresh = chosen.reading.refresh.take();
    let (name, drop) = (chosen.file.clone(), chosen.drop);
    for part in parts.iter_mut().filter(|part| part.reading.refresh.is_some() && !part.used) {
        part.reading.gaps.clear();
        let reason = if part.drop < drop { "was added later" } else { "shows at least as much" };
        part.remark =
            if part.file == name { None } else { Some(say!("The refresh in {} was used, which {}.", &name, reason)) };
    }
    refresh
}
