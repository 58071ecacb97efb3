//! Matches resources that were renamed and edited at once.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::buckets::{self, Bucket};
use super::candidate::Candidate;
use super::checks::fit_by_inputs;
use super::clues::{Clue, share, tell_apart};
use super::comparison::is_label;
use super::fingerprint::OwnNames;
use super::inputs::{are_equal, equal_inputs, has_inputs, keeps_its_name};
use super::matcher::Matcher;
use super::names::names_are_related;
use super::proposals::Fit;
use super::series::is_close_in_all_instances;
use super::sources::Sources;
use super::{Basis, InputComparison};
use crate::sealed::analysis::naming::fixed_name;
use crate::sealed::catalog::is_defining;
use crate::sealed::model::{EngineFacts, Value};

/// With more than this many telling matches for each difference, the inputs alone make two resources alike.
const MATCHES_PER_DIFFERENCE: usize = 3;

/// For those with no fixed name to go by.
pub(super) fn by_similar_inputs(matcher: &mut Matcher<'_, '_>, sources: Sources) -> usize {
    let of_one_family = buckets::by_family(matcher, has_inputs);
    let with_look_alikes = OnceCell::new();
    let clues = [Clue::Values].into_iter().chain(Clue::AROUND);
    tell_apart(
        matcher,
        &of_one_family,
        clues,
        |_| Basis::SimilarInputs,
        |matcher, old, new| {
            let is_contested = || {
                let known = with_look_alikes.get_or_init(|| changes_with_look_alikes(matcher));
                known.contains(&old.index) || known.contains(&new.index)
            };
            fit_as_similar(matcher, old, new, sources)
                .only_if(|| !is_contested() || share(Clue::Users, matcher, old, new))
        },
    )
}

/// Those that an unmatched resource equals in all that is known, which is at least as good a match as a similar one.
fn changes_with_look_alikes(matcher: &Matcher<'_, '_>) -> HashSet<usize> {
    let mut changes = HashSet::default();
    for Bucket { old, new } in equal_inputs(matcher, OwnNames::Kept) {
        let (first_old, first_new) = (&matcher.old[old[0]], &matcher.new[new[0]]);
        let is_sole = old.len() == 1 && new.len() == 1;
        let awaits_its_source =
            || is_sole && !matcher.compare(first_old.resource, first_new.resource).unknown.is_empty();
        if are_equal(matcher, first_old, first_new, Sources::Alike) || awaits_its_source() {
            changes.extend(old.iter().map(|&position| matcher.old[position].index));
            changes.extend(new.iter().map(|&position| matcher.new[position].index));
        }
    }
    changes
}

fn fit_as_similar<'a>(matcher: &Matcher<'a, '_>, old: &Candidate<'a>, new: &Candidate<'a>, sources: Sources) -> Fit {
    let comparison = matcher.compare(old.resource, new.resource);
    let is_nearly_equal = comparison.telling_matches() > MATCHES_PER_DIFFERENCE * comparison.different.len().max(1);
    let is_alike = match old.resource.engine {
        // A name that the user chose and then dropped is another object.
        EngineFacts::Pulumi(_) if fixed_name(old.resource).is_some() => return Fit::No,
        EngineFacts::Pulumi(_) => is_nearly_equal || is_edited_under_like_name(old, new, &comparison),
        EngineFacts::Terraform(_) => {
            is_nearly_equal
                || (is_edited_block(old, new, &comparison) && is_close_in_all_instances(matcher, old, new, &comparison))
        }
    };
    // What takes over a user, and has another value that cannot be updated, may well be a successor.
    let keeps_its_user = || !needs_new_object(new, &comparison) && share(Clue::Users, matcher, old, new);
    let is_borne_out = || comparison.allows_for_one_edit() && (keeps_its_name(matcher, old, new) || keeps_its_user());
    if is_alike || is_borne_out() { fit_by_inputs(matcher, old, new, &comparison, sources) } else { Fit::No }
}

fn is_edited_under_like_name(old: &Candidate<'_>, new: &Candidate<'_>, comparison: &InputComparison<'_>) -> bool {
    comparison.mostly_matches() && names_are_related(old.place.own_name().suffix, new.place.own_name().suffix)
}

/// A Terraform block sets few arguments, so one edit weighs a lot. It still counts as the same block when the
/// labels are as they were, and nothing changed that is known to need a new object.
fn is_edited_block(old: &Candidate<'_>, new: &Candidate<'_>, comparison: &InputComparison<'_>) -> bool {
    // One number or flag matches by chance, unless the names or other instances bear it out.
    let has_nothing_else = matches!(comparison.same[..], [(_, Some(Value::Number(_) | Value::Bool(_)), _)])
        && old.place.key.is_empty()
        && !names_are_related(old.place.name, new.place.name);
    old.place.key == new.place.key
        && comparison.telling_matches() >= comparison.distance().max(1) + usize::from(has_nothing_else)
        && !comparison.different.iter().any(|(key, ..)| is_label(key))
        && !needs_new_object(new, comparison)
}

fn needs_new_object(new: &Candidate<'_>, comparison: &InputComparison<'_>) -> bool {
    comparison.different.iter().any(|(key, ..)| is_defining(&new.resource.kind, key))
}
