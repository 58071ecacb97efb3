//! The versions of the CLI and the providers.

use whyreplace::report::view::{VersionRow, View};
use yew::prelude::*;

use super::text::{element, number, runs, table, words};

pub(super) fn versions(view: &View) -> Html {
    table("versions", &["Name", "Before", "After", "Resources"], view.versions.iter().map(row))
}

fn row(row: &VersionRow) -> Html {
    let moved = row.before.is_some() && row.after.is_some() && row.before != row.after;
    let version = |tag, version: &Option<String>| match version {
        Some(version) => element("td", "", [words(tag, "", version)]),
        None => words("td", "kind", "–"),
    };
    let cells = [
        element("td", "", [runs(&row.name)]),
        version("span", &row.before),
        version(if moved { "mark" } else { "span" }, &row.after),
        words("td", "", &row.resources.map(number).unwrap_or_default()),
    ];
    element("tr", "", cells)
}
