//! A property that cannot be updated changed.

use super::replace::{self, Replace, named};
use super::{Confidence, Finding, RowRole};
use crate::analysis::naming::name_paths;
use crate::analysis::{Cause, Facts, Feed};
use crate::catalog::{immutable_inputs, is_looked_up};
use crate::fix::{Fix, FixKind, Risk};
use crate::model::{Likeness, Path, Quote, Role, Sentence, Value, list, say};

pub(super) fn check(facts: &Facts<'_>) -> Vec<Finding> {
    let edited = facts.replaces().filter_map(|(index, cause)| match cause {
        Cause::Edited { paths, feeds } => Some(finding(facts, Replace::at(facts, index)?, paths, feeds)),
        _ => None,
    });
    edited.collect()
}

fn finding(facts: &Facts<'_>, change: Replace<'_>, paths: &[Path], feeds: &[Feed]) -> Finding {
    let Replace { old, new, .. } = change;
    let base = replace::finding(facts, change.index)
        .paths(paths)
        .confidence(Confidence::Certain, "the engine names these paths");
    let base = base.why((!feeds.is_empty()).then(|| {
        let upstream = list(feeds.iter().map(|feed| facts.change(feed.upstream).quote()));
        say!("It is also replaced because of {}, so that needs its own fix.", upstream)
    }));
    let names = named(paths);
    let revert = change.restore(say!("To avoid the replace, put {} back", &names), paths, &old.inputs);
    let revert = revert.caution(echoes(facts, change));
    let ignore = (new.role == Role::Managed).then(|| change.ignore(paths));
    let likeness = |path: &Path| Value::compare(old.inputs.get(path.root()), new.inputs.get(path.root()));

    if old.inputs.is_known() && paths.iter().all(|path| likeness(path) == Likeness::Same) {
        return base
            .because(say!("the provider demands it for {}, although the value is the same", &names))
            .why("The old and the new value are equal in these files. A provider does this on purpose for something that expires, and by mistake after an upgrade.")
            .confidence(Confidence::Possible, "the engine names these paths, but the files show no difference there")
            .fix(Fix::new(FixKind::PinProvider, Risk::Safe, "Preview again with the provider release that wrote the state").expect(
                "If the replace is gone, the new release causes it: stay on the old one and report the bug.",
            ))
            .fix(ignore);
    }
    if paths.iter().all(|path| change.defaulted_now(path)) {
        let dropped = paths.iter().any(|path| old.is_configured(path.root()) == Some(true));
        let because = match (dropped, new.pulumi()) {
            (true, _) => say!("{} is no longer set, and the provider's default differs from the old value", &names),
            (false, Some(_)) => say!("the provider has a new default for {}", &names),
            (false, None) => say!("{} is not set, and the provider's default differs from the old value", &names),
        };
        return base
            .because(because)
            .why("Your code does not set this, so the provider fills it in, and it cannot be updated in place. Defaults change with provider releases.")
            .fix(revert.title(say!("Set {} to the value that the object has", &names)))
            .fix(ignore);
    }
    if let Some((from, to)) = renamed_property(facts, change) {
        return base
            .because(say!("{} gave way to {}, which the provider takes for a change", from, to))
            .why("One property went and a like one came. The old state is not translated, so the provider sees a different object.")
            .fixes([ignore, Some(revert.caution("If the new release no longer has the old property, go back to the old release too."))].into_iter().flatten());
    }
    let base = base.because(say!("{} changed and cannot be updated in place", &names));
    if paths.iter().all(|path| asks_for_replace(change, path)) {
        let option = Fix::new(FixKind::RevertInput, Risk::Safe, "Take the path out of `replaceOnChanges`")
            .caution("If your code has no such option, the provider's SDK set it, and the property cannot be updated.")
            .expect("The provider then decides, and may update it in place.");
        return base
            .because(say!("{} changed and is listed in `replaceOnChanges`", &names))
            .why("That option turns an update into a replace.")
            .fix(revert)
            .fix(option);
    }
    let is_secret = paths.iter().any(|path| matches!(new.inputs.at(path), Some(Value::Secret(_))));
    // Before Pulumi 3.163 no file shows that option.
    let is_known = |path: &Path| {
        immutable_inputs(&new.kind).iter().any(|known| known == path.root())
            || name_paths(new).iter().any(|name| name == path.root())
    };
    let hides_option =
        facts.stack.is_pulumi() && facts.versions.cli().is_none_or(|cli| (cli.major, cli.minor) < (3, 163));
    let option = (hides_option && !paths.iter().any(is_known))
        .then_some(", or a `replaceOnChanges` option asks for the replace");
    base.why(say!("The provider can set {} only when it creates the object{}.", names, option))
        .why(is_secret.then_some("The value is secret, so it is not shown, but the engine saw it change."))
        .why(lookup(facts, change, paths))
        .fix(revert)
        .fix(ignore)
}

