//! Values before and after.

use whyreplace::diagnosis::Sides;
use whyreplace::report::view::{Diff, DiffRow, Style, TextRun, plain};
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
                <tbody>{ for diff.rows.iter().map(|row| table_row(row, diff.label(row))) }</tbody>
            </table>
            if diff.rows.iter().any(has_hidden_text) {
                <p class="more screen-only">
                    { "Text that looks generated is hidden as a precaution. Click it to show it on this screen only." }
                </p>
            }
            if diff.more > 0 {
                <p class="more">{ format!("{} more not shown", number(diff.more)) }</p>
            }
            if diff.unchanged > 0 {
                <p class="more">{ counted(diff.unchanged, "property is unchanged", "properties are unchanged") }</p>
            }
        </div>
    }
}

fn has_hidden_text(row: &DiffRow) -> bool {
    row.values.before.iter().chain(&row.values.after).any(|TextRun(style, _)| matches!(style, Style::Hidden(_)))
}

fn table_row(row: &DiffRow, label: &'static str) -> Html {
    let Sides { before, after } = &row.values;
    // Two chips can read the same and still stand for different values.
    let has_chip = before.iter().any(|TextRun(style, _)| *style == Style::Chip);
    let is_same = before == after && !row.role.forces() && !has_chip;
    let is_long = plain(before).len().max(plain(after).len()) > SHORT_VALUE_BYTES;
    html! {
        <tr class={if row.role.forces() { "forces" } else { "" }}>
            <td class="path">
                <span>{ visible(&row.path) }</span>{ " " }<small>{ label }</small>
            </td>
            if is_same {
                <td colspan="2" class="same">{ rich(before) }</td>
            } else if is_long {
                <td colspan="2" class="stacked">
                    <div class="before">{ rich(before) }</div>
                    <div class="after">{ rich(after) }</div>
                </td>
            } else {
                <td class="before">{ rich(before) }</td>
                <td class="after">{ rich(after) }</td>
            }
        </tr>
    }
}
