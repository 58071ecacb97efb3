//! Deletes and creates that are one object, and those that only look like it.

use serde_json::{Value, json};
use whyreplace::report::wire::{Confidence, Outcome, Report};

use crate::support::pulumi::*;
use crate::support::{Findings, code, diagnose, diagnose_case, fix_kinds};

const QUEUE: &str = "aws:sqs/queue:Queue";
const BUCKET: &str = "aws:s3/bucket:Bucket";
const TABLE: &str = "aws:dynamodb/table:Table";

/// With a name that the provider generated.
fn auto_named(kind: &str, name: &str, mut inputs: Value) -> Entry {
    inputs["__defaults"] = json!(["name"]);
    inputs["name"] = format!("{name}-{:07x}", name.bytes().map(u32::from).sum::<u32>()).into();
    resource(kind, name, inputs)
}

fn moved(old: &[&Entry], new: &[&Entry]) -> Report {
    let steps: Vec<_> = new.iter().map(|new| create(new)).chain(old.iter().rev().map(|old| delete(old))).collect();
    diagnose(&[&export(old), &preview(&steps)])
}

fn pairs(report: &Report) -> Vec<(&str, &str)> {
    let pairs = report.findings.iter().flat_map(|finding| &finding.pairs);
    let mut names: Vec<_> =
        pairs.map(|[old, new]| (old.rsplit("::").next().unwrap(), new.rsplit("::").next().unwrap())).collect();
    names.sort_unstable();
    names
}

#[test]
fn a_new_name_parent_and_type_are_one_pair_and_one_alias() {
    let site = component("acme:web:Site", "site");
    let old = resource(BUCKET, "assets", json!({ "bucket": "acme-assets" }));
    let new = resource("aws:s3/bucketV2:BucketV2", "files", json!({ "bucket": "acme-assets" })).under(&site);
    let report = moved(&[&old], &[&site, &new]);
    let finding = report.only("type-changed");
    assert_eq!(finding.pairs, [[old.urn(), new.urn()]]);
    assert_eq!(finding.fixes[0].steps.len(), 1);
    for part in ["\"assets\"", BUCKET, "rootStackResource"] {
        assert!(code(finding).contains(part), "{}", code(finding));
    }
    assert!(!report.has("renamed") && !report.has("reparented"));
}

#[test]
fn a_fixed_name_makes_the_create_fail() {
    let role = |name| resource("aws:iam/role:Role", name, json!({ "name": "deployer" }));
    let report = moved(&[&role("a")], &[&role("b")]);
    assert_eq!(report.verdict.outcome, Outcome::Fails);
    assert!(!fix_kinds(report.only("renamed")).contains(&"delete-before-replace"));
}

#[test]
fn says_when_the_alias_leaves_a_replace() {
    let table =
        |name, key| resource(TABLE, name, json!({ "name": "carts", "hashKey": key, "billingMode": "PAY_PER_REQUEST" }));
    let report = moved(&[&table("carts", "id")], &[&table("baskets", "user")]);
    assert!(report.only("renamed").text.contains("`hashKey` also changed"));
    let report = moved(&[&table("carts", "id")], &[&table("baskets", "id")]);
    assert!(!report.only("renamed").text.contains("also changed"));
}

#[test]
fn another_physical_name_is_another_object() {
    let table =
        |name| resource(TABLE, name, json!({ "name": name, "hashKey": "id", "billingMode": "PAY_PER_REQUEST" }));
    let report = moved(&[&table("carts")], &[&table("carts-archive")]);
    assert!(report.has("removed") && !report.has("renamed"));
}

#[test]
fn the_same_name_in_another_container_is_another_object() {
    let subnet = |name, network| {
        resource(
            "azure:network/subnet:Subnet",
            name,
            json!({ "name": "app", "virtualNetworkName": network, "resourceGroupName": "rg" }),
        )
    };
    assert_eq!(pairs(&moved(&[&subnet("a", "east")], &[&subnet("b", "west")])), []);
    let report = moved(&[&subnet("a", "east"), &subnet("b", "west")], &[&subnet("y", "west"), &subnet("x", "east")]);
    assert_eq!(pairs(&report), [("a", "x"), ("b", "y")]);
}

#[test]
fn types_are_not_matched_on_a_shared_name() {
    let inputs = json!({ "name": "events" });
    let report =
        moved(&[&resource(QUEUE, "events", inputs.clone())], &[&resource("aws:sns/topic:Topic", "events", inputs)]);
    assert!(!report.has("type-changed"));
    let setting = |kind| resource(kind, "site", json!({ "bucket": "acme-site" }));
    let report = moved(&[&setting(BUCKET)], &[&setting("aws:s3/bucketPublicAccessBlock:BucketPublicAccessBlock")]);
    assert!(!report.has("type-changed"));
}

