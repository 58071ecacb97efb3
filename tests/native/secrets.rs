//! No planted secret reaches an output, whatever shows it to be one, wherever its copy stands and however it is spelled.

use crate::support::Sharing;
use crate::support::outputs::{everything, seeded};
use crate::support::pulumi::{self, Entry, resource};
use crate::support::{cases_folder, file, files_of, recorded, session};
use proptest::prelude::*;
use serde_json::{Value, json};

const QUEUE: &str = "aws:sqs/queue:Queue";

fn wrapped(form: &str, content: String) -> Value {
    json!({ "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", form: content })
}

fn marked(value: Value) -> Value {
    wrapped("plaintext", value.to_string())
}

fn base64(text: &str) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let group = |bytes: &[u8]| {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | usize::from(*bytes.get(at).unwrap_or(&0)));
        let digit = |at: usize| if at <= bytes.len() { char::from(DIGITS[bits >> (18 - 6 * at) & 63]) } else { '=' };
        (0..4).map(digit).collect::<String>()
    };
    text.as_bytes().chunks(3).map(group).collect()
}

fn url_encoded(text: &str) -> String {
    let spell = |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("%{byte:02X}") };
    text.bytes().map(spell).collect()
}

/// Properties that show `secret` to be one, in either engine.
fn unmarked(secret: &str) -> Vec<Value> {
    let (quoted, encoded) = (json!(secret).to_string(), url_encoded(secret));
    vec![
        json!({ "masterPassword": secret }),
        json!({ "app_settings": { "STRIPE_API_KEY": secret } }),
        json!({ "env": [{ "name": "DB_PASS", "value": secret }] }),
        json!({ "manifest": { "kind": "Secret", "data": { "a": base64(secret) } } }),
        json!({ "body": json!({ "deep": [{ "clientSecret": secret }] }).to_string() }),
        json!({ "file": format!("PORT=80\nAUTH_TOKEN={quoted}\n") }),
        json!({ "file": format!("users:\n- user:\n    token: {quoted}\n") }),
        json!({ "userData": base64(&format!("#!/bin/sh\nexport PGPASSWORD={quoted}\n")) }),
        json!({ "url": format!("amqps://app:{encoded}@mq.example.com/") }),
        json!({ "url": format!("https://a.blob.core.windows.net/c?sv=1&sig={encoded}&se=2") }),
        json!({ "link": format!("Server=db;Password={quoted};Encrypt=true") }),
    ]
}

fn pulumi_sources(secret: &str) -> Vec<String> {
    let marks = [
        json!({ "a": marked(json!(secret)) }),
        json!({ "a": [{ "b": marked(json!({ "c": [secret], "region": "us-east-1" })) }] }),
        json!({ "a": marked(json!(format!("first line\nOTHER={}\n", json!(secret)))) }),
        json!({ "a": wrapped("ciphertext", base64(&json!(secret).to_string())) }),
    ];
    let mut entries: Vec<_> = marks.into_iter().chain(unmarked(secret)).map(|bag| resource(QUEUE, "a", bag)).collect();
    entries.push(resource("random:index/randomPassword:RandomPassword", "a", json!({ "result": secret })));
    entries.push(resource(QUEUE, "a", json!({ "seed": secret })).with("outputs", json!({ "seed": "[secret]" })));
    entries.iter().map(|entry| pulumi::export(&[entry])).collect()
}

