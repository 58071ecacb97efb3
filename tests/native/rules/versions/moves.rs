//! `provider-downgrade`, `provider-major-upgrade` and the versions table.

use serde_json::Value;
use whyreplace::report::Options;
use whyreplace::report::wire::{Report, Severity};

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

const DOWN: &str = "provider-downgrade";
const UP: &str = "provider-major-upgrade";
const QUEUE: &str = "aws:sqs/queue:Queue";

fn moved(kind: &str, from: &Entry, to: &Entry) -> Value {
    update(&served(kind, "jobs", from), &served(kind, "jobs", to).with_input("tags", "new"), &["tags"])
}

fn between(from: &str, to: &str) -> Report {
    diagnose(&[&preview(&[moved(QUEUE, &default("aws", from), &default("aws", to))])])
}

#[test]
fn the_direction_and_size_of_a_move_decide() {
    assert_eq!(between("6.45.0", "6.9.0").only(DOWN).severity, Severity::Warning);
    assert_eq!(between("6.66.3", "6.66.1").only(DOWN).severity, Severity::Info);
    assert_eq!(between("5.43.0", "6.45.0").only(UP).severity, Severity::Info);
    assert!(between("6.9.0", "6.45.0").findings.is_empty());
    assert!(!between("6.45.0", "5.43.0").has(UP));
}

#[test]
fn several_versions_in_one_state_are_normal() {
    let (old, new) = (default("aws", "5.43.0"), default("aws", "6.45.0"));
    let report = diagnose(&[&export(&[&old, &new, &served(QUEUE, "a", &old), &served(QUEUE, "b", &new)])]);
    assert!(!report.has(DOWN) && !report.has(UP));
}

#[test]
fn an_explicit_provider_takes_its_unchanged_resources_along() {
    let (three, two) = (explicit("azure-native", "3.8.0"), explicit("azure-native", "2.89.0"));
    let state = export(&[&three, &served("azure-native:dns:RecordSet", "www", &three)]);
    let report = diagnose(&[&state, &preview(&[update(&three, &two, &["version"])])]);
    assert_eq!(report.only(DOWN).resources, [three.urn()]);
    assert!(report.only(DOWN).evidence.concat().contains("azure-native:network:RecordSet"));
}

#[test]
fn an_explicit_providers_own_step_is_enough() {
    let steps = [update(&explicit("aws", "6.45.0"), &explicit("aws", "6.9.0"), &["version"])];
    assert!(diagnose(&[&preview(&steps)]).has(DOWN));
}

#[test]
fn an_upgrade_lists_the_types_that_go() {
    let (six, seven) = (default("aws", "6.45.0"), default("aws", "7.2.0"));
    let (retired, bucket) =
        (served("aws:opsworks/stack:Stack", "app", &six), served("aws:s3/bucketV2:BucketV2", "logs", &six));
    let state = export(&[&six, &served(QUEUE, "jobs", &six), &retired, &bucket]);
    let report = diagnose(&[&state, &preview(&[moved(QUEUE, &six, &seven), delete(&retired)])]);
    let evidence = report.only(UP).evidence.concat();
    assert!(evidence.contains("aws:opsworks/stack:Stack") && evidence.contains("aws:s3/bucket:Bucket`"), "{evidence}");
    assert_eq!(report.only(UP).severity, Severity::Warning);
    assert!(code(report.only(UP)).contains("6.83.4"));
}

#[test]
fn an_upgrade_can_give_a_token_another_meaning() {
    let (one, two) = (default("azure-native", "1.104.0"), default("azure-native", "2.89.0"));
    let report = diagnose(&[&preview(&[moved("azure-native:dbforpostgresql:Server", &one, &two)])]);
    assert!(report.only(UP).evidence.concat().contains("different cloud resource"));
}

#[test]
fn two_exports_show_a_move_that_has_happened() {
    let at = |provider: &Entry, time| export(&[provider, &served(QUEUE, "jobs", provider)]).replace("2026-01-01", time);
    let report = diagnose(&[&at(&default("aws", "6.45.0"), "2026-01-01"), &at(&default("aws", "6.9.0"), "2026-02-01")]);
    assert!(report.only(DOWN).title.contains("went back from 6.45.0 to 6.9.0"), "{}", report.only(DOWN).title);
}

