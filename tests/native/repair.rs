//! `whyreplace repair`, on recorded exports.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::support::{Findings, cases_folder, diagnose, recorded};

/// Repairs files of `tests/cases` into `out`.
fn repair(files: &[&str], out: &Path, flags: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whyreplace"));
    command.current_dir(cases_folder()).arg("repair").args(files).arg("--out").arg(out).args(flags).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

#[test]
fn a_broken_state_is_mended_by_default_and_diagnosed_as_sound() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("repaired.json");
    let run = repair(&["pulumi/broken-state/export.json"], &out, &[]);
    assert!(run.status.success(), "{}", text(&run.stderr));
    assert!(text(&run.stdout).starts_with("[x] 1. Drop references to entries that the state lacks.\n"));
    assert!(diagnose(&[&recorded("pulumi/broken-state/export.json")]).has("broken-state"));
    assert!(!diagnose(&[&fs::read_to_string(&out).unwrap()]).has("broken-state"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::PermissionsExt::mode(&fs::metadata(&out).unwrap().permissions()) & 0o777, 0o600);
}

#[test]
fn an_edit_that_loses_something_must_be_chosen() {
    let folder = tempfile::tempdir().unwrap();
    let (export, left, cleared) =
        ("pulumi/pending-operations/export.json", folder.path().join("a"), folder.path().join("b"));
    assert!(text(&repair(&[export], &left, &[]).stdout).starts_with("[ ] 1. Forget the pending operations"));
    assert_eq!(fs::read_to_string(left).unwrap(), recorded(export));
    assert!(repair(&[export], &cleared, &["--edits", "1"]).status.success());
    assert!(!fs::read_to_string(cleared).unwrap().contains("pending_operations"));
}

#[test]
fn secrets_reach_the_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let (export, out) = ("pulumi/secrets-plaintext/export-plaintext.json", folder.path().join("a"));
    let run = repair(&[export], &out, &[]);
    assert_eq!(fs::read_to_string(out).unwrap(), recorded(export));
    assert!(recorded(export).contains("fake-db-password"));
    assert!(![run.stdout, run.stderr].iter().any(|stream| text(stream).contains("fake-db-password")));
    assert_eq!(repair(&[export], Path::new("-"), &[]).status.code(), Some(2));
}

#[test]
fn no_file_is_overwritten() {
    let taken = tempfile::NamedTempFile::new().unwrap();
    fs::write(&taken, "mine").unwrap();
    let run = repair(&["pulumi/broken-state/export.json"], taken.path(), &[]);
    assert_eq!((run.status.code(), fs::read_to_string(&taken).unwrap().as_str()), (Some(2), "mine"));
    assert!(text(&run.stderr).contains("already exists"));
}

#[test]
fn what_cannot_be_repaired_gets_a_reason_and_no_file() {
    let refusals: [(&[&str], &[&str], &str); 4] = [
        (&["pulumi/rename/preview.json"], &[], "needs a whole stack export"),
        (&["pulumi/stale-export/export.json", "pulumi/stale-export/preview.json"], &[], "Export the stack again"),
        (&["pulumi/broken-state/export.json"], &["--edits", "9"], "There is no edit 9"),
        (&["terraform/rename-table/plan.json"], &[], "Only a Pulumi state"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("repaired.json");
    for (files, flags, reason) in refusals {
        let run = repair(files, &out, flags);
        assert!(text(&run.stderr).contains(reason), "{}", text(&run.stderr));
        assert_eq!((run.status.code(), out.exists()), (Some(2), false));
    }
}