fn terraform_sources(secret: &str) -> Vec<String> {
    let state = |attributes: Value, marks: Value, outputs: Value| {
        let instances = json!([{ "attributes": attributes, "sensitive_attributes": marks }]);
        let resources = json!([{ "mode": "managed", "type": "aws_sqs_queue", "name": "a", "instances": instances }]);
        json!({ "version": 4, "serial": 1, "lineage": "a", "outputs": outputs, "resources": resources }).to_string()
    };
    let mask = json!([[{ "type": "get_attr", "value": "a" }]]);
    let variable = json!({
        "format_version": "1.2", "terraform_version": "1.9.0", "variables": { "a": { "value": secret } },
        "planned_values": {}, "configuration": { "root_module": { "variables": { "a": { "sensitive": true } } } },
    });
    let marks = [
        state(json!({ "a": secret }), mask.clone(), json!({})),
        state(json!({ "a": [{ "b": secret }] }), mask, json!({})),
        state(json!({}), json!([]), json!({ "a": { "value": secret, "type": "string", "sensitive": true } })),
        variable.to_string(),
    ];
    marks.into_iter().chain(unmarked(secret).into_iter().map(|bag| state(bag, json!([]), json!({})))).collect()
}

/// Files that are not used, or only in part, give up their secrets too.
fn other_sources(secret: &str) -> Vec<String> {
    let export = pulumi::export(&[&resource(QUEUE, "a", json!({ "password": secret, "z": 1 }))]);
    vec![
        export[..export.find(",\"z\"").unwrap()].to_owned(),
        json!({ "unrelated": { "apiKey": secret } }).to_string(),
        format!("config:\n  shop:dbPassword: {}\n", json!(secret)),
    ]
}

fn spellings(secret: &str) -> [String; 6] {
    let escaped = |text: &str| json!(text).to_string();
    [
        secret.to_owned(),
        format!("id/{secret}/x"),
        escaped(&escaped(secret)),
        url_encoded(secret),
        base64(secret),
        base64(&format!("user:{secret}")),
    ]
}

fn events(old: &Entry, new: &Entry, path: &str) -> String {
    let metadata = json!({
        "op": "replace", "urn": new.urn(), "type": QUEUE, "old": old.0, "new": new.0, "keys": [path], "diffs": [path],
    });
    let summary = json!({ "summaryEvent": { "resourceChanges": { "replace": 1 } } });
    format!("{}\n{summary}\n", json!({ "sequence": 1, "resourcePreEvent": { "metadata": metadata, "planning": true } }))
}

/// Each is a file whose diagnosis shows `copy`.
fn pulumi_copies(copy: &str) -> Vec<String> {
    let queue = |inputs| resource(QUEUE, "jobs", inputs);
    let (plain, holding) = (queue(json!({ "a": "old" })), queue(json!({ "a": copy })));
    let replace = |old: &Entry, new: &Entry| pulumi::preview(&[pulumi::replace(old, new, &["a"])]);
    let (urn, quoted) = (plain.urn(), json!(copy));
    let error = json!({ "urn": urn, "severity": "error", "message": format!("error: rejected {copy} today\n") });
    vec![
        replace(&plain, &holding),
        replace(&holding, &plain),
        replace(&plain, &queue(json!({ "a": [{ "b": copy }] }))),
        pulumi::preview(&[pulumi::update(&plain, &holding, &["a"])]),
        events(&plain, &holding, "a"),
        json!({ "steps": [], "diagnostics": [error] }).to_string(),
        format!("{}\n", json!({ "sequence": 1, "diagnosticEvent": error })),
        format!("Diagnostics:\n  aws:sqs:Queue (jobs):\n    error: rejected {copy} today\n"),
        format!("    +-{QUEUE}: (replace)\n        [urn={urn}]\n      ~ a: \"old\" => {quoted}\n"),
    ]
}

fn plan(address: &str, before: Value, after: Value, marks: Value) -> String {
    let change = json!({
        "actions": ["delete", "create"], "before": before, "after": after, "replace_paths": [["a"]],
        "before_sensitive": {}, "after_sensitive": marks,
    });
    let change =
        json!({ "address": address, "mode": "managed", "type": "aws_sqs_queue", "name": "jobs", "change": change });
    json!({ "format_version": "1.2", "terraform_version": "1.9.0", "resource_changes": [change] }).to_string()
}