#[test]
fn types_of_an_unknown_provider_are_matched_on_equal_inputs() {
    let widget = |kind, size| resource(kind, "main", json!({ "label": "front door", "size": size }));
    let report = moved(&[&widget("acme:index:Widget", 3)], &[&widget("acme:parts:Gadget", 3)]);
    assert_eq!(fix_kinds(report.only("type-changed"))[0], "alias");
    assert!(!moved(&[&widget("acme:index:Widget", 3)], &[&widget("acme:parts:Gadget", 4)]).has("type-changed"));
}

#[test]
fn look_alike_types_that_are_different_resources_get_no_alias() {
    let azure = provider("azure-native", "default_2_89_0", json!({ "version": "2.89.0" }));
    let server = |version| {
        let kind = format!("azure-native:dbforpostgresql/{version}:Server");
        resource(&kind, "db", json!({ "serverName": "orders", "resourceGroupName": "rg" })).served_by(&azure)
    };
    let (old, new) = (server("v20171201"), server("v20221201"));
    let report = diagnose(&[&export(&[&azure, &old]), &preview(&[create(&new), delete(&old)])]);
    let finding = report.only("type-changed");
    assert!(finding.pairs.is_empty() && !fix_kinds(finding).contains(&"alias"));
}

#[test]
fn a_tie_lists_candidates_and_settles_nothing() {
    let report = diagnose_case("pulumi/look-alikes-ambiguous", &["export.json", "preview.json"]);
    let finding = report.only("renamed");
    assert_eq!((finding.resources.len(), finding.confidence), (20, Confidence::Possible));
    assert!(finding.pairs.is_empty() && code(finding).is_empty());

    let queue = |name| auto_named(QUEUE, name, json!({ "delaySeconds": 5 }));
    let report = moved(&[&queue("jobs")], &[&queue("jobs-east"), &queue("jobs-west")]);
    assert!(report.only("renamed").pairs.is_empty());
}

#[test]
fn inputs_that_spell_out_the_name_do_not_hide_a_match() {
    let queue = |name: &str, shard| auto_named(QUEUE, name, json!({ "tags": { "Name": name, "Shard": shard } }));
    let report = moved(&[&queue("old-1", "1"), &queue("old-2", "2")], &[&queue("kiwi", "2"), &queue("lime", "1")]);
    assert_eq!(pairs(&report), [("old-1", "lime"), ("old-2", "kiwi")]);
}

#[test]
fn a_rename_with_an_edit_needs_more_than_shared_tags() {
    let queue = |name, delay| auto_named(QUEUE, name, json!({ "delaySeconds": delay, "tags": { "team": "shop" } }));
    assert_eq!(moved(&[&queue("jobs", 5)], &[&queue("job-queue", 9)]).only("renamed").confidence, Confidence::Possible);
    assert!(!moved(&[&queue("jobs", 5)], &[&queue("mail", 9)]).has("renamed"));
}

fn policy(name: &str, queue: &Entry, url: &str) -> Entry {
    resource("aws:sqs/queuePolicy:QueuePolicy", name, json!({ "queueUrl": url, "policy": "{}" }))
        .fed_by("queueUrl", queue)
}

#[test]
fn dependents_are_settled_by_what_they_point_at() {
    let queue = |name, delay| auto_named(QUEUE, name, json!({ "delaySeconds": delay }));
    let (a, b, x, y) = (queue("a", 1), queue("b", 2), queue("x", 2), queue("y", 1));
    let old = [&a, &b, &policy("p1", &a, "a-id"), &policy("p2", &b, "b-id")];
    let report = moved(&old, &[&x, &y, &policy("q1", &x, UNKNOWN), &policy("q2", &y, UNKNOWN)]);
    assert_eq!(pairs(&report), [("a", "y"), ("b", "x"), ("p1", "q2"), ("p2", "q1")]);
}

#[test]
fn dependents_of_unrelated_resources_are_unrelated() {
    let queue = |name| resource(QUEUE, name, json!({ "name": name }));
    let (old, new) = (queue("billing"), queue("search"));
    let report = moved(&[&old, &policy("p", &old, "billing-id")], &[&new, &policy("q", &new, UNKNOWN)]);
    assert_eq!(pairs(&report), []);
}

#[test]
fn a_replace_that_a_rename_causes_is_a_cascade() {
    let queue = |name| auto_named(QUEUE, name, json!({ "delaySeconds": 7 }));
    let (old, new) = (queue("jobs"), queue("tasks"));
    let (before, after) = (policy("policy", &old, "jobs-id"), policy("policy", &new, UNKNOWN));
    let steps = [create(&new), replace(&before, &after, &["queueUrl"]), delete(&old)];
    let report = diagnose(&[&export(&[&old, &before]), &preview(&steps)]);
    assert_eq!(report.only("replace-cascade").root, Some(new.urn()));
    assert!(!report.has("unknown-replace"));
}

/// A component, a nested component, a child named after it, and one named otherwise.
fn service(name: &str, image: &str) -> [Entry; 4] {
    let top = component("acme:app:Service", name);
    let store = component("acme:app:Store", &format!("{name}-store")).under(&top);
    let table = auto_named(TABLE, &format!("{name}-store-table"), json!({ "hashKey": image })).under(&store);
    let queue = auto_named(QUEUE, &format!("inbox-{name}"), json!({ "policy": image })).under(&top);
    [top, store, table, queue]
}

