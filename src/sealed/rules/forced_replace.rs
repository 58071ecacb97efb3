//! A property that cannot be updated changed.

mod printed;
mod releases;
mod unedited;

pub(super) use self::printed::{edited_or_not, fed_provider, usual};
pub(super) use self::releases::other_release;
use super::replace::{self, Replace, named};
use super::{Confidence, Finding};
use crate::sealed::analysis::naming::name_paths;
use crate::sealed::analysis::{Cause, ChangedProperty, Facts, Feed};
use crate::sealed::catalog::{immutable_inputs, is_looked_up};
use crate::sealed::fix::{Fix, FixKind, Risk};
use crate::sealed::model::terraform::Expression;
use crate::sealed::model::{Likeness, Path, Quote, Reason, Resource, Role, Sentence, Value, list, say};

/// Before this release, no file shows the `replaceOnChanges` option.
const SHOWS_REPLACE_ON_CHANGES: (u64, u64) = (3, 163);
/// How many rows of a diff are searched for a property that was renamed.
const MAX_ROWS_TRIED: usize = 20;

pub(super) fn check(facts: &Facts) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, cause) in facts.replaces() {
        if let Cause::Edited { paths, feeds } = cause
            && let Some(change) = Replace::at(facts, index)
        {
            findings.push(report(facts, change, paths, feeds));
        }
    }
    findings
}

fn report(facts: &Facts, change: Replace, paths: &[Path], feeds: &[Feed]) -> Finding {
    let mut finding = replace::finding(facts, change.index)
        .paths(paths)
        .confidence(Confidence::Certain, "the engine names these paths");
    if replace::marks_no_path(facts) {
        finding = finding.confidence(Confidence::Likely, "no other change that is printed is as likely to force it");
    }
    let step = facts.change(change.index);
    if step.reason == Some(Reason::Tainted) && step.replace_keys.is_empty() {
        finding =
            finding.confidence(Confidence::Likely, "the plan names only the taint, and such a change usually replaces");
    }
    if step.is_cut_off {
        finding = finding.why("The diff stops midway, so a property that is not shown may force it too.");
    }
    if !feeds.is_empty() {
        let upstream = list(feeds.iter().map(|feed| facts.change(feed.upstream).quote()));
        finding = finding.why(say!("It is also replaced because of {}, so that needs its own fix.", upstream));
    }
    let lacks_since_import = unedited::lacks_since_import(facts, change, paths);
    if lacks_since_import && paths.iter().all(|path| change.new.is_configured(path.root()) == Some(false)) {
        return unedited::after_import(finding, change, paths);
    }
    if replace::marks_no_path(facts) && !change.new.inputs.is_known() {
        return printed::without_values(facts, finding, change, paths);
    }
    if shows_no_difference(change, paths) {
        return with_same_value(facts, finding, change, paths);
    }

    let title = say!("To avoid the replace, put {} back", named(paths));
    let revert = change.restore(title, paths, &change.old.inputs);
    if paths.iter().all(|path| change.defaulted_now(path)) {
        return with_new_default(facts, finding, change, paths, revert);
    }
    if let Some((from, to)) = renamed_property(facts, change) {
        return finding
            .because(say!("{} gave way to {}, which the provider takes for a change", from, to))
            .why(
                "One property went and a like one came. The old state is not translated, so the provider sees a \
                 different object.",
            )
            .fix(change.ignore_if_managed(paths))
            .fix(revert.caution("If the new release no longer has the old property, go back to the old release too."));
    }
    if paths.iter().all(|path| asks_for_replace(change, path)) {
        return with_listed_paths(finding.fix(revert), paths);
    }
    if change.is_printed() {
        return printed::with_values(facts, finding, change, paths, revert).why(lookup(facts, change, paths));
    }
    finding = finding.fix(revert).fix(unedited::stable_value(change, paths));
    if lacks_since_import {
        return with_immutable_paths(facts, finding, change, paths).fix(unedited::unread_by_import(change, paths));
    }
    let mut ignore = change.ignore_if_managed(paths);
    if lookup(facts, change, paths).is_some() {
        let title = say!("If a lookup gives the value and only new objects are to follow it, ignore {}", named(paths));
        ignore = ignore.map(|fix| fix.title(title).branch());
    }
    with_immutable_paths(facts, finding, change, paths).fix(ignore)
}

fn shows_no_difference(change: Replace, paths: &[Path]) -> bool {
    let (old, new) = (&change.old.inputs, &change.new.inputs);
    old.is_known()
        && paths.iter().all(|path| Value::compare(old.get(path.root()), new.get(path.root())) == Likeness::Same)
}

fn with_same_value(facts: &Facts, finding: Finding, change: Replace, paths: &[Path]) -> Finding {
    let pin =
        Fix::new(FixKind::PinProvider, Risk::Safe, "Preview again with the provider release that wrote the state")
            .expect("If the replace is gone, the new release causes it: stay on the old one and report the bug.");
    let before = facts.versions.before(change.old).and_then(|provider| provider.version.as_ref());
    let after = facts.versions.after(change.new).and_then(|provider| provider.version.as_ref());
    let is_same_release = before.is_some() && before == after;
    let otherwise =
        if is_same_release { "when the cloud does not report the value back" } else { "by mistake after an upgrade" };
    finding
        .because(say!("the provider demands it for {}, although the value is the same", named(paths)))
        .why(say!(
            "The old and the new value are equal in these files. A provider does this on purpose for something that \
             expires, and {}.",
            otherwise
        ))
        .confidence(Confidence::Possible, "the engine names these paths, but the files show no difference there")
        .fix(if is_same_release { None } else { Some(pin) })
        .fix(other_release(facts, change, paths).filter(|_| change.is_printed()))
        .fix(change.ignore_if_managed(paths))
}

