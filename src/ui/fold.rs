//! A part that folds away. Its content is not in the document until it is opened or printed.

use gloo::utils::window;
use yew::html::ChildrenProps;
use yew::prelude::*;

use super::listeners::listen;

#[derive(Clone, Copy, PartialEq)]
struct Printing(bool);

#[component]
pub(super) fn PrintProvider(ChildrenProps { children }: &ChildrenProps) -> Html {
    let printing = use_state(|| false);
    let setter = printing.setter();
    use_effect_with((), move |()| {
        let listeners = [("beforeprint", true), ("afterprint", false)].map(|(name, printing)| {
            let setter = setter.clone();
            listen(&window(), name, move |_| setter.set(printing))
        });
        move || drop(listeners)
    });
    html! { <ContextProvider<Printing> context={Printing(*printing)}>{ children.clone() }</ContextProvider<Printing>> }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Start {
    Open,
    /// Closed, but with its content in the document, where the browser's search finds it.
    Ready,
    #[default]
    Closed,
    /// Closed, and left out of print.
    Aside,
}

#[derive(Properties, PartialEq)]
pub(super) struct Props {
    pub(super) class: &'static str,
    pub(super) summary: Html,
    pub(super) children: Html,
    #[prop_or_default]
    pub(super) start: Start,
    #[prop_or_default]
    pub(super) rule: Option<AttrValue>,
}

#[component]
pub(super) fn Fold(Props { class, summary, children, start, rule }: &Props) -> Html {
    let opened = use_state(|| *start == Start::Open);
    let printing = use_context::<Printing>() == Some(Printing(true));
    let open = *opened || (printing && *start != Start::Aside);
    let ontoggle = Callback::from(move |event: Event| {
        if !printing {
            opened.set(event.target_unchecked_into::<web_sys::Element>().has_attribute("open"));
        }
    });
    html! {
        <details class={*class} data-rule={rule.clone()} {open} {ontoggle}>
            <summary>{ summary.clone() }</summary>
            { if open || *start == Start::Ready { children.clone() } else { Html::default() } }
        </details>
    }
}

pub(super) fn fold(class: &'static str, start: Start, summary: Html, content: Html) -> Html {
    html! { <Fold {class} {start} {summary}>{ content }</Fold> }
}
