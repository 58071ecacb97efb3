//! Whole refactors: what tells equal resources apart, what stays a choice, and the pairs that the user names.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::{Value, json};
use whyreplace::diagnosis::Intent;
use whyreplace::report::Options;
use whyreplace::report::wire::{Confidence, Report};

use crate::support::pulumi::*;
use crate::support::{Findings, cases_folder, code, diagnose, diagnose_case, file, files_of, recorded};

pub(super) const QUEUE: &str = "aws:sqs/queue:Queue";
pub(super) const TABLE: &str = "aws:dynamodb/table:Table";
const TWO_LISTS: &str = "refactors/two-lists-in-other-orders";

pub(super) fn pairs(report: &Report) -> BTreeSet<[&str; 2]> {
    let pairs = report.findings.iter().flat_map(|finding| &finding.pairs);
    pairs.map(|pair| pair.each_ref().map(|name| name.rsplit("::").next().unwrap())).collect()
}

pub(super) fn with_pairs(contents: &[&str], pairs: &[[&str; 2]]) -> Result<Report, String> {
    let files = contents.iter().enumerate().map(|(place, content)| file(&format!("file-{place}"), *content));
    let pairs = pairs.iter().map(|[old, new]| ((*old).to_owned(), (*new).to_owned())).collect();
    let session = whyreplace::diagnose_as(files.collect(), &Intent { pairs, ..Intent::default() });
    session.check_pairs()?;
    Ok(session.report(Options::default()))
}

pub(super) fn refactor(old: &[Entry], new: &[Entry]) -> [String; 2] {
    let steps: Vec<_> = new.iter().map(create).chain(old.iter().rev().map(delete)).collect();
    [export(&old.iter().collect::<Vec<_>>()), preview(&steps)]
}

pub(super) fn refactored(old: &[Entry], new: &[Entry]) -> Report {
    diagnose(&refactor(old, new).each_ref().map(String::as_str))
}

/// A Terraform plan that deletes and creates these, each an address and its values. A new `null` is unknown.
pub(super) fn plan(old: &[(&str, Value)], new: &[(&str, Value)], blocks: &[Value]) -> String {
    let change = |address: &str, change: Value| {
        let kind = address.split('.').find(|part| part.starts_with("aws_")).unwrap();
        json!({ "address": address, "mode": "managed", "type": kind, "change": change })
    };
    let mut changes = Vec::new();
    for (address, values) in old {
        changes.push(change(address, json!({ "actions": ["delete"], "before": values })));
    }
    for (address, values) in new {
        let unknown = values.as_object().unwrap().iter().filter(|(_, value)| value.is_null());
        let unknown: Value = unknown.map(|(key, _)| key.as_str()).chain(["id"]).map(|key| (key, true)).collect();
        changes.push(change(address, json!({ "actions": ["create"], "after": values, "after_unknown": unknown })));
    }
    let mut plan = json!({ "format_version": "1.2", "resource_changes": changes });
    if !blocks.is_empty() {
        plan["configuration"] = json!({ "root_module": { "resources": blocks } });
    }
    plan.to_string()
}

#[test]
fn recorded_refactors_are_paired_in_full() {
    for name in ["into-a-module", "into-a-component", "component-renamed-with-an-edit"] {
        let case = format!("refactors/{name}");
        let expect: Value = serde_json::from_str(&recorded(&format!("{case}/expect.json"))).unwrap();
        let truth: BTreeSet<[String; 2]> = serde_json::from_value(expect["pairs"].clone()).unwrap();
        let report = diagnose_case(&case, &files_of(&case).iter().map(String::as_str).collect::<Vec<_>>());
        let found: BTreeSet<_> = report.findings.into_iter().flat_map(|finding| finding.pairs).collect();
        assert_eq!(found, truth, "{name}");
    }
}

