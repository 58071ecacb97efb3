use serde_json::json;
use whyreplace::report::wire::{Confidence, Outcome, Severity};

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

fn deployment(outputs: Value) -> Entry {
    let inputs = json!({ "metadata": { "name": "api" }, "spec": { "replicas": 2 } });
    resource("kubernetes:apps/v1:Deployment", "api", inputs).with("outputs", outputs)
}

#[test]
fn only_what_the_program_sets_is_real_drift() {
    let live = |version, replicas| {
        deployment(
            json!({ "metadata": { "name": "api", "resourceVersion": version }, "spec": { "replicas": replicas } }),
        )
    };
    let stored = live("1", 2);
    let diagnosed =
        |stored: &Entry, found: &Entry| diagnose(&[&export(&[stored]), &refresh(&[("same", stored, Some(found))])]);
    let harmless = diagnosed(&stored, &live("2", 2));
    assert_eq!((harmless.rules(), harmless.verdict.outcome), (vec!["harmless-drift"], Outcome::NoChanges));
    let real = diagnosed(&stored, &live("2", 5));
    assert_eq!((real.rules(), real.verdict.outcome), (vec!["real-drift"], Outcome::Unknown));
    assert_eq!(real.only("real-drift").paths, ["spec.replicas"]);
    assert!(!diagnosed(&stored.with("ignoreChanges", json!(["spec.replicas"])), &live("2", 5)).has("real-drift"));
}

#[test]
fn a_refresh_alone_names_the_children() {
    let report = diagnose_case("pulumi/refresh-outputs-only", &["refresh.jsonl"]);
    assert_eq!(
        (report.only("harmless-drift").resources.len(), report.only("harmless-drift").severity),
        (2, Severity::Info)
    );
    assert_eq!(diagnose_case("pulumi/inline-subnet-conflict", &["refresh.json"]).rules(), ["inline-child-conflict"]);
}

#[test]
fn thin_forms_of_the_same_refresh_are_never_real_drift() {
    let case = "pulumi/refresh-outputs-only";
    let hidden = diagnose_case(case, &["export.json", "refresh.json"]);
    assert_eq!(
        (hidden.verdict.outcome, hidden.only("harmless-drift").confidence),
        (Outcome::Unknown, Confidence::Possible)
    );
    assert!(code(hidden.only("harmless-drift")).contains("PULUMI_ENABLE_STREAMING_JSON_PREVIEW"));
    assert_eq!(diagnose_case(case, &["refresh.txt"]).rules(), ["harmless-drift"]);
    assert_eq!(diagnose_case(case, &["export.json", "refresh.txt"]).only("harmless-drift").resources.len(), 2);
}

#[test]
fn terraform_drift_matters_when_the_plan_touches_it() {
    let side = |size, stamp| json!({ "id": "a", "size": size, "stamp": stamp, "tags": {} });
    let drift = planned("acme_disk.a", &["update"], json!({ "id": "a", "size": 1, "stamp": "x" }), side(2, "y"));
    let undone = planned("acme_disk.a", &["update"], side(2, "y"), side(1, "y"));
    assert_eq!(diagnose(&[&plan(&[&undone], &[&drift])]).only("real-drift").paths, ["size"]);
    let accepted = planned("acme_disk.a", &["no-op"], side(2, "y"), side(2, "y"));
    assert_eq!(diagnose(&[&plan(&[&accepted], &[&drift])]).only("harmless-drift").paths, ["size", "stamp"]);
}

#[test]
fn two_states_show_drift_without_certainty() {
    let state = |serial, attributes| {
        let resource = json!({ "mode": "managed", "type": "acme_disk", "name": "a", "provider": "provider[\"example.com/acme/acme\"]", "instances": [{ "attributes": attributes }] });
        json!({ "version": 4, "lineage": "l", "serial": serial, "resources": [resource] }).to_string()
    };
    let first = state(1, json!({ "id": "a", "size": 1, "etag": "x" }));
    let resized = diagnose(&[&first, &state(2, json!({ "id": "a", "size": 2, "etag": "y" }))]);
    assert_eq!(
        (resized.only("real-drift").confidence, &resized.only("real-drift").paths[..]),
        (Confidence::Possible, &["size".to_owned()][..])
    );
    assert_eq!(
        diagnose(&[&first, &state(2, json!({ "id": "a", "size": 1, "etag": "y" }))]).rules(),
        ["harmless-drift"]
    );
}

#[test]
fn an_update_in_spelling_alone_is_a_perpetual_diff() {
    let stored =
        resource("aws:iam/policy:Policy", "read", json!({ "policy": r#"{ "b": 1, "a": 2 }"#, "description": "Read" }));
    let stored = stored.with("outputs", json!({ "policy": r#"{"a":2,"b":1}"#, "description": "Read" }));
    let diagnosed = |new: &Entry, paths: &[&str]| diagnose(&[&preview(&[update(&stored, new, paths)])]);
    let report = diagnosed(&stored, &["policy"]);
    assert_eq!(
        (report.verdict.outcome, report.only("perpetual-diff").confidence),
        (Outcome::InPlace, Confidence::Likely)
    );
    assert!(!diagnosed(&stored.with_input("policy", r#"{"a":3,"b":1}"#), &["policy"]).has("perpetual-diff"));
    assert!(!diagnosed(&stored.with_input("description", "READ"), &["description"]).has("perpetual-diff"));
    assert!(!diagnosed(&stored.with_input("description", "Write"), &["policy", "description"]).has("perpetual-diff"));
}
