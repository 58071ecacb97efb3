//! Pulumi's JSON forms.

use crate::support::Sharing;
use serde_json::{Value, json};
use whyreplace::report::wire::{Confidence, Outcome};

use super::{actions, alone, assert_same_diagnosis, case, gzip, is_all_clear, json, printed_bytes, report};
use crate::support::{Findings, diagnose, file};

fn events(path: &str) -> Vec<Value> {
    case(path).lines().map(json).collect()
}

fn stream(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

#[test]
fn each_form_of_the_state_gives_the_same_diagnosis() {
    let (export, preview, checkpoint) =
        (case("rename/export.json"), case("rename/preview.json"), case("rename/checkpoint.json"));
    let wanted = diagnose(&[&export, &preview]);
    let deployment = &json(&export)["deployment"];
    let forms: [(&str, Vec<u8>); 7] = [
        ("pulumi-checkpoint", checkpoint.clone().into()),
        ("pulumi-checkpoint", gzip(checkpoint.as_bytes())),
        ("pulumi-checkpoint", gzip(&printed_bytes("rename-checkpoint.json.zst"))),
        ("pulumi-checkpoint", printed_bytes("rename-checkpoint.json.zst")),
        ("pulumi-checkpoint", json!({ "target": "dev", "latest": deployment }).to_string().into()),
        (
            "pulumi-export",
            json!({ "version": 4.0, "features": ["taint"], "deployment": deployment }).to_string().into(),
        ),
        ("pulumi-export", deployment.to_string().into()),
    ];
    for (place, (kind, bytes)) in forms.into_iter().enumerate() {
        let got = report(vec![file("a", bytes), file("b", preview.clone())]);
        assert_same_diagnosis(&got, &wanted, &format!("form {place}"));
        assert_eq!((got.files[0].kind.as_str(), &got.files[0].note), (kind, &None));
    }
}

#[test]
fn a_first_version_state_has_nulls_and_no_providers() {
    let bucket = json!({ "urn": "urn:pulumi:dev::shop::aws:s3/bucket:Bucket::a", "custom": true, "id": "a",
        "type": "aws:s3/bucket:Bucket", "defaults": {}, "dependencies": null, "initErrors": null });
    let got = alone(json!({ "version": 1, "deployment": { "resources": [bucket] } }).to_string());
    assert_eq!((&got.files[0].problem, got.rules()), (&None, vec![]));
}

#[test]
fn a_newer_version_is_read_with_a_note() {
    let mut export = json(&case("broken-state/export.json"));
    export["version"] = 9.into();
    export["deployment"]["resources"][1]["novelty"] = json!([{ "a": -1.5e3 }]);
    let got = alone(export.to_string());
    assert!(got.has("broken-state"));
    assert!(got.files[0].note.as_ref().unwrap().contains("newer format"));
}

fn snake_case_key(key: &str) -> String {
    let mut snake = String::new();
    for letter in key.chars() {
        if letter.is_uppercase() {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// As Python's Automation API writes an event. Property names and paths stay as they are.
fn snake_case(value: &Value) -> Value {
    let Value::Object(members) = value else { return value.clone() };
    let mut renamed = serde_json::Map::new();
    for (key, member) in members {
        let member = match (key.as_str(), member) {
            ("inputs" | "outputs" | "config", _) => member.clone(),
            ("detailedDiff", Value::Object(diffs)) => {
                diffs.iter().map(|(path, diff)| (path.clone(), snake_case(diff))).collect()
            }
            _ => snake_case(member),
        };
        renamed.insert(snake_case_key(key), member);
    }
    renamed.into()
}

#[test]
fn each_form_of_events_gives_the_same_diagnosis() {
    let events = events("replace-cascade/events.jsonl");
    let wanted = alone(stream(&events));
    assert!(wanted.has("replace-cascade"));
    let (first_page, second_page) = events.split_at(5);
    let forms = [
        ("list", json!(events).to_string()),
        ("indented list", format!("{:#}", json!(events))),
        ("indented stream", events.iter().map(|event| format!("{event:#}\n")).collect()),
        ("cloud", json!({ "events": events, "continuationToken": null }).to_string()),
        (
            "pages",
            stream(&[json!({ "events": first_page, "continuationToken": "5" }), json!({ "events": second_page })]),
        ),
        ("python", Value::from_iter(events.iter().map(snake_case)).to_string()),
        ("unknown event", stream(&[&[json!({ "sequence": 0, "novelEvent": { "a": 1 } })], &events[..]].concat())),
    ];
    for (name, form) in forms {
        assert_same_diagnosis(&alone(form), &wanted, name);
    }
}

#[test]
fn a_page_that_is_not_the_last_is_incomplete() {
    let events = events("no-changes/events.jsonl");
    let got = alone(json!({ "events": events[..4], "continuationToken": "4" }).to_string());
    assert_eq!(got.verdict.outcome, Outcome::Unknown);
}

#[test]
fn a_replace_is_one_change_with_its_order_in_every_form() {
    for (folder, order) in [("replace-cascade", "create-first"), ("delete-before-replace-dependents", "delete-first")] {
        let wanted = actions(&alone(case(&format!("{folder}/preview.json"))));
        for name in ["preview.json", "preview-steps.json", "events.jsonl", "plan.json", "up.jsonl"] {
            let got = alone(case(&format!("{folder}/{name}")));
            assert_eq!(actions(&got), wanted, "{folder}/{name}");
            let mut replaces = got.changes.iter().filter(|change| change.action == "replace");
            assert!(replaces.all(|change| change.order.as_deref() == Some(order)), "{folder}/{name}");
        }
    }
}

#[test]
fn deleting_an_old_copy_is_no_delete_of_the_resource() {
    for name in ["preview-steps.json", "events.jsonl"] {
        let got = alone(case(&format!("pending-delete/{name}")));
        assert_eq!(got.changes.iter().map(|change| change.action.as_str()).collect::<Vec<_>>(), ["delete-leftover"]);
    }
}

#[test]
fn a_dependent_that_is_deleted_first_and_never_declared_is_a_delete() {
    let mut events = events("delete-before-replace-dependents/events.jsonl");
    events.retain(|event| {
        let step = event["resourcePreEvent"].get("metadata").unwrap_or(&event["resOutputsEvent"]["metadata"]);
        !step["urn"].as_str().is_some_and(|urn| urn.ends_with("::https")) || step["op"] == "delete-replaced"
    });
    let text = stream(&events).replace(r#""replace":2"#, r#""replace":1"#);
    assert!(actions(&alone(text)).iter().any(|(urn, action)| urn.ends_with("::https") && action == "delete"));
}

#[test]
fn a_saved_plan_finds_the_cause_but_is_never_sure_of_it() {
    let got = diagnose(&[&case("replace-cascade/export.json"), &case("replace-cascade/plan.json")]);
    let cause = got.only("forced-replace");
    assert_eq!((&cause.paths[..], cause.confidence), (&["cidrBlock".to_owned()][..], Confidence::Likely));
    assert!(got.has("replace-cascade"));
    assert!(got.verdict.gaps.iter().any(|gap| gap.contains("saved plan")));
}

#[test]
fn up_with_its_preview_keeps_the_changes_and_adds_the_error() {
    let got = alone(case("dns-record-replace-collides/up-with-preview.json"));
    assert_eq!(
        (got.verdict.outcome, got.changes.len(), got.rules().contains(&"name-collision")),
        (Outcome::Fails, 1, true)
    );
    assert!(got.verdict.text.contains("failed"), "{}", got.verdict.text);
}

#[test]
fn a_summary_gives_its_actions_and_no_more() {
    let step = |op| json!({ "urn": "urn:pulumi:dev::shop::aws:ec2/vpc:Vpc::main", "type": "aws:ec2/vpc:Vpc", "name": "main", "op": op });
    let steps = ["create-replacement", "replace", "delete-replaced"].map(step);
    let listed = alone(
        json!({ "result": "succeeded", "duration": 5, "summary": { "replace": 1 }, "resources": steps }).to_string(),
    );
    assert_eq!((listed.verdict.outcome, listed.changes.len()), (Outcome::Replaces, 1));
    let counted =
        alone(json!({ "result": "succeeded", "duration": 5, "summary": { "replace": 1, "same": 3 } }).to_string());
    assert_eq!(counted.verdict.outcome, Outcome::Unknown);
    assert!(counted.files[0].note.as_ref().unwrap().contains("counts 1 change"));
    let failed = alone(json!({ "result": "failed", "duration": 5 }).to_string());
    assert_eq!(failed.verdict.outcome, Outcome::Fails);
}

#[test]
fn the_verdict_names_actions_and_outputs_and_a_bundle_does_not() {
    let sample = |path: &str| super::printed(&format!("../{path}"));
    for (path, outcome, name) in [
        ("terraform/invoke-plan.txt", "in-place", "action.local_command.hi"),
        ("terraform/triggered-action-apply.txt", "in-place", "action.local_command.hi"),
        ("units/terragrunt/alone/docs.txt", "no-changes", "`note`"),
        ("units/terragrunt/plans/docs/tfplan.json", "no-changes", "`note`"),
    ] {
        let session = whyreplace::diagnose(vec![crate::support::file("file", sample(path))]);
        let verdict = session.report(Default::default()).verdict;
        assert_eq!(serde_json::to_value(verdict.outcome).unwrap(), outcome, "{path}");
        assert!(verdict.text.contains(name) && !verdict.text.contains("second"), "{}", verdict.text);
        assert!(!verdict.text.contains("Nothing will change"), "{}", verdict.text);
        assert!(!session.bundle(None, false).text.contains(name), "{path}");
    }
}

#[test]
fn a_preview_that_did_not_run_to_its_end_is_never_an_all_clear() {
    let whole = json(&case("no-changes/preview.json"));
    assert!(is_all_clear(&alone(whole.to_string())));
    let with = |key: &str, value: Value| {
        let mut preview = whole.clone();
        preview[key] = value;
        preview
    };
    let novel = json!({ "op": "transmute", "urn": "urn:pulumi:dev::shop::a:b:C::d" });
    for preview in [
        json!({ "duration": 5, "changeSummary": {} }),
        with("steps", json!([])),
        with("steps", json!([whole["steps"][0], novel])),
        with("changeSummary", json!({ "same": 3, "delete": 1 })),
        with("changeSummary", Value::Null),
        with("diagnostics", json!([{ "message": "error: boom\n", "severity": "error" }])),
    ] {
        let got = alone(preview.to_string());
        assert!(!is_all_clear(&got) && got.files[0].kind == "pulumi-preview", "{preview}");
    }
}

#[test]
fn an_update_that_was_interrupted_is_never_an_all_clear() {
    let mut events = events("replace-cascade/up.jsonl");
    let op = |event: &Value, key: &str| event[key]["metadata"]["op"].as_str().map(str::to_owned);
    events.retain(|event| {
        op(event, "resOutputsEvent").is_none() && op(event, "resourcePreEvent").is_none_or(|op| !op.contains("replace"))
    });
    for summary in events.iter_mut().filter_map(|event| event.get_mut("summaryEvent")) {
        summary["resourceChanges"] = json!({});
    }
    assert_eq!(alone(stream(&events)).verdict.outcome, Outcome::Unknown);
}

#[test]
fn a_refresh_is_no_change_and_a_preview_after_one_is() {
    for name in ["refresh.json", "refresh.jsonl"] {
        let got = alone(case(&format!("real-drift/{name}")));
        assert_eq!((got.changes.len(), got.rules()), (0, vec!["real-drift"]), "{name}");
    }
    assert_eq!(alone(case("real-drift/preview-refresh.json")).changes.len(), 1);
}

#[test]
fn a_provider_schema_says_which_outputs_are_secret() {
    let schema = json!({ "name": "acme", "version": "1.0.0",
        "resources": { "acme:index:Door": { "properties": { "knock": { "secret": true } } } } });
    let door = |knock| crate::support::pulumi::resource("acme:index:Door", "front", json!({ "knock": knock }));
    let step = crate::support::pulumi::replace(&door("three-short-one-long"), &door("two-long-two-short"), &["knock"]);
    let preview = crate::support::pulumi::preview(&[step]);
    let shows = |files: &[&str]| crate::support::session(files).markdown(Default::default()).contains("three-short");
    assert!(shows(&[&preview]));
    assert!(!shows(&[&preview, &schema.to_string()]));
}
