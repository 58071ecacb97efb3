//! Terraform edits that meet in one resource. `tests/engine/terraform/seeded/kept` has the same on the engines.

use serde_json::{Value, json};
use whyreplace::report::wire::{Confidence, Outcome, Report};

use crate::support::{Findings, diagnose};

fn change(address: &str, before: Value, after: Value) -> Value {
    let actions = match (before.is_null(), after.is_null()) {
        (true, _) => json!(["create"]),
        (_, true) => json!(["delete"]),
        _ => json!(["delete", "create"]),
    };
    let kind = address.rsplit('.').nth(1).unwrap();
    let change = json!({"actions": actions, "before": before, "after": after});
    json!({"address": address, "mode": "managed", "type": kind, "change": change})
}

fn create(address: &str, after: Value) -> Value {
    change(address, Value::Null, after)
}

fn delete(address: &str, before: Value) -> Value {
    change(address, before, Value::Null)
}

fn replace(address: &str, path: &str, before: Value, after: Value) -> Value {
    let mut replace = change(address, before, after);
    replace["change"]["replace_paths"] = json!([[path]]);
    replace
}

fn plan(changes: &[Value]) -> Report {
    diagnose(&[&json!({"format_version": "1.2", "resource_changes": changes}).to_string()])
}

/// Each step of the plan on one line: its code, or else its text.
fn steps(report: &Report) -> Vec<String> {
    let steps = report.units[0].plan.iter().flat_map(|entry| &entry.fix.steps);
    steps.map(|step| Vec::from_iter(step.code.as_ref().unwrap_or(&step.text).split_whitespace()).join(" ")).collect()
}

fn may_remove(report: &Report) -> &[String] {
    &report.units[0].plan.last().unwrap().expect.as_ref().unwrap().may_remove
}

#[test]
fn instances_change_type_as_one_block() {
    let report = plan(&[
        delete("null_resource.a[0]", json!({"triggers": {"zone": "east"}})),
        delete("null_resource.a[1]", json!({"triggers": {"zone": "west"}})),
        create("terraform_data.a[0]", json!({"triggers_replace": {"zone": "east"}})),
    ]);
    assert!(steps(&report).contains(&"moved { from = null_resource.a to = terraform_data.a }".to_owned()));
    assert!(may_remove(&report).contains(&"terraform_data.a[1]".to_owned()));
}

#[test]
fn a_revert_leaves_the_other_members_of_a_map_alone() {
    let triggers = |image| json!({"triggers": {"image": image, "upstream": "4711"}});
    let report = plan(&[replace("null_resource.a", "triggers", triggers("old"), triggers("new"))]);
    assert_eq!(steps(&report)[0], "image = \"old\"");
}

#[test]
fn a_slide_that_deletes_what_it_writes_destroys() {
    let file = |name| json!({"filename": name});
    let report = plan(&[
        replace("local_file.a[0]", "filename", file("west"), file("east")),
        create("local_file.a[1]", file("west")),
    ]);
    assert_eq!(report.verdict.outcome, Outcome::Destroys);
}

#[test]
fn a_block_that_left_a_sliding_module_is_not_put_down_to_the_slide() {
    let zone = |name| json!({"zone": name});
    let undeclared = |address, size: u32| {
        let mut change = delete(address, json!({"size": size}));
        change["action_reason"] = json!("delete_because_no_resource_config");
        change
    };
    let changes = [
        replace("module.m[0].a_b.stays", "zone", zone("east"), zone("west")),
        delete("module.m[1].a_b.stays", zone("west")),
        undeclared("module.m[0].c_d.left", 1),
        undeclared("module.m[1].c_d.left", 2),
    ];
    let expressions = json!({"zone": {"references": ["var.zone"]}});
    let stays =
        json!({"address": "a_b.stays", "mode": "managed", "type": "a_b", "name": "stays", "expressions": expressions});
    let configuration = json!({"root_module": {"module_calls": {"m": {"module": {"resources": [stays]}}}}});
    let plan = json!({"format_version": "1.2", "resource_changes": changes, "configuration": configuration});
    let report = diagnose(&[&plan.to_string()]);
    assert!(report.has("index-changed"));
    assert!(steps(&report).iter().any(|step| step.starts_with("Put the declaration of `module.m[0].c_d.left`")));
}

#[test]
fn a_slide_shows_through_an_edit_to_every_instance_unless_it_may_be_chance() {
    let slides = |ports: [u32; 2]| {
        let edit = |index: usize| {
            let (before, after) =
                (json!({"image": "a", "port": index + 1}), json!({"image": "b", "port": ports[index]}));
            replace(&format!("a_b.c[{index}]"), "image", before, after)
        };
        plan(&[edit(0), edit(1)]).has("index-changed")
    };
    assert_eq!((slides([2, 1]), slides([2, 3])), (true, false));
}

#[test]
fn what_is_renamed_in_a_sliding_module_takes_the_rest_of_its_instance_along() {
    let team = |name| json!({"team": name, "size": 2});
    let mut changes = vec![
        delete("module.m[0].a_b.old", team("red")),
        delete("module.m[1].a_b.old", team("blue")),
        create("module.m[0].a_b.new", team("blue")),
        create("module.m[1].a_b.new", team("red")),
    ];
    let switches = |changes: &[_]| steps(&plan(changes)).iter().any(|step| step.contains("`count` with `for_each`"));
    assert!(!switches(&changes));
    changes.extend([0, 1].map(|index| {
        let change = json!({"actions": ["no-op"], "before": {"size": 1}, "after": {"size": 1}});
        json!({"address": format!("module.m[{index}].c_d.disk"), "mode": "managed", "type": "c_d", "change": change})
    }));
    assert!(switches(&changes));
}

