//! What has been deleted already cannot be kept.

use serde_json::json;
use whyreplace::report::wire::Outcome;

use super::*;
use crate::support::pulumi::*;
use crate::support::*;

fn apply_log(steps: &str) -> String {
    format!(
        "  # aws_ebs_volume.data must be replaced\n-/+ resource \"aws_ebs_volume\" \"data\" {{\n      \
         ~ encrypted = false -> true # forces replacement\n    }}\n\nPlan: 1 to add, 0 to change, 1 to destroy.\n{steps}"
    )
}

#[test]
fn a_finished_replace_is_not_told_to_revert() {
    let planned = diagnose(&[&apply_log("")]);
    assert_eq!(fix_kinds(planned.only("forced-replace"))[0], "revert-input");
    let steps =
        ["Destroying... [id=vol-1]", "Destruction complete after 1s", "Creating...", "Creation complete after 1s"];
    let done = diagnose(&[&apply_log(&steps.map(|step| format!("aws_ebs_volume.data: {step}\n")).concat())]);
    assert_eq!(fix_kinds(done.only("forced-replace"))[0], "none-needed");
}

#[test]
fn data_is_lost_once_the_delete_has_ended_even_if_the_create_fails() {
    let steps = ["Destroying... [id=vol-1]", "Destruction complete after 1s", "Creating..."];
    let steps = steps.map(|step| format!("aws_ebs_volume.data: {step}\n")).concat();
    let error = "╷\n│ Error: creating EBS Volume: VolumeLimitExceeded\n│\n│   with aws_ebs_volume.data,\n╵\n";
    let report = diagnose(&[&apply_log(&(steps + error))]);
    assert_eq!(report.verdict.outcome, Outcome::Destroys);
    assert!(text(report.only("data-loss")).contains("was deleted"));
}

#[test]
fn a_guessed_store_is_not_backed_up_once_it_is_gone() {
    let data_loss = |steps: &str| {
        let report = diagnose(&[&apply_log(steps).replace("aws_ebs_volume", "acme_volume")]);
        text(report.only("data-loss"))
    };
    let started = "aws_ebs_volume.data: Destroying... [id=vol-1]\n";
    let done = data_loss(&format!("{started}aws_ebs_volume.data: Destruction complete after 1s\n"));
    assert!(done.contains("was deleted") && done.contains("Restore") && !done.contains("save its data"), "{done}");
    let failed = data_loss(&format!("{started}╷\n│ Error: deleting: busy\n│\n│   with aws_ebs_volume.data,\n╵\n"));
    assert!(failed.contains("would be deleted") && failed.contains("The run fails before that"), "{failed}");
}

#[test]
fn a_pending_replace_that_now_creates_first_deletes_the_new_object() {
    for files in [&["export.json", "preview.json"][..], &["preview.json"]] {
        let report = diagnose_case("pulumi/deleted-and-then-reverted", files);
        assert_eq!((report.verdict.outcome, report.rules()), (Outcome::Destroys, vec!["pending-replacement"]));
    }
    let unchanged = diagnose_case("pulumi/deleted-and-never-recreated", &["export.json", "preview.json"]);
    assert_ne!(unchanged.verdict.outcome, Outcome::Destroys);
}

#[test]
fn a_preview_that_refreshes_blames_the_cloud_and_not_the_code() {
    let web = |ami| resource("aws:ec2/instance:Instance", "web", json!({ "ami": ami }));
    let table = resource("aws:dynamodb/table:Table", "carts", json!({ "hashKey": "id" }));
    let refreshed =
        |entry: &Entry| json!({ "op": "refresh", "urn": entry.urn(), "oldState": entry.0, "newState": entry.0 });
    let steps = [refreshed(&web("a")), refreshed(&table), replace(&web("b"), &web("a"), &["ami"]), create(&table)];
    let report = diagnose(&[&preview(&steps)]);
    assert!(report.has("cloud-filled-value") && !report.has("forced-replace"));
    assert!(report.all("real-drift").iter().any(|finding| finding.resources == [table.urn()]));
}
