//! What people paste into tickets, and error logs.

use whyreplace::report::wire::{Confidence, Outcome};

use super::{actions, alone, case, is_all_clear, printed};
use crate::support::{Findings, diagnose, pulumi};

const RECORD: &str =
    "urn:pulumi:dev::research-env::acme:env:Networking$azure-native:dns:RecordSet::networking_ns_record";
const NOT_FOUND: &str = "Resource type azure-native:dns:RecordSet not found";

/// The lines from the first that holds `from`, up to the first after it that holds `until`.
fn excerpt(text: &str, from: &str, until: &str) -> String {
    let lines = text.lines().skip_while(|line| !line.contains(from)).take_while(|line| !line.contains(until));
    format!(
        "Hello! Since Monday: this shows up.\n\n```\n{}\n```\n\nNote: nothing changed.",
        lines.collect::<Vec<_>>().join("\n")
    )
}

#[test]
fn every_layout_of_a_preview_has_the_documents_changes() {
    let wanted = actions(&alone(printed("preview.json")));
    for name in ["preview-diff.txt", "preview-steps.txt", "preview-terminal.txt"] {
        assert_eq!(actions(&alone(printed(name))), wanted, "{name}");
    }
    // Plain rows do not show parents, which the export then supplies.
    assert_eq!(actions(&diagnose(&[&printed("preview.txt"), &printed("export.json")])), wanted);
}

#[test]
fn a_diff_gives_the_documents_findings_but_none_as_certain() {
    let (text, document) = (alone(printed("preview-diff.txt")), alone(printed("preview.json")));
    for rule in ["renamed", "forced-replace", "replace-cascade"] {
        assert_eq!(
            (&text.only(rule).resources, &text.only(rule).paths),
            (&document.only(rule).resources, &document.only(rule).paths)
        );
    }
    assert!(text.findings.iter().all(|finding| finding.confidence != Confidence::Certain));
}

#[test]
fn the_steps_of_a_replace_give_its_order() {
    for (name, order) in
        [("preview.txt", Some("create-first")), ("preview-steps.txt", Some("create-first")), ("preview-diff.txt", None)]
    {
        let got = alone(printed(name));
        assert_eq!(
            got.changes.iter().find(|change| change.action == "replace").unwrap().order.as_deref(),
            order,
            "{name}"
        );
    }
}

#[test]
fn an_excerpt_is_never_an_all_clear() {
    let got = alone(excerpt(&printed("preview-diff.txt"), "Repository: (update)", "Subnet: (replace)"));
    assert_eq!((got.verdict.outcome, got.changes.len()), (Outcome::Unknown, 4));
    let whole = "Previewing update (acme/dev)\n\nResources:\n    3 unchanged\n";
    assert!(is_all_clear(&alone(whole)));
    assert!(!is_all_clear(&alone(whole.replace("    3", "    - 1 to delete\n    3"))));
}

#[test]
fn an_excerpt_that_only_adds_subnets_to_outputs_is_harmless() {
    let refresh = case("refresh-outputs-only/refresh.txt");
    let mut lines: Vec<_> = refresh.lines().collect();
    lines.splice(7..15, ["        --outputs:--"]);
    for (text, from) in
        [(&refresh, "Previewing"), (&refresh, "(update)"), (&lines.join("\n"), "(same)"), (&lines.join("\n"), "[id=")]
    {
        let got = alone(excerpt(text, from, "Resources:"));
        assert_eq!((got.rules(), got.changes.len()), (vec!["harmless-drift"], 0), "from {from}");
    }
}

#[test]
fn what_a_refresh_found_is_drift_in_every_layout() {
    for name in ["refresh.txt", "refresh-diff.txt", "preview-refresh.txt"] {
        let got = diagnose(&[&printed(name), &printed("export.json")]);
        let drifted: Vec<_> = got.all("real-drift").iter().flat_map(|finding| &finding.resources).collect();
        assert!(["::logs", "::order jobs"].iter().all(|name| drifted.iter().any(|urn| urn.ends_with(name))), "{name}");
        assert_eq!(got.changes.len(), if name == "preview-refresh.txt" { 2 } else { 0 });
    }
}

