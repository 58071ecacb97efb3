//! Plans for a Pulumi resource that several edits, or an edit and an interrupted run, meet on.

use serde_json::{Value, json};
use whyreplace::report::wire::{Outcome, Report};

use crate::support::pulumi::{
    Entry, component, create, delete, export, preview, provider, replace_deleting_first, replace_for, resource,
};
use crate::support::{Findings, diagnose, fix_kinds};

fn steps(report: &Report) -> Vec<&str> {
    let steps = report.units[0].plan.iter().flat_map(|entry| &entry.fix.steps);
    steps.map(|step| step.code.as_deref().unwrap_or(&step.text)).collect()
}

fn may_remove(report: &Report) -> &[String] {
    &report.units[0].plan.iter().find_map(|entry| entry.expect.as_ref()).unwrap().may_remove
}

fn vpc() -> Entry {
    resource("aws:ec2/vpc:Vpc", "vpc", json!({ "cidrBlock": "10.0.0.0/16" }))
}

fn role(name: &str) -> Entry {
    resource("aws:iam/role:Role", name, json!({ "name": "fixed", "path": "/" }))
}

fn interrupted(entries: &[&Entry], operation: &str, resource: &Entry) -> String {
    let mut state: Value = serde_json::from_str(&export(entries)).unwrap();
    state["deployment"]["pending_operations"] = json!([{ "type": operation, "resource": resource.0 }]);
    state.to_string()
}

#[test]
fn a_move_to_a_provider_that_is_renamed_is_not_cured_by_its_alias() {
    let [east, west] = ["east", "west"].map(|name| provider("aws", name, json!({ "region": name })));
    let renamed = provider("aws", "replica", json!({ "region": "west" }));
    let old = vpc().served_by(&east);
    let changes = [create(&renamed), replace_for(&old, &old.served_by(&renamed), "provider"), delete(&west)];
    let report = diagnose(&[&export(&[&east, &west, &old]), &preview(&changes)]);
    assert!(steps(&report).contains(&"Pass the provider `east` to `vpc` again."));
}

#[test]
fn an_edit_that_hides_behind_a_provider_may_still_replace() {
    let [east, west] = ["east", "west"].map(|name| provider("aws", name, json!({ "region": name })));
    let old = vpc().served_by(&east);
    let moved =
        |new: Entry| diagnose(&[&export(&[&east, &west, &old]), &preview(&[replace_for(&old, &new, "provider")])]);
    assert!(may_remove(&moved(old.served_by(&west))).is_empty());
    assert_eq!(may_remove(&moved(old.served_by(&west).with_input("cidrBlock", "10.1.0.0/16"))), [old.urn()]);
}

#[test]
fn what_holds_data_comes_back_with_its_component() {
    let store = component("acme:app:Storage", "store");
    let bucket = resource("aws:s3/bucket:Bucket", "files", json!({})).under(&store);
    let report = diagnose(&[&export(&[&store, &bucket]), &preview(&[delete(&bucket), delete(&store)])]);
    assert!(steps(&report)[0].starts_with("Put the declaration of `store` back"));
}

#[test]
fn a_renamed_queue_is_taken_over_unless_its_settings_differ() {
    let queue = |name| resource("aws:sqs/queue:Queue", name, json!({ "name": "jobs", "delaySeconds": 5 }));
    let renamed = |new: Entry| diagnose(&[&preview(&[create(&new), delete(&queue("old"))])]).verdict.outcome;
    assert_eq!(renamed(queue("new")), Outcome::Destroys);
    assert_eq!(renamed(queue("new").with_input("delaySeconds", 9)), Outcome::Fails);
}

#[test]
fn a_name_that_an_interrupted_create_may_hold_is_no_all_clear() {
    let outcome =
        |new: Entry| diagnose(&[&interrupted(&[], "creating", &new), &preview(&[create(&new)])]).verdict.outcome;
    assert_eq!((outcome(role("new")), outcome(vpc())), (Outcome::Unknown, Outcome::InPlace));
}

#[test]
fn a_name_that_an_interrupted_delete_may_have_freed_is_deleted_again() {
    let (old, new) = (role("old"), role("new"));
    let changes = preview(&[create(&new), delete(&old)]);
    let outcome = |operation| diagnose(&[&interrupted(&[&old], operation, &old), &changes]).verdict.outcome;
    assert_eq!((outcome("deleting"), outcome("updating")), (Outcome::Destroys, Outcome::Fails));
}

#[test]
fn the_new_object_of_an_interrupted_replace_is_not_imported_over_the_old() {
    let new = vpc().with_input("cidrBlock", "10.1.0.0/16");
    let report = diagnose(&[&interrupted(&[&vpc()], "creating", &new)]);
    assert_eq!(fix_kinds(report.only("pending-operations")), ["clear-pending", "delete-object"]);
}

#[test]
fn a_replace_is_finished_only_after_its_interrupted_create_is_settled() {
    let (old, new) = (role("role").with("pendingReplacement", true), role("role").with_input("path", "/ci/"));
    let step = replace_deleting_first(&old, &new, &["path"]);
    let report = diagnose(&[&interrupted(&[&old], "creating", &new), &preview(&[step])]);
    let place = |command: &str| steps(&report).iter().position(|step| step.starts_with(command)).unwrap();
    assert!(place("pulumi refresh --clear-pending-creates") < place("pulumi up"));
}

#[test]
fn what_is_removed_from_a_component_that_moves_may_return_under_any_urn() {
    let [old, new] = ["old", "new"].map(|name| component("acme:app:Service", name));
    let (before, after, net) = (role("old-role").under(&old), role("new-role").under(&new), vpc().under(&old));
    let is_partial = |more: &[Value]| {
        let changes = [&[create(&new), create(&after), delete(&before), delete(&old)], more].concat();
        diagnose(&[&preview(&changes)]).units[0].plan.last().unwrap().expect.as_ref().unwrap().partial
    };
    assert!(is_partial(&[delete(&net)]) && !is_partial(&[]));
}

#[test]
fn what_went_to_an_equal_provider_may_be_replaced_once_that_is_put_back() {
    let [own, before] = [("replica", "west"), ("default", "east")]
        .map(|(name, region)| provider("aws", name, json!({ "region": region })));
    let (vpc, role) = (vpc().served_by(&before), role("deploy").served_by(&own));
    let steps = [
        json!({ "op": "same", "urn": role.urn(), "oldState": role.0, "newState": role.served_by(&before).0 }),
        replace_for(&vpc, &vpc.served_by(&before.with("id", "another")), "provider"),
    ];
    let report = diagnose(&[&export(&[&own, &before, &vpc, &role]), &preview(&steps)]);
    assert_eq!(may_remove(&report), [role.urn()]);
}

#[test]
fn a_queue_that_an_interrupted_update_may_have_made_equal_is_taken_over_and_lost() {
    let queue =
        |name, delay: u32| resource("aws:sqs/queue:Queue", name, json!({ "name": "jobs", "delaySeconds": delay }));
    let (old, new) = (queue("old", 0), queue("new", 60));
    let outcome = |state: String| diagnose(&[&state, &preview(&[create(&new), delete(&old)])]).verdict.outcome;
    assert_eq!(outcome(export(&[&old])), Outcome::Fails);
    assert_eq!(outcome(interrupted(&[&old], "updating", &queue("old", 60))), Outcome::Destroys);
}
