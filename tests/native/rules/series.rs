//! Pairing within a series of look-alikes, whose members come, go and refer to each other.

use serde_json::{Value, json};

use super::pairing::{QUEUE, TABLE, pairs, plan, refactor, refactored, with_pairs};
use crate::support::diagnose;
use crate::support::pulumi::*;

const TOPIC: &str = "aws:sns/topic:Topic";

fn queue(name: &str) -> Entry {
    resource(QUEUE, name, json!({ "delaySeconds": 5 }))
}

fn topic(name: &str, owner: &str) -> Entry {
    resource(TOPIC, name, json!({ "displayName": "News", "tags": { "Owner": owner } }))
}

fn user(name: &str, source: &Entry, value: &str) -> Entry {
    queue(name).with_input("kmsMasterKeyId", value).fed_by("kmsMasterKeyId", source)
}

#[test]
fn the_next_of_a_series_is_not_told_by_its_name() {
    assert!(pairs(&refactored(&[queue("pool-0")], &[queue("pool-2"), queue("hazel")])).is_empty());
    assert_eq!(pairs(&refactored(&[queue("pool-0")], &[queue("blue-pool"), queue("hazel")])).len(), 1);
}

#[test]
fn one_that_joins_a_ring_does_not_get_the_object_whose_link_it_takes_over() {
    let old_topics = [topic("news-0", "acme"), topic("news-1", "mango")];
    let new_topics = ["acme", "mango", "zenith"].map(|tenant| topic(&format!("{tenant}-news"), tenant));
    let old = [user("inbox-0", &old_topics[1], "news-1-id"), user("inbox-1", &old_topics[0], "news-0-id")];
    let new = [("acme-inbox", 1), ("mango-inbox", 2), ("zenith-inbox", 0)];
    let new = new.map(|(name, neighbour)| user(name, &new_topics[neighbour], UNKNOWN));
    let report = refactored(&[old_topics, old].concat(), &[new_topics, new].concat());
    assert_eq!(pairs(&report), [["news-0", "acme-news"], ["news-1", "mango-news"], ["inbox-0", "acme-inbox"]].into());
}

#[test]
fn a_match_that_is_only_doubtful_still_keeps_another_from_being_the_sole_one() {
    let service = |name: &str, table: &str| {
        let holder = component("acme:app:Service", name);
        let table = resource(TABLE, &format!("{name}-{table}"), json!({ "hashKey": "id" })).under(&holder);
        [table, queue(&format!("{name}-jobs")).under(&holder), holder]
    };
    let common = resource(TABLE, "common", json!({ "hashKey": "id" }));
    let old = [&service("service-0", "audit")[..], &service("service-1", "audit"), &[common]].concat();
    let new = [service("service-search", "feed"), service("service-mail", "feed")].concat();
    let [export, preview] = refactor(&old, &new);
    let report = with_pairs(&[&export, &preview], &[["service-0-audit", "service-search-feed"]]).unwrap();
    assert!(pairs(&report).iter().all(|[old, _]| *old != "common"), "{:?}", pairs(&report));
}

#[test]
fn a_numbered_module_gets_the_rest_of_the_tenant_that_went_there() {
    let key = |tenant: &str| json!({ "description": tenant });
    let address = || json!({ "domain": "vpc" });
    let old = [
        (r#"aws_kms_key.data["acme"]"#, key("acme")),
        (r#"aws_kms_key.data["mango"]"#, key("mango")),
        (r#"aws_eip.out["acme"]"#, address()),
        (r#"aws_eip.out["mango"]"#, address()),
    ];
    let new = [
        ("module.t[0].aws_kms_key.data", key("mango")),
        ("module.t[1].aws_kms_key.data", key("acme")),
        ("module.t[0].aws_eip.out", address()),
        ("module.t[1].aws_eip.out", address()),
    ];
    let report = diagnose(&[&plan(&old, &new, &[])]);
    assert_eq!(pairs(&report).len(), 4);
    assert!(pairs(&report).contains(&[r#"aws_eip.out["acme"]"#, "module.t[1].aws_eip.out"]));
}

#[test]
fn a_user_with_values_of_its_own_is_paired_although_its_source_stays_a_choice() {
    let key = |id: &str| json!({ "id": id, "description": "key" });
    let volume = |tenant: &str, key: Value| json!({ "size": 8, "tags": { "tenant": tenant }, "kms_key_id": key });
    let old = [
        ("aws_kms_key.k[0]", key("key-0")),
        ("aws_kms_key.k[1]", key("key-1")),
        ("aws_ebs_volume.v[0]", volume("red", "key-1".into())),
        ("aws_ebs_volume.v[1]", volume("blue", "key-0".into())),
    ];
    let new = [
        (r#"aws_kms_key.k["red"]"#, json!({ "description": "key" })),
        (r#"aws_kms_key.k["blue"]"#, json!({ "description": "key" })),
        (r#"aws_ebs_volume.v["red"]"#, volume("red", Value::Null)),
        (r#"aws_ebs_volume.v["blue"]"#, volume("blue", Value::Null)),
    ];
    let source = json!({ "references": ["aws_kms_key.k", "var.key_owners", "each.key"] });
    let blocks = [
        json!({ "address": "aws_kms_key.k", "expressions": { "description": { "constant_value": "key" } } }),
        json!({ "address": "aws_ebs_volume.v", "expressions": { "size": {}, "tags": {}, "kms_key_id": source } }),
    ];
    let report = diagnose(&[&plan(&old, &new, &blocks)]);
    assert_eq!(pairs(&report), [[old[2].0, new[2].0], [old[3].0, new[3].0]].into());
}

#[test]
fn a_link_to_what_the_preview_leaves_out_counts_too() {
    let staying = ["acme", "mango"].map(|tenant| resource(TOPIC, &format!("{tenant}-news"), json!({})));
    let member = |tenant: &str| {
        [
            resource(TOPIC, &format!("{tenant}-news"), json!({})),
            user(&format!("{tenant}-inbox"), &staying[0], "acme-news-id"),
        ]
    };
    let (old, new) = (member("orbit"), member("zenith"));
    let steps: Vec<_> = new.iter().map(create).chain(old.iter().map(delete)).collect();
    let report = diagnose(&[&export(&Vec::from_iter(staying.iter().chain(&old))), &preview(&steps)]);
    assert!(pairs(&report).is_empty(), "{:?}", pairs(&report));
}

#[test]
fn two_calls_of_a_module_are_a_series() {
    let address = || json!({ "domain": "vpc" });
    let old = [("module.orbit.aws_eip.out", address())];
    let new = [("module.zenith.aws_eip.out", address())];
    let mut plan: Value = serde_json::from_str(&plan(&old, &new, &[])).unwrap();
    assert_eq!(pairs(&diagnose(&[&plan.to_string()])).len(), 1);
    let change = json!({ "actions": ["no-op"], "before": address(), "after": address() });
    let staying =
        json!({ "address": "module.acme.aws_eip.out", "mode": "managed", "type": "aws_eip", "change": change });
    plan["resource_changes"].as_array_mut().unwrap().push(staying);
    assert!(pairs(&diagnose(&[&plan.to_string()])).is_empty());
}
