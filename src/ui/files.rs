//! The files given, what each was taken for, and how the work on them stands.

use whyreplace::report::view::{File, View};
use yew::prelude::*;

use super::dom;
use super::state::{Action, Dispatcher, Phase, State};
use super::text::{button, element, gap, rich, words};

const CRASHED: &str = "The diagnosis stopped unexpectedly: the tab may have run out of memory, or this is a bug in \
    whyreplace. Your files are untouched. Try again, remove a file, or use the whyreplace command line.";

pub(super) fn panel(state: &State, dispatcher: &Dispatcher) -> Html {
    let action = |class, label, action: fn() -> Action| {
        let dispatcher = dispatcher.clone();
        button(class, label, move || dispatcher.dispatch(action()))
    };
    let stopped = |text| {
        let retry = action("button", "Try again", || Action::Retry);
        html! { <div class="notice stopped" role="alert">{ words("p", "", text) }{ retry }</div> }
    };
    let (view, status) = match &state.phase {
        _ if state.files.is_empty() => return Html::default(),
        Phase::Empty => return Html::default(),
        Phase::Working(percent) => (None, progress(*percent, action("button", "Cancel", || Action::Cancel))),
        Phase::Done(view) => (Some(&**view), remarks(view)),
        Phase::Cancelled => (None, stopped("Cancelled. Nothing was diagnosed.")),
        Phase::Crashed => (None, stopped(CRASHED)),
    };
    let chips = state.files.iter().enumerate().map(|(index, dropped)| {
        let read = view.and_then(|view| view.files.iter().find(|file| file.index == index));
        chip(index, &dropped.file.name(), read, dispatcher)
    });
    let bar = [
        if state.is_example { words("span", "example", "Example") } else { Html::default() },
        element("ul", "file-chips", chips),
        element(
            "div",
            "actions",
            [
                button("button", if state.is_example { "Use my files" } else { "Add files" }, || dom::click("picker")),
                action("button", "Clear", || Action::Clear),
            ],
        ),
    ];
    html! {
        <section id="files" aria-label="Files" tabindex="-1">{ element("div", "file-bar", bar) }{ status }</section>
    }
}

fn chip(index: usize, name: &str, read: Option<&File>, dispatcher: &Dispatcher) -> Html {
    let dispatcher = dispatcher.clone();
    let onclick = Callback::from(move |_| dispatcher.dispatch(Action::Remove(index)));
    let (class, kind) = match read {
        Some(File { problem: Some(_), .. }) => ("unused", "not used"),
        Some(file) => ("", file.kind.as_str()),
        None => ("", ""),
    };
    let remove = html! { <button type="button" aria-label={format!("Remove {name}")} {onclick}>{ "×" }</button> };
    element("li", class, [words("strong", "", name), " ".into(), words("span", "", kind), remove])
}

fn progress(percent: u8, cancel: Html) -> Html {
    let reading = percent < 100;
    let label = if reading { "Reading the files…" } else { "Diagnosing…" };
    let bar = html! { <progress aria-label={label} max="100" value={reading.then(|| percent.to_string())} /> };
    element("div", "working", [words("p", "", label), bar, cancel])
}

fn remarks(view: &View) -> Html {
    let remark = |file: &File| {
        let name = words("strong", "name", &file.name);
        match (&file.problem, &file.note) {
            (Some(problem), _) => element("div", "notice problem", [name, " was not used.".into(), gap(problem)]),
            (None, Some(note)) => element("p", "file-note", [name, ": ".into(), rich("span", "", note)]),
            (None, None) => Html::default(),
        }
    };
    view.files.iter().map(remark).collect()
}
