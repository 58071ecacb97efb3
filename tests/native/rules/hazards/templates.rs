use serde_json::json;
use whyreplace::report::wire::{Confidence, Outcome, Severity};

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

const RULE: &str = "nested-template-delete";

fn deployment(resources: Value) -> Entry {
    let kind = "azure:core/resourceGroupTemplateDeployment:ResourceGroupTemplateDeployment";
    resource(kind, "alerts", json!({ "templateContent": json!({ "resources": resources }).to_string() }))
}

fn nested(resources: Value) -> Value {
    json!({ "type": "microsoft.resources/Deployments", "properties": { "template": { "resources": resources } } })
}

fn alert() -> Value {
    json!({ "type": "Microsoft.Insights/metricAlerts", "name": "cpu" })
}

fn deleting(resources: Value) -> whyreplace::report::wire::Report {
    diagnose(&[&preview(&[delete(&deployment(resources))])])
}

#[test]
fn names_what_is_stranded_at_any_depth_and_states_the_cost() {
    let storage = json!({ "type": "Microsoft.Storage/storageAccounts", "name": "files" });
    let report =
        deleting(json!({ "files": storage, "module": nested(json!([storage, nested(json!({ "cpu": alert() }))])) }));
    let finding = report.only(RULE);
    assert_eq!((report.verdict.outcome, finding.severity), (Outcome::Fails, Severity::Error));
    assert!(text(finding).contains("metricAlerts") && !text(finding).contains("storageAccounts"));
    assert!(finding.fixes[0].text.contains("still billed"));
}

#[test]
fn a_linked_or_conditional_template_may_fail() {
    let linked = json!({ "type": "Microsoft.Resources/deployments", "properties": { "templateLink": { "uri": "x" } } });
    let mut conditional = nested(json!([alert()]));
    conditional["condition"] = "[parameters('alerts')]".into();
    for resource in [linked, conditional] {
        assert_eq!(deleting(json!([resource])).only(RULE).confidence, Confidence::Possible);
    }
}

#[test]
fn stays_quiet_when_the_lookup_cannot_miss() {
    let existing = json!({ "type": "Microsoft.KeyVault/vaults", "existing": true });
    for resources in
        [json!([alert()]), json!([alert(), nested(json!([alert()]))]), json!([nested(json!({ "vault": existing }))])]
    {
        assert!(!deleting(resources).has(RULE));
    }
    let old = deployment(json!([nested(json!([alert()]))]));
    assert!(!diagnose(&[&preview(&[update(&old, &old.with_input("debugLevel", "none"), &["debugLevel"])])]).has(RULE));
}

#[test]
fn stays_quiet_once_the_feature_is_off() {
    let diagnosed = |on: bool| {
        let features = json!({ "templateDeployment": { "deleteNestedItemsDuringDeletion": on } }).to_string();
        let azure = provider("azure", "hub", json!({ "features": features }));
        let old = deployment(json!([nested(json!([alert()]))])).served_by(&azure);
        diagnose(&[&export(&[&azure, &old]), &preview(&[delete(&old)])])
    };
    assert!(!diagnosed(false).has(RULE));
    assert!(
        !code(diagnosed(true).only(RULE)).contains("pulumi config"),
        "an explicit provider ignores the configuration"
    );

    let mut plan: Value = serde_json::from_str(&recorded("terraform/azure-nested-template-delete/plan.json")).unwrap();
    plan["configuration"]["provider_config"]["azurerm"]["expressions"]["features"] =
        json!([{ "template_deployment": [{ "delete_nested_items_during_deletion": { "constant_value": false } }] }]);
    assert!(!diagnose(&[&plan.to_string()]).has(RULE));
}

#[test]
fn the_error_alone_is_enough() {
    let report = diagnose_case("pulumi/nested-template-delete", &["error.log"]);
    assert!(report.only(RULE).text.contains("activityLogAlerts/service-health"));
}
