//! The list of all changes. The worker holds it; the page draws only the rows near the view.

use web_sys::{Element, HtmlElement, HtmlInputElement};
use whyreplace::report::messages::{Reply, Request};
use whyreplace::report::view::{ChangePage, ChangeQuery, ChangeRow, Diff};
use whyreplace::report::wire::Severity;
use yew::prelude::*;

use super::diagnosis::Source;
use super::diff::diff;
use super::dom;
use super::text::{badge, counted, element, more, name_and_kind, resource, rich, select, words};
use super::verdict::action_label;

/// Every row is this high, in pixels, so that a scroll position names a row.
const ROW_HEIGHT: usize = 56;
/// The window moves in steps of this many rows, and holds four steps.
const STEP: usize = 12;
const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Info];

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub(super) source: Source,
    /// The action to show first, when a count was pressed.
    pub(super) action: Option<String>,
}

#[component]
pub(super) fn Changes(Props { source, action }: &Props) -> Html {
    let query = use_state(|| ChangeQuery { action: action.clone(), limit: 4 * STEP, ..ChangeQuery::default() });
    // With the offset of its first row.
    let window = use_state(|| None::<(usize, ChangePage)>);
    let selected = use_state(|| None::<(ChangeRow, Option<Diff>)>);
    let scroller = use_node_ref();

    use_effect_with((*query).clone(), {
        let (worker, window) = (source.worker.clone(), window.setter());
        move |query| {
            let offset = query.offset;
            worker.ask(&Request::Changes(query.clone()), move |reply| {
                if let Reply::Changes(page) = reply {
                    window.set(Some((offset, page)));
                }
            });
        }
    });
    use_effect_with(window.as_ref().map(|(offset, page)| (*offset, page.total)), {
        let (scroller, pressed) = (scroller.clone(), action.is_some());
        move |extent| place_rows(&scroller, *extent, pressed)
    });
    let Some((_, page)) = &*window else { return Html::default() };

    let on_filter = Callback::from({
        let (query, selected, scroller) = (query.setter(), selected.setter(), scroller.clone());
        move |changed| {
            scroller.cast::<Element>().inspect(|scroller| scroller.set_scroll_top(0));
            selected.set(None);
            query.set(ChangeQuery { offset: 0, ..changed });
        }
    });
    let onscroll = Callback::from({
        let query = query.clone();
        move |event: Event| {
            let first_visible = event.target_unchecked_into::<Element>().scroll_top().max(0) as usize / ROW_HEIGHT;
            let offset = (first_visible / STEP).saturating_sub(1) * STEP;
            if offset != query.offset {
                query.set(ChangeQuery { offset, ..(*query).clone() });
            }
        }
    });
    let on_select = Callback::from({
        let (worker, selected) = (source.worker.clone(), selected.setter());
        move |row: ChangeRow| {
            let selected = selected.clone();
            worker.ask(&Request::ChangeDiff(row.index), move |reply| {
                if let Reply::ChangeDiff(diff) = reply {
                    selected.set(Some((row, diff)));
                }
            });
        }
    });

    let current = selected.as_ref().map(|(row, _)| row.index);
    let rows: Html = page.rows.iter().map(|one| row(one, current == Some(one.index), &on_select)).collect();
    html! {
        <>
            { filters(source, &query, page, &on_filter) }
            <div id="changes" ref={scroller} tabindex="0" role="group" aria-label="Changes" {onscroll}><ul>{ rows }</ul></div>
            { element("div", "print-only", [more(page.total.saturating_sub(page.rows.len()))]) }
            <div aria-live="polite">{ detail(selected.as_ref(), page.total) }</div>
        </>
    }
}

fn place_rows(scroller: &NodeRef, extent: Option<(usize, usize)>, pressed: bool) {
    let (Some(scroller), Some((offset, total))) = (scroller.cast::<HtmlElement>(), extent) else { return };
    let is_new = !scroller.has_attribute("style");
    for (name, rows) in [("--row", 1), ("--above", offset), ("--all", total)] {
        dom::set_style(&scroller, name, &format!("{}px", rows * ROW_HEIGHT));
    }
    if is_new && pressed {
        dom::focus("changes");
    }
}

fn filters(source: &Source, query: &ChangeQuery, page: &ChangePage, on_filter: &Callback<ChangeQuery>) -> Html {
    let edit = |apply: fn(&mut ChangeQuery, Option<String>)| {
        let query = query.clone();
        on_filter.reform(move |value: String| {
            let mut changed = query.clone();
            apply(&mut changed, Some(value).filter(|value| !value.is_empty()));
            changed
        })
    };
    let choose = |name, all, values: Vec<&str>, chosen: Option<&str>, apply| {
        let choices: Vec<_> = [("", all)].into_iter().chain(values.into_iter().map(|value| (value, value))).collect();
        select(name, &choices, chosen.unwrap_or_default(), edit(apply))
    };
    let oninput = edit(|query, search| query.search = search.unwrap_or_default())
        .reform(|event: InputEvent| event.target_unchecked_into::<HtmlInputElement>().value());
    let actions = source.view.counts.iter().map(|(action, _)| action.as_str()).collect();
    let severities = SEVERITIES.map(Severity::name).into();
    let kinds = page.kinds.iter().map(String::as_str).collect();
    html! {
        <div class="filters">
            <input type="search" aria-label="Search the changes" placeholder="Search names, types and properties"
                autocomplete="off" spellcheck="false" {oninput} />
            { choose("Action", "Any action", actions, query.action.as_deref(), |query, action| query.action = action) }
            { choose("Severity", "Any severity", severities, query.severity.map(Severity::name), |query, name| {
                query.severity = SEVERITIES.into_iter().find(|severity| Some(severity.name()) == name.as_deref());
            }) }
            { choose("Type", "Any type", kinds, query.kind.as_deref(), |query, kind| query.kind = kind) }
            <span class="hint" role="status">{ counted(page.total, "change", "changes") }</span>
        </div>
    }
}

fn row(row: &ChangeRow, is_current: bool, on_select: &Callback<ChangeRow>) -> Html {
    let chosen = row.clone();
    let severity = row.severity.map(|severity| badge(severity.name(), severity.name()));
    html! {
        <li key={row.index}>
            <button type="button" data-action={row.action.clone()} aria-current={is_current.then_some("true")}
                onclick={on_select.reform(move |_| chosen.clone())}>
                { words("span", "action", &action_label(&row.action)) }
                { element("span", "what", [element("span", "", [name_and_kind(&row.resource)]), rich("span", "hint", &row.summary)]) }
                { severity.unwrap_or_default() }
            </button>
        </li>
    }
}

fn detail(selected: Option<&(ChangeRow, Option<Diff>)>, total: usize) -> Html {
    let Some((row, values)) = selected else {
        let hint = if total == 0 { "No change matches." } else { "Choose a change to see its values." };
        return words("p", "hint screen-only", hint);
    };
    let values =
        values.as_ref().map_or_else(|| words("p", "hint", "There are no values to compare for this change."), diff);
    element("div", "change-detail", [resource("p", &row.resource), rich("p", "hint", &row.summary), values])
}
