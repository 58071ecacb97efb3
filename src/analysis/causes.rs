//! Gives each replace its cause, so that rival explanations cannot both be reported.

use std::cmp::Reverse;

use super::diff::has_engine_reason;
use super::inventory::provider_urn;
use super::upstream::Upstream;
use super::{Cosmetic, Diff, Feed, Identity, Inventory, Row};
use crate::model::{Action, Change, FileText, Likeness, Path, Reason, ReplaceOrder, Resource, Role, Segment, Value};
use crate::sort::Sort;

/// More first causes than this are not tracked for one resource.
const MAX_ROOTS: usize = 4;

/// A replace has at most one of the first five, and may have one of the others beside it.
#[derive(Clone, Debug)]
pub(crate) enum Cause {
    /// The program changed these paths. `feeds` are further forcing paths, which an upstream replace explains.
    Edited {
        paths: Vec<Path>,
        feeds: Vec<Feed>,
    },
    Unknown {
        paths: Vec<Path>,
        sources: Vec<FileText>,
    },
    CloudFilled {
        paths: Vec<Path>,
    },
    Cosmetic {
        paths: Vec<Path>,
        kind: Cosmetic,
    },
    /// Only because of other changes. `roots` are the first causes, and never empty.
    Cascade {
        feeds: Vec<Feed>,
        roots: Vec<usize>,
        deleted_first: bool,
    },
    /// `provider` is the change of the provider itself, when that is replaced or renamed.
    Provider {
        provider: Option<usize>,
    },
    Requested(Request),
    Import,
    /// An earlier run deleted it and did not create it again.
    Pending,
    Unexplained,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Flag,
    Taint,
    /// Pulumi gives `id` as the reason for both, and this form does not show the taint.
    FlagOrTaint,
    Trigger,
    /// `replaceWith` or `deletedWith`, when the files do not show the other resource.
    Companion,
    FailedInitialization,
}

pub(super) fn explain<'a>(
    inventory: &Inventory<'a>,
    identity: &Identity<'a>,
    diffs: &mut [Diff<'a>],
) -> Vec<Vec<Cause>> {
    let changes = inventory.stack.changes();
    let explainer = Explainer {
        inventory,
        identity,
        upstream: Upstream::new(inventory, identity, diffs),
        deleted_first: deleted_first_by_themselves(changes),
    };
    let mut causes: Vec<_> = (0..changes.len()).map(|index| explainer.causes(index, &diffs[index])).collect();
    for (index, causes) in causes.iter().enumerate() {
        if let ([Cause::Cascade { feeds, .. }], Some((old, new))) = (&causes[..], changes[index].sides())
            && diffs[index].forcing().next().is_none()
        {
            feeds.iter().filter_map(|feed| feed.path.as_ref()).for_each(|path| diffs[index].force(old, new, path));
        }
    }
    find_roots(&mut causes);
    causes
}

struct Explainer<'a, 'b> {
    inventory: &'b Inventory<'a>,
    identity: &'b Identity<'a>,
    upstream: Upstream<'a, 'b>,
    /// The delete-first replaces that have a reason of their own, in order.
    deleted_first: Vec<usize>,
}

