//! Lists and diffs that several rules show.

use super::{DiffRow, Evidence, RowRole};
use crate::sealed::model::{Drift, Path, Sentence};

/// How many resources a piece of evidence names.
pub(super) const MAX_NAMED: usize = 50;

/// `None` for a list without items.
pub(super) fn listing(
    title: impl Into<Sentence>,
    items: impl IntoIterator<Item = impl Into<Sentence>>,
) -> Option<Evidence> {
    let items: Vec<_> = items.into_iter().map(Into::into).collect();
    if items.is_empty() {
        return None;
    }
    Some(Evidence::list(title.into(), items))
}

/// What the state had and what the refresh found, at these paths.
pub(super) fn drift_rows(drift: &Drift, paths: &[&Path]) -> Option<Evidence> {
    let stored = &drift.stored;
    let found = drift.found.as_ref().filter(|found| found.outputs.is_known())?;
    let mut rows = Vec::new();
    for path in paths {
        let before = stored.outputs.at(path).or(stored.inputs.at(path));
        let after = found.outputs.at(path).or(found.inputs.at(path));
        rows.push(DiffRow::new(&[stored, found], path, before, after, RowRole::Differs));
    }
    Some(Evidence::rows(rows, 0))
}
