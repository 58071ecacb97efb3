//! `--unit`

use itertools::Itertools;
use whyreplace::Session;

const MAX_LISTED: usize = 50;

/// The place of the unit with this name.
pub(crate) fn find(session: &Session, name: Option<&str>) -> Result<Option<usize>, String> {
    let Some(name) = name else { return Ok(None) };
    match session.units().into_iter().find(|(_, own)| own == name) {
        Some((place, _)) => Ok(Some(place)),
        None => Err(format!("there is no unit {name:?}. {}", listing(session))),
    }
}

pub(crate) fn listing(session: &Session) -> String {
    let units = session.units();
    let names = units.iter().take(MAX_LISTED).map(|(_, name)| name.replace('\n', " ")).join("\n  ");
    let more = if units.len() > MAX_LISTED { "\n  … and more, which the JSON report lists" } else { "" };
    format!("The units are:\n  {names}{more}")
}
