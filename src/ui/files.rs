//! The files given, what each was taken for, and how the work on them stands.

use whyreplace::report::view::FileReport;
use yew::prelude::*;

use super::dom;
use super::state::{Dispatcher, DroppedFile, PageAction, WorkStatus, on_click};
use super::text::{rich, visible};
use super::verdict::GapNote;

const CANCELLED: &str = "Cancelled. Nothing was diagnosed.";
const CRASHED: &str = "The diagnosis stopped unexpectedly: the tab may have run out of memory, or this is a bug in \
    whyreplace. Your files are untouched. Try again, remove a file, or use the whyreplace command line.";

#[derive(Properties, PartialEq)]
pub(super) struct FilesPanelProps {
    pub(super) files: Vec<DroppedFile>,
    pub(super) is_example: bool,
    pub(super) status: WorkStatus,
    pub(super) dispatcher: Dispatcher,
}

#[component]
pub(super) fn FilesPanel(FilesPanelProps { files, is_example, status, dispatcher }: &FilesPanelProps) -> Html {
    let chips = files.iter().enumerate().map(|(index, dropped)| {
        let read = status.view().and_then(|view| view.files.iter().find(|file| file.index == index));
        file_chip(&dropped.file.name(), read, on_click(dispatcher, PageAction::Remove(index)))
    });
    let below = match status {
        WorkStatus::Empty => Html::default(),
        WorkStatus::Working { percent_read } => progress(*percent_read, dispatcher),
        WorkStatus::Done(view) => view.files.iter().map(remark).collect(),
        WorkStatus::Cancelled => stopped(CANCELLED, dispatcher),
        WorkStatus::Crashed => stopped(CRASHED, dispatcher),
    };
    let clear = on_click(dispatcher, PageAction::Clear);
    html! {
        <section id="files" aria-label="Files" tabindex="-1">
            <div class="file-bar">
                if *is_example {
                    <span class="example">{ "Example" }</span>
                }
                <ul class="file-chips">{ for chips }</ul>
                <div class="actions">
                    <button type="button" class="button" onclick={|_| dom::click("picker")}>
                        { if *is_example { "Use my files" } else { "Add files" } }
                    </button>
                    <button type="button" class="button" onclick={clear}>{ "Clear" }</button>
                </div>
            </div>
            { below }
        </section>
    }
}

/// `read` is what the diagnosis made of the file, once there is one.
fn file_chip(name: &str, read: Option<&FileReport>, remove: Callback<MouseEvent>) -> Html {
    let (class, kind) = match read {
        Some(FileReport { problem: Some(_), .. }) => ("unused", "not used"),
        Some(file) => ("", file.kind.label()),
        None => ("", ""),
    };
    html! {
        <li {class}>
            <strong>{ visible(name) }</strong>{ " " }<span>{ visible(kind) }</span>
            <button type="button" aria-label={format!("Remove {name}")} onclick={remove}>{ "×" }</button>
        </li>
    }
}

fn progress(percent_read: u8, dispatcher: &Dispatcher) -> Html {
    // Without a value, the bar shows work of unknown length.
    let (label, value) = if percent_read < 100 {
        ("Reading the files…", Some(percent_read.to_string()))
    } else {
        ("Diagnosing…", None)
    };
    let cancel = on_click(dispatcher, PageAction::Cancel);
    html! {
        <div class="working">
            <p>{ label }</p>
            <progress aria-label={label} max="100" {value} />
            <button type="button" class="button" onclick={cancel}>{ "Cancel" }</button>
        </div>
    }
}

fn stopped(reason: &'static str, dispatcher: &Dispatcher) -> Html {
    let retry = on_click(dispatcher, PageAction::Retry);
    html! {
        <div class="notice stopped" role="alert">
            <p>{ reason }</p>
            <button type="button" class="button" onclick={retry}>{ "Try again" }</button>
        </div>
    }
}

fn remark(file: &FileReport) -> Html {
    let name = html! { <strong class="name">{ visible(&file.name) }</strong> };
    html! {
        if let Some(problem) = &file.problem {
            <div class="notice problem">{ name }{ " was not used." }<GapNote gap={problem.clone()} /></div>
        } else if let Some(note) = &file.note {
            <p class="file-note">{ name }{ ": " }<span>{ rich(note) }</span></p>
        }
    }
}