#[test]
fn a_failed_update_names_its_resource_in_every_layout() {
    for name in ["up.txt", "up-terminal.txt", "up-diff.txt"] {
        let got = alone(printed(name));
        let urn = "urn:pulumi:dev::shop::aws:cloudwatch/logGroup:LogGroup::api-logs";
        assert!(
            got.findings.iter().any(|finding| finding.resources.first().is_some_and(|first| first == urn)),
            "{name}"
        );
        assert_eq!(got.verdict.outcome, Outcome::Fails, "{name}");
    }
}

#[test]
fn an_error_is_tied_to_its_resource_however_it_was_wrapped() {
    let heading = "azure-native:dns:RecordSet (networking_ns_record):";
    let whole = case("refresh-unknown-type/error.log");
    let logs = [
        format!("  {heading}\n    error: {NOT_FOUND}\n"),
        format!("{heading}\nerror: Preview failed: Resource type\nazure-native:dns:RecordSet not\nfound\n"),
        format!(" ~  azure-native:dns:RecordSet networking_ns_record refreshing (0s) error: {NOT_FOUND}\n"),
        format!("Pulumi error:   {heading}\nPulumi error:     error: {NOT_FOUND}\n"),
        format!("  \u{fffd}[38;5;12m{heading}\u{fffd}[0m\n    <{{%fg 1%}}>error: <{{%reset%}}>{NOT_FOUND}[0m\n"),
        format!("{whole}\nCommandError:\n code: 255\n stdout: {whole}\n stderr: \n"),
        serde_json::json!({ "level": "error", "message": whole }).to_string(),
    ];
    for log in logs {
        let got = diagnose(&[&log, &case("refresh-unknown-type/export.json")]);
        assert_eq!(
            (got.rules(), &got.findings[0].resources[..]),
            (vec!["type-not-in-provider"], &[RECORD.to_owned()][..]),
            "{log}"
        );
        assert_eq!(alone(log.clone()).rules(), ["type-not-in-provider"], "{log}");
    }
}

#[test]
fn a_known_error_is_found_in_a_sentence() {
    assert_eq!(
        alone(format!("Our deploy stops with \"{NOT_FOUND}\" since we upgraded.")).rules(),
        ["type-not-in-provider"]
    );
}

#[test]
fn an_error_is_not_pinned_on_one_of_two_namesakes() {
    let queue = pulumi::resource("aws:sqs/queue:Queue", "jobs", serde_json::json!({}));
    let [api, worker] =
        [("acme:app:Api", "api"), ("acme:app:Worker", "worker")].map(|(kind, name)| pulumi::component(kind, name));
    let (first, second) = (queue.under(&api), queue.under(&worker).with("id", "other"));
    let log = "Diagnostics:\n  aws:sqs:Queue (jobs):\n    error: the gremlins objected\n";
    assert_eq!(diagnose(&[log, &pulumi::export(&[&api, &first])]).only("run-failed").resources, [first.urn()]);
    assert!(
        diagnose(&[log, &pulumi::export(&[&api, &first, &worker, &second])]).only("run-failed").resources.is_empty()
    );
}

#[test]
fn a_name_may_hold_a_status_and_an_output_may_look_like_an_error() {
    let text = "Previewing update (dev):\n +  aws:sqs:Queue read update jobs create \nOutputs:\n    error: \"none\"\n\nResources:\n    + 1 to create\n";
    let got = alone(text);
    assert!(got.changes[0].resource.ends_with("::read update jobs") && got.changes[0].action == "create");
    assert_eq!(got.verdict.outcome, Outcome::InPlace);
}

#[test]
fn a_log_of_another_stack_is_a_mismatch() {
    let log = case("refresh-unknown-type/error.log").replace("dev", "prod");
    assert!(diagnose(&[&log, &case("refresh-unknown-type/export.json")]).has("inputs-mismatch"));
}
