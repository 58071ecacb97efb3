use serde_json::json;
use whyreplace::report::wire::{Confidence, Outcome, Severity};

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

const RULE: &str = "shared-physical-id";

#[test]
fn a_takeover_says_do_not_apply_and_afterwards_how_to_recover() {
    let case = "pulumi/policy-renamed-over-itself";
    let before = diagnose_case(case, &["preview.json"]);
    assert!(before.verdict.text.starts_with("Do not apply"), "{}", before.verdict.text);
    assert_eq!(fix_kinds(before.only(RULE))[0], "alias");
    assert!(code(diagnose_case(case, &["up.jsonl"]).only(RULE)).contains("pulumi refresh"));
}

#[test]
fn a_retained_predecessor_destroys_nothing() {
    let policy = |name| resource("aws:s3/bucketPolicy:BucketPolicy", name, json!({ "bucket": "a", "policy": "{}" }));
    let steps = [create(&policy("new")), delete(&policy("old").with("retainOnDelete", true))];
    assert!(!diagnose(&[&preview(&steps)]).has(RULE));
}

#[test]
fn attachments_are_one_object_whatever_their_ids() {
    let attachment = |name, role| {
        resource(
            "aws:iam/rolePolicyAttachment:RolePolicyAttachment",
            name,
            json!({ "role": role, "policyArn": "arn:p" }),
        )
    };
    let diagnosed = |other: &Entry| diagnose(&[&export(&[&attachment("a", "ci"), other]), &preview(&[delete(other)])]);
    let report = diagnosed(&attachment("b", "ci"));
    assert_eq!((report.verdict.outcome, fix_kinds(report.only(RULE))[0]), (Outcome::Destroys, "state-edit"));
    assert!(!diagnosed(&attachment("b", "web")).has(RULE));
}

#[test]
fn equal_ids_of_different_objects_are_no_finding() {
    let region = |name| provider("aws", name, json!({ "region": name }));
    let (east, west) = (region("east"), region("west"));
    let same_id = |kind, name, inputs| resource(kind, name, inputs).with("id", "x");
    let logs =
        |name, provider| same_id("aws:cloudwatch/logGroup:LogGroup", name, json!({ "name": "x" })).served_by(provider);
    let permission =
        |name| same_id("aws:lambda/permission:Permission", name, json!({ "statementId": "x", "function": name }));
    let password = |name| same_id("random:index/randomPassword:RandomPassword", name, json!({ "length": 8 }));
    let widget = |name| same_id("acme:index:Widget", name, json!({ "size": "large" }));
    let pairs = [
        (logs("a", &east), logs("b", &west)),
        (permission("a"), permission("b")),
        (password("a"), password("b")),
        (widget("a"), widget("b")),
    ];
    for (stays, goes) in &pairs {
        assert!(
            !diagnose(&[&export(&[&east, &west, stays, goes]), &preview(&[delete(goes)])]).has(RULE),
            "{}",
            goes.urn()
        );
    }
    let twins = diagnose(&[&export(&[&east, &logs("a", &east), &logs("b", &east)])]);
    assert_eq!(twins.only(RULE).severity, Severity::Warning);
}

#[test]
fn a_leftover_with_the_live_id_would_delete_the_live_object() {
    let live = resource("aws:cloudwatch/metricAlarm:MetricAlarm", "errors", json!({ "name": "errors" }));
    let report = diagnose(&[&export(&[&live, &live.with("delete", true)])]);
    assert_eq!((report.verdict.outcome, report.only(RULE).confidence), (Outcome::Destroys, Confidence::Certain));
}

#[test]
fn terraform_gets_a_moved_block_and_a_move_already_made_is_quiet() {
    let values = json!({ "id": "a", "bucket": "a", "policy": "{}" });
    let old = planned("aws_s3_bucket_policy.old", &["delete"], values.clone(), Value::Null);
    let new = planned("aws_s3_bucket_policy.new", &["create"], Value::Null, values);
    assert!(code(diagnose(&[&plan(&[&old, &new], &[])]).only(RULE)).contains("from = aws_s3_bucket_policy.old"));
    assert!(!diagnose_case("terraform/quiet-moved-imported-forgotten", &["plan.json"]).has(RULE));
}
