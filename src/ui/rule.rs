//! The rules' pages, which the build turns into templates in the document.

use wasm_bindgen::JsCast;
use web_sys::{HtmlTemplateElement, Node};
use yew::prelude::*;

use super::dom;
use super::fold::{Fold, FoldStart};
use super::state::{Dispatcher, PageAction, on_click};
use super::text::visible;

#[derive(Properties, PartialEq)]
pub(super) struct RuleProps {
    pub(super) id: AttrValue,
}

/// A rule's page, folded at the foot of a card.
#[component]
pub(super) fn AboutRule(RuleProps { id }: &RuleProps) -> Html {
    let summary = html! { <>{ "About " }<code>{ visible(id) }</code></> };
    html! {
        <Fold class="about" start={FoldStart::Aside} {summary}>
            <RulePage {id} />
        </Fold>
    }
}

#[derive(Properties, PartialEq)]
pub(super) struct RulePanelProps {
    pub(super) id: AttrValue,
    pub(super) dispatcher: Dispatcher,
}

/// A rule's page, opened by a link.
#[component]
pub(super) fn RulePanel(RulePanelProps { id, dispatcher }: &RulePanelProps) -> Html {
    let close = on_click(dispatcher, PageAction::ShowRule(None));
    html! {
        <section id="rule" class="panel" aria-label="Rule" tabindex="-1">
            <div class="panel-head">
                <h2 class="eyebrow">{ "Rule" }</h2>
                <button type="button" class="button" onclick={close}>{ "Close" }</button>
            </div>
            <RulePage {id} />
        </section>
    }
}

#[component]
fn RulePage(RuleProps { id }: &RuleProps) -> Html {
    match copy_of_template(id) {
        Some(page) => Html::VRef(page),
        None => html! { <p>{ "This version of whyreplace has no rule of that name." }</p> },
    }
}

fn copy_of_template(id: &str) -> Option<Node> {
    let template: HtmlTemplateElement = dom::by_id(&format!("rule-{id}"))?.dyn_into().ok()?;
    template.content().first_child()?.clone_node_with_deep(true).ok()
}
