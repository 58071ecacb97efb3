//! Which files are one unit, and what each unit is called.

use crate::support::Sharing;
use whyreplace::InputFile;
use whyreplace::diagnosis::UnitKey;
use whyreplace::report::wire::Outcome::{Destroys, Fails, NoChanges, Unknown};

use super::{after_drops, case_file, clean_plan, destructive_plan, named, report, table_plan, units};
use crate::support::{Findings, file, recorded};

fn database() -> Vec<InputFile> {
    ["export.json", "preview.json"].map(|name| case_file(&format!("pulumi/database-replaced/{name}"))).into()
}

fn found(mut file: InputFile) -> InputFile {
    file.placement.found = true;
    file
}

#[test]
fn the_same_address_in_two_units_is_two_resources() {
    let got =
        report(vec![destructive_plan("live/a/out/plan.json", "a"), destructive_plan("live/b/out/plan.json", "b")]);
    assert_eq!(units(&got), [("a", Destroys), ("b", Destroys)]);
    assert_eq!(got.changes.iter().map(|change| &change.unit).collect::<Vec<_>>(), ["a", "b"]);
    assert_eq!(got.all("data-loss").iter().map(|finding| &finding.unit).collect::<Vec<_>>(), ["a", "b"]);
    assert!(got.verdict.text.starts_with("In `a`, the table"), "{}", got.verdict.text);
}

#[test]
fn a_unit_is_named_by_as_little_of_its_path_as_tells_it_apart() {
    let names = |paths: [&str; 2]| {
        let got = report(vec![clean_plan(paths[0], "a"), clean_plan(paths[1], "b")]);
        got.units.into_iter().map(|unit| unit.name).collect::<Vec<_>>()
    };
    assert_eq!(names(["plans/dev.json", "plans/prod.json"]), ["dev.json", "prod.json"]);
    assert_eq!(names(["x/eu/db/p.json", "x/us/db/p.json"]), ["eu", "us"]);
    assert_eq!(names(["x/p.json", "x/db/p.json"]), ["db", "p.json"]);
    assert_eq!(names(["p.json", "p.json"]), ["p.json, run 1", "p.json, run 2"]);
}

#[test]
fn equal_files_of_two_folders_are_two_units() {
    let got = report(vec![clean_plan("a/plan.json", "x"), clean_plan("b/plan.json", "x")]);
    assert_eq!(units(&got), [("a", NoChanges), ("b", NoChanges)]);
}

#[test]
fn another_engine_or_stack_that_is_added_later_clears_nothing() {
    for other in [clean_plan("plan.json", "a"), case_file("pulumi/no-changes/preview.json")] {
        let got = after_drops([database(), vec![other]]);
        assert_eq!((got.verdict.outcome, got.units.len(), &got.comparison), (Destroys, 2, &None));
        assert_eq!(got.units[0].name, "orders/dev");
    }
}

#[test]
fn the_same_ids_in_another_account_are_another_unit() {
    let other_account = file("plan.json", table_plan("carts", "2", "id"));
    let kept = file("plan.json", table_plan("carts", "1", "id").replace("1.9.0", "1.9.1"));
    assert_eq!(after_drops([vec![kept], vec![other_account]]).units.len(), 2);
    let got =
        after_drops([vec![destructive_plan("plan.json", "carts")], vec![file("b", table_plan("carts", "2", "id"))]]);
    assert_eq!(got.verdict.outcome, Destroys);
}

#[test]
fn a_bad_file_is_named_and_displaces_nothing() {
    let preview = recorded("pulumi/database-replaced/preview.json");
    let alone = report(database());
    for bad in [&preview[..preview.len() * 6 / 10], "{}", r#"{"deployment":{"name":"x"}}"#, ""] {
        let got = after_drops([database(), vec![file("pulumi/database-replaced/preview.json", bad)]]);
        assert_eq!((got.files.len(), got.units.len(), &got.comparison), (3, 2, &None), "{bad}");
        assert_eq!(got.files.iter().filter(|file| file.problem.is_none() && file.note.is_none()).count(), 2, "{bad}");
        assert!(got.units.iter().any(|unit| unit.verdict == alone.verdict), "{bad}");
    }
}

#[test]
fn two_runs_of_one_stack_given_together_are_both_kept_with_its_state() {
    let files = ["no-changes/preview.json", "rename/preview.json", "rename/export.json"];
    let got = report(files.map(|path| file(&path.replace('/', "-"), recorded(&format!("pulumi/{path}")))).into());
    assert_eq!((got.verdict.outcome, got.units.len()), (Destroys, 2));
    let gaps: Vec<_> = got.units.iter().flat_map(|unit| &unit.verdict.gaps).collect();
    assert!(gaps.iter().any(|gap| gap.contains("two units, or one unit at two moments")), "{gaps:?}");
    assert!(!gaps.iter().any(|gap| gap.contains("Add the stack export")), "{gaps:?}");
}

