//! The versions of the CLI and the providers.

use whyreplace::report::view::{Clipped, VersionRow};
use yew::prelude::*;

use super::text::{and_more, number, rich, visible};

#[derive(Properties, PartialEq)]
pub(super) struct VersionTableProps {
    pub(super) rows: Clipped<VersionRow>,
}

#[component]
pub(super) fn VersionTable(VersionTableProps { rows }: &VersionTableProps) -> Html {
    html! {
        <>
            <table class="versions">
                <thead>
                    <tr><th>{ "Name" }</th><th>{ "Before" }</th><th>{ "After" }</th><th>{ "Resources" }</th></tr>
                </thead>
                <tbody>{ for rows.items.iter().map(table_row) }</tbody>
            </table>
            { and_more(rows.more) }
        </>
    }
}

fn table_row(row: &VersionRow) -> Html {
    let after = match (&row.before, &row.after) {
        (Some(before), Some(after)) if before != after => html! { <td><mark>{ visible(after) }</mark></td> },
        _ => version_cell(row.after.as_deref()),
    };
    html! {
        <tr>
            <td>{ rich(&row.name) }</td>
            { version_cell(row.before.as_deref()) }
            { after }
            <td>{ row.resources.map(number).unwrap_or_default() }</td>
        </tr>
    }
}

fn version_cell(version: Option<&str>) -> Html {
    match version {
        Some(version) => html! { <td><span>{ visible(version) }</span></td> },
        None => html! { <td class="kind">{ "–" }</td> },
    }
}
