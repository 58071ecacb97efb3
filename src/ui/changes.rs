//! The list of all changes. The worker holds it; the page draws only the rows near the view.

use web_sys::{Element, HtmlElement};
use whyreplace::report::messages::{Reply, Request};
use whyreplace::report::view::{ChangePage, ChangeQuery, ChangeRow, Diff, View};
use yew::prelude::*;

use super::by_identity::ByIdentity;
use super::change_filters::ChangeFilters;
use super::controls::severity_badge;
use super::diff::DiffTable;
use super::dom;
use super::resource::{name_and_kind, name_with_copy_button};
use super::text::{action_label, and_more, rich};
use super::worker::Worker;

/// Every row is this high, in pixels, so that a scroll position names a row.
const ROW_HEIGHT: usize = 56;
/// The window of drawn rows moves in steps of this many.
const STEP_ROWS: usize = 12;
const WINDOW_ROWS: usize = 4 * STEP_ROWS;

/// The rows that are drawn.
struct RowWindow {
    rows_above: usize,
    page: ChangePage,
}

struct SelectedChange {
    row: ChangeRow,
    diff: Option<Diff>,
}

#[derive(Properties, PartialEq)]
pub(super) struct ChangeListProps {
    pub(super) view: ByIdentity<View>,
    pub(super) worker: ByIdentity<Worker>,
    /// The action to show first, when a count was pressed.
    pub(super) action: Option<String>,
}

#[component]
pub(super) fn ChangeList(ChangeListProps { view, worker, action }: &ChangeListProps) -> Html {
    let unit = Some(view.unit);
    let query =
        use_state(|| ChangeQuery { unit, action: action.clone(), limit: WINDOW_ROWS, ..ChangeQuery::default() });
    let window = use_state(|| None::<RowWindow>);
    let selected = use_state(|| None::<SelectedChange>);
    let scroller = use_node_ref();

    use_effect_with((*query).clone(), {
        let (worker, window) = (worker.clone(), window.setter());
        move |query| load_rows(&worker, query, window)
    });
    use_effect_with(window.as_ref().map(|window| (window.rows_above, window.page.total)), {
        let scroller = scroller.clone();
        move |extent| {
            if let (Some(scroller), Some((rows_above, all_rows))) = (scroller.cast::<HtmlElement>(), *extent) {
                place_rows(&scroller, rows_above, all_rows);
            }
        }
    });
    use_effect_with(window.is_some() && action.is_some(), |&was_opened_by_count| {
        if was_opened_by_count {
            dom::focus("changes");
        }
    });
    let Some(RowWindow { page, .. }) = &*window else { return Html::default() };

    let on_filter = Callback::from({
        let (query, selected, scroller) = (query.setter(), selected.setter(), scroller.clone());
        move |filtered| {
            if let Some(scroller) = scroller.cast::<Element>() {
                scroller.set_scroll_top(0);
            }
            selected.set(None);
            query.set(ChangeQuery { offset: 0, ..filtered });
        }
    });
    let onscroll = Callback::from({
        let query = query.clone();
        move |event: Event| {
            let offset = first_row_to_draw(&event.target_unchecked_into());
            if offset != query.offset {
                query.set(ChangeQuery { offset, ..(*query).clone() });
            }
        }
    });
    let on_select = Callback::from({
        let (worker, selected) = (worker.clone(), selected.setter());
        move |row| load_diff(&worker, unit, row, selected.clone())
    });

    let actions: Vec<String> = view.counts.iter().map(|count| count.action.name().to_owned()).collect();
    let kinds = page.kinds.clone();
    let selected_index = selected.as_ref().map(|change| change.row.index);
    html! {
        <>
            <ChangeFilters query={(*query).clone()} {actions} {kinds} found={page.total} {on_filter} />
            <div id="changes" ref={scroller} tabindex="0" role="group" aria-label="Changes" {onscroll}>
                <ul>{ for page.rows.iter().map(|row| list_item(row, selected_index, &on_select)) }</ul>
            </div>
            <div class="print-only">{ and_more(page.total.saturating_sub(page.rows.len())) }</div>
            <div aria-live="polite">
                if let Some(change) = &*selected {
                    { change_detail(change) }
                } else if page.total == 0 {
                    <p class="hint screen-only">{ "No change matches." }</p>
                } else {
                    <p class="hint screen-only">{ "Choose a change to see its values." }</p>
                }
            </div>
        </>
    }
}

fn load_rows(worker: &Worker, query: &ChangeQuery, window: UseStateSetter<Option<RowWindow>>) {
    let rows_above = query.offset;
    worker.ask(&Request::Changes(query.clone()), move |reply| {
        if let Reply::Changes(page) = reply {
            window.set(Some(RowWindow { rows_above, page }));
        }
    });
}

fn load_diff(worker: &Worker, unit: Option<usize>, row: ChangeRow, selected: UseStateSetter<Option<SelectedChange>>) {
    worker.ask(&Request::ChangeDiff { unit, index: row.index }, move |reply| {
        if let Reply::ChangeDiff(diff) = reply {
            selected.set(Some(SelectedChange { row, diff }));
        }
    });
}

/// The window starts one step above the step that is in view.
fn first_row_to_draw(scroller: &Element) -> usize {
    let first_visible = scroller.scroll_top().max(0) as usize / ROW_HEIGHT;
    (first_visible / STEP_ROWS).saturating_sub(1) * STEP_ROWS
}

/// Tells the style sheet how much room to leave for the rows that are not drawn.
fn place_rows(scroller: &HtmlElement, rows_above: usize, all_rows: usize) {
    for (variable, rows) in [("--row", 1), ("--above", rows_above), ("--all", all_rows)] {
        dom::set_style(scroller, variable, &format!("{}px", rows * ROW_HEIGHT));
    }
}

fn list_item(row: &ChangeRow, selected_index: Option<usize>, on_select: &Callback<ChangeRow>) -> Html {
    let current = if selected_index == Some(row.index) { Some("true") } else { None };
    let chosen = row.clone();
    let onclick = on_select.reform(move |_| chosen.clone());
    html! {
        <li key={row.index}>
            <button type="button" data-action={row.action.clone()} aria-current={current} {onclick}>
                <span class="action">{ action_label(&row.action) }</span>
                <span class="what">
                    <span>{ name_and_kind(&row.resource) }</span>
                    if !row.summary.is_empty() {
                        <span class="hint">{ rich(&row.summary) }</span>
                    }
                </span>
                if let Some(severity) = row.severity {
                    { severity_badge(severity) }
                }
            </button>
        </li>
    }
}

fn change_detail(SelectedChange { row, diff }: &SelectedChange) -> Html {
    html! {
        <div class="change-detail">
            <p class="resource">{ name_with_copy_button(&row.resource) }</p>
            if !row.summary.is_empty() {
                <p class="hint">{ rich(&row.summary) }</p>
            }
            if let Some(diff) = diff {
                <DiffTable diff={diff.clone()} />
            } else {
                <p class="hint">{ "There are no values to compare for this change." }</p>
            }
        </div>
    }
}
