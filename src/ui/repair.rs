//! Chooses edits to the export and saves the result, which holds secrets and is never shown.

use whyreplace::report::messages::{Reply, Request};
use yew::prelude::*;

use super::diagnosis::Source;
use super::dom;
use super::text::{badge, checkbox, element, runs, snippet, words};

/// The name that the fixes' commands use.
const FILE_NAME: &str = "repaired.json";

#[derive(Clone, PartialEq)]
enum Status {
    Choosing,
    Working,
    Saved,
    Failed(String),
}

#[component]
pub(super) fn Repair(Source { view, worker }: &Source) -> Html {
    let chosen = use_state(|| view.repairs.iter().map(|repair| repair.lossless).collect::<Vec<_>>());
    let status = use_state(|| Status::Choosing);

    let edits = view.repairs.iter().zip(chosen.iter()).enumerate().map(|(index, (repair, &checked))| {
        let (chosen, status) = (chosen.clone(), status.setter());
        let on_change = Callback::from(move |checked| {
            chosen.set(chosen.iter().enumerate().map(|(at, &was)| if at == index { checked } else { was }).collect());
            status.set(Status::Choosing);
        });
        let cost = if repair.lossless { badge("good", "loses nothing") } else { badge("warning", "needs care") };
        checkbox(checked, Html::from_iter([runs(&repair.text), " ".into(), cost]), on_change)
    });

    let indexes: Vec<_> = chosen.iter().enumerate().filter(|(_, checked)| **checked).map(|(index, _)| index).collect();
    let disabled = indexes.is_empty() || *status == Status::Working;
    let onclick = Callback::from({
        let (worker, status) = (worker.clone(), status.setter());
        move |_| {
            let status = status.clone();
            status.set(Status::Working);
            let on_reply = move |reply, file| match reply {
                Reply::NotRepaired(reason) => status.set(Status::Failed(reason)),
                _ => {
                    dom::save(FILE_NAME, &file);
                    status.set(Status::Saved);
                }
            };
            worker.exchange(&Request::Repair(indexes.clone()), &[], Box::new(on_reply));
        }
    });

    let about = "For when you cannot change the program. This saves a copy of your export with the edits that you \
        choose. Keep the original: importing it again is the way back.";
    let warning = "The repaired export holds the same secrets as the original. Do not share it or commit it.";
    element(
        "div",
        "repair",
        [
            words("p", "", about),
            element("div", "", edits),
            words("p", "caution", warning),
            html! { <button type="button" class="button primary" {disabled} {onclick}>{ "Save repaired export" }</button> },
            outcome(&status),
        ],
    )
}

fn outcome(status: &Status) -> Html {
    match status {
        Status::Choosing => Html::default(),
        Status::Working => words("p", "hint", "Repairing…"),
        Status::Saved => Html::from_iter([
            words("p", "", "Import it, then check the preview before you run anything else."),
            snippet(&format!("pulumi stack import --file {FILE_NAME}\npulumi preview")),
        ]),
        Status::Failed(reason) => html! { <p class="notice problem" role="alert">{ reason.as_str() }</p> },
    }
}