#[test]
fn nested_children_follow_a_renamed_component() {
    let (old, new) = (service("api", "a"), service("shop", "a"));
    let report = moved(&old.each_ref(), &new.each_ref());
    let findings = report.all("renamed");
    assert_eq!(findings.len(), 4);
    assert!(findings[1..].iter().all(|finding| finding.root == Some(new[0].urn())));
    // The queue's name does not start with its parent's, so it inherits no alias.
    let aliased: Vec<_> = findings[0].fixes[0].steps.iter().map(|step| step.resource.clone().unwrap()).collect();
    assert_eq!(aliased, [new[0].urn(), new[3].urn()]);
}

#[test]
fn components_with_other_contents_are_not_matched() {
    let (old, new) = (service("api", "a"), service("shop", "b"));
    assert_eq!(pairs(&moved(&old.each_ref(), &new.each_ref())), []);
}

#[test]
fn several_renamed_components_are_told_apart_by_their_children() {
    let (one, two, uno, dos) = (service("one", "1"), service("two", "2"), service("uno", "1"), service("dos", "2"));
    let old: Vec<_> = one.iter().chain(&two).collect();
    let report = moved(&old, &dos.iter().chain(&uno).collect::<Vec<_>>());
    assert_eq!(pairs(&report).len(), 8);
    assert!(pairs(&report).iter().all(|(old, new)| old.contains("one") == new.contains("uno")));
}

#[test]
fn equal_components_that_were_all_renamed_stay_unmatched() {
    let (one, two, uno, dos) = (service("one", "x"), service("two", "x"), service("uno", "x"), service("dos", "x"));
    let old: Vec<_> = one.iter().chain(&two).collect();
    let report = moved(&old, &dos.iter().chain(&uno).collect::<Vec<_>>());
    assert_eq!(pairs(&report), []);
    assert!(report.has("renamed"));
}

#[test]
fn children_follow_a_component_that_moved() {
    let platform = component("acme:core:Platform", "platform");
    let old = component("acme:app:Worker", "worker");
    let new = old.under(&platform);
    let queue = auto_named(QUEUE, "worker-jobs", json!({}));
    let report = moved(&[&old, &queue.under(&old)], &[&platform, &new, &queue.under(&new)]);
    let findings = report.all("reparented");
    assert_eq!((findings.len(), findings[1].root.clone()), (2, Some(new.urn())));
    assert_eq!(findings[0].fixes[0].steps.len(), 1);
}

#[test]
fn a_renamed_provider_is_the_root_of_the_replaces_that_it_causes() {
    let (old, new) = (
        provider("aws", "east", json!({ "region": "us-east-1" })),
        provider("aws", "virginia", json!({ "region": "us-east-1" })),
    );
    let queue = auto_named(QUEUE, "jobs", json!({}));
    let (before, after) = (queue.served_by(&old), queue.served_by(&new.with("id", UNKNOWN)));
    let steps = [create(&new), replace_for(&before, &after, "provider"), delete(&old)];
    let report = diagnose(&[&export(&[&old, &before]), &preview(&steps)]);
    assert_eq!(report.only("renamed").pairs, [[old.urn(), new.urn()]]);
    assert_eq!(report.only("provider-changed").root, Some(new.urn()));
}

#[test]
fn every_resource_of_a_renamed_project_needs_its_own_alias() {
    let report = diagnose_case("pulumi/project-renamed", &["export.json", "preview.json"]);
    assert_eq!(code(report.all("project-renamed")[0]).matches("project=\"shop\"").count(), 2);
}

#[test]
fn a_removed_component_takes_its_children_along() {
    let old = service("api", "a");
    let report = moved(&old.each_ref(), &[]);
    let roots: Vec<_> = report.all("removed").iter().filter_map(|finding| finding.root.clone()).collect();
    assert_eq!(roots, [old[0].urn(), old[0].urn(), old[0].urn()]);
}

#[test]
fn under_a_parent_with_colons_in_its_name_the_alias_is_the_whole_urn() {
    let site = component("acme:web:Site", "eu::site");
    let queue = |name| resource(QUEUE, name, json!({ "name": "shop-jobs" })).under(&site);
    let report = moved(&[&queue("jobs")], &[&queue("work")]);
    assert!(code(report.only("renamed")).contains("acme:web:Site$aws:sqs/queue:Queue::jobs"));
}

#[test]
fn a_form_without_inputs_lists_a_create_of_the_same_type_as_a_candidate() {
    let report = diagnose_case("pulumi/rename-with-input-change", &["error.log"]);
    let finding = report.only("renamed");
    assert!(finding.pairs.is_empty() && !report.has("removed"));
    assert_eq!(fix_kinds(finding), ["recheck-files"]);
}
