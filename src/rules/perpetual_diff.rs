use super::{Confidence, Evidence, Finding, Severity};
use crate::analysis::{Cosmetic, Facts, Row};
use crate::fix::{Fix, FixKind, ResourceOption, Risk, Step};
use crate::model::{Action, Change, Datum, Likeness, Path, Resource, Role, Value, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    facts.changes(Action::Update).filter_map(|(index, change)| report(facts, index, change)).collect()
}

fn report(facts: &Facts<'_>, index: usize, change: &Change) -> Option<Finding> {
    let (old, new) = change.sides().filter(|(_, new)| new.role == Role::Managed)?;
    let diff = facts.diffs.get(index)?;
    let mut spellings: Vec<_> = diff.rows.iter().map(|row| spelling(old, new, row)).collect::<Option<_>>()?;
    spellings.dedup_by(|a, b| a.1 == b.1);
    let how = match spellings.iter().map(|(kind, _)| *kind).max()? {
        Cosmetic::Emptiness => "unset against empty",
        Cosmetic::JsonSpelling => "the spelling of JSON",
        Cosmetic::Order => "order",
        Cosmetic::Case => "letter case",
    };
    let paths: Vec<_> = spellings.iter().map(|(_, path)| path).collect();
    let is_unedited = old.pulumi().is_some() && paths.iter().all(|path| is_unedited(old, new, path));
    let (confidence, reason) = match is_unedited {
        true => {
            (Confidence::Likely, "the code did not change, and the cloud reports the same value in another spelling")
        }
        false => (Confidence::Possible, "one run cannot show whether the update comes back"),
    };
    let respell = paths.iter().map(|path| Step::SetInput {
        target: new.into(),
        path: path.quote(),
        value: Datum::pair(&[old, new], path, old.outputs.at(path), new.inputs.at(path)).0,
    });
    let ignore = Fix::new(FixKind::IgnoreChanges, Risk::Care, "If it keeps coming back, ignore the property")
        .step(Step::option(new, ResourceOption::IgnoreChanges(paths.iter().map(|path| path.quote()).collect())))
        .caution("Real edits to it are then ignored too.");
    let finding = Finding::new(Severity::Info, say!("the update of {} changes nothing of substance", change.quote()))
        .because(say!("old and new {} differ only in {}", list(paths.iter().copied()), how))
        .confidence(confidence, reason)
        .about([change.quote()])
        .paths(paths.iter().copied())
        .effect("It may show up in every run. The provider still calls the cloud, which restarts some services.")
        .why("The cloud stores the value in its own spelling, and the provider compares the spellings.")
        .evidence(Evidence::diff(diff))
        .fix(Fix::new(FixKind::RevertInput, Risk::Safe, "Spell the value as the cloud reports it").steps(respell));
    Some(finding.fix(ignore))
}

fn is_unedited(old: &Resource, new: &Resource, path: &Path) -> bool {
    Value::compare(old.inputs.at(path), new.inputs.at(path)) == Likeness::Same
}

/// How a row's two values differ, if in spelling alone. A new order or case in the code may well be meant.
fn spelling(old: &Resource, new: &Resource, row: &Row<'_>) -> Option<(Cosmetic, Path)> {
    let was_unedited = old.pulumi().is_some() && is_unedited(old, new, &row.path);
    let before = if was_unedited { &old.outputs } else { &old.inputs };
    let is_cloud_id = row.after.and_then(Value::as_text).is_some_and(|text| text.starts_with("/subscriptions/"));
    Cosmetic::at(before, &new.inputs, &row.path).filter(|(kind, _)| match kind {
        Cosmetic::Emptiness | Cosmetic::JsonSpelling => true,
        Cosmetic::Order => was_unedited || old.terraform().is_some(),
        Cosmetic::Case => was_unedited || is_cloud_id,
    })
}
