//! Values before and after.

use whyreplace::report::view::{Diff, DiffRow};
use yew::prelude::*;

use super::text::{counted, element, number, runs, table, words};

pub(super) fn diff(diff: &Diff) -> Html {
    let left_out = [
        (diff.rows.more > 0).then(|| format!("{} more not shown", number(diff.rows.more))),
        (diff.unchanged > 0).then(|| counted(diff.unchanged, "property is unchanged", "properties are unchanged")),
    ];
    let left_out = left_out.into_iter().flatten().map(|text| words("p", "more", &text));
    let rows = table("", &["Property", "Before", "After"], diff.rows.items.iter().map(row));
    element("div", "diff", [rows].into_iter().chain(left_out))
}

fn row(row: &DiffRow) -> Html {
    let cells = [
        element("td", "path", [words("span", "", &row.path), " ".into(), words("small", "", &row.label)]),
        element("td", "before", [runs(&row.before)]),
        element("td", "after", [runs(&row.after)]),
    ];
    element("tr", if row.forces { "forces" } else { "" }, cells)
}
