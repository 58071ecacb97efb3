use super::*;
use crate::support::pulumi::*;
use crate::support::*;

const RULE: &str = "wrong-provider";
const GROUP: &str = "azure:core/resourceGroup:ResourceGroup";

#[test]
fn fires_from_an_export_or_a_preview() {
    let native = explicit("azure-native", "2.89.0");
    let group = served(GROUP, "rg", &native);
    assert_eq!(diagnose(&[&export(&[&native, &group])]).only(RULE).resources, [group.urn()]);
    assert_eq!(diagnose(&[&preview(&[create(&group)])]).only(RULE).resources, [group.urn()]);
}

#[test]
fn the_error_is_not_blamed_on_a_version() {
    let native = explicit("azure-native", "2.89.0");
    let error = log("azure:core:ResourceGroup", "rg", &format!("Resource type {GROUP} not found"));
    let state = export(&[&native, &served(GROUP, "rg", &native)]);
    for report in [diagnose(&[&error]), diagnose(&[&state, &error])] {
        report.only(RULE);
        assert!(!report.has("type-not-in-provider"));
    }
}

#[test]
fn a_providers_own_wording_is_about_its_version() {
    let error = log("aws:s3:BucketV2", "logs", "Resource type 'aws:s3/bucketV2:BucketV2' not found");
    assert!(!diagnose(&[&error]).has(RULE));
}

#[test]
fn components_and_dynamic_resources_are_fine() {
    let (aws, dynamic) = (explicit("aws", "6.45.0"), provider("pulumi-nodejs", "default", serde_json::json!({})));
    let vpc = component("awsx:ec2:Vpc", "vpc").served_by(&aws);
    let script = served("pulumi-nodejs:dynamic:Resource", "script", &dynamic);
    assert!(!diagnose(&[&export(&[&aws, &dynamic, &vpc, &script])]).has(RULE));
}
