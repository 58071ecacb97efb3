use serde_json::json;
use whyreplace::report::wire::{Confidence, Outcome, Severity};

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

const RULE: &str = "inline-child-conflict";

/// One row of the table of inline children, in one engine's spelling.
struct Row {
    child: String,
    parent: String,
    property: String,
    child_values: Value,
}

fn rows(is_pulumi: bool) -> Vec<Row> {
    let spell = |property: &str| match (property.split_once('|'), is_pulumi) {
        (Some((pulumi, terraform)), _) => if is_pulumi { pulumi } else { terraform }.to_owned(),
        (None, true) => property.to_owned(),
        (None, false) => property
            .chars()
            .map(|c| if c.is_uppercase() { format!("_{}", c.to_lowercase()) } else { c.into() })
            .collect(),
    };
    let lines =
        include_str!("../../../../data/curated/inline-children.tsv").lines().filter(|line| !line.starts_with('#'));
    let row = |line: &str| {
        let cells: Vec<_> = line.split('\t').collect();
        let kind =
            |column: usize| cells[column + usize::from(!is_pulumi)].split(' ').next().unwrap().replace('*', "thing");
        let mut child_values = json!({ "id": "kid-id", "name": "kid", spell(cells[5]): "home-id" });
        if let Some((key, value)) = cells[6].split_once('=').filter(|(key, _)| !key.ends_with('!')) {
            child_values[spell(key)] = value.into();
        }
        Row { child: kind(0), parent: kind(2), property: spell(cells[4]), child_values }
    };
    lines.map(row).filter(|row| row.child != "-").collect()
}

/// A parent's values, with these names in its list.
fn listing(row: &Row, names: &[&str]) -> Value {
    let entries = names.iter().map(|name| json!({ "name": name })).collect();
    let mut values = row.property.rsplit('.').fold(entries, |value: Value, key| json!({ key: value }));
    values["id"] = "home-id".into();
    values
}

#[test]
fn every_pulumi_pair_is_harmless_in_outputs_and_a_conflict_in_inputs() {
    let rows = rows(true);
    assert!(rows.len() > 120);
    for row in rows {
        let child = resource(&row.child, "kid", row.child_values.clone());
        let bare = resource(&row.parent, "home", json!({})).with("outputs", listing(&row, &[]));
        let found = bare.with("outputs", listing(&row, &["kid"]));
        let report = diagnose(&[&export(&[&bare, &child]), &refresh(&[("same", &bare, Some(&found))])]);
        assert_eq!(report.rules(), ["harmless-drift"], "{} {}", row.child, row.property);
        assert_eq!(report.only("harmless-drift").resources, [bare.urn(), child.urn()], "{}", row.child);

        let mixed =
            resource(&row.parent, "home", listing(&row, &["own"])).with("outputs", listing(&row, &["own", "kid"]));
        let report = diagnose(&[&export(&[&mixed, &child]), &preview(&[update(&mixed, &mixed, &[&row.property])])]);
        assert_eq!(report.only(RULE).resources, [mixed.urn(), child.urn()], "{}", row.child);
        assert_eq!((report.verdict.outcome, report.only(RULE).confidence), (Outcome::Destroys, Confidence::Certain));
    }
}

#[test]
fn every_terraform_pair_is_harmless_unplanned_and_a_conflict_when_planned() {
    let rows = rows(false);
    assert!(rows.len() > 100);
    for row in rows {
        let child =
            planned(&format!("{}.kid", row.child), &["no-op"], row.child_values.clone(), row.child_values.clone());
        let parent = |action, before: &[&str], after: &[&str]| {
            planned(&format!("{}.home", row.parent), &[action], listing(&row, before), listing(&row, after))
        };
        let quiet = parent("no-op", &["kid"], &["kid"]).computed(&row.property);
        let report = diagnose(&[&plan(&[&quiet, &child], &[&parent("update", &[], &["kid"])])]);
        assert_eq!((report.rules(), report.findings[0].resources.len()), (vec!["harmless-drift"], 2), "{}", row.child);

        let drift = parent("update", &["own"], &["own", "kid"]);
        let report = diagnose(&[&plan(&[&parent("update", &["own", "kid"], &["own"]), &child], &[&drift])]);
        assert_eq!((report.rules(), report.verdict.outcome), (vec![RULE], Outcome::Destroys), "{}", row.child);
    }
}

fn network(group: &str, inputs: Value) -> Entry {
    let network = resource("azure:network/virtualNetwork:VirtualNetwork", "main", inputs);
    network.with_input("name", "main").with_input("resourceGroupName", group)
}

#[test]
fn a_mix_is_a_warning_until_an_update_comes() {
    let subnet = resource(
        "azure:network/subnet:Subnet",
        "app",
        json!({ "virtualNetworkName": "main", "resourceGroupName": "a" }),
    );
    let diagnosed = |parent: &Entry| diagnose(&[&export(&[parent, &subnet]), &preview(&[])]);
    let mixed = network("a", json!({ "subnets": [] }));
    let report = diagnosed(&mixed);
    assert_eq!((report.verdict.outcome, report.only(RULE).severity), (Outcome::NoChanges, Severity::Warning));
    assert!(!diagnosed(&network("b", json!({ "subnets": [] }))).has(RULE), "a namesake in another group");
    assert!(!diagnosed(&network("a", json!({}))).has(RULE));
    assert!(!diagnosed(&mixed.with("ignoreChanges", json!(["subnets"]))).has(RULE));
}

#[test]
fn azure_native_children_are_linked_by_their_ids() {
    let id = "/subscriptions/1/resourceGroups/a/providers/Microsoft.Network/routeFilters/main";
    let filter = resource("azure-native:network:RouteFilter", "main", json!({ "routeFilterRules": [] })).with("id", id);
    let rule = resource("azure-native:network:RouteFilterRule", "allow", json!({}))
        .with("id", format!("{id}/routeFilterRules/allow"));
    assert_eq!(diagnose(&[&export(&[&filter, &rule])]).only(RULE).paths, ["routeFilterRules"]);
}

#[test]
fn a_binding_removes_the_members_that_it_does_not_list() {
    let binding = resource(
        "gcp:storage/bucketIAMBinding:BucketIAMBinding",
        "readers",
        json!({ "bucket": "a", "role": "r", "members": ["user:x"] }),
    );
    let fights = |bucket, role, member| {
        let member = resource(
            "gcp:storage/bucketIAMMember:BucketIAMMember",
            "one",
            json!({ "bucket": bucket, "role": role, "member": member }),
        );
        diagnose(&[&export(&[&member]), &preview(&[create(&binding)])]).has(RULE)
    };
    assert!(fights("a", "r", "user:y"));
    assert!(!fights("a", "r", "user:x") && !fights("a", "other", "user:y") && !fights("b", "r", "user:y"));
}