impl<'a> Explainer<'a, '_> {
    fn causes(&self, index: usize, diff: &Diff<'a>) -> Vec<Cause> {
        let change = &self.inventory.stack.changes()[index];
        if change.action != Action::Replace || self.identity.explains_shift(index) {
            return Vec::new();
        }
        let Some((old, new)) = change.sides() else { return vec![Cause::Unexplained] };
        let stated = self.stated(change, old, new);
        let from_paths = match stated {
            // Deleted beforehand: whatever else changed, its own diff played no part.
            None if change.order == Some(ReplaceOrder::DeleteFirst)
                && self.deleted_first.binary_search(&index).is_err() =>
            {
                self.deleted_as_dependent(change, diff)
            }
            _ => None,
        }
        .or_else(|| self.of_paths(index, old, new, diff));

        match (stated, from_paths) {
            (None, None) => vec![Cause::Unexplained],
            (stated, from_paths) => stated.into_iter().chain(from_paths).collect(),
        }
    }

    /// A cause that is no property, in the order in which Pulumi tests them.
    fn stated(&self, change: &'a Change, old: &'a Resource, new: &'a Resource) -> Option<Cause> {
        let stored = self.inventory.stored(old);
        let options = |resource: &'a Resource| resource.pulumi().and_then(|facts| facts.rare());
        let reason = |name| has_engine_reason(change, name);
        let imports_another = options(new).and_then(|options| options.import_id.as_ref()).is_some_and(|id| {
            let known = [options(stored).and_then(|options| options.import_id.as_ref()), old.id.as_ref()];
            change.replace_keys.is_empty() && !known.contains(&Some(id))
        });
        let changes_owner = (old.role == Role::External) != (new.role == Role::External);
        let triggers =
            options(stored).zip(options(new)).map(|(a, b)| (&*a.replacement_trigger, &*b.replacement_trigger));
        let triggered = triggers.is_some_and(|(before, after)| {
            !matches!(before, Value::Null)
                && !matches!(after, Value::Null)
                && change.replace_keys.is_empty()
                && Value::compare(Some(before), Some(after)) != Likeness::Same
        });
        Some(match change.reason {
            Some(Reason::Imported | Reason::NowRead) => Cause::Import,
            _ if imports_another || changes_owner => Cause::Import,
            Some(Reason::Tainted) => Cause::Requested(Request::Taint),
            Some(Reason::Requested) => Cause::Requested(Request::Flag),
            Some(Reason::Triggered) => Cause::Requested(Request::Trigger),
            _ if triggered => Cause::Requested(Request::Trigger),
            _ if old.tainted || stored.tainted => Cause::Requested(Request::Taint),
            _ if reason("id") && old.inputs.is_known() => Cause::Requested(Request::Flag),
            _ if reason("id") => Cause::Requested(Request::FlagOrTaint),
            _ if reason("replaceWith") || reason("deletedWith") => {
                self.companion(new, false).unwrap_or(Cause::Requested(Request::Companion))
            }
            _ if reason("provider") => Cause::Provider { provider: self.remade_provider(new) },
            _ if reason("#initerror") => Cause::Requested(Request::FailedInitialization),
            _ if stored.awaits_replacement() => Cause::Pending,
            _ if change.replace_keys.is_empty() => Cause::Provider { provider: Some(self.remade_provider(new)?) },
            _ => return None,
        })
    }

    fn remade_provider(&self, new: &Resource) -> Option<usize> {
        let index = self.inventory.change_index(provider_urn(new)?)?;
        let replaced = self.inventory.stack.changes()[index].action == Action::Replace;
        (replaced || self.identity.pair_of_new(index).is_some()).then_some(index)
    }

    fn replaced(&self, address: &str, deleted_first: bool) -> Option<usize> {
        self.inventory.change_index(address).filter(|&index| {
            let change = &self.inventory.stack.changes()[index];
            change.action == Action::Replace && (!deleted_first || change.order == Some(ReplaceOrder::DeleteFirst))
        })
    }

    /// The `replaceWith` or `deletedWith` target that takes this resource along.
    fn companion(&self, new: &Resource, deleted_first: bool) -> Option<Cause> {
        let options = new.pulumi()?.rare()?;
        let targets = options.replace_with.iter().chain(&options.deleted_with);
        let upstreams = targets.filter_map(|target| self.replaced(target, deleted_first));
        cascade(upstreams.map(|upstream| Feed { upstream, path: None, inferred: false }).collect(), deleted_first)
    }

    /// Pulumi deletes the dependents of a delete-first replace beforehand, and gives no reason on their step.
    fn deleted_as_dependent(&self, change: &'a Change, diff: &Diff<'a>) -> Option<Cause> {
        let (old, new) = change.sides().filter(|(old, _)| old.pulumi().is_some())?;
        let stored = self.inventory.stored(old);
        let named =
            |property: &str| diff.forcing().next().is_none() || diff.forcing().any(|row| row.path.root() == property);
        let mut feeds = Vec::new();
        for row in stored.property_dependencies.iter().flatten().filter(|row| named(&row.property)) {
            let upstream = row.sources.iter().find_map(|source| self.replaced(source, true));
            feeds.extend(upstream.map(|upstream| Feed {
                upstream,
                path: Some(Path::key(&row.property)),
                inferred: false,
            }));
        }
        let guess = || {
            let index = self.inventory.change_index(&change.address)?;
            let by_value = diff.rows.iter().find_map(|row| self.upstream.feed(index, row));
            let by_value = by_value.filter(|feed| self.inventory.stack.changes()[feed.upstream].order == change.order);
            let by_edge = stored.dependencies.iter().find_map(|source| self.replaced(source, true));
            let path = change.dependent_keys.first().cloned();
            // Dependents are deleted just before the resource that takes them along, and created after it.
            let next = self.deleted_first.partition_point(|&other| other < index);
            let by_order =
                self.deleted_first.get(next).or(self.deleted_first.last()).copied().filter(|_| path.is_some());
            let upstream = by_edge.filter(|_| stored.property_dependencies.is_none()).or(by_order);
            cascade(
                by_value.or(upstream.map(|upstream| Feed { upstream, path, inferred: true })).into_iter().collect(),
                true,
            )
        };
        cascade(feeds, true).or_else(|| self.companion(new, true)).or_else(guess)
    }

    fn of_paths(&self, index: usize, old: &'a Resource, new: &'a Resource, diff: &Diff<'a>) -> Option<Cause> {
        let mut feeds = Vec::new();
        let mut own: Vec<(Own, Path)> = Vec::new();
        for row in diff.forcing() {
            match self.upstream.feed(index, row) {
                Some(feed) => feeds.push(feed),
                // Judging an item reads its whole list, so that is done once for all the items.
                None => match own.last() {
                    Some((_, place)) if place.covers(&row.path) => {}
                    Some((Own::Edited, last)) if last.root() == row.path.root() => {
                        own.push((Own::Edited, row.path.clone()))
                    }
                    _ => own.push(self.own_cause(old, new, row)),
                },
            }
        }
        let Some(&(strongest, _)) = own.iter().min_by_key(|(kind, _)| *kind) else { return cascade(feeds, false) };
        let mut paths: Vec<_> = own.into_iter().map(|(_, path)| path).collect();
        paths.dedup();
        Some(match strongest {
            Own::Edited => Cause::Edited { paths, feeds },
            Own::Unknown => {
                let change = &self.inventory.stack.changes()[index];
                let sources = paths.iter().filter_map(|path| self.upstream.sources(change, path.root()));
                let mut sources: Vec<_> = sources.flatten().cloned().collect();
                if paths.iter().any(|path| self.upstream.sources(change, path.root()).is_none()) {
                    // Behind a Terraform local, a data source that is read late is the likely source.
                    let is_late = |block: &&FileText| {
                        self.inventory.instances(block).first().is_some_and(|step| step.action == Action::Read)
                    };
                    sources.extend(new.dependencies.iter().filter(is_late).cloned());
                }
                sources.order();
                sources.dedup();
                Cause::Unknown { paths, sources }
            }
            Own::CloudFilled => Cause::CloudFilled { paths },
            Own::Cosmetic(Reverse(kind)) => Cause::Cosmetic { paths, kind },
        })
    }

    fn own_cause(&self, old: &Resource, new: &Resource, row: &Row<'_>) -> (Own, Path) {
        let path = &row.path;
        let computed = new.terraform().is_some() && new.is_configured(path.root()) == Some(false);
        let asked = Value::compare(old.inputs.at(path), new.inputs.at(path));
        if asked == Likeness::CannotTell && row.after.is_some_and(Value::has_unknown) && !computed {
            return (Own::Unknown, path.clone());
        }
        let compared = if asked == Likeness::Same { &old.outputs } else { &old.inputs };
        if let Some((kind, place)) = Cosmetic::at(compared, &new.inputs, path) {
            return (Own::Cosmetic(Reverse(kind)), place);
        }
        // Set members have no stable index, so only a whole property that is as it was shows unchanged code.
        let list = path.segments().iter().position(|segment| matches!(segment, Segment::Index(_)));
        let place = list.map_or_else(|| path.clone(), |length| path.truncated(length));
        let last_asked = self.asked_before(old).map(|inputs| inputs.at(&place));
        let unedited = last_asked.is_some_and(|asked| Value::compare(asked, new.inputs.at(&place)) == Likeness::Same);
        let reported = old.outputs.at(&place).filter(|value| !value.is_empty());
        if unedited && reported.is_some() && Value::compare(reported, new.inputs.at(&place)) == Likeness::Different {
            return (Own::CloudFilled, place);
        }
        (Own::Edited, path.clone())
    }

    /// What the program asked for last time. Terraform shows it only as the state from before a refresh changed it.
    fn asked_before<'c>(&self, old: &'c Resource) -> Option<&'c Value>
    where
        'a: 'c,
    {
        let stored = self.inventory.drift(&old.address).map(|drift| &drift.stored);
        if old.pulumi().is_some() {
            // A refresh can rewrite the inputs too.
            return stored.into_iter().chain([old]).find(|entry| entry.inputs.is_known()).map(|entry| &*entry.inputs);
        }
        stored.map(|stored| &*stored.outputs)
    }
}

