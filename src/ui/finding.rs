//! What a finding says: its resources, what will happen, why, and the evidence.

use whyreplace::report::view::{Evidence, Finding};
use yew::prelude::*;

use super::diff::DiffTable;
use super::fold::FoldedList;
use super::resource::name_with_copy_button;
use super::text::{bullets, paragraph, rich, visible};

/// A longer list folds after this many resources.
const SHOWN_RESOURCES: usize = 3;

#[derive(Properties, PartialEq)]
pub(super) struct FindingDetailsProps {
    pub(super) finding: Finding,
}

#[component]
pub(super) fn FindingDetails(FindingDetailsProps { finding }: &FindingDetailsProps) -> Html {
    let resources = finding.resources.items.iter();
    let items: Vec<Html> =
        resources.map(|resource| html! { <li class="resource">{ name_with_copy_button(resource) }</li> }).collect();
    html! {
        <>
            if !items.is_empty() {
                <FoldedList class="resources" {items} shown={SHOWN_RESOURCES} left_out={finding.resources.more} />
            }
            if !finding.effect.is_empty() {
                <p class="effect">{ rich(&finding.effect) }</p>
            }
            { paragraph(&finding.why) }
            { for finding.evidence.iter().map(evidence) }
            if let Some(url) = &finding.url {
                <p><a href={url.clone()} target="_blank" rel="noreferrer">{ "Read the public bug report" }</a></p>
            }
            <p class="confidence">
                <strong>{ finding.confidence.name() }</strong>{ " " }{ rich(&finding.confidence_reason) }
            </p>
        </>
    }
}

fn evidence(evidence: &Evidence) -> Html {
    match evidence {
        Evidence::Note(note) => paragraph(note),
        Evidence::List { title, items } => html! { <div>{ paragraph(title) }{ bullets(items) }</div> },
        Evidence::Diff(diff) => html! { <DiffTable diff={diff.clone()} /> },
        Evidence::Message(message) => html! { <pre class="message">{ visible(message) }</pre> },
    }
}