fn with_new_default(facts: &Facts, finding: Finding, change: Replace, paths: &[Path], revert: Fix) -> Finding {
    let names = named(paths);
    let was_set = paths.iter().any(|path| change.old.is_configured(path.root()) == Some(true));
    let because = if was_set {
        say!("{} is no longer set, and the provider's default differs from the old value", &names)
    } else if change.new.pulumi().is_some() {
        say!("the provider has a new default for {}", &names)
    } else {
        say!("{} is not set, and the provider's default differs from the old value", &names)
    };
    let finding = finding.because(because).why(
        "Your code does not set this, so the provider fills it in, and it cannot be updated in place. Defaults change \
         with provider releases.",
    );
    // With no value in the state, there is none to write.
    if unedited::are_unset(&change.old.inputs, paths) && unedited::are_unset(&change.old.outputs, paths) {
        return finding
            .why("The state has no value for it, as after an import or under a release that lacked the property.")
            .fix(change.ignore_if_managed(paths))
            .fix(other_release(facts, change, paths));
    }
    finding
        .fix(revert.title(say!("Set {} to the value that the object has", &names)))
        .fix(change.ignore_if_managed(paths))
}

fn with_listed_paths(finding: Finding, paths: &[Path]) -> Finding {
    let unlist = Fix::new(FixKind::RevertInput, Risk::Safe, "Take the path out of `replaceOnChanges`")
        .caution("If your code has no such option, the provider's SDK set it, and the property cannot be updated.")
        .expect("The provider then decides, and may update it in place.");
    finding
        .because(say!("{} changed and is listed in `replaceOnChanges`", named(paths)))
        .why("That option turns an update into a replace.")
        .fix(unlist)
}

fn with_immutable_paths(facts: &Facts, finding: Finding, change: Replace, paths: &[Path]) -> Finding {
    let names = named(paths);
    let may_hide_option = facts.stack.is_pulumi()
        && facts.versions.cli().is_none_or(|cli| (cli.major, cli.minor) < SHOWS_REPLACE_ON_CHANGES);
    let alternative = if may_hide_option && !paths.iter().any(|path| is_known_immutable(change.new, path)) {
        ", or a `replaceOnChanges` option asks for the replace"
    } else {
        ""
    };
    let mut finding = finding.because(say!("{} changed and cannot be updated in place", &names)).why(say!(
        "The provider can set {} only when it creates the object{}.",
        names,
        alternative
    ));
    if paths.iter().any(|path| matches!(change.new.inputs.at(path), Some(Value::Secret(_)))) {
        finding = finding.why("The value is secret, so it is not shown, but the engine saw it change.");
    }
    finding.why(lookup(facts, change, paths))
}

fn is_known_immutable(resource: &Resource, path: &Path) -> bool {
    immutable_inputs(&resource.kind).iter().any(|input| input == path.root())
        || name_paths(resource).iter().any(|name| name == path.root())
}

fn asks_for_replace(change: Replace, path: &Path) -> bool {
    let options = change.new.rare_options();
    options.is_some_and(|options| options.replace_on_changes.iter().any(|listed| listed.covers(path)))
}

/// A forcing property that is gone, and the new one that took its place.
fn renamed_property(facts: &Facts, change: Replace) -> Option<(Quote, Quote)> {
    let diff = &facts.diffs[change.index];
    let rows = || diff.rows.iter().take(MAX_ROWS_TRIED);
    let was_set = |row: &ChangedProperty| is_set(change.old.inputs.at(&row.path));
    for gone in rows().filter(|row| was_set(row) && !is_set(row.after)) {
        for added in rows().filter(|row| !was_set(row) && is_set(row.after)) {
            let explains_all = diff.forcing().all(|row| row.path == gone.path || row.path == added.path);
            if explains_all && succeeds(added, gone) {
                return Some((gone.path.quote(), added.path.quote()));
            }
        }
    }
    None
}

fn is_set(value: Option<&Value>) -> bool {
    match value {
        None | Some(Value::Null) => false,
        Some(Value::List(items)) => !items.is_empty(),
        Some(_) => true,
    }
}

/// Whether the added property has the value of the one that is gone, or the start of its name.
fn succeeds(added: &ChangedProperty, gone: &ChangedProperty) -> bool {
    let (Some(old_name), Some(new_name)) = (gone.path.keys().next_back(), added.path.keys().next_back()) else {
        return false;
    };
    let is_flag = matches!(added.after, Some(Value::Bool(_)));
    let has_its_value = !is_flag && Value::compare(gone.before, added.after) == Likeness::Same;
    let is_abbreviated = gone.path.segments().len() > 1 && old_name.starts_with(new_name.as_str());
    old_name != new_name && (has_its_value || is_abbreviated)
}

/// A value that a query supplies can change while the code does not.
fn lookup(facts: &Facts, change: Replace, paths: &[Path]) -> Option<Sentence> {
    let (new, path) = (change.new, paths.first()?);
    for dependency in new.property_dependencies().iter().filter(|dependency| dependency.property == path.root()) {
        for source in &dependency.sources {
            if facts.inventory.after(source).is_some_and(|source| source.role == Role::External) {
                return Some(say!(
                    "The value is looked up by {}, whose answer can change while your code does not.",
                    Quote::resource(source)
                ));
            }
        }
    }
    let is_constant = new.terraform().is_some_and(|own| own.expression(path.root()) == Some(Expression::Constant));
    if is_looked_up(&new.kind, path.root()) && !is_constant {
        return Some(say!(
            "If {} comes from a lookup of the most recent one, a new release changes it while your code stays the \
             same.",
            path
        ));
    }
    None
}
