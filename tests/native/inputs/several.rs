//! Several files of one unit: each is used, or says why not.

use whyreplace::report::wire::{Outcome, Report};

use super::{actions, alone, case, json, named, report};
use crate::support::{Findings, file};

/// Each file is named by its path among the cases, and comes with the number of its drop.
fn dropped(files: &[(&str, u32)]) -> Report {
    report(files.iter().map(|&(path, drop)| crate::support::in_drop(drop, file(path, case(path)))).collect())
}

fn problem<'a>(report: &'a Report, name: &str) -> &'a str {
    named(report, name).problem.as_deref().unwrap_or_default()
}

#[test]
fn the_same_file_twice_counts_once() {
    let preview = case("rename/preview.json");
    let got = report(vec![file("b", preview.clone()), file("a", preview)]);
    assert_eq!((got.changes.len(), problem(&got, "a")), (2, ""));
    assert!(problem(&got, "b").contains("the same as `a`"));
}

#[test]
fn the_stream_adds_what_the_document_hides() {
    let got = dropped(&[("pending-delete/preview.json", 0), ("pending-delete/events.jsonl", 0)]);
    assert_eq!(got.changes[0].action, "delete-leftover");
    assert!(got.files.iter().all(|file| file.problem.is_none()));
}

#[test]
fn a_failed_update_keeps_the_previews_changes_in_any_order() {
    let preview = "api-version-under-component/preview.json";
    for attempt in ["api-version-under-component/up.jsonl", "api-version-under-component/error.log"] {
        for (first, second) in [(0, 0), (0, 1), (1, 0)] {
            let got = dropped(&[(preview, first), (attempt, second)]);
            assert_eq!(actions(&got), actions(&alone(case(preview))));
            assert!(got.has("type-changed") && got.verdict.text.contains("failed"), "{attempt}: {}", got.verdict.text);
        }
    }
}

#[test]
fn a_renamed_project_is_one_stack_even_when_its_preview_is_cut_off() {
    let preview = case("project-renamed/preview.json");
    for end in [preview.len(), preview.find(r#""op": "delete""#).unwrap()] {
        let got = report(vec![file("export", case("project-renamed/export.json")), file("preview", &preview[..end])]);
        assert_eq!(problem(&got, "export"), "");
    }
}

#[test]
fn two_exports_are_compared_older_against_newer() {
    let older = case("real-drift/export.json");
    let mut newer = json(&older);
    newer["deployment"]["manifest"]["time"] = "2099-01-01T00:00:00+02:00".into();
    let resources = newer["deployment"]["resources"].as_array_mut().unwrap();
    let queue = resources.iter_mut().find(|entry| entry["type"] == "aws:sqs/queue:Queue").unwrap();
    queue["outputs"]["visibilityTimeoutSeconds"] = 999.into();
    for drop in [0, 1] {
        let got = report(vec![crate::support::in_drop(drop, file("a", older.clone())), file("b", newer.to_string())]);
        assert_eq!(got.only("real-drift").paths, ["visibilityTimeoutSeconds"]);
        assert!(named(&got, "a").note.as_ref().unwrap().contains("older than `b`"));
        assert_eq!(got.verdict.outcome, Outcome::Unknown);
    }
}

#[test]
fn one_state_in_two_forms_is_not_compared_with_itself() {
    let got = dropped(&[("rename/export.json", 0), ("rename/checkpoint.json", 0)]);
    assert_eq!(got.files.iter().filter(|file| problem(&got, &file.name).contains("same moment")).count(), 1);
}

#[test]
fn the_refresh_that_shows_the_drift_is_used() {
    let got = dropped(&[("deleted-outside/refresh.json", 1), ("deleted-outside/refresh.jsonl", 0)]);
    assert!(got.has("real-drift") && !problem(&got, "deleted-outside/refresh.json").is_empty());
}
