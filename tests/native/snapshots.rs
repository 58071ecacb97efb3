//! What the command line prints for each recorded case. Review a change with `cargo insta review`.

use std::collections::BTreeMap;
use std::process::Command;

use whyreplace::report::Options;

use crate::support::{cases, cases_folder, file, files_of, recorded};

#[test]
fn the_text_of_each_case() {
    for case in cases() {
        let folder = cases_folder().join(&case);
        let mut command = Command::new(env!("CARGO_BIN_EXE_whyreplace"));
        let output = command.current_dir(&folder).env("NO_COLOR", "1").arg("diagnose").args(files_of(&case)).output();
        let text = String::from_utf8(output.unwrap().stdout).unwrap();
        let (group, name) = case.split_once('/').unwrap();
        insta::with_settings!({
            snapshot_path => format!("../snapshots/{group}"),
            prepend_module_to_snapshot => false,
            omit_expression => true,
        }, {
            insta::assert_snapshot!(name, text);
        });
    }
}

/// Apart from the snapshots, so that accepting new wording cannot accept a new outcome.
#[test]
fn the_outcome_of_each_case() {
    let table = recorded("outcomes.tsv");
    let mut wanted: BTreeMap<_, _> = table.lines().filter_map(|line| line.split_once('\t')).collect();
    for case in cases() {
        let files = files_of(&case).into_iter().map(|name| file(&name, recorded(&format!("{case}/{name}"))));
        let outcome = whyreplace::diagnose(files.collect()).report(Options::default()).verdict.outcome;
        assert_eq!(Some(outcome.name()), wanted.remove(case.as_str()), "{case}, against tests/cases/outcomes.tsv");
    }
    assert!(wanted.is_empty(), "no such cases: {wanted:?}");
}
