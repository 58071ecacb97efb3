use serde_json::json;
use whyreplace::report::wire::{Confidence, Outcome, Severity};

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

fn deleting(kind: &str, inputs: Value) -> whyreplace::report::wire::Report {
    diagnose(&[&preview(&[delete(&resource(kind, "main", inputs))])])
}

#[test]
fn data_loss_says_whether_a_copy_remains_and_leads_with_avoiding_it() {
    let none = deleting("aws:rds/cluster:Cluster", json!({ "skipFinalSnapshot": true }));
    assert_eq!(
        (none.verdict.outcome, &fix_kinds(none.only("data-loss"))[..2]),
        (Outcome::Destroys, &["revert-input", "backup-first"][..])
    );
    assert!(none.only("data-loss").text.contains("no final snapshot"));
    let kept = deleting("aws:rds/cluster:Cluster", json!({ "finalSnapshotIdentifier": "last" }));
    assert!(kept.only("data-loss").text.contains("A final snapshot is taken"));
}

#[test]
fn data_loss_spares_what_holds_no_data_or_is_not_deleted() {
    let near_misses = [
        ("gcp:bigquery/table:Table", json!({ "view": { "query": "select 1" } })),
        ("aws:rds/instance:Instance", json!({ "replicateSourceDb": "primary" })),
        ("gcp:sql/database:Database", json!({ "deletionPolicy": "ABANDON" })),
        ("aws:cloudwatch/logGroup:LogGroup", json!({ "skipDestroy": true })),
        ("aws:ec2/routeTable:RouteTable", json!({})),
        ("gcp:compute/backendBucket:BackendBucket", json!({})),
    ];
    for (kind, inputs) in near_misses {
        assert!(!deleting(kind, inputs).has("data-loss"), "{kind}");
    }
}

#[test]
fn data_loss_covers_any_api_version_and_guesses_at_unknown_stores() {
    assert_eq!(
        deleting("azure-native:documentdb/v20230315:DatabaseAccount", json!({})).only("data-loss").severity,
        Severity::Error
    );
    assert_eq!(deleting("acme:index/volume:Volume", json!({})).only("data-loss").confidence, Confidence::Possible);
}

#[test]
fn protect_stops_a_delete_always_and_a_replace_only_while_it_is_kept() {
    let old = resource("aws:sns/topic:Topic", "events", json!({ "fifoTopic": false })).with("protect", true);
    let new = old.with_input("fifoTopic", true);
    let diagnosed = |step| diagnose(&[&preview(&[step])]);
    assert_eq!(fix_kinds(diagnosed(delete(&old)).only("protected-delete")).last(), Some(&"unprotect"));
    assert_eq!(
        fix_kinds(diagnosed(replace(&old, &new, &["fifoTopic"])).only("protected-delete")),
        ["revert-input", "unprotect"]
    );
    assert!(!diagnosed(replace(&old, &new.with("protect", false), &["fifoTopic"])).has("protected-delete"));
    assert!(!diagnosed(update(&old, &new, &["fifoTopic"])).has("protected-delete"));
}

#[test]
fn each_form_of_guard_is_named_once_and_never_met_with_unprotect() {
    let guards = [
        ("aws:cognito/userPool:UserPool", json!({ "deletionProtection": "ACTIVE" }), "deletionProtection"),
        ("aws:lb/loadBalancer:LoadBalancer", json!({ "enableDeletionProtection": true }), "enableDeletionProtection"),
        ("aws:rds/instance:Instance", json!({ "skipFinalSnapshot": false }), "finalSnapshotIdentifier"),
        ("gcp:organizations/project:Project", json!({ "deletionPolicy": "PREVENT" }), "deletionPolicy"),
        ("acme:index:Widget", json!({ "deletionProtection": true }), "deletionProtection"),
    ];
    for (kind, inputs, path) in guards {
        let report = deleting(kind, inputs);
        let finding = report.only("deletion-guard");
        assert_eq!((report.verdict.outcome, &finding.paths[..]), (Outcome::Fails, &[path.to_owned()][..]));
        assert!(
            !fix_kinds(finding).contains(&"unprotect") && fix_kinds(finding).last() == Some(&"disable-deletion-guard")
        );
    }
    assert!(
        !deleting("aws:cognito/userPool:UserPool", json!({ "deletionProtection": "INACTIVE" })).has("deletion-guard")
    );
}

#[test]
fn lifting_a_guard_in_the_same_run_does_not_help() {
    let side = |region, guard| json!({ "id": "db", "name": "db", "region": region, "deletion_protection": guard });
    let change = planned("google_sql_database_instance.db", &["delete", "create"], side("a", true), side("b", false));
    let report = diagnose(&[&plan(&[&change.forced_by("region")], &[])]);
    assert!(report.only("deletion-guard").text.contains("in the same run does not help"));
}

#[test]
fn a_bucket_that_is_not_empty_is_known_from_the_log() {
    let bucket = resource("aws:s3/bucket:Bucket", "assets", json!({ "forceDestroy": false }));
    let failed = log("aws:s3:Bucket", "assets", "deleting S3 Bucket (assets): BucketNotEmpty");
    assert_eq!(diagnose(&[&export(&[&bucket]), &failed]).only("deletion-guard").paths, ["forceDestroy"]);
}

#[test]
fn a_group_that_a_staying_instance_still_uses_cannot_go() {
    let group = resource("aws:ec2/securityGroup:SecurityGroup", "web", json!({}));
    let server = resource("aws:ec2/instance:Instance", "server", json!({ "vpcSecurityGroupIds": ["web-id"] }));
    let server = server.fed_by("vpcSecurityGroupIds", &group);
    let state = export(&[&group, &server]);
    let report = diagnose(&[&state, &preview(&[delete(&group)])]);
    assert_eq!(report.only("delete-in-use").resources, [group.urn(), server.urn()]);
    let detach = update(&server, &server.with_input("vpcSecurityGroupIds", json!([])), &["vpcSecurityGroupIds"]);
    assert!(!diagnose(&[&state, &preview(&[detach, delete(&group)])]).has("delete-in-use"));
    assert!(!diagnose(&[&state, &preview(&[delete(&server), delete(&group)])]).has("delete-in-use"));
}

#[test]
fn the_user_that_an_error_names_is_shown() {
    let message =
        "InUseNetworkSecurityGroupCannotBeDeleted: it is in use by the following resources: /subscriptions/1/nic.";
    let report = diagnose(&[&log("azure-native:network:NetworkSecurityGroup", "web", message)]);
    assert!(report.only("delete-in-use").text.contains("`/subscriptions/1/nic`"));
}
