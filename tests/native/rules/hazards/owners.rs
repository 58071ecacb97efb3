//! Imports, lists that slide, and moves that only a log shows.

use serde_json::json;
use whyreplace::report::wire::{Outcome, Severity};

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

#[test]
fn an_import_beside_the_old_entry_destroys_in_every_form() {
    for form in ["preview.json", "events.jsonl", "preview.txt"] {
        let report = diagnose_case("pulumi/imported-beside-its-old-entry", &[form]);
        assert_eq!(report.verdict.outcome, Outcome::Destroys, "{form}");
        assert_eq!(fix_kinds(report.only("shared-physical-id"))[0], "alias", "{form}");
    }
}

#[test]
fn terraform_import_of_an_owned_id_destroys_and_of_another_id_does_not() {
    let diagnosed = |id: &str| {
        let old = planned("aws_sqs_queue.old", &["delete"], json!({ "id": "jobs", "name": "jobs" }), Value::Null);
        let values = json!({ "id": id, "name": id });
        let mut new = planned("aws_sqs_queue.new", &["no-op"], values.clone(), values);
        new.change["change"]["importing"] = json!({ "id": id });
        diagnose(&[&plan(&[&old, &new], &[])])
    };
    assert_eq!(diagnosed("jobs").only("shared-physical-id").severity, Severity::Error);
    assert!(!diagnosed("mail").has("shared-physical-id"));
}

#[test]
fn an_import_that_differs_is_no_all_clear_in_any_form() {
    for form in ["preview.json", "events.jsonl", "preview.txt"] {
        let report = diagnose_case("pulumi/import-does-not-match", &[form]);
        assert!(report.verdict.text.starts_with("The update will fail"), "{form}: {}", report.verdict.text);
        assert_eq!(report.rules(), ["import-mismatch"], "{form}");
    }
}

#[test]
fn no_alias_is_offered_between_names_that_are_both_in_use() {
    for case in ["pulumi/members-slide-down", "pulumi/members-slide-up"] {
        let report = diagnose_case(case, &["export.json", "preview.json"]);
        assert_eq!(report.verdict.outcome, Outcome::Destroys);
        assert!(report.findings.iter().all(|finding| !fix_kinds(finding).contains(&"alias")), "{case}");
    }
}

#[test]
fn a_name_is_not_free_until_the_replace_that_gives_it_up_has_ended() {
    let group = |name, physical| resource("aws:cloudwatch/logGroup:LogGroup", name, json!({ "name": physical }));
    let (old, new, taker) = (group("a", "x"), group("a", "y"), create(&group("b", "x")));
    assert!(diagnose(&[&preview(&[replace(&old, &new, &["name"]), taker.clone()])]).has("name-collision"));
    assert!(!diagnose(&[&preview(&[replace_deleting_first(&old, &new, &["name"]), taker])]).has("name-collision"));
}

#[test]
fn a_move_that_only_a_log_shows_asks_for_the_preview() {
    let report = diagnose_case("pulumi/moved-and-only-a-log", &["export.json", "error.log"]);
    assert_eq!(fix_kinds(report.only("name-collision")), ["recheck-files", "alias"]);
    assert!(report.findings.iter().all(|finding| finding.pairs.is_empty()));
}