/// Other changed properties that repeat a forcing value, as a table's attributes do its key. Providers check them together.
fn echoes(facts: &Facts<'_>, change: Replace<'_>) -> Option<Sentence> {
    let diff = &facts.diffs[change.index];
    let value = diff.forcing().next()?.after?.as_text().filter(|text| !text.is_empty())?;
    let repeats = |after: &Value| after.any(&mut |part| part.as_text() == Some(value));
    let echo = diff.rows.iter().find(|row| row.role == RowRole::Updates && row.after.is_some_and(repeats))?;
    Some(say!("{} has the new value too, and may have to go back with it.", &echo.path.truncated(1)))
}

fn asks_for_replace(change: Replace<'_>, path: &Path) -> bool {
    let options = change.new.pulumi().and_then(|facts| facts.rare());
    options.is_some_and(|options| options.replace_on_changes.iter().any(|listed| listed.covers(path)))
}

/// A forcing property that is gone, beside a new one that has its value or the start of its name.
fn renamed_property(facts: &Facts<'_>, change: Replace<'_>) -> Option<(Quote, Quote)> {
    let rows = &facts.diffs[change.index].rows;
    let is_unset = |value: Option<&Value>| {
        value
            .is_none_or(|value| matches!(value, Value::Null) || matches!(value, Value::List(items) if items.is_empty()))
    };
    let gone = rows.iter().take(20).filter(|row| !is_unset(change.old.inputs.at(&row.path)) && is_unset(row.after));
    let come = rows.iter().take(20).filter(|row| is_unset(change.old.inputs.at(&row.path)) && !is_unset(row.after));
    let forcing = facts.diffs[change.index].forcing();
    gone.flat_map(|gone| come.clone().map(move |come| (gone, come))).find_map(|(gone, come)| {
        let (from, to) = (gone.path.keys().next_back()?, come.path.keys().next_back()?);
        let has_its_value =
            !matches!(come.after, Some(Value::Bool(_))) && Value::compare(gone.before, come.after) == Likeness::Same;
        let is_abbreviated = gone.path.segments().len() > 1 && from.starts_with(to.as_str());
        let explains_all = forcing.clone().all(|row| row.path == gone.path || row.path == come.path);
        (from != to && (has_its_value || is_abbreviated) && explains_all)
            .then(|| (gone.path.quote(), come.path.quote()))
    })
}

/// A value that a query supplies can change while the code does not.
fn lookup(facts: &Facts<'_>, change: Replace<'_>, paths: &[Path]) -> Option<Sentence> {
    let path = paths.first()?;
    let rows = change.new.property_dependencies.iter().flatten().filter(|row| row.property == path.root());
    let mut sources = rows.flat_map(|row| &row.sources);
    if let Some(source) =
        sources.find(|source| facts.inventory.after(source).is_some_and(|source| source.role == Role::External))
    {
        return Some(say!(
            "The value is looked up by {}, whose answer can change while your code does not.",
            Quote::resource(source)
        ));
    }
    let is_constant = change.new.terraform().is_some_and(|facts| facts.constants.iter().any(|key| key == path.root()));
    (is_looked_up(&change.new.kind, path.root()) && !is_constant)
        .then(|| say!("If {} comes from a lookup of the most recent one, a new release changes it while your code stays the same.", path))
}
