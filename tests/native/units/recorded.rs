//! Logs of many units. Those in `terragrunt/` and `pulumi/` are recorded; the outcomes of `logs/` are model-labelled.

use std::fs;
use std::path::Path;

use whyreplace::InputFile;
use whyreplace::report::wire::Outcome::{self, Destroys, Fails, InPlace, NoChanges, Replaces, Unknown};
use whyreplace::report::wire::{Change, Finding, Report, Verdict};

use super::{report, units};
use crate::support::file;

const TERRAGRUNT_UNITS: [(&str, Outcome); 6] = [
    ("sandbox", Fails),
    ("prod/eu", Replaces),
    ("prod/us", Replaces),
    ("staging", InPlace),
    ("dev", NoChanges),
    ("docs", NoChanges),
];

fn sample(path: &str) -> InputFile {
    file(path, fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/units").join(path)).unwrap())
}

/// All that is said of one unit, without its name.
fn diagnosis_of(report: &Report, place: usize) -> (Verdict, Vec<Change>, Vec<Finding>) {
    let unit = &report.units[place];
    let changes = report.changes.iter().filter(|change| change.unit == unit.name);
    let findings = report.findings.iter().filter(|finding| finding.unit == unit.name);
    (
        unit.verdict.clone(),
        changes.map(|change| Change { unit: String::new(), ..change.clone() }).collect(),
        findings.map(|finding| Finding { unit: String::new(), ..finding.clone() }).collect(),
    )
}

#[track_caller]
fn assert_each_is_as_alone(together: &Report, wanted: &[(&str, Outcome)], own_file: impl Fn(&str) -> String) {
    assert_eq!(units(together), wanted);
    for (place, (name, _)) in wanted.iter().enumerate() {
        let alone = report(vec![sample(&own_file(name))]);
        assert_eq!(alone.units.len(), 1, "{name}");
        assert_eq!(diagnosis_of(together, place), diagnosis_of(&alone, 0), "{name}");
    }
}

#[test]
fn each_unit_of_a_terragrunt_log_is_diagnosed_as_it_is_alone() {
    for log in ["run.log", "formats/coloured.log", "formats/json.log", "formats/key-value.log"] {
        let together = report(vec![sample(&format!("terragrunt/{log}"))]);
        assert_each_is_as_alone(&together, &TERRAGRUNT_UNITS, |unit| format!("terragrunt/alone/{unit}.txt"));
    }
}

#[test]
fn each_of_terragrunts_plans_is_diagnosed_as_it_is_alone_and_joins_its_part_of_the_log() {
    let path = |unit: &str| format!("terragrunt/plans/{unit}/tfplan.json");
    let plans = || TERRAGRUNT_UNITS.iter().map(|(unit, _)| sample(&path(unit)));
    assert_each_is_as_alone(&report(plans().collect()), &TERRAGRUNT_UNITS, path);
    assert_eq!(units(&report(plans().chain([sample("terragrunt/run.log")]).collect())), TERRAGRUNT_UNITS);
}

#[test]
fn each_stack_of_a_pulumi_log_is_diagnosed_as_it_is_alone() {
    let stacks = [("shop/prod", Destroys), ("shop/staging", InPlace), ("shop/dev", NoChanges)];
    let own_file = |name: &str| format!("pulumi/alone/{}.txt", name.trim_start_matches("shop/"));
    assert_each_is_as_alone(&report(vec![sample("pulumi/run.log")]), &stacks, own_file);
}

#[test]
fn other_layouts_give_their_units() {
    let atlantis = [
        ("billing", Destroys),
        ("mail", Fails),
        ("search", Fails),
        ("apps/shop/staging", InPlace),
        ("network", NoChanges),
    ];
    let layouts: [(&str, &[(&str, Outcome)]); 8] = [
        ("atlantis.md", &atlantis),
        ("tfcmt.md", &[("prod", Destroys), ("staging", Fails), ("dev", NoChanges)]),
        ("workspaces.log", &[("prod", Destroys), ("staging", InPlace), ("dev", NoChanges)]),
        ("github-jobs.log", &[("plan (prod)", Destroys), ("plan (staging)", Unknown), ("plan (dev)", InPlace)]),
        ("parallel.log", &[("east", Destroys), ("west", InPlace)]),
        (
            "terragrunt-old.log",
            &[("/live/db", Destroys), ("/live/dns", Fails), ("/live/mail", Unknown), ("/live/app", InPlace)],
        ),
        ("mixed-engines.log", &[("mixed-engines.log", Destroys), ("shop/prod", InPlace), ("site/prod", NoChanges)]),
        (
            "roots.log",
            &[
                ("roots.log, run 4", Destroys),
                ("roots.log, run 2", Fails),
                ("roots.log, run 3", Unknown),
                ("roots.log, run 1", InPlace),
                ("roots.log, run 5", NoChanges),
            ],
        ),
    ];
    for (log, wanted) in layouts {
        assert_eq!(units(&report(vec![sample(&format!("logs/{log}"))])), wanted, "{log}");
    }
}

#[test]
fn a_quiet_unit_whose_outputs_change_is_not_folded_away() {
    let text = whyreplace::diagnose(vec![sample("terragrunt/run.log")]).markdown(Default::default());
    assert!(text.contains("the output `note` will change") && text.contains("2 quiet units"), "{text}");
}
