//! No cut, reordering or added file turns a diagnosis that is not clear into an all-clear.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use whyreplace::report::wire::Report;

use super::report;
use crate::support::outputs::seeded;
use crate::support::{cases, cases_folder, file, files_of, recorded, unit_cases};

/// Each file's name and text.
type Files = Vec<(String, String)>;

static ALL: LazyLock<Vec<Files>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for case in cases().into_iter().chain(unit_cases()) {
        let names = files_of(&case);
        if names.iter().all(|name| cases_folder().join(&case).join(name).is_file()) {
            all.push(names.into_iter().map(|name| (name.clone(), recorded(&format!("{case}/{name}")))).collect());
        }
    }
    all
});

static NOT_CLEAR: LazyLock<Vec<&Files>> = LazyLock::new(|| ALL.iter().filter(|files| !is_clear(files)).collect());

fn diagnose(files: &Files) -> Report {
    report(files.iter().map(|(name, text)| file(name, text.as_str())).collect())
}

fn is_clear(files: &Files) -> bool {
    diagnose(files).verdict.outcome.is_all_clear()
}

/// Nothing can show that a log went on after a whole run, so such a cut leaves a true log of that run.
fn ends_with_a_whole_run(log: &str) -> bool {
    let ends = ["unchanged", "to create", "to update", "are needed.", "configuration.", "to destroy.", "Duration:"];
    let mut last_lines = log.lines().rev().filter(|line| !line.trim().is_empty()).take(4);
    last_lines.any(|line| ends.iter().any(|end| line.contains(end)))
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_cut(case: Index, which: Index, at: Index) {
        let mut files = (*case.get(&NOT_CLEAR)).clone();
        let (name, text) = which.get_mut(&mut files);
        text.truncate(text.floor_char_boundary(at.index(text.len().max(1))));
        let (is_exempt, cut) = (!name.contains(".json") && ends_with_a_whole_run(text), text.clone());
        prop_assert!(is_exempt || !is_clear(&files), "{}", cut);
    }

    #[test]
    fn no_added_file_in_any_order(case: Index, other: Index, which: Index, cut: Option<Index>, turn: Index, reverse: bool) {
        let mut files = (*case.get(&NOT_CLEAR)).clone();
        let awaited_a_run = diagnose(&files).verdict.gaps.iter().any(|gap| gap.starts_with("What the next run will do"));
        let (name, mut text) = which.get(other.get::<Files>(&ALL)).clone();
        if let Some(cut) = cut {
            text.truncate(text.floor_char_boundary(cut.index(text.len().max(1))));
        }
        files.push((name, text));
        let in_order = diagnose(&files);
        // The run of the same unit is what such a diagnosis asks for.
        let got_its_run = awaited_a_run && in_order.units.len() == 1;
        prop_assert!(got_its_run || !in_order.verdict.outcome.is_all_clear(), "{:?}", in_order.files);

        let turn = turn.index(files.len());
        files.rotate_left(turn);
        if reverse {
            files.reverse();
        }
        prop_assert_eq!(diagnose(&files).units, in_order.units);
    }
}
