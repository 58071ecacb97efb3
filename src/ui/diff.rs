//! Values before and after.

use whyreplace::report::view::{Diff, DiffRow, Run, Style, plain};
use yew::prelude::*;

use super::text::{counted, number, rich, visible};

/// Longer values go one above the other, where they line up.
const SHORT_VALUE_BYTES: usize = 18;

#[derive(Properties, PartialEq)]
pub(super) struct DiffTableProps {
    pub(super) diff: Diff,
}

#[component]
pub(super) fn DiffTable(DiffTableProps { diff }: &DiffTableProps) -> Html {
    html! {
        <div class="diff">
            <table>
                <thead>
                    <tr><th>{ "Property" }</th><th>{ "Before" }</th><th>{ "After" }</th></tr>
                </thead>
                <tbody>{ for diff.rows.items.iter().map(table_row) }</tbody>
            </table>
            if diff.rows.more > 0 {
                <p class="more">{ format!("{} more not shown", number(diff.rows.more)) }</p>
            }
            if diff.unchanged > 0 {
                <p class="more">{ counted(diff.unchanged, "property is unchanged", "properties are unchanged") }</p>
            }
        </div>
    }
}

fn table_row(row: &DiffRow) -> Html {
    // Two chips can read the same and still stand for different values.
    let has_chip = row.before.iter().any(|Run(style, _)| *style == Style::Chip);
    let is_same = row.before == row.after && !row.forces && !has_chip;
    let is_long = plain(&row.before).len().max(plain(&row.after).len()) > SHORT_VALUE_BYTES;
    html! {
        <tr class={if row.forces { "forces" } else { "" }}>
            <td class="path">
                <span>{ visible(&row.path) }</span>{ " " }<small>{ visible(&row.label) }</small>
            </td>
            if is_same {
                <td colspan="2" class="same">{ rich(&row.before) }</td>
            } else if is_long {
                <td colspan="2" class="stacked">
                    <div class="before">{ rich(&row.before) }</div>
                    <div class="after">{ rich(&row.after) }</div>
                </td>
            } else {
                <td class="before">{ rich(&row.before) }</td>
                <td class="after">{ rich(&row.after) }</td>
            }
        </tr>
    }
}
