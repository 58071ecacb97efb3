//! The kinds of evidence that a delete and a create are one object, strongest first.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::candidate::{Candidate, names_are_related};
use super::fingerprint::{Fingerprint, blind_spots, hash};
use super::matcher::{Bucket, Matcher};
use super::{Basis, Comparison, Move, Tie};
use crate::analysis::naming::{compare_names, fixed_name, generated_name, name_paths};
use crate::catalog::{Kinship, physical_name};
use crate::model::pulumi::{STACK_TYPE, Token};
use crate::model::{Likeness, Resource, Role, Value};

/// A match settles those that hang on it in the next round, so this bounds how long such a chain can be.
const MAX_ROUNDS: usize = 24;
/// How many patterns of unknown inputs are tried for one type.
const MAX_TEMPLATES: usize = 16;

pub(super) fn run<'a>(matcher: &mut Matcher<'a, '_>) -> Vec<Tie<'a>> {
    by_physical_name(matcher);
    by_declaration(matcher);
    // A weaker pass runs only when the stronger ones have nothing left to settle.
    for _ in 0..MAX_ROUNDS {
        let progressed = by_children(matcher) > 0
            || by_parent(matcher) > 0
            || by_logical_name(matcher) > 0
            || by_inputs(matcher) > 0
            || by_contents(matcher) > 0
            || by_inputs_across_types(matcher) > 0
            || by_similar_inputs(matcher) > 0;
        if !progressed {
            break;
        }
    }
    ties(matcher)
}

/// Buckets of one type family. `key` is told whether the candidate is an old one.
fn within_family<'a, K: Hash>(
    matcher: &Matcher<'a, '_>,
    key: impl Fn(&Candidate<'a>, bool) -> Option<K>,
) -> Vec<Bucket> {
    matcher.buckets(
        |old| key(old, true).map(|key| hash((matcher.family(old), hash(key)))).into_iter().collect(),
        |new| {
            let keys = key(new, false).map(hash).into_iter();
            keys.flat_map(|key| matcher.families(new).iter().map(move |family| hash((*family, key)))).collect()
        },
    )
}

fn container_now<'a>(matcher: &Matcher<'a, '_>, candidate: &Candidate<'a>, is_old: bool) -> &'a str {
    if is_old { matcher.now(candidate.place.container) } else { candidate.place.container }
}

/// Whether anything shows that these are two objects: another name, container, region or kind of thing.
fn are_distinct(matcher: &Matcher<'_, '_>, old: &Resource, new: &Resource) -> bool {
    let table = physical_name(&new.kind);
    let differs = |path: &str| {
        let (before, after) = (old.inputs.lookup(path), new.inputs.lookup(path));
        before.is_some() && after.is_some() && Value::compare(before, after) == Likeness::Different
    };
    let mut scope = table.iter().flat_map(|table| &table.scope).map(String::as_str);
    let regions = matcher.inventory.setting_before(old, "region").zip(matcher.inventory.setting_after(new, "region"));
    let elsewhere = differs("region") || regions.is_some_and(|(before, after)| before != after);
    compare_names(old, new) == Likeness::Different
        || scope.any(differs)
        || table.is_none() && ["metadata.namespace", "resourceGroupName", "project"].into_iter().any(differs)
        || elsewhere && table.as_ref().is_none_or(|table| table.regional)
        || matcher.kinship(old, new) == Some(Kinship::Different)
}

fn unknowns_agree<'a>(
    matcher: &Matcher<'a, '_>,
    old: &'a Resource,
    new: &'a Resource,
    comparison: &Comparison<'a>,
) -> bool {
    comparison.unknown.iter().all(|(key, before, _)| matcher.has_same_source(old, new, key, *before))
}

fn by_physical_name(matcher: &mut Matcher<'_, '_>) -> usize {
    let print = |resource: &Resource, values: &mut dyn Iterator<Item = Option<&Value>>| {
        let print = Fingerprint::new(resource, None);
        values.fold(0, |sum, value| hash((sum, print.of_property("", value, None))))
    };
    let mut settled = 0;
    for with_scope in [true, false] {
        let buckets = within_family(matcher, |candidate, _| {
            let resource = candidate.resource;
            let name = fixed_name(resource)?;
            let scope =
                physical_name(&resource.kind).filter(|_| with_scope).map(|table| table.scope).unwrap_or_default();
            let scope = scope.iter().map(|path| resource.inputs.lookup(path));
            Some(print(resource, &mut name.iter().map(|(_, value)| *value).chain(scope)))
        });
        settled += matcher.settle(&buckets, Basis::PhysicalName, |matcher, old, new| {
            let (old, new) = (old.resource, new.resource);
            let table = physical_name(&new.kind);
            // In a container that is itself new, the same name is another object, unless that container is matched too.
            let in_new_container = table.iter().flat_map(|table| &table.scope).any(|path| {
                new.inputs.lookup(path).is_some_and(Value::has_unknown)
                    && new.is_configured(path) != Some(false)
                    && !matcher.has_same_source(old, new, path, old.inputs.lookup(path))
            });
            compare_names(old, new) == Likeness::Same
                && !are_distinct(matcher, old, new)
                && !in_new_container
                && (table.is_some() || Comparison::of(old, new).mostly_matches())
        });
    }
    settled
}