/// Strongest first: one real edit makes it pointless to say that another path differs only in case.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Own {
    Edited,
    Unknown,
    CloudFilled,
    Cosmetic(Reverse<Cosmetic>),
}

fn deleted_first_by_themselves(changes: &[Change]) -> Vec<usize> {
    let has_reason = |change: &Change| {
        !change.replace_keys.is_empty() || change.detailed.iter().flatten().any(|diff| diff.forces_replace)
    };
    (0..changes.len())
        .filter(|&index| changes[index].order == Some(ReplaceOrder::DeleteFirst) && has_reason(&changes[index]))
        .collect()
}

fn cascade(feeds: Vec<Feed>, deleted_first: bool) -> Option<Cause> {
    (!feeds.is_empty()).then_some(Cause::Cascade { feeds, roots: Vec::new(), deleted_first })
}

/// Fills in the first causes, upstream before downstream and without recursion: a chain can be as long as the stack.
fn find_roots(causes: &mut [Vec<Cause>]) {
    let upstreams = |causes: &[Cause]| -> Vec<usize> {
        match causes {
            [Cause::Cascade { feeds, .. }] => feeds.iter().map(|feed| feed.upstream).collect(),
            [Cause::Provider { provider }] => provider.iter().copied().collect(),
            _ => Vec::new(),
        }
    };
    let mut first: Vec<Option<Vec<usize>>> = vec![None; causes.len()];
    let mut entered = vec![false; causes.len()];
    let mut pending: Vec<_> = (0..causes.len()).rev().filter(|&index| !causes[index].is_empty()).collect();
    while let Some(index) = pending.pop() {
        let above = upstreams(&causes[index]);
        if !std::mem::replace(&mut entered[index], true) {
            pending.push(index);
            pending.extend(above.iter().filter(|&&upstream| !entered[upstream]));
        } else if first[index].is_none() {
            let roots = merged(above.iter().filter_map(|&upstream| first[upstream].as_deref()));
            first[index] = Some(if roots.is_empty() { vec![index] } else { roots });
        }
    }
    for (index, cause) in causes.iter_mut().enumerate().flat_map(|(index, own)| own.iter_mut().map(move |c| (index, c)))
    {
        if let Cause::Cascade { feeds, roots, .. } = cause {
            *roots = merged(
                feeds
                    .iter()
                    .map(|feed| first[feed.upstream].as_deref().unwrap_or(std::slice::from_ref(&feed.upstream))),
            );
            // Guessed links can form a circle, which explains nothing.
            if roots.contains(&index) {
                *cause = Cause::Unexplained;
            }
        }
    }
}

fn merged<'a>(lists: impl Iterator<Item = &'a [usize]>) -> Vec<usize> {
    let mut roots = lists.flatten().copied().collect::<Vec<_>>();
    roots.order();
    roots.dedup();
    roots.truncate(MAX_ROOTS);
    roots
}