#[test]
fn an_error_can_show_a_downgrade() {
    let error = terraform_log(
        "Resource instance managed by newer provider version",
        "aws_instance.web",
        "The current state of aws_instance.web was created by a newer provider version than is currently selected.",
    );
    let report = diagnose(&[&error]);
    assert_eq!(report.only(DOWN).resources, ["aws_instance.web"]);
    assert!(!report.has("state-upgrade-failed"));
}

#[test]
fn the_table_has_the_cli_and_each_provider_entry() {
    let (old, new, main) = (default("aws", "5.43.0"), default("aws", "6.45.0"), explicit("gcp", "8.0.0"));
    let random = default("random", "4.16.8");
    let state = export(&[&old, &main, &served(QUEUE, "jobs", &old), &served(QUEUE, "mail", &old)]);
    let steps = [moved(QUEUE, &old, &new), create(&served("random:index/randomId:RandomId", "id", &random))];
    let rows = session(&[&state, &preview(&steps)]).view(Options::default()).versions.items;
    let rows: Vec<_> = rows.iter().map(|row| (row.before.as_deref(), row.after.as_deref(), row.resources)).collect();
    assert_eq!(
        rows,
        [
            (Some("3.125.0"), None, None),
            (Some("5.43.0"), Some("6.45.0"), Some(2)),
            (Some("8.0.0"), Some("8.0.0"), Some(0)),
            (None, Some("4.16.8"), Some(1)),
        ]
    );
}

/// Each provider's row as "before after resources".
fn provider_rows(state: &[&Entry], steps: &[Value]) -> Vec<String> {
    let mut rows = Vec::new();
    for row in session(&[&export(state), &preview(steps)]).view(Options::default()).versions {
        let Some(resources) = row.resources else { continue };
        rows.push(format!(
            "{} {} {resources}",
            row.before.as_deref().unwrap_or("-"),
            row.after.as_deref().unwrap_or("-")
        ));
    }
    rows
}

#[test]
fn the_table_never_joins_two_packages() {
    let (classic, native) = (default("azure", "5.89.0"), default("azure-native", "2.89.0"));
    let old = served("azure:core/resourceGroup:ResourceGroup", "main", &classic);
    let new = served("azure-native:resources:ResourceGroup", "main", &native);
    assert_eq!(provider_rows(&[&classic, &old], &[update(&old, &new, &["tags"])]), ["5.89.0 - 1", "- 2.89.0 1"]);
}

#[test]
fn the_table_counts_each_pair_of_versions_apart() {
    let (five, six, seven) = (default("aws", "5.43.0"), default("aws", "6.45.0"), default("aws", "7.2.0"));
    let [a, b, c, unseen] = ["a", "b", "c", "unseen"].map(|name| served(QUEUE, name, &five));
    let to = |old: &Entry, provider| update(old, &old.served_by(provider), &["tags"]);
    let rows = provider_rows(&[&five, &a, &b, &c, &unseen], &[to(&a, &six), to(&b, &seven), to(&c, &seven)]);
    assert_eq!(rows, ["5.43.0 - 1", "5.43.0 6.45.0 1", "5.43.0 7.2.0 2"]);
}

#[test]
fn the_table_counts_created_and_deleted_resources_on_their_one_side() {
    let (five, six) = (default("aws", "5.43.0"), default("aws", "6.45.0"));
    let (kept, gone) = (served(QUEUE, "jobs", &five), served(QUEUE, "mail", &five));
    let [one, two] = ["one", "two"].map(|name| create(&served(QUEUE, name, &six)));
    let rows = provider_rows(&[&five, &kept, &gone], &[moved(QUEUE, &five, &six), one, two, delete(&gone)]);
    assert_eq!(rows, ["5.43.0 - 1", "5.43.0 6.45.0 1", "- 6.45.0 2"]);
}