/// The same name in the same place, where only the project or the spelling of the type differs.
fn by_declaration(matcher: &mut Matcher<'_, '_>) -> usize {
    let buckets = within_family(matcher, |Candidate { place, resource, .. }, _| {
        Some(if resource.kind == STACK_TYPE { ("", "", "") } else { (place.ancestors, place.name, place.key) })
    });
    matcher.settle(&buckets, Basis::Declaration, |matcher, old, new| {
        old.resource.kind == new.resource.kind
            || compare_names(old.resource, new.resource) != Likeness::Different
            || matcher.kinship(old.resource, new.resource) == Some(Kinship::Aliased)
    })
}

/// Components whose matched children all went from the one to the other.
fn by_children(matcher: &mut Matcher<'_, '_>) -> usize {
    let (mut of_old, mut of_new) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    let moves = matcher.settled().map(|(old, new, _)| (old.resource, new.resource));
    // A child whose name is not built from its parent's keeps its URN, and only its `parent` changes.
    let steps = matcher.inventory.stack.run.iter().flat_map(|run| run.changes.iter().chain(&run.unlisted));
    for (old, new) in moves.chain(steps.filter_map(|step| step.sides())) {
        if let Some((from, to)) = old.parent().zip(new.parent()).filter(|(from, to)| from != to) {
            for keys in [of_old.entry(from.as_str()).or_default(), of_new.entry(to.as_str()).or_default()] {
                let key = hash((from, to));
                keys.extend((!keys.contains(&key)).then_some(key));
            }
        }
    }
    let keys = |index: &HashMap<&str, Vec<u64>>, candidate: &Candidate<'_>| {
        index.get(candidate.resource.address.as_str()).filter(|_| candidate.resource.role == Role::Component).cloned()
    };
    let buckets =
        matcher.buckets(|old| keys(&of_old, old).unwrap_or_default(), |new| keys(&of_new, new).unwrap_or_default());
    matcher.settle(&buckets, Basis::Children, |_, _, _| true)
}

/// Children of matched parents, by their own part of the name, or as the only one of their type.
fn by_parent(matcher: &mut Matcher<'_, '_>) -> usize {
    let mut total = 0;
    // One level of nesting at a time. Going on here spares the other passes as many rounds.
    loop {
        let in_moved = |matcher: &Matcher<'_, '_>, candidate: &Candidate<'_>, is_old: bool| {
            !is_old || matcher.has_moved(candidate.place.container)
        };
        let named = within_family(matcher, |candidate, is_old| {
            let place = candidate.place;
            in_moved(matcher, candidate, is_old)
                .then(|| (container_now(matcher, candidate, is_old), place.own_name(), place.key))
        });
        let mut settled = matcher.settle(&named, Basis::Parent, |matcher, old, new| {
            old.resource.pulumi().is_some() || !are_distinct(matcher, old.resource, new.resource)
        });
        let only = within_family(matcher, |candidate, is_old| {
            in_moved(matcher, candidate, is_old).then(|| container_now(matcher, candidate, is_old))
        });
        let only: Vec<_> = only.into_iter().filter(|bucket| bucket.old.len() == 1 && bucket.new.len() == 1).collect();
        settled += matcher.settle(&only, Basis::Parent, |matcher, old, new| {
            !are_distinct(matcher, old.resource, new.resource)
                && Comparison::of(old.resource, new.resource).different.is_empty()
        });
        if settled == 0 {
            return total;
        }
        total += settled;
    }
}

/// The same logical name under another parent or module.
fn by_logical_name(matcher: &mut Matcher<'_, '_>) -> usize {
    // Names in a container that was unknown may be settled by now.
    let settled = by_physical_name(matcher);
    let buckets = within_family(matcher, |candidate, _| Some((candidate.place.name, candidate.place.key)));
    settled
        + matcher.settle(&buckets, Basis::LogicalName, |matcher, old, new| {
            let (old, new) = (old.resource, new.resource);
            let comparison = Comparison::of(old, new);
            // Modules reuse names such as `this`, so there the name says little.
            let inputs_agree =
                if old.pulumi().is_some() { comparison.mostly_matches() } else { comparison.different.is_empty() };
            inputs_agree
                && !are_distinct(matcher, old, new)
                && (old.pulumi().is_some() || unknowns_agree(matcher, old, new, &comparison))
        })
}

