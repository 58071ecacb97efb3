//! What would still happen to a pair once the engine knows that it is one object.

use crate::analysis::naming::{compare_names, name_paths};
use crate::analysis::{Comparison, Facts, Pair};
use crate::catalog::{immutable_inputs, physical_name};
use crate::model::pulumi::Urn;
use crate::model::{Likeness, Path, Sentence, Value, list, say};
use crate::sort::Sort;

pub(super) struct Outlook {
    /// What the next preview shows.
    pub(super) expect: Sentence,
    /// Empty unless it is replaced all the same.
    pub(super) warning: Sentence,
}

pub(super) fn after_fix(facts: &Facts<'_>, pair: &Pair<'_>, comparison: &Comparison<'_>) -> Outlook {
    let (old, new) = (pair.old, pair.new);
    let changed: Vec<_> =
        comparison.different.iter().chain(&comparison.follow_name).map(|(key, ..)| Path::key(*key)).collect();
    let forcing = if changed.is_empty() { Vec::new() } else { forcing_paths(facts, pair, &changed) };
    if !forcing.is_empty() {
        let warning = say!(
            "{} also changed, which replaces it even once it is matched: put the old value back as well.",
            list(&forcing)
        );
        return Outlook {
            expect: say!("{} is still replaced for as long as {} differs.", new.quote(), list(&forcing)),
            warning,
        };
    }
    let settled = say!("{} is neither created nor deleted.", new.quote());
    let provider = |resource| facts.inventory.provider_before(resource).or(facts.inventory.provider_after(resource));
    let other_provider = provider(old).zip(facts.inventory.provider_after(new)).is_some_and(|(before, after)| {
        let is_default = |urn: Option<Urn<'_>>| urn.is_some_and(|urn| urn.is_default_provider());
        let matched = facts.inventory.change_index(&after.address).and_then(|index| facts.identity.pair_of_new(index));
        before.address != after.address && !(is_default(before.urn()) && is_default(after.urn())) && matched.is_none()
    });
    let warning =
        other_provider.then_some("It also uses another provider now, which can replace it even once it is matched.");
    let updates = (!changed.is_empty()).then(|| {
        say!(
            "It is updated for {}; the preview shows a replace instead if that cannot be done in place.",
            list(&changed)
        )
    });
    Outlook { expect: settled.then(updates), warning: warning.into() }
}

fn forcing_paths(facts: &Facts<'_>, pair: &Pair<'_>, changed: &[Path]) -> Vec<Path> {
    let (old, new) = (pair.old, pair.new);
    let mut known = immutable_inputs(&new.kind);
    known.extend(physical_name(&new.kind).into_iter().flat_map(|name| name.scope));
    if compare_names(old, new) == Likeness::Different {
        known.extend(name_paths(new));
    }
    let listed = changed.iter().filter(|path| facts.catalog.forces_replace(&new.kind, path.as_str()));
    let mut paths: Vec<_> = known.into_iter().map(Path::parse).chain(listed.cloned()).collect();
    paths.retain(|path| {
        changed.iter().any(|changed| changed.covers(path))
            && Value::compare(old.inputs.at(path), new.inputs.at(path)) == Likeness::Different
    });
    paths.order_by(|a, b| a.as_str().cmp(b.as_str()));
    paths.dedup();
    paths
}
