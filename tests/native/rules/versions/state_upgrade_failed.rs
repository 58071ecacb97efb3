use super::*;
use crate::support::pulumi::*;
use crate::support::*;

const RULE: &str = "state-upgrade-failed";
const SCRIPT: &str = "cloudflare:index/workersScript:WorkersScript";
const ERROR: &str = r#"[ERROR] Unable to Read Previously Saved State for UpgradeResourceState: There was an error reading the saved resource state: AttributeName("assets").AttributeName("config").AttributeName("run_worker_first"): invalid key"#;

#[test]
fn a_log_alone_names_the_value() {
    let report = diagnose(&[&log("cloudflare:index:WorkersScript", "edge", ERROR)]);
    assert_eq!(report.only(RULE).paths, ["assets.config.runWorkerFirst"]);
    assert_eq!(
        report.only("known-bug").url.as_deref(),
        Some("https://github.com/pulumi/pulumi-cloudflare/issues/1497")
    );
}

#[test]
fn an_export_adds_the_entry_and_its_version() {
    let provider = default("cloudflare", "6.10.0");
    let script = served(SCRIPT, "edge", &provider);
    let report = diagnose(&[&export(&[&provider, &script]), &log("cloudflare:index:WorkersScript", "edge", ERROR)]);
    assert_eq!(report.only(RULE).resources, [script.urn()]);
    assert!(report.only(RULE).text.contains("6.10.0"));
    assert_eq!(fix_kinds(report.only(RULE)), ["pin-provider", "upgrade-provider", "import"]);
}

#[test]
fn terraform_keeps_its_own_spelling() {
    let detail = r#"AttributeName("rules").ElementKeyInt(0).AttributeName("action_parameters"): invalid JSON"#;
    let report = diagnose(&[&terraform_log(
        "Unable to Read Previously Saved State for UpgradeResourceState",
        "cloudflare_ruleset.waf",
        detail,
    )]);
    assert_eq!(report.only(RULE).paths, ["rules[0].action_parameters"]);
    assert_eq!(report.only(RULE).resources, ["cloudflare_ruleset.waf"]);
}

#[test]
fn another_error_about_an_upgrade_is_not_this() {
    assert!(!diagnose(&[&log("aws:rds:Instance", "db", "Cannot upgrade postgres from 11.2 to 16.1")]).has(RULE));
}
