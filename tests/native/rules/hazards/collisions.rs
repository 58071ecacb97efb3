use serde_json::json;
use whyreplace::report::wire::{Confidence, Outcome, Severity};

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

const RULE: &str = "name-collision";

fn replaced(kind: &str, inputs: Value, key: &str, value: &str) -> String {
    let old = resource(kind, "main", inputs);
    preview(&[replace(&old, &old.with_input(key, value), &[key])])
}

#[test]
fn a_fixed_name_collides_and_the_fix_names_what_goes_along() {
    let group = resource("aws:lb/targetGroup:TargetGroup", "web", json!({ "name": "web", "port": 80 }));
    let rule = resource("aws:lb/listenerRule:ListenerRule", "route", json!({})).fed_by("actions", &group);
    let waiter = resource("aws:sns/topic:Topic", "waiter", json!({})).with("dependencies", json!([group.urn()]));
    let change = replace(&group, &group.with_input("port", 8080), &["port"]);
    let report = diagnose(&[&export(&[&group, &rule, &waiter]), &preview(&[change])]);
    let finding = report.only(RULE);
    assert_eq!((report.verdict.outcome, fix_kinds(finding)[0]), (Outcome::Fails, "delete-before-replace"));
    assert!(text(finding).contains("`route`") && !text(finding).contains("waiter"), "{}", text(finding));
}

#[test]
fn deleting_first_comes_last_for_a_store() {
    let report = diagnose(&[&replaced(
        "gcp:secretmanager/secret:Secret",
        json!({ "secretId": "key", "ttl": "1s" }),
        "ttl",
        "2s",
    )]);
    assert_eq!(fix_kinds(report.only(RULE)), ["revert-input", "rename-physical", "delete-before-replace"]);
}

#[test]
fn names_that_may_repeat_or_are_elsewhere_do_not_collide() {
    let near_misses = [
        replaced("aws:route53/zone:Zone", json!({ "name": "example.com", "comment": "a" }), "comment", "b"),
        replaced("aws:ec2/securityGroup:SecurityGroup", json!({ "name": "web", "vpcId": "vpc-1" }), "vpcId", "vpc-2"),
        replaced("aws:ec2/securityGroup:SecurityGroup", json!({ "name": "web", "vpcId": "vpc-1" }), "vpcId", UNKNOWN),
        replaced(
            "gcp:compute/subnetwork:Subnetwork",
            json!({ "name": "a", "region": "us-east1" }),
            "region",
            "us-west1",
        ),
        replaced("aws:sqs/queue:Queue", json!({ "name": "a", "region": "us-east-1" }), "region", "eu-west-1"),
        replaced(
            "aws:route53/record:Record",
            json!({ "name": "a.example.com", "type": "A", "zoneId": "Z" }),
            "type",
            "AAAA",
        ),
        replaced("acme:index:Widget", json!({ "name": "w", "teamId": "t1" }), "teamId", "t2"),
    ];
    for (place, files) in near_misses.iter().enumerate() {
        assert!(!diagnose(&[files]).has(RULE), "{place}");
    }
}

#[test]
fn a_global_name_ignores_the_region_and_azure_ignores_case() {
    let bucket =
        replaced("aws:s3/bucket:Bucket", json!({ "bucket": "a", "region": "us-east-1" }), "region", "eu-west-1");
    let inputs = json!({ "publicIpAddressName": "ip", "resourceGroupName": "Edge" });
    let address = replaced("azure-native:network/v20230201:PublicIPAddress", inputs, "resourceGroupName", "edge");
    assert!(diagnose(&[&bucket]).has(RULE) && diagnose(&[&address]).has(RULE));
}

#[test]
fn a_type_in_no_table_collides_with_less_confidence() {
    let report = diagnose(&[&replaced("acme:index:Widget", json!({ "name": "w", "size": "s" }), "size", "l")]);
    assert_eq!(report.only(RULE).confidence, Confidence::Possible);
}

#[test]
fn a_retained_object_keeps_its_name_even_when_deleted_first() {
    let old = resource("aws:iam/role:Role", "ci", json!({ "name": "ci", "path": "/" })).with("retainOnDelete", true);
    let report = diagnose(&[&preview(&[replace_deleting_first(&old, &old.with_input("path", "/ci/"), &["path"])])]);
    assert!(!fix_kinds(report.only(RULE)).contains(&"delete-before-replace"));
}

#[test]
fn a_second_declaration_collides_only_in_the_same_account() {
    let account = |name, role: &str| provider("aws", name, json!({ "assumeRole": role }));
    let (one, two) = (account("one", "arn:1"), account("two", "arn:2"));
    let role = |name, provider| resource("aws:iam/role:Role", name, json!({ "name": "audit" })).served_by(provider);
    let state = export(&[&one, &two, &role("first", &one)]);
    let report = diagnose(&[&state, &preview(&[create(&role("second", &one))])]);
    assert_eq!((report.only(RULE).severity, report.only(RULE).resources.len()), (Severity::Error, 2));
    assert!(!diagnose(&[&state, &preview(&[create(&role("second", &two))])]).has(RULE));
}

#[test]
fn a_google_record_fails_or_is_overwritten_by_release() {
    let rules = |version: &str| {
        let gcp = provider("gcp", "gcp", json!({ "version": version }));
        let inputs = json!({ "name": "a.example.com.", "type": "A", "managedZone": "z", "ttl": 60 });
        let old = resource("gcp:dns/recordSet:RecordSet", "a", inputs).served_by(&gcp);
        let report = diagnose(&[&export(&[&gcp, &old]), &preview(&[replace_for(&old, &old, "id")])]);
        (report.has(RULE), report.has("shared-physical-id"))
    };
    assert_eq!((rules("5.20.0"), rules("5.21.0")), ((true, false), (false, true)));
}

#[test]
fn terraform_collides_only_when_it_creates_first() {
    let change = |actions: &[&str]| {
        let side = |path| json!({ "id": "ci", "name": "ci", "name_prefix": null, "path": path });
        plan(&[&planned("aws_iam_role.ci", actions, side("/"), side("/ci/")).forced_by("path")], &[])
    };
    assert!(code(diagnose(&[&change(&["create", "delete"])]).only(RULE)).contains(r#"name_prefix = "ci-""#));
    assert!(!diagnose(&[&change(&["delete", "create"])]).has(RULE));
}