#[derive(Clone, Copy)]
enum Refinement {
    None,
    Container,
    Dependencies,
    InstanceKey,
    MatchedKey,
}

fn has_inputs(candidate: &Candidate<'_>) -> bool {
    candidate.resource.role != Role::Component && candidate.resource.inputs.is_known()
}

/// Buckets of equal inputs. An old resource is hashed once for each pattern of unknowns among the creates of its type.
fn equal_inputs<'a>(matcher: &Matcher<'a, '_>, blank_names: bool, refinement: Refinement) -> Vec<Bucket> {
    let mut templates = HashMap::<u64, BTreeMap<u64, &Value>>::new();
    for (_, new) in matcher.open_new().filter(|(_, new)| has_inputs(new)) {
        let spots = blind_spots(&new.resource.inputs);
        for family in matcher.families(new) {
            let known = templates.entry(*family).or_default();
            if known.len() < MAX_TEMPLATES {
                known.entry(spots).or_insert(&new.resource.inputs);
            }
        }
    }
    let finer = |candidate: &Candidate<'a>, is_old: bool| match refinement {
        Refinement::None => 0,
        Refinement::Container => hash(container_now(matcher, candidate, is_old)),
        Refinement::InstanceKey => hash(candidate.place.key),
        Refinement::MatchedKey => {
            let key = if is_old { matcher.key_now(candidate.place) } else { Some(candidate.place.key) };
            hash((container_now(matcher, candidate, is_old), candidate.place.name, key))
        }
        Refinement::Dependencies if is_old => {
            let dependencies = &matcher.inventory.stored(candidate.resource).dependencies;
            dependencies.iter().map(|address| hash(matcher.now(address))).fold(0, u64::wrapping_add)
        }
        Refinement::Dependencies => candidate.resource.dependencies.iter().map(hash).fold(0, u64::wrapping_add),
    };
    let print =
        |candidate: &Candidate<'a>| Fingerprint::new(candidate.resource, blank_names.then_some(candidate.place));
    matcher.buckets(
        |old| {
            let family = matcher.family(old);
            let Some(templates) = templates.get(&family).filter(|_| has_inputs(old)) else { return Vec::new() };
            let (print, finer) = (print(old), finer(old, true));
            templates.iter().map(|(spots, template)| hash((family, *spots, print.of_inputs(template), finer))).collect()
        },
        |new| {
            let inputs = &new.resource.inputs;
            let (spots, print, finer) = (blind_spots(inputs), print(new).of_inputs(inputs), finer(new, false));
            let families = matcher.families(new).iter().filter(|_| has_inputs(new));
            families.map(|family| hash((*family, spots, print, finer))).collect()
        },
    )
}

fn inputs_agree<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>) -> bool {
    let comparison = Comparison::of(old.resource, new.resource);
    comparison.different.is_empty()
        && !are_distinct(matcher, old.resource, new.resource)
        && unknowns_agree(matcher, old.resource, new.resource, &comparison)
}

fn by_inputs(matcher: &mut Matcher<'_, '_>) -> usize {
    let mut settled = 0;
    for blank_names in [false, true] {
        use Refinement::{Container, Dependencies, InstanceKey, MatchedKey};
        for refinement in [Refinement::None, Container, Dependencies, MatchedKey, InstanceKey] {
            let buckets = equal_inputs(matcher, blank_names, refinement);
            let members: usize = buckets.iter().map(|bucket| bucket.old.len()).sum();
            let now = matcher.settle(&buckets, Basis::Inputs, inputs_agree);
            settled += now;
            if now == members {
                break;
            }
        }
    }
    settled
}

/// Components of one type or one name that hold the same children.
fn by_contents<'a>(matcher: &mut Matcher<'a, '_>) -> usize {
    let mut contents = HashMap::<&str, Vec<u64>>::new();
    for (_, child) in
        matcher.open_old().chain(matcher.open_new()).filter(|(_, child)| !child.place.container.is_empty())
    {
        let inputs = Fingerprint::new(child.resource, Some(child.place)).of_inputs(&Value::Null);
        contents.entry(child.place.container).or_default().push(hash((
            matcher.family(child),
            child.place.own_name(),
            inputs,
        )));
    }
    contents.values_mut().for_each(|children| children.sort_unstable());
    let held =
        |candidate: &Candidate<'a>| contents.get(candidate.resource.address.as_str()).map_or(&[][..], Vec::as_slice);
    let keys = |candidate: &Candidate<'a>, is_old| {
        let container = container_now(matcher, candidate, is_old);
        let keys = [
            hash((container, &candidate.resource.kind)),
            hash(candidate.place.name),
            hash((container, held(candidate))),
        ];
        let is_component = candidate.resource.role == Role::Component && candidate.resource.kind != STACK_TYPE;
        keys.into_iter().take(if held(candidate).is_empty() { 2 } else { 3 }).filter(|_| is_component).collect()
    };
    let buckets = matcher.buckets(|old| keys(old, true), |new| keys(new, false));
    matcher.settle(&buckets, Basis::Children, |_, old, new| {
        let (before, after) = (held(old), held(new));
        let shared = before.iter().filter(|child| after.binary_search(child).is_ok()).count();
        shared * 2 >= before.len().max(after.len())
            && (shared > 0 || old.place.name == new.place.name || old.resource.kind == new.resource.kind)
    })
}

