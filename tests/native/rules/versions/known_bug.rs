use whyreplace::report::wire::{Confidence, Report, Severity};

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

const RULE: &str = "known-bug";
const RECORD: &str = "gcp:dns/recordSet:RecordSet";
const OLD_ACCOUNT: &str = "azure-native:documentdb/v20221115:DatabaseAccount";
const NEW_ACCOUNT: &str = "azure-native:documentdb/v20230315:DatabaseAccount";

fn links_to(report: &Report, issue: &str) -> bool {
    report.all(RULE).iter().any(|finding| finding.url.as_ref().unwrap().ends_with(issue))
}

fn retyped(cli: &str, new_kind: &str, in_component: bool) -> Report {
    let (provider, store) = (default("azure-native", "1.103.0"), component("acme:data:Store", "store"));
    let place = |entry: Entry| if in_component { entry.under(&store) } else { entry };
    let (old, new) = (place(served(OLD_ACCOUNT, "db", &provider)), place(served(new_kind, "db", &provider)));
    diagnose(&[&export_by(cli, &[&provider, &store, &old]), &preview(&[create(&new), delete(&old)])])
}

#[test]
fn the_alias_bug_is_in_cli_3_43_to_3_71() {
    for (cli, affected) in [("3.42.0", false), ("v3.43.0", true), ("3.71.0", true), ("3.72.0", false)] {
        assert_eq!(retyped(cli, NEW_ACCOUNT, true).has(RULE), affected, "{cli}");
    }
    let report = retyped("3.71.0", NEW_ACCOUNT, true);
    let finding = report.only(RULE);
    assert_eq!(fix_kinds(finding), ["upgrade-cli", "alias"]);
    let alias: String = finding.fixes[1].steps.iter().filter_map(|step| step.code.clone()).collect();
    assert!(alias.contains(&format!("acme:data:Store${OLD_ACCOUNT}::db")), "{alias}");
}

#[test]
fn the_alias_bug_needs_a_parent_and_a_built_in_alias() {
    assert!(!retyped("3.71.0", NEW_ACCOUNT, false).has(RULE));
    assert!(!retyped("3.71.0", "azure-native:sql/v20211101:Server", true).has(RULE));
}

#[test]
fn the_alias_bug_shows_in_a_log_with_the_export() {
    let (provider, store) = (default("azure-native", "1.103.0"), component("acme:data:Store", "store"));
    let state = export_by("3.71.0", &[&provider, &store, &served(OLD_ACCOUNT, "db", &provider).under(&store)]);
    let error = log(NEW_ACCOUNT, "db", "cannot create already existing resource '/subscriptions/1/x/db'");
    assert!(links_to(&diagnose(&[&state, &error]), "/2505"));
    assert!(!diagnose(&[&state, &error, &about("3.90.0")]).has(RULE));
}

fn replaced(kind: &str, from: &Entry, to: &Entry, path: &str) -> Report {
    let (old, new) = (served(kind, "x", from).with_input(path, "a"), served(kind, "x", to).with_input(path, "b"));
    diagnose(&[&preview(&[replace(&old, &new, &[path])])])
}

#[test]
fn the_record_set_bug_is_in_gcp_4_21_to_5_20() {
    for (version, affected) in [("4.20.0", false), ("4.21.0", true), ("5.20.0", true), ("5.21.0", false)] {
        let gcp = default("gcp", version);
        assert_eq!(replaced(RECORD, &gcp, &gcp, "rrdatas").has(RULE), affected, "{version}");
    }
    let gcp = default("gcp", "5.8.1");
    assert_eq!(
        fix_kinds(replaced(RECORD, &gcp, &gcp, "rrdatas").only(RULE)),
        ["upgrade-provider", "delete-before-replace"]
    );
    assert!(!replaced(RECORD, &gcp, &gcp, "managedZone").has(RULE));
    assert!(!replaced(RECORD, &gcp, &default("gcp", "5.26.0"), "rrdatas").has(RULE));
}

#[test]
fn the_record_set_bug_shows_without_a_preview() {
    let state = |version| export(&[&default("gcp", version), &served(RECORD, "www", &default("gcp", version))]);
    let error = log(
        "gcp:dns:RecordSet",
        "www",
        "Error 409: The resource 'entity.rrset' named 'www.example.com. (A)' already exists, alreadyExists",
    );
    assert_eq!(diagnose(&[&state("5.8.1")]).only(RULE).severity, Severity::Info);
    assert_eq!(diagnose(&[&state("5.8.1"), &error]).only(RULE).severity, Severity::Warning);
    assert_eq!(diagnose(&[&state("4.5.2"), &error]).only(RULE).confidence, Confidence::Possible);
    assert!(!diagnose(&[&state("4.5.2")]).has(RULE) && !diagnose(&[&state("6.0.0"), &error]).has(RULE));
    // A record that no entry owns needs an import: after an upgrade it would be overwritten.
    assert!(!diagnose(&[&export(&[&default("gcp", "5.8.1")]), &error]).has(RULE));
}

