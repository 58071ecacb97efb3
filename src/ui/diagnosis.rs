//! Lays out a whole diagnosis: the verdict, the cards, and the folded rest.

use whyreplace::report::view::View;
use whyreplace::report::{Language, Shell};
use yew::prelude::*;

use super::card::card;
use super::changes::Changes;
use super::fold::{Start, fold};
use super::repair::Repair;
use super::share::{HandOver, Reply};
use super::state::{Action, Dispatcher};
use super::text::{counted, element, more, number, select, total, words};
use super::worker::Worker;
use super::{Shared, fix, verdict, versions};

/// With more cards than this, each is drawn only when opened, so that a huge diagnosis appears at once.
const MAX_READY_CARDS: usize = 8;

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub(super) view: Shared<View>,
    pub(super) worker: Shared<Worker>,
    pub(super) dispatcher: Dispatcher,
}

/// What the parts that ask the worker for more need.
#[derive(Properties, Clone, PartialEq)]
pub(super) struct Source {
    pub(super) view: Shared<View>,
    pub(super) worker: Shared<Worker>,
}

#[derive(Clone, Copy, PartialEq)]
enum Sharing {
    Reply,
    HandOver,
}

#[component]
pub(super) fn Diagnosis(Props { view, worker, dispatcher }: &Props) -> Html {
    let source = Source { view: view.clone(), worker: worker.clone() };
    let sharing = use_state(|| None);
    // The action of the count last pressed, and how many presses there have been.
    let pressed = use_state(|| (None, 0_u32));
    let on_count = {
        let pressed = pressed.clone();
        Callback::from(move |action| pressed.set((Some(action), pressed.1 + 1)))
    };

    let tool = |label: &'static str, which| {
        let open = *sharing == Some(which);
        let sharing = sharing.clone();
        let onclick = Callback::from(move |_| sharing.set((!open).then_some(which)));
        html! { <button type="button" class="button" aria-expanded={open.to_string()} {onclick}>{ label }</button> }
    };
    let hand_over = if view.from_bundle { Html::default() } else { tool("Hand over to support", Sharing::HandOver) };
    let tools = element("div", "actions", [tool("Copy reply", Sharing::Reply), hand_over]);
    let shared = match *sharing {
        Some(Sharing::Reply) => html! { <Reply ..source.clone() /> },
        Some(Sharing::HandOver) => html! { <HandOver ..source.clone() /> },
        None => Html::default(),
    };

    let parts = [
        verdict::verdict(view, &on_count, tools),
        shared,
        view.comparison.as_ref().map(verdict::comparison).unwrap_or_default(),
        cards(view, dispatcher),
        element("div", "sections", sections(&source, pressed.0.clone(), pressed.1)),
        words("p", "hint", &format!("Provider catalog as of {}.", view.catalog_date)),
    ];
    element("div", "diagnosis", parts)
}

fn cards(view: &Shared<View>, dispatcher: &Dispatcher) -> Html {
    if view.cards.items.is_empty() {
        return Html::default();
    }
    let title = words("h2", "", &counted(total(&view.cards), "finding", "findings"));
    let is_short = view.cards.items.len() <= MAX_READY_CARDS;
    let cards = (0..view.cards.items.len()).map(|index| match index {
        0 => card(view, index, Start::Open),
        _ => card(view, index, if is_short { Start::Ready } else { Start::Closed }),
    });
    let head = element("div", "cards-head", [title, switches(view, dispatcher)]);
    element("section", "cards", [head, cards.collect(), more(view.cards.more)])
}

fn switches(view: &View, dispatcher: &Dispatcher) -> Html {
    let on_choice = |action: fn(&str) -> Action| {
        let dispatcher = dispatcher.clone();
        Callback::from(move |name: String| dispatcher.dispatch(action(&name)))
    };
    let language = view.language.map(|language| {
        let choices = Language::ALL.map(|language| (language.name(), language.label()));
        let on_language = on_choice(|name| Action::Language(Language::from_name(name).unwrap_or_default()));
        select("Language", &choices, language.name(), on_language)
    });
    let shell = select(
        "Shell",
        &[("posix", "bash, zsh"), ("powershell", "PowerShell")],
        if view.shell == Shell::Posix { "posix" } else { "powershell" },
        on_choice(|name| Action::Shell(if name == "posix" { Shell::Posix } else { Shell::PowerShell })),
    );
    element("div", "actions", [words("span", "hint", "Show fixes for"), language.unwrap_or_default(), shell])
}

fn sections(source: &Source, action: Option<String>, presses: u32) -> [Html; 4] {
    let view = &*source.view;
    let section = |count: usize, title, detail: &str, start, content| {
        if count == 0 {
            return Html::default();
        }
        let summary = Html::from_iter([words("h2", "", title), words("span", "hint", detail)]);
        fold("section", start, summary, element("div", "section-body", [content]))
    };
    let stages = total(&view.plan);
    let changes = view.counts.iter().map(|(_, count)| count).sum();
    let repairs = view.repairs.len();
    // With no card to read, the changes are the diagnosis.
    let list_start = if presses > 0 || view.cards.items.is_empty() { Start::Open } else { Start::Aside };
    let list = html! { <Changes source={source.clone()} {action} /> };
    let list = section(changes, "All changes", &number(changes), list_start, list);
    [
        section(
            stages,
            "The whole plan, in order",
            &counted(stages, "step", "steps"),
            Start::Closed,
            fix::plan(&view.plan),
        ),
        // Each press of a count starts the list anew, open and filtered.
        element("div", "", [html! { <key={presses}>{ list }</> }]),
        section(view.versions.len(), "Versions", "CLI and providers", Start::Closed, versions::versions(view)),
        section(
            repairs,
            "Repair the export",
            &counted(repairs, "edit", "edits"),
            Start::Aside,
            html! { <Repair ..source.clone() /> },
        ),
    ]
}