/// Types with no known link, which have the same logical name, like names themselves, and equal inputs.
fn by_inputs_across_types<'a>(matcher: &mut Matcher<'a, '_>) -> usize {
    let keys = |candidate: &Candidate<'a>| {
        let is_custom = candidate.resource.role == Role::Managed && candidate.resource.pulumi().is_some();
        is_custom.then(|| hash(candidate.place.name)).into_iter().collect()
    };
    let buckets = matcher.buckets(keys, keys);
    matcher.settle(&buckets, Basis::Inputs, |matcher, old, new| {
        let (from, to) = (Token::parse(&old.resource.kind), Token::parse(&new.resource.kind));
        // A queue and a topic can have equal inputs, but the table of names knows them apart.
        let both_known = physical_name(&old.resource.kind).is_some() && physical_name(&new.resource.kind).is_some();
        let like_types = names_are_related(from.name, to.name) || from.package == to.package && !both_known;
        like_types
            && Comparison::of(old.resource, new.resource).telling_matches() > 0
            && inputs_agree(matcher, old, new)
    })
}

/// Renamed and edited at once, with no fixed name to go by.
fn by_similar_inputs<'a>(matcher: &mut Matcher<'a, '_>) -> usize {
    let accept = |matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>| {
        let comparison = Comparison::of(old.resource, new.resource);
        let related =
            names_are_related(old.place.own_name().1, new.place.own_name().1) && old.resource.pulumi().is_some();
        let (telling, different) = (comparison.telling_matches(), comparison.different.len());
        // A name that the user chose and then dropped or changed is another object.
        let unnamed = |resource: &Resource| {
            name_paths(resource).is_empty() || generated_name(resource).is_some() || fixed_name(resource).is_none()
        };
        (related && comparison.mostly_matches() || telling > 3 * different.max(1))
            && (unnamed(old.resource) || old.resource.terraform().is_some())
            && !are_distinct(matcher, old.resource, new.resource)
            && unknowns_agree(matcher, old.resource, new.resource, &comparison)
    };
    let buckets = within_family(matcher, |candidate, _| has_inputs(candidate).then_some(()));
    matcher.settle(&buckets, Basis::SimilarInputs, accept)
}

fn ties<'a>(matcher: &Matcher<'a, '_>) -> Vec<Tie<'a>> {
    let mut listed = vec![false; matcher.old.len()];
    let named = within_family(matcher, |candidate, _| {
        let print = Fingerprint::new(candidate.resource, None);
        Some(print.of_property("", fixed_name(candidate.resource)?.first()?.1, None))
    });
    let by_name = named.into_iter().map(|bucket| (bucket, true));
    let by_inputs =
        [false, true].into_iter().flat_map(|blank_names| equal_inputs(matcher, blank_names, Refinement::None));
    let mut ties = Vec::new();
    for (bucket, is_named) in by_name.chain(by_inputs.map(|bucket| (bucket, false))) {
        let (old, new) = (&matcher.old[bucket.old[0]], &matcher.new[bucket.new[0]]);
        let alike = if is_named {
            bucket.old.len() + bucket.new.len() > 2 && !are_distinct(matcher, old.resource, new.resource)
        } else {
            inputs_agree(matcher, old, new)
        };
        if alike && !bucket.old.iter().any(|&place| listed[place]) {
            bucket.old.iter().for_each(|&place| listed[place] = true);
            let resources =
                |places: &[usize], all: &[Candidate<'a>]| places.iter().map(|&place| all[place].resource).collect();
            let same_container = matcher.now(old.place.container) == new.place.container;
            let kind = Move::between(old.resource, new.resource, same_container);
            ties.push(Tie {
                old: resources(&bucket.old, &matcher.old),
                new: resources(&bucket.new, &matcher.new),
                kind,
            });
        }
    }
    ties.sort_by_key(|tie| tie.old.first().map(|old| &old.address));
    ties
}
