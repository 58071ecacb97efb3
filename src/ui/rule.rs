//! The rules' pages, which the build turns into templates in the document.

use wasm_bindgen::JsCast;
use web_sys::HtmlTemplateElement;
use yew::prelude::*;

use super::dom;
use super::fold::{Start, fold};
use super::state::{Action, Dispatcher};
use super::text::{button, element, words};

#[derive(Properties, PartialEq)]
struct Props {
    id: AttrValue,
}

#[component]
fn RulePage(Props { id }: &Props) -> Html {
    let copy = || {
        let template: HtmlTemplateElement = dom::by_id(&format!("rule-{id}"))?.dyn_into().ok()?;
        template.content().first_child()?.clone_node_with_deep(true).ok()
    };
    copy().map_or_else(|| words("p", "", "This version of whyreplace has no rule of that name."), Html::VRef)
}

fn page(id: &str) -> Html {
    html! { <RulePage id={id.to_owned()} /> }
}

/// For a card.
pub(super) fn folded(id: &str) -> Html {
    fold("about", Start::Aside, Html::from_iter(["About ".into(), words("code", "", id)]), page(id))
}

/// For a link that names the rule.
pub(super) fn linked(id: &str, dispatcher: &Dispatcher) -> Html {
    let dispatcher = dispatcher.clone();
    let close = button("button", "Close", move || dispatcher.dispatch(Action::Rule(None)));
    let head = element("div", "panel-head", [words("h2", "eyebrow", "Rule"), close]);
    html! { <section id="rule" class="panel" aria-label="Rule" tabindex="-1">{ head }{ page(id) }</section> }
}