#[test]
fn a_bug_of_an_upgrade_needs_both_versions() {
    let secret = |provider: &Entry, replication| {
        resource("gcp:secretmanager/secret:Secret", "key", json!({ "replication": replication })).served_by(provider)
    };
    for (from, to, affected) in [("6.62.0", "7.4.0", true), ("6.62.0", "7.7.1", false), ("7.0.0", "7.4.0", false)] {
        let (old, new) = (
            secret(&default("gcp", from), json!({ "automatic": true })),
            secret(&default("gcp", to), json!({ "auto": {} })),
        );
        assert_eq!(diagnose(&[&preview(&[replace(&old, &new, &["replication"])])]).has(RULE), affected, "{from} {to}");
    }
    assert!(links_to(
        &replaced("aws:rds/instance:Instance", &default("aws", "5.41.0"), &default("aws", "6.0.0"), "name"),
        "/2682"
    ));
}

#[test]
fn a_components_version_decides_for_its_children() {
    let (aws, vpc) = (default("aws", "6.9.0"), component("awsx:ec2:Vpc", "vpc"));
    let old = served("aws:ec2/subnet:Subnet", "a", &aws).under(&vpc).with_input("cidrBlock", "10.0.0.0/19");
    let steps = preview(&[replace(&old, &old.with_input("cidrBlock", "10.0.0.0/20"), &["cidrBlock"])]);
    let with = |awsx| diagnose(&[&export(&[&aws, &default("awsx", awsx), &vpc, &old]), &steps]);
    assert_eq!(with("2.3.0").only(RULE).confidence, Confidence::Likely);
    assert_eq!(with("2.1.0").only(RULE).confidence, Confidence::Possible);
    assert!(!with("2.5.0").has(RULE));
}

#[test]
fn a_new_input_reruns_commands() {
    let step = |to| {
        let new =
            served("command:local:Command", "seed", &default("command", to)).with_input("addPreviousOutputInEnv", true);
        update(
            &served("command:local:Command", "seed", &default("command", "0.9.2")),
            &new,
            &["addPreviousOutputInEnv"],
        )
    };
    assert!(links_to(&diagnose(&[&preview(&[step("1.1.0")])]), "/912"));
    assert!(!diagnose(&[&preview(&[step("1.2.0")])]).has(RULE));
}

#[test]
fn run_program_asked_for_the_old_type_until_3_175() {
    let (kind, two) = ("azure-native:network:RecordSet", default("azure-native", "2.89.0"));
    let error = log(kind, "www", &format!("Resource type {kind} not found"));
    let with =
        |cli, provider: &Entry| diagnose(&[&export_by(cli, &[provider, &served(kind, "www", provider)]), &error]);
    assert!(links_to(&with("3.160.0", &two), "/19561"));
    assert!(!with("3.175.0", &two).has(RULE));
    assert!(!with("3.160.0", &explicit("azure-native", "3.1.0")).has(RULE));
}

#[test]
fn a_new_explicit_provider_replaced_until_3_151() {
    let with = |cli, region: &str| {
        let (old, new) = (
            default("aws", "6.45.0").with_input("region", "us-east-1"),
            explicit("aws", "6.45.0").with_input("region", region),
        );
        let queue = served("aws:sqs/queue:Queue", "jobs", &old);
        let steps = [create(&new), replace_for(&queue, &queue.served_by(&new), "provider")];
        links_to(&diagnose(&[&export_by(cli, &[&old, &queue]), &preview(&steps)]), "/8959")
    };
    assert_eq!(
        [with("3.150.0", "us-east-1"), with("3.151.0", "us-east-1"), with("3.150.0", "eu-west-1")],
        [true, false, false]
    );
}

#[test]
fn a_packaged_component_ignored_aliases_until_3_217() {
    let with = |cli, kind| {
        let (old, new) = (component(kind, "net"), component(kind, "network"));
        diagnose(&[&export_by(cli, &[&default("awsx", "2.21.0"), &old]), &preview(&[create(&new), delete(&old)])])
            .has(RULE)
    };
    assert_eq!(
        [with("3.216.0", "awsx:ec2:Vpc"), with("3.217.0", "awsx:ec2:Vpc"), with("3.216.0", "acme:net:Vpc")],
        [true, false, false]
    );
}

#[test]
fn a_terraform_constraint_can_rule_a_bug_out() {
    let with = |constraint: &str| {
        let change = json!({ "actions": ["delete", "create"], "before": { "rrdatas": ["a"] }, "after": { "rrdatas": ["b"] }, "replace_paths": [["rrdatas"]] });
        let record = json!({ "address": "google_dns_record_set.www", "mode": "managed", "type": "google_dns_record_set", "name": "www", "provider_name": "hashicorp/google", "change": change });
        let providers = json!({ "google": { "name": "google", "version_constraint": constraint } });
        diagnose(&[&json!({ "format_version": "1.2", "terraform_version": "1.5.7", "resource_changes": [record], "configuration": { "provider_config": providers } }).to_string()])
    };
    assert_eq!(fix_kinds(with("~> 3.70").only(RULE)), ["upgrade-provider"]);
    assert!(!with(">= 4.0").has(RULE));
}