#[test]
fn the_index_of_an_edited_block_is_not_lent_to_a_module() {
    let sized = |size| json!({"size": size, "tier": "gold", "zone": "east"});
    let changes = [0, 1, 2].map(|index| {
        [delete(&format!("a_b.c[{index}]"), sized(1)), create(&format!("module.m[{index}].a_b.c"), sized(2))]
    });
    assert!(plan(changes.as_flattened()).findings.iter().all(|finding| finding.pairs.is_empty()));
}

#[test]
fn an_object_whose_name_another_block_took_is_moved_in_the_state() {
    let report = plan(&[
        delete("module.m.a_b.c", json!({"image": "a"})),
        create("a_b.c", json!({"image": "a"})),
        create("module.m.a_b.c[\"east\"]", json!({"image": "b"})),
    ]);
    assert!(steps(&report).contains(&"terraform state mv module.m.a_b.c a_b.c".to_owned()));
    assert!(!steps(&report).iter().any(|step| step.starts_with("moved")));
}

#[test]
fn a_move_in_the_state_is_written_out_and_comes_after_the_untaint() {
    let changes = [
        delete("module.m.a_b.c", json!({"image": "a"})),
        create("a_b.c", json!({"image": "a"})),
        create("module.m.a_b.c[\"east\"]", json!({"image": "b"})),
    ];
    let entry = json!({"address": "module.m.a_b.c", "mode": "managed", "type": "a_b", "tainted": true, "values": {}});
    let state = json!({"values": {"root_module": {"child_modules": [{"resources": [entry]}]}}});
    let plan = json!({"format_version": "1.2", "resource_changes": changes, "prior_state": state});
    let file = crate::support::session(&[&plan.to_string()]).move_file(Default::default()).unwrap().unwrap();
    let place = |command| file.text.find(command).unwrap_or_else(|| panic!("{}", file.text));
    assert!(place("untaint module.m.a_b.c") < place("state mv module.m.a_b.c a_b.c"));
}

#[test]
fn in_a_moved_module_the_inputs_go_before_the_index() {
    let zone = |name| json!({"zone": name});
    let report = plan(&[
        delete("module.old.a_b.c[0]", zone("east")),
        delete("module.old.a_b.c[1]", zone("west")),
        delete("module.old.a_b.c[2]", zone("north")),
        create("module.new.a_b.c[0]", zone("east")),
        create("module.new.a_b.c[1]", zone("north")),
    ]);
    assert_eq!(report.only("removed").resources, ["module.old.a_b.c[1]"]);
}

#[test]
fn a_delete_beside_an_unlike_create_of_its_type_may_be_a_rename() {
    let asks = |created| {
        let report = plan(&[delete("a_b.old", json!({"size": 1})), create(created, json!({"size": 2}))]);
        (steps(&report)[0].starts_with("Look up in the commit"), may_remove(&report).len())
    };
    assert_eq!((asks("a_b.new"), asks("a_c.new")), ((true, 2), (false, 1)));
}

#[test]
fn a_taint_is_removed_under_the_address_that_the_state_has() {
    let mut tainted = change("a_b.c[0]", json!({"size": 1}), json!({"size": 1}));
    tainted["previous_address"] = json!("a_b.c");
    tainted["action_reason"] = json!("replace_because_tainted");
    assert!(steps(&plan(&[tainted])).contains(&"terraform untaint a_b.c".to_owned()));
}

#[test]
fn an_edit_that_only_the_catalog_says_replaces_a_tainted_object_is_not_certain() {
    let mut tainted = change("aws_instance.a", json!({"ami": "a"}), json!({"ami": "b"}));
    tainted["action_reason"] = json!("replace_because_tainted");
    let block = json!({"address": "aws_instance.a", "expressions": {"ami": {"constant_value": "b"}}});
    let code = json!({"root_module": {"resources": [block]}});
    let plan = json!({"format_version": "1.2", "resource_changes": [tainted], "configuration": code});
    assert_eq!(diagnose(&[&plan.to_string()]).only("forced-replace").confidence, Confidence::Likely);
}

#[test]
fn an_old_copy_that_is_the_current_object_is_forgotten_and_not_deleted() {
    let deploys = |old_name| {
        let file = |name| json!({"id": "1", "filename": name});
        let mut deposed = delete("local_file.a", file(old_name));
        deposed["deposed"] = json!("0a1b2c3d");
        let entry = json!({"address": "local_file.a", "mode": "managed", "type": "local_file", "values": file("x")});
        let changes = [change("local_file.a", file("x"), file("x")), deposed];
        let state = json!({"values": {"root_module": {"resources": [entry]}}});
        let plan = json!({"format_version": "1.2", "resource_changes": changes, "prior_state": state});
        steps(&diagnose(&[&plan.to_string()])).contains(&"terraform apply".to_owned())
    };
    assert_eq!((deploys("x"), deploys("y")), (false, true));
}
