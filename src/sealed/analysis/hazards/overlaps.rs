//! Finds the entries that hold an address range, a DNS name, a port or a priority which a create asks for.

use core::net::IpAddr;
use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};

use super::holders::managed_entries;
use super::namesakes::MAX_NAMESAKES;
use super::objects::{own_scope, spelled_scope};
use super::places::{Counterpart, compare_places};
use crate::sealed::analysis::Facts;
use crate::sealed::analysis::values::{is_zero, leaves, scalar};
use crate::sealed::catalog::{Clash, Exclusive, Habit, exclusive_claim, physical_name, type_key};
use crate::sealed::model::{Likeness, Path, Resource, Value};

/// What a create asks for beside a name, and who is in its way.
#[derive(Debug)]
pub(crate) struct Overlap<'a> {
    pub(crate) exclusive: Exclusive,
    pub(crate) path: Path,
    /// Never empty.
    pub(crate) holders: Vec<&'a Resource>,
}

/// One value that a resource claims. Two clash only if their keys are equal and their spans meet.
struct Stake<'a> {
    owner: &'a Resource,
    property: String,
    key: String,
    span: RangeInclusive<u128>,
}

pub(super) struct Overlaps<'a> {
    /// Each list is in the order of the spans, which do not overlap in a state that was deployed.
    by_key: HashMap<String, Vec<Stake<'a>>>,
}

impl<'a> Overlaps<'a> {
    pub(super) fn new(facts: &Facts<'a>, created: impl Iterator<Item = &'a Resource>) -> Self {
        let mut types = HashMap::default();
        let mut wanted = HashSet::default();
        for new in created {
            let exclusive = types.entry(&new.kind).or_insert_with(|| exclusive_claim(&new.kind));
            wanted.extend(exclusive.as_ref().map(|exclusive| exclusive.rivals));
        }
        let mut by_key: HashMap<_, Vec<_>> = HashMap::default();
        for entry in managed_entries(facts).take_while(|_| !wanted.is_empty()) {
            if let Some(exclusive) = types.entry(&entry.kind).or_insert_with(|| exclusive_claim(&entry.kind))
                && wanted.contains(exclusive.rivals)
            {
                for stake in stakes(entry, exclusive) {
                    by_key.entry(stake.key.clone()).or_default().push(stake);
                }
            }
        }
        for stakes in by_key.values_mut() {
            stakes.sort_by_key(|stake| *stake.span.end());
        }
        Self { by_key }
    }

    /// The first property of `new` that clashes with entries which `is_in_the_way` accepts.
    pub(super) fn of(
        &self,
        facts: &Facts<'a>,
        new: &'a Resource,
        is_in_the_way: impl Fn(&'a Resource) -> bool,
    ) -> Option<Overlap<'a>> {
        if self.by_key.is_empty() {
            return None;
        }
        let exclusive = exclusive_claim(&new.kind)?;
        let known = physical_name(&new.kind);
        // The scope names the container outright, and one container can span regions.
        let place = known.map(|known| known.within(&exclusive.scope));
        for wanted in stakes(new, &exclusive) {
            let Some(held) = self.by_key.get(&wanted.key) else { continue };
            let first = held.partition_point(|stake| stake.span.end() < wanted.span.start());
            let mut holders = Vec::new();
            for stake in held[first..].iter().take(MAX_NAMESAKES) {
                let likeness =
                    || compare_places(&facts.inventory, stake.owner, Counterpart::Planned(new), place.as_ref());
                if clashes(&wanted, stake, exclusive.clash)
                    && likeness() == Likeness::Same
                    && is_in_the_way(stake.owner)
                {
                    holders.push(stake.owner);
                }
            }
            if !holders.is_empty() {
                holders.dedup_by_key(|holder| &holder.address);
                return Some(Overlap { exclusive, path: Path::parse(wanted.property), holders });
            }
        }
        None
    }
}

/// Whether two resources cannot both exist.
pub(super) fn are_rivals(first: &Resource, second: &Resource) -> bool {
    let Some(exclusive) = exclusive_claim(&first.kind) else { return false };
    let others = stakes(second, &exclusive);
    stakes(first, &exclusive).iter().any(|stake| others.iter().any(|other| clashes(stake, other, exclusive.clash)))
}

fn stakes<'a>(owner: &'a Resource, exclusive: &Exclusive) -> Vec<Stake<'a>> {
    let scope: Option<Vec<_>> = own_scope(&exclusive.scope).map(|path| container(owner, path)).collect();
    let Some(scope) = scope else { return Vec::new() };
    let mut stakes = Vec::new();
    for property in &exclusive.properties {
        let value = owner.inputs.peek(property);
        let values = value.as_deref().map(leaves).unwrap_or_default();
        for text in values.into_iter().filter(|value| !is_zero(value)).filter_map(scalar).take(MAX_NAMESAKES) {
            let (value, span) = match exclusive.clash {
                Clash::Range => match address_range(&text) {
                    Some(span) => (text.contains(':').to_string(), span),
                    None => continue,
                },
                _ => (text.trim_end_matches('.').to_lowercase(), 0..=0),
            };
            let key = [exclusive.rivals, &scope.join("\n"), &value].join("\n");
            stakes.push(Stake { owner, property: property.clone(), key, span });
        }
    }
    stakes
}

fn container(owner: &Resource, path: &str) -> Option<String> {
    let text = spelled_scope(owner, path)?;
    match text.rsplit_once('/') {
        Some((_, name)) if Habit::ContainerAsUrl.is_of(&owner.kind) => {
            Some(if name == "default" { "" } else { name }.to_owned())
        }
        _ => Some(text),
    }
}

fn address_range(cidr: &str) -> Option<RangeInclusive<u128>> {
    let (address, length) = cidr.split_once('/')?;
    let (address, bits) = match address.parse().ok()? {
        IpAddr::V4(address) => (u128::from(address.to_bits()), u32::BITS),
        IpAddr::V6(address) => (address.to_bits(), u128::BITS),
    };
    let host_bits = bits.checked_sub(length.parse().ok()?)?;
    let hosts = u128::MAX.checked_shr(u128::BITS - host_bits).unwrap_or(0);
    Some(address & !hosts..=address | hosts)
}

fn clashes(first: &Stake, second: &Stake, clash: Clash) -> bool {
    if first.key != second.key || first.span.end() < second.span.start() || second.span.end() < first.span.start() {
        return false;
    }
    if matches!(clash, Clash::Equal | Clash::Range) {
        return true;
    }
    let (Some(first), Some(second)) = (record_type(first.owner), record_type(second.owner)) else { return false };
    let other = match (first.as_str(), second.as_str()) {
        ("cname", other) | (other, "cname") => other,
        _ => return false,
    };
    if clash == Clash::Cname { other != "cname" } else { ["a", "aaaa", "cname"].contains(&other) }
}

/// In lower case. Where each type of record is a resource type, all but the CNAME are alike.
fn record_type(record: &Resource) -> Option<String> {
    match record.inputs.get("type").or_else(|| record.inputs.get("recordType")) {
        Some(Value::Text(text)) => Some(text.to_lowercase()),
        None if Habit::TypeForEachRecord.is_of(&record.kind) => {
            Some(if type_key(&record.kind).contains("cname") { "cname" } else { "a" }.to_owned())
        }
        _ => None,
    }
}
