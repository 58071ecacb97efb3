//! What there is to say of the files: why one was not used, what to know of another, and how much was skipped.

use whyreplace::report::view::{FileReport, View};
use yew::prelude::*;

use super::by_identity::ByIdentity;
use super::fold::{Fold, FoldedList};
use super::text::{counted, rich, visible};
use super::verdict::GapNote;

/// More would push the verdict out of sight.
const SHOWN_PROBLEMS: usize = 2;
const MAX_NOTES_IN_SIGHT: usize = 3;

#[derive(Properties, PartialEq)]
pub(super) struct FileRemarksProps {
    pub(super) view: ByIdentity<View>,
}

#[component]
pub(super) fn FileRemarks(FileRemarksProps { view }: &FileRemarksProps) -> Html {
    // Above an overview each takes one line, so that the worst unit stays in sight.
    let draw = if view.overview.is_some() { brief_problem } else { problem };
    let problems: Vec<Html> = view.files.iter().filter_map(draw).collect();
    let notes: Vec<Html> = view.files.iter().filter_map(note).collect();
    html! {
        <>
            if !problems.is_empty() {
                <FoldedList class="problems" items={problems} shown={SHOWN_PROBLEMS} left_out=0 />
            }
            if notes.len() <= MAX_NOTES_IN_SIGHT {
                { for notes }
            } else {
                <Fold class="rest" summary={counted(notes.len(), "note on a file", "notes on files")}>
                    { for notes }
                </Fold>
            }
            if let Some(skipped) = &view.skipped {
                <p class="file-note skipped"><strong>{ "Skipped" }</strong>{ ": " }{ rich(skipped) }</p>
            }
        </>
    }
}

fn problem(file: &FileReport) -> Option<Html> {
    let gap = file.problem.clone()?;
    Some(html! { <li class="notice problem">{ name(file) }{ " was not used." }<GapNote {gap} /></li> })
}

fn brief_problem(file: &FileReport) -> Option<Html> {
    let gap = file.problem.as_ref()?;
    Some(html! {
        <li class="notice problem brief">
            { name(file) }{ " was not used. " }{ rich(&gap.text) }
            if let Some(command) = &gap.command {
                { " " }<code>{ command.to_string() }</code>
            }
        </li>
    })
}

fn note(file: &FileReport) -> Option<Html> {
    let note = file.note.as_ref()?;
    Some(html! { <p class="file-note">{ name(file) }{ ": " }<span>{ rich(note) }</span></p> })
}

fn name(file: &FileReport) -> Html {
    html! { <strong class="name">{ visible(&file.name) }</strong> }
}
