//! Chooses the state, and compares two states of one stack when there is no run.

use foldhash::{HashMap, HashSet};

use super::best;
use crate::input::Part;
use crate::model::{
    Change, Drift, FileKind, FileText, Likeness, Refresh, Resource, Role, Run, Stack, State, StateFacts, Value, say,
};

/// Gives the place of the part whose state is used. `run_at` is that of the part whose run is.
pub(super) fn choose(parts: &mut [Part], run_at: Option<usize>, stack: &mut Stack) -> Option<usize> {
    let has_rivals = parts.iter().filter(|part| part.reading.state.is_some()).nth(1).is_some();
    let chosen = best(parts, |at, part| {
        // The state inside a plan that was not used is as stale as that plan.
        let state = part.reading.state.as_ref().filter(|_| part.kind != FileKind::TerraformPlan || part.used)?;
        let fit = stack.run.as_ref().filter(|_| has_rivals).map(|run| fit(state, run));
        let drop = stack.run.as_ref().map(|_| part.drop);
        Some((run_at == Some(at), drop, fit, moment(state), !state.cut_off, part.drop))
    })?;
    let state = parts[chosen].reading.state.take()?;
    let (name, drop) = (parts[chosen].file.clone(), parts[chosen].drop);
    parts[chosen].used = true;
    let earlier = best(parts, |_, part| {
        let other = moment(part.reading.state.as_ref().filter(|_| stack.run.is_none())?);
        let is_earlier = other.zip(moment(&state)).map_or(part.drop < drop, |(other, own)| other < own);
        is_earlier.then_some((other, part.drop))
    });
    if let Some(part) = earlier.and_then(|at| parts.get_mut(at)) {
        stack.earlier_state = part.reading.state.take();
        (part.used, part.remark) = (true, Some(say!("It is older than {}, and was compared with it.", &name)));
        stack.refresh = stack.refresh.take().or_else(|| Some(compare(stack.earlier_state.as_ref()?, &state)));
    }
    for part in parts.iter_mut().filter(|part| !part.used && part.remark.is_none()) {
        let Some(other) = &part.reading.state else { continue };
        let reason = match moment(other).zip(moment(&state)) {
            _ if run_at == Some(chosen) => "is the one that the plan was made from",
            Some((other, own)) if other < own => "is newer",
            _ if part.drop < drop => "was added later",
            _ if other.cut_off && !state.cut_off => "is whole",
            Some((other, own)) if other == own => "was written at the same moment",
            Some(_) => "fits the run better",
            None => "is at least as large: nothing shows which is newer",
        };
        part.remark = Some(say!("The state in {} was used, which {}.", &name, reason));
    }
    stack.state = Some(state);
    Some(chosen)
}

/// How many of the objects that the run starts from are in the state, less those that it has yet to create.
fn fit(state: &State, run: &Run) -> isize {
    let stored: HashMap<_, _> = state.resources.iter().map(|resource| (&resource.address, &resource.id)).collect();
    let score = |change: &Change| match &change.old {
        Some(old) => isize::from(stored.get(&old.address) == Some(&&old.id)),
        None => -isize::from(stored.contains_key(&change.address)),
    };
    run.changes.iter().map(score).sum()
}

/// Later states of one stack have larger moments.
fn moment(state: &State) -> Option<(i64, u64)> {
    match &state.engine {
        StateFacts::Pulumi(facts) => instant(facts.written_at.as_ref()?),
        StateFacts::Terraform(facts) => Some((0, facts.serial?)),
    }
}

/// Seconds and nanoseconds of an RFC 3339 time. Colleagues write to one stack from different time zones.
fn instant(time: &str) -> Option<(i64, u64)> {
    let number = |text: &str, at: usize, length: usize| text.get(at..at + length)?.parse::<i64>().ok();
    let (year, month, day) = (number(time, 0, 4)?, number(time, 5, 2)?, number(time, 8, 2)?);
    // Counting years from March puts the leap day last.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day;
    let rest = time.get(19..)?;
    let (fraction, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let offset = if zone == "Z" { 0 } else { number(zone, 1, 2)? * 60 + number(zone, 4, 2)? };
    let minutes =
        number(time, 11, 2)? * 60 + number(time, 14, 2)? + if zone.starts_with('-') { offset } else { -offset };
    let digits = fraction.bytes().filter(u8::is_ascii_digit).chain(std::iter::repeat(b'0')).take(9);
    let nanoseconds = digits.fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'));
    Some((days * 86_400 + minutes * 60 + number(time, 17, 2)?, nanoseconds))
}

/// Never complete: neither state says what the cloud holds now.
fn compare(earlier: &State, later: &State) -> Refresh {
    let is_object =
        |resource: &&Resource| !resource.leftover && matches!(resource.role, Role::Managed | Role::External);
    let objects = || later.resources.iter().filter(is_object);
    let by_address: HashMap<_, _> = objects().map(|resource| (&resource.address, resource)).collect();
    let ids: HashSet<&FileText> = objects().filter_map(|resource| resource.id.as_ref()).collect();
    let drift = |stored: &Resource| {
        let found = by_address.get(&stored.address).copied();
        let has_drifted = match found {
            Some(found) => Value::compare(Some(&stored.outputs), Some(&found.outputs)) == Likeness::Different,
            // An object that is still there under another address was only renamed.
            None => !later.cut_off && stored.id.as_ref().is_none_or(|id| !ids.contains(id)),
        };
        has_drifted.then(|| Drift { stored: stored.clone(), found: found.cloned(), paths: Vec::new() })
    };
    Refresh { drifts: earlier.resources.iter().filter(is_object).filter_map(drift).collect(), ..Refresh::default() }
}

#[cfg(test)]
mod tests {
    use super::instant;

    #[test]
    fn times_compare_across_zones_and_months() {
        assert_eq!(instant("2024-03-01T01:30:00.5+02:00"), instant("2024-02-29T18:30:00.500-05:00"));
        assert!(instant("2024-01-01T00:00:00.09Z") < instant("2024-01-01T00:00:00.1Z"));
        assert!(instant("2023-12-31T23:59:59Z") < instant("2024-01-01T00:00:00Z"));
        assert_eq!(instant("yesterday"), None);
    }
}