fn terraform_copies(copy: &str) -> Vec<String> {
    let (address, quoted) = ("aws_sqs_queue.jobs", json!(copy));
    let diagnostic = json!({ "severity": "error", "summary": "rejected", "detail": copy, "address": address });
    vec![
        plan(address, json!({ "a": "old" }), json!({ "a": copy }), json!({})),
        plan(address, json!({ "a": [{ "b": copy }] }), json!({ "a": [] }), json!({})),
        format!(
            "{}\n",
            json!({ "@level": "error", "@module": "terraform.ui", "@message": "Error", "type": "diagnostic", "diagnostic": diagnostic })
        ),
        format!("╷\n│ Error: rejected {copy} today\n│\n│   with {address},\n│   on main.tf line 1:\n╵\n"),
        format!(
            "  # {address} must be replaced\n-/+ resource \"aws_sqs_queue\" \"jobs\" {{\n      \
             ~ a = \"old\" -> {quoted} # forces replacement\n    }}\n"
        ),
    ]
}

/// The longest run of letters and digits, which no escaping changes.
fn core(text: &str) -> &str {
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).max_by_key(|run| run.len()).unwrap()
}

fn outputs(files: &[&str]) -> String {
    let session = session(files);
    format!("{}{:?}{}", everything(&session), session.bundle(None, false), session.bundle(None, true).text)
}

fn is_shown(copy: &str, files: &[&str]) -> bool {
    outputs(files).contains(core(copy))
}

#[test]
fn every_place_shows_what_is_not_a_secret() {
    // Base64 looks generated, and so is hidden as a precaution.
    for copy in spellings("Plain0text1that2stays").into_iter().filter(|copy| copy.contains("Plain")) {
        for file in pulumi_copies(&copy).into_iter().chain(terraform_copies(&copy)) {
            assert!(is_shown(&copy, &[&file]), "{file}");
        }
    }
}

#[test]
fn no_recorded_secret_is_shown_and_no_fix_is_broken() {
    for entry in std::fs::read_dir(cases_folder().join("secrets")).unwrap() {
        let case = format!("secrets/{}", entry.unwrap().file_name().display());
        let expect: Value = serde_json::from_str(&recorded(&format!("{case}/expect.json"))).unwrap();
        let files = files_of(&case).into_iter().map(|name| file(&name, recorded(&format!("{case}/{name}"))));
        let shown = everything(&whyreplace::diagnose(files.collect()));
        let secrets = expect["secrets"].as_array().into_iter().flatten().filter_map(Value::as_str);
        for banned in secrets.chain(["YOUR_ADDRESS"]) {
            assert!(!shown.contains(banned), "{case}: {banned}");
        }
    }
}

#[test]
fn a_precaution_is_in_no_output_and_still_shows_what_differs() {
    let (kept, old, new) = ("Fk5tYb1MzK8vNq3HdR6x", "Fk3nVq8ZxT1bWm6RyC0d", "Fk7JhQ2pLs9XcE4uGa5w");
    for file in pulumi_copies(old).into_iter().chain(terraform_copies(old)) {
        assert!(!is_shown(old, &[&file]), "{file}");
    }
    let side = |token| json!({ "a": format!("{kept} {token}") });
    let shown = outputs(&[&plan("aws_sqs_queue.jobs", side(old), side(new), json!({}))]);
    assert!(shown.contains("[hidden 1] [hidden 2]") && shown.contains("[hidden 1] [hidden 3]"), "{shown}");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn no_copy_of_a_secret_is_shown(
        secret in r#"[a-z][ -~é密]{0,4}[a-z]{5}[0-9][A-Z]{5}[0-9][ -~é密]{0,4}[a-z]"#,
        is_pulumi: bool,
        picks: [prop::sample::Index; 3],
    ) {
        let sources = [if is_pulumi { pulumi_sources(&secret) } else { terraform_sources(&secret) }, other_sources(&secret)].concat();
        let copy = picks[0].get(&spellings(&secret)).clone();
        let files = if is_pulumi { pulumi_copies(&copy) } else { terraform_copies(&copy) };
        let (source, file) = (picks[1].get(&sources), picks[2].get(&files));
        let shown = outputs(&[source, file]);
        prop_assert!(!shown.contains(core(&secret)) && !shown.contains(core(&copy)), "{source}\n{file}");
    }
}