#[test]
fn the_keys_of_one_list_are_not_lent_to_another() {
    let report = diagnose_case(TWO_LISTS, &["plan.json"]);
    assert_eq!(pairs(&report).len(), 3);
    assert!(pairs(&report).iter().all(|[old, _]| old.starts_with("aws_cloudwatch_log_group")));
    let open = report.findings.iter().find(|finding| finding.choice.is_some()).unwrap();
    let choice = open.choice.as_ref().unwrap();
    assert_eq!(choice.old, ["aws_eip.egress[0]", "aws_eip.egress[1]", "aws_eip.egress[2]"]);
    assert_eq!(choice.new.len(), 3);
    let state: Value = serde_json::from_str(&recorded(&format!("{TWO_LISTS}/plan.json"))).unwrap();
    let mut changes = state["resource_changes"].as_array().unwrap().iter();
    let address = changes.find_map(|change| change["change"]["before"]["public_ip"].as_str()).unwrap();
    assert!(open.evidence.iter().any(|line| line.contains(address)), "{:?}", open.evidence);
}

#[test]
fn an_index_stays_with_its_own_list() {
    let addresses = |names: [&'static str; 2]| names.map(|name| (name, json!({ "domain": "vpc" })));
    let paired = |new| {
        let old = addresses(["aws_eip.a[0]", "aws_eip.a[1]"]);
        pairs(&diagnose(&[&plan(&old, &addresses(new), &[])])).len()
    };
    assert_eq!(paired(["aws_eip.b[0]", "aws_eip.b[1]"]), 2);
    assert_eq!(paired(["module.m[0].aws_eip.a", "module.m[1].aws_eip.a"]), 0);
}

#[test]
fn a_user_tells_which_instance_unless_a_variable_picks_it() {
    let report = |picker: &str| {
        let key = |id: &str| json!({ "id": id, "description": "key" });
        let table = |name: &str, key: Value| json!({ "name": name, "kms_key_id": key });
        let old = [
            ("aws_kms_key.k[0]", key("key-0")),
            ("aws_kms_key.k[1]", key("key-1")),
            ("aws_cloudwatch_log_group.t[0]", table("red", "key-1".into())),
            ("aws_cloudwatch_log_group.t[1]", table("blue", "key-0".into())),
        ];
        let new = [
            (r#"aws_kms_key.k["red"]"#, json!({ "description": "key" })),
            (r#"aws_kms_key.k["blue"]"#, json!({ "description": "key" })),
            (r#"aws_cloudwatch_log_group.t["red"]"#, table("red", Value::Null)),
            (r#"aws_cloudwatch_log_group.t["blue"]"#, table("blue", Value::Null)),
        ];
        let source = json!({ "references": ["aws_kms_key.k", picker, "each.key"] });
        let blocks = [
            json!({ "address": "aws_kms_key.k", "expressions": { "description": { "constant_value": "key" } } }),
            json!({ "address": "aws_cloudwatch_log_group.t", "expressions": { "name": {}, "kms_key_id": source } }),
        ];
        diagnose(&[&plan(&old, &new, &blocks)])
    };
    assert!(pairs(&report("each.key")).contains(&["aws_kms_key.k[1]", r#"aws_kms_key.k["red"]"#]));
    assert_eq!(pairs(&report("var.key_owners")).len(), 2);
}

#[test]
fn names_tell_equal_resources_apart() {
    let queues = |names: [&str; 2]| names.map(|name| resource(QUEUE, name, json!({ "delaySeconds": 5 })));
    let report = refactored(&queues(["orders-dlq", "mail-dlq"]), &queues(["mail-dead-letters", "orders-dead-letters"]));
    assert_eq!(pairs(&report), [["mail-dlq", "mail-dead-letters"], ["orders-dlq", "orders-dead-letters"]].into());
}

#[test]
fn a_tenant_that_joins_does_not_get_the_object_of_one_that_leaves() {
    let address = |name| (name, json!({ "domain": "vpc" }));
    let old = [r#"aws_eip.a["red"]"#, r#"aws_eip.a["blue"]"#].map(address);
    let new = [r#"module.m["red"].aws_eip.a"#, r#"module.m["green"].aws_eip.a"#].map(address);
    let report = diagnose(&[&plan(&old, &new, &[])]);
    assert_eq!(pairs(&report), [[old[0].0, new[0].0]].into());
    assert_eq!(report.only("removed").choice.as_ref().unwrap().new, [new[1].0]);
}

#[test]
fn the_last_of_a_list_follows_unless_its_members_have_changed() {
    let pairs_with = |last: &str| {
        let address = || json!({ "domain": "vpc" });
        let old = [
            ("aws_eip.a[0]", address()),
            ("aws_eip.a[1]", address()),
            ("aws_sqs_queue.q[1]", json!({ "name": "blue" })),
        ];
        let keys = [format!("aws_eip.a[{last:?}]"), format!("aws_sqs_queue.q[{last:?}]")];
        let new = [(r#"aws_eip.a["red"]"#, address()), (&keys[0], address()), (&keys[1], json!({ "name": last }))];
        pairs(&with_pairs(&[&plan(&old, &new, &[])], &[[old[0].0, new[0].0]]).unwrap()).len()
    };
    assert_eq!([pairs_with("blue"), pairs_with("green")], [3, 1]);
}

#[test]
fn the_rest_follows_from_a_named_pair() {
    let service = |name: &str| {
        let top = component("acme:app:Service", name);
        let jobs = resource(QUEUE, &format!("{name}-jobs"), json!({ "delaySeconds": 5 })).under(&top);
        [top, jobs]
    };
    let files = refactor(&[service("one"), service("two")].concat(), &[service("uno"), service("dos")].concat());
    let files = files.each_ref().map(String::as_str);
    assert!(pairs(&diagnose(&files)).is_empty());
    let report = with_pairs(&files, &[["one", "dos"]]).unwrap();
    assert_eq!(
        pairs(&report),
        [["one", "dos"], ["one-jobs", "dos-jobs"], ["two", "uno"], ["two-jobs", "uno-jobs"]].into()
    );
}

#[test]
fn a_named_pair_is_certain_and_has_its_code() {
    let plan = recorded(&format!("{TWO_LISTS}/plan.json"));
    let named = ["aws_eip.egress[0]", r#"aws_eip.egress["acme"]"#];
    let report = with_pairs(&[&plan], &[named]).unwrap();
    let finding = report.findings.iter().find(|finding| finding.pairs == [named]).unwrap();
    assert_eq!(finding.confidence, Confidence::Certain);
    assert!(code(finding).contains(named[1]));
    assert_eq!(pairs(&report).len(), 4);
    assert_eq!(report.findings.iter().find_map(|finding| finding.choice.as_ref()).unwrap().old.len(), 2);
}

#[test]
fn a_pair_that_cannot_be_is_refused_with_its_reason() {
    let plan = recorded(&format!("{TWO_LISTS}/plan.json"));
    let (old, new) = ("aws_eip.egress[0]", r#"aws_eip.egress["acme"]"#);
    for (named, reason) in [
        (&[[new, old]][..], "the wrong way round"),
        (&[[old, "aws_eip.egress[acme]"]], "needs its double quotes"),
        (&[["aws_eip.typo", new]], "no resource aws_eip.typo"),
        (&[["", ""]], "no resource"),
        (&[[old, r#"aws_cloudwatch_log_group.tenant["acme"]"#]], "cannot become"),
        (&[[old, new], ["aws_eip.egress[1]", new]], "already"),
    ] {
        let refusal = with_pairs(&[&plan], named).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_whyreplace"));
    command.current_dir(cases_folder().join(TWO_LISTS)).args(["diagnose", "plan.json", "--pair", new, old]);
    assert_eq!(command.output().unwrap().status.code(), Some(2));
}

fn planned_code(report: &Report) -> String {
    serde_json::to_value(&report.units[0]).unwrap()["plan"].to_string()
}

#[test]
fn a_move_that_leaves_a_replace_comes_with_the_rest_of_its_fix() {
    let report = diagnose_case("refactors/moved-role-with-new-name-prefix", &["plan.json"]);
    let plan = planned_code(&report);
    assert!(plan.contains("moved {") && plan.contains(r#"name_prefix = \"fleet\""#), "{plan}");
}

#[test]
fn so_does_a_child_that_was_edited_in_a_renamed_component() {
    let service = |name: &str, key: &str| {
        let top = component("acme:app:Service", name);
        let child = |kind, part, inputs| resource(kind, &format!("{name}-{part}"), inputs).under(&top);
        [
            top.clone(),
            child(QUEUE, "jobs", json!({ "delaySeconds": 5 })),
            child(TABLE, "state", json!({ "hashKey": key })),
        ]
    };
    let report = refactored(&service("api", "order"), &service("backend", "customer"));
    let plan = planned_code(&report);
    assert_eq!(pairs(&report).len(), 3);
    assert!(plan.contains("aliases") && plan.contains(r#"hashKey: \"order\""#), "{plan}");
}

#[test]
fn and_a_module_that_gives_its_resource_another_name_in_the_cloud() {
    let paired = |queue: &str| {
        let module = |name: &str, queue: &str| {
            let (queue, bucket) = (json!({ "name": queue }), json!({ "bucket": format!("{name}-files") }));
            [
                (format!("module.{name}.aws_sqs_queue.this"), queue),
                (format!("module.{name}.aws_s3_bucket.this"), bucket),
            ]
        };
        let (old, new) = (module("web", "jobs"), module("site", queue));
        let [old, new] = [&old, &new].map(|side| side.each_ref().map(|(at, values)| (at.as_str(), values.clone())));
        diagnose(&[&plan(&old, &new, &[])])
    };
    let plan = planned_code(&paired("jobs"));
    assert!(plan.contains("moved {") && plan.contains(r#"bucket = \"web-files\""#), "{plan}");
    assert!(pairs(&paired("mail")).is_empty());
}

fn address(domain: &str) -> Value {
    json!({ "domain": domain })
}

#[test]
fn a_tenant_that_leaves_is_told_from_one_that_joins_whatever_became_of_the_others() {
    let old =
        [(r#"module.t["acme"].aws_eip.out"#, address("vpc")), (r#"module.t["mango"].aws_eip.out"#, address("vpc"))];
    let new = [("aws_eip.acme_out", address("standard")), ("aws_eip.zenith_out", address("vpc"))];
    let report = diagnose(&[&plan(&old, &new, &[])]);
    assert!(pairs(&report).iter().all(|[_, new]| *new != "aws_eip.zenith_out"), "{:?}", pairs(&report));
}

#[test]
fn the_last_of_a_list_does_not_follow_when_the_list_has_grown() {
    let old = [("aws_eip.out[0]", address("vpc")), ("aws_eip.out[1]", address("vpc"))];
    let new = [
        (r#"aws_eip.out["acme"]"#, address("vpc")),
        (r#"aws_eip.out["mango"]"#, address("standard")),
        (r#"aws_eip.out["zenith"]"#, address("vpc")),
    ];
    let named = ["aws_eip.out[0]", r#"aws_eip.out["acme"]"#];
    assert_eq!(pairs(&with_pairs(&[&plan(&old, &new, &[])], &[named]).unwrap()), [named].into());
}

#[test]
fn a_renamed_module_with_keys_is_paired_although_one_block_in_it_was_edited() {
    let module = |name: &str, days: u32| {
        let of_tenant = |tenant: &str| {
            let at = format!(r#"module.{name}["{tenant}"]"#);
            [
                (format!("{at}.aws_eip.out"), json!({ "domain": "vpc", "tags": { "tenant": tenant } })),
                (format!("{at}.aws_kms_key.data"), json!({ "description": tenant, "deletion_window_in_days": days })),
            ]
        };
        [of_tenant("acme"), of_tenant("mango")].concat()
    };
    let (old, new) = (module("service", 7), module("app", 30));
    let [old, new] =
        [&old, &new].map(|side| side.iter().map(|(at, values)| (at.as_str(), values.clone())).collect::<Vec<_>>());
    let truth: BTreeSet<_> = old.iter().zip(&new).map(|(old, new)| [old.0, new.0]).collect();
    assert_eq!(pairs(&diagnose(&[&plan(&old, &new, &[])])), truth);
}
