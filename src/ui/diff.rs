//! Values before and after.

use whyreplace::report::view::{Diff, DiffRow, Style, plain};
use yew::prelude::*;

use super::text::{counted, element, number, runs, table, words};

/// Longer values go one above the other, where they line up.
const SHORT_VALUE: usize = 18;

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
    let path = element("td", "path", [words("span", "", &row.path), " ".into(), words("small", "", &row.label)]);
    let values = |tag| [element(tag, "before", [runs(&row.before)]), element(tag, "after", [runs(&row.after)])];
    let wide = |class: &'static str, content: Html| html! { <td colspan="2" {class}>{ content }</td> };
    // Two chips can read the same and still stand for different values.
    let is_same = row.before == row.after && !row.forces && row.before.iter().all(|run| run.0 != Style::Chip);
    let values = if is_same {
        wide("same", runs(&row.before))
    } else if plain(&row.before).len().max(plain(&row.after).len()) > SHORT_VALUE {
        wide("stacked", Html::from_iter(values("div")))
    } else {
        Html::from_iter(values("td"))
    };
    element("tr", if row.forces { "forces" } else { "" }, [path, values])
}