#[test]
fn a_secret_is_hidden_in_names_keys_and_file_names() {
    const SECRET: &str = "Fake0secret1in2names";
    let export = pulumi::export(&[&resource(QUEUE, "a", json!({ "a": marked(json!(SECRET)) }))]);
    let (old, new) = (resource(QUEUE, SECRET, json!({})), resource(QUEUE, SECRET, json!({ "tags": { SECRET: "a" } })));
    let preview = pulumi::preview(&[pulumi::replace(&old, &new, &[&format!("tags.{SECRET}")])]);
    let plan = plan(&format!("aws_sqs_queue.jobs[\"{SECRET}\"]"), json!({ "a": 1 }), json!({ "a": 2 }), json!({}));
    for file in [preview, plan] {
        assert!(is_shown(SECRET, &[&file]));
        assert!(!is_shown(SECRET, &[&json!({ "password": SECRET }).to_string(), &file]));
    }
    let named = whyreplace::diagnose(vec![crate::support::file(SECRET, export)]);
    assert!(!everything(&named).contains(SECRET));
}

#[test]
fn a_short_secret_is_hidden_under_its_own_path() {
    const SHORT: &str = "zq7x";
    let replace = |old: Value, new: Value, path: &str| {
        pulumi::preview(&[pulumi::replace(&resource(QUEUE, "jobs", old), &resource(QUEUE, "jobs", new), &[path])])
    };
    let marked_output = resource(QUEUE, "jobs", json!({ "a": SHORT })).with("outputs", json!({ "a": "[secret]" }));
    let variable = |name: &str, value: &str| json!({ "env": [{ "name": name, "value": value }] });
    assert!(is_shown(SHORT, &[&replace(variable("MODE", SHORT), variable("MODE", "b"), "env[0].value")]));
    for file in [
        replace(json!({ "password": SHORT }), json!({ "password": "b" }), "password"),
        replace(json!({ "a": SHORT }), json!({ "a": "[secret]" }), "a"),
        replace(json!({ "a": "[secret]" }), json!({ "a": SHORT }), "a"),
        replace(json!({ "a": { "b": SHORT } }), json!({ "a": { "b": "[secret]" } }), "a"),
        replace(json!({ "a": { "b": SHORT } }), json!({ "a": "[secret]" }), "a.b"),
        replace(variable("DB_PASSWORD", SHORT), variable("DB_PASSWORD", "b"), "env"),
        replace(variable("DB_PASSWORD", SHORT), variable("DB_PASSWORD", "b"), "env[0].value"),
        pulumi::preview(&[pulumi::replace(&marked_output, &marked_output.with_input("a", "b"), &["a"])]),
        replace(json!({ "a": { "kind": "Secret", "stringData": { "user": SHORT } } }), json!({}), "a"),
        plan("aws_sqs_queue.jobs", json!({ "a": SHORT }), json!({ "a": "b" }), json!({ "a": true })),
    ] {
        assert!(!is_shown(SHORT, &[&file]), "{file}");
    }
}

#[test]
fn a_marked_block_leaves_the_fix_whole() {
    let block = marked(json!({ "name": "orders-db", "engine": "postgres", "region": "eu-west-1" }));
    let inputs = json!({ "identifier": "orders-db", "password": marked(json!("postgres")), "settings": block });
    let [old, new] = ["orders-db", "postgres"].map(|name| resource("aws:rds/instance:Instance", name, inputs.clone()));
    let preview = pulumi::preview(&[pulumi::create(&new), pulumi::delete(&old)]);
    let report = crate::support::diagnose(&[&pulumi::export(&[&old]), &preview]);
    assert!(report.findings.iter().any(|finding| finding.pairs == [[old.urn(), new.urn()]]));
}
