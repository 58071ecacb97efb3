//! What would still happen to a pair once the engine knows that it is one object.

use crate::sealed::analysis::naming::{compare_names, name_paths};
use crate::sealed::analysis::{Facts, Pair};
use crate::sealed::catalog::{immutable_inputs, physical_name};
use crate::sealed::fix::Fix;
use crate::sealed::model::{Change, Likeness, Path, Sentence, Value, list, say};
use crate::sealed::rules::replace::{Replace, named};

pub(super) struct Outlook {
    /// What the next preview shows.
    pub(super) expect: Sentence,
    /// Empty unless it is replaced all the same.
    pub(super) warning: Sentence,
    /// The changed inputs that are known to replace it.
    forcing: Vec<Path>,
}

impl Outlook {
    /// What must be done beside the move.
    pub(super) fn rest_of_fix(&self, facts: &Facts, pair: &Pair) -> Option<Fix> {
        let replace = Replace::of_pair(facts, pair).filter(|_| !self.forcing.is_empty())?;
        let title = say!("Also keep {} of {} as it is deployed", named(&self.forcing), pair.new.quote());
        Some(Fix {
            is_rest: true,
            expect: Sentence::default(),
            ..replace.restore(title, &self.forcing, &pair.old.inputs)
        })
    }
}

pub(super) fn after_fix(facts: &Facts, pair: &Pair) -> Outlook {
    let changed: Vec<_> =
        pair.inputs.different.iter().chain(&pair.inputs.follow_name).map(|(key, ..)| Path::key(*key)).collect();
    let forcing = forcing_paths(facts, pair, &changed);
    if !forcing.is_empty() {
        return Outlook {
            expect: say!("{} is neither created nor deleted, once {} is as it was.", pair.new.quote(), list(&forcing)),
            warning: say!(
                "{} also changed, which usually replaces it even once it is matched: put the old value back as well.",
                list(&forcing)
            ),
            forcing,
        };
    }
    if let Some((path, source)) = forcing_source(facts, pair) {
        let (new, source) = (pair.new.quote(), source.quote());
        return Outlook {
            expect: say!("{} is probably still replaced for as long as {} is new.", new, &source),
            warning: say!(
                "{} comes from {}, which is new, and that usually replaces it even once it is matched: match that too, \
                 or go on using the old object there.",
                &path,
                source
            ),
            forcing,
        };
    }
    let mut expect = say!("{} is neither created nor deleted.", pair.new.quote());
    if !changed.is_empty() {
        expect = expect.then(say!(
            "It is updated for {}; it is replaced instead if that cannot be done in place.",
            list(&changed)
        ));
    }
    let warning = if facts.provider_change(pair.old, pair.new).is_some_and(|change| change.matters()) {
        say!("Its provider, or the settings of that, changed too, which can replace it even once it is matched.")
    } else {
        Sentence::default()
    };
    Outlook { expect, warning, forcing }
}

/// An input that cannot be updated, and the create without a match from which it now comes.
fn forcing_source<'f>(facts: &'f Facts, pair: &Pair) -> Option<(Path, &'f Change)> {
    let unknown: Vec<_> = pair.inputs.unknown.iter().map(|(key, ..)| Path::key(*key)).collect();
    if unknown.is_empty() {
        return None;
    }
    immutable_paths(facts, pair, &unknown).into_iter().filter(|path| unknown.contains(path)).find_map(|path| {
        let sources = pair.new.declared_sources(path.root())?.iter();
        // A reference to a block does not say which instance is meant.
        let mut steps = sources.filter_map(|source| facts.inventory.step(source));
        Some((path, steps.find(|step| facts.adds_resource(step))?))
    })
}

/// Those of `among` that the provider catalog knows, and those at or below them that the tables know.
fn immutable_paths(facts: &Facts, pair: &Pair, among: &[Path]) -> Vec<Path> {
    let (old, new) = (pair.old, pair.new);
    let is_wanted = |path: &&String| among.iter().any(|wanted| path.starts_with(wanted.root()));
    let (immutable, name) = (immutable_inputs(&new.kind), physical_name(&new.kind));
    let mut naming = Vec::new();
    for name in name_paths(new) {
        // The name is made from its prefix just once.
        naming.extend(["_prefix", "Prefix"].map(|ending| [&name, ending].concat()));
        if is_wanted(&&name) && compare_names(old, new) == Likeness::Different {
            naming.push(name);
        }
    }
    let known = immutable.iter().chain(name.iter().flat_map(|name| &name.scope)).chain(&naming).filter(is_wanted);
    let listed = among.iter().filter(|path| facts.catalog.forces_replace(&new.kind, path.as_str()));
    known.map(|path| Path::parse(path.as_str())).chain(listed.cloned()).collect()
}

/// Whether the value comes from another pair whose name in the cloud changed, and so goes back with that name.
fn follows_new_name(facts: &Facts, pair: &Pair, path: &Path) -> bool {
    let sources = pair.new.declared_sources(path.root()).unwrap_or_default().iter();
    let indexes = sources.filter_map(|source| facts.inventory.change_index(source));
    let mut pairs = indexes.filter_map(|index| facts.identity.pair_of_new(index));
    pairs.any(|source| compare_names(source.old, source.new) == Likeness::Different)
}

fn forcing_paths(facts: &Facts, pair: &Pair, changed: &[Path]) -> Vec<Path> {
    if changed.is_empty() {
        return Vec::new();
    }
    let (old, new) = (pair.old, pair.new);
    let mut paths = immutable_paths(facts, pair, changed);
    paths.retain(|path| {
        changed.iter().any(|changed| changed.covers(path))
            && Value::compare(old.inputs.at(path), new.inputs.at(path)) == Likeness::Different
            && !follows_new_name(facts, pair, path)
    });
    paths.sort_by(|a, b| a.as_str().cmp(b.as_str()));
    paths.dedup();
    paths
}