#[test]
fn two_previews_that_differ_only_in_a_value_are_both_kept() {
    let preview = recorded("pulumi/database-replaced/preview.json");
    let other = preview.replace(r#""allocatedStorage": 50"#, r#""allocatedStorage": 60"#);
    assert_eq!(report(vec![file("a", preview), file("b", other)]).units.len(), 2);
}

#[test]
fn a_lone_state_of_another_stack_is_a_mismatch_and_is_still_diagnosed() {
    let wrong = || case_file("pulumi/broken-state/export.json");
    let got = report(vec![wrong(), case_file("pulumi/database-replaced/preview.json")]);
    assert_eq!(got.only("inputs-mismatch").unit, "orders/dev");
    assert!(got.has("broken-state"));
    assert!(!after_drops([vec![wrong()], database()]).has("inputs-mismatch"));
}

#[test]
fn a_log_goes_to_the_unit_whose_folder_it_is_in() {
    let log = |path| {
        found(file(path, "Error: creating DynamoDB Table: operation error\n\n  with aws_dynamodb_table.this,\n"))
    };
    let plans = || [found(clean_plan("a/plan.json", "a")), found(destructive_plan("b/plan.json", "b"))];
    let got = report(plans().into_iter().chain([log("b/error.log")]).collect());
    assert_eq!(units(&got), [("b", Destroys), ("a", NoChanges)]);
    assert_eq!(got.only("run-failed").unit, "b");
    let got = report(plans().into_iter().chain([log("c/error.log")]).collect());
    assert_eq!(units(&got), [("b", Destroys), ("c", Fails), ("a", NoChanges)]);
}

#[test]
fn a_found_file_is_skipped_only_when_it_cannot_be_a_run() {
    let beside =
        |path: &str, content: &str| report(vec![found(clean_plan("a/plan.json", "a")), found(file(path, content))]);
    let got = beside("b/settings.json", r#"{"colour": "blue"}"#);
    assert_eq!((got.verdict.outcome, got.skipped, got.files.len()), (NoChanges, 1, 1));
    for (path, content) in [
        ("b/plan.json", "{}"),
        ("b/plan.json", "Initializing…"),
        ("b/other.json", ""),
        ("prod.json", "pulumi: not found"),
    ] {
        let got = beside(path, content);
        assert_eq!((got.verdict.outcome, got.skipped), (Unknown, 0), "{content}");
        assert!(
            named(&got, path).problem.is_some() && got.verdict.text.contains(path),
            "{content}: {}",
            got.verdict.text
        );
    }
}

#[test]
fn an_empty_file_beside_a_plan_asks_for_a_plan() {
    let got = report(vec![clean_plan("a.json", "a"), file("b.json", "")]);
    assert!(named(&got, "b.json").problem.as_ref().unwrap().contains("plan -out=tfplan"));
}

#[test]
fn a_binary_plan_is_skipped_only_beside_its_own_json() {
    let binary = include_bytes!("../../samples/terraform/binary.tfplan");
    let outcome =
        |json: &str, plan: &str| report(vec![found(clean_plan(json, "a")), found(file(plan, binary))]).verdict.outcome;
    for (json, plan) in
        [("dev.json", "dev.tfplan"), ("a/plan.json", "a/tfplan"), ("json/a/tfplan.json", "out/a/tfplan.tfplan")]
    {
        assert_eq!(outcome(json, plan), NoChanges, "{plan}");
    }
    for (json, plan) in [("dev.json", "prod.tfplan"), ("a/plan.json", "b/tfplan"), ("prod.eu.json", "prod.us.tfplan")] {
        assert_eq!(outcome(json, plan), Unknown, "{plan}");
    }
}

#[test]
fn two_previews_that_differ_only_in_a_generated_name_are_one_unit() {
    let files = ["preview.json", "preview-sames.json"].map(|name| case_file(&format!("pulumi/rename/{name}")));
    assert_eq!(units(&report(files.into())), [("shop/dev", Destroys)]);
}

#[test]
fn an_error_is_not_blamed_on_a_plan_that_changes_nothing() {
    let got =
        report(vec![clean_plan("dev.json", "a"), file("prod.txt", "╷\n│ Error: Error acquiring the state lock\n╵\n")]);
    assert_eq!(units(&got), [("prod.txt", Fails), ("dev.json", NoChanges)]);
}

#[test]
fn a_run_that_is_stopped_before_it_prints_anything_is_a_unit() {
    let clean = recorded("units/second-plan-cut-off/tf-text.log");
    let (clean, _) = clean.split_once("terraform_data.keepdb").unwrap();
    let outcome = |rest: &str| report(vec![file("ci.log", format!("$ terraform plan\n{clean}{rest}"))]).verdict.outcome;
    assert_eq!(outcome("Terraform has been successfully initialized!\nKilled\n"), Unknown);
    assert_eq!(outcome("##[group]Run pulumi preview\n##[error]The operation was canceled.\nCleaning up\n"), Unknown);
    assert_eq!(outcome("$ ./notify\nERROR: Job failed: exit code 1\n"), NoChanges);
}

#[test]
fn a_bundle_beside_other_files_is_one_more_unit() {
    let bundle = whyreplace::diagnose(database()).bundle(None, true).text;
    let got = after_drops([vec![file("bundle", bundle)], vec![clean_plan("plan.json", "a")]]);
    assert_eq!(units(&got), [("orders/dev", Destroys), ("plan.json", NoChanges)]);
}

#[test]
fn the_user_can_move_a_run_to_a_unit_but_not_to_another_engine() {
    let moved = || {
        let mut plan = clean_plan("new.json", "renamed");
        plan.placement.unit = Some(UnitKey { file: 0, record: 1 });
        plan
    };
    let got = report(vec![destructive_plan("old.json", "a"), moved()]);
    assert_eq!((got.verdict.outcome, got.units.len()), (NoChanges, 1));
    assert!(named(&got, "old.json").before && !got.comparison.unwrap().cleared.is_empty());
    assert_eq!(report(database().into_iter().chain([moved()]).collect()).verdict.outcome, Destroys);
}

#[test]
fn a_thousand_units_are_each_diagnosed() {
    let plan = |number| clean_plan(&format!("{number}.json"), &format!("table-{number}"));
    let got = report((1..1000).map(plan).chain([destructive_plan("last.json", "last")]).collect());
    assert_eq!((got.units.len(), units(&got)[0]), (1000, ("last.json", Destroys)));
}
