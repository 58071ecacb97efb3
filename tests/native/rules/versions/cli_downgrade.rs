use whyreplace::report::wire::Severity;

use super::*;
use crate::support::*;

const RULE: &str = "cli-downgrade";

fn tainted() -> String {
    let mut export: Value = serde_json::from_str(&export_by("3.200.0", &[])).unwrap();
    export["version"] = 4.into();
    export["features"] = json!(["taint"]);
    export.to_string()
}

#[test]
fn fires_only_when_the_cli_is_older_than_the_writer() {
    let with = |cli| diagnose(&[&export_by("v3.150.0", &[]), &about(cli)]);
    assert_eq!(with("3.99.0").only(RULE).severity, Severity::Warning);
    assert!(!with("3.150.0").has(RULE) && !with("3.200.0").has(RULE));
    assert!(!diagnose(&[&export_by("3.150.0", &[])]).has(RULE));
}

#[test]
fn a_feature_shuts_older_clis_out() {
    assert_eq!(diagnose(&[&tainted(), &about("3.191.0")]).only(RULE).severity, Severity::Error);
    assert_eq!(diagnose(&[&tainted(), &about("3.192.0")]).only(RULE).severity, Severity::Warning);
    assert_eq!(diagnose(&[&tainted()]).only(RULE).severity, Severity::Info);
}

#[test]
fn an_error_is_enough() {
    let error = "error: the stack 'dev' is newer than what this version of the Pulumi CLI understands. Please update your version of the Pulumi CLI\n";
    assert_eq!(fix_kinds(diagnose(&[error]).only(RULE)), ["upgrade-cli"]);
    assert!(diagnose(&[error, &tainted()]).only(RULE).fixes[0].title.contains("3.200.0"));
}

#[test]
fn two_exports_show_it() {
    let later = export_by("3.100.0", &[]).replace("2026-01-01", "2026-02-01");
    assert!(diagnose(&[&export_by("3.150.0", &[]), &later]).has(RULE));
}

#[test]
fn the_advice_names_the_engine_in_use() {
    let detail = "state snapshot was created by Terraform v1.9.0, which is newer than current v1.6.0";
    let error = terraform_log("Error loading state", "aws_instance.web", detail);
    for engine in ["Terraform", "OpenTofu"] {
        let report = diagnose(&[&format!("{engine} v1.6.0\n{error}")]);
        let title = &report.only(RULE).fixes[0].title;
        assert!(title.starts_with(&format!("Upgrade {engine} to")), "{title}");
    }
}
