//! A part that folds away. Its content is not in the document until it is opened or printed.

use gloo::utils::window;
use web_sys::Element;
use yew::html::ChildrenProps;
use yew::prelude::*;

use super::dom::listen;
use super::text::{and_more, number};

#[derive(Clone, Copy, PartialEq)]
enum Medium {
    Screen,
    Print,
}

/// Tells the folds inside it when the page is being printed.
#[component]
pub(super) fn PrintProvider(ChildrenProps { children }: &ChildrenProps) -> Html {
    let medium = use_state(|| Medium::Screen);
    let setter = medium.setter();
    use_effect_with((), move |()| {
        let listeners = [("beforeprint", Medium::Print), ("afterprint", Medium::Screen)].map(|(event, medium)| {
            let setter = setter.clone();
            listen(&window(), event, move |_| setter.set(medium))
        });
        move || drop(listeners)
    });
    html! { <ContextProvider<Medium> context={*medium}>{ children.clone() }</ContextProvider<Medium>> }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum FoldStart {
    Open,
    /// Closed, but with its content in the document, where the browser's search finds it.
    Searchable,
    #[default]
    Closed,
    /// Closed, and left out of print.
    Aside,
}

#[derive(Properties, PartialEq)]
pub(super) struct FoldProps {
    pub(super) class: &'static str,
    pub(super) summary: Html,
    pub(super) children: Html,
    #[prop_or_default]
    pub(super) start: FoldStart,
    #[prop_or_default]
    pub(super) rule: Option<AttrValue>,
}

#[component]
pub(super) fn Fold(FoldProps { class, summary, children, start, rule }: &FoldProps) -> Html {
    let opened = use_state(|| *start == FoldStart::Open);
    let printing = use_context::<Medium>() == Some(Medium::Print);
    let opened_for_print = printing && *start != FoldStart::Aside;
    let open = *opened || opened_for_print;
    let ontoggle = Callback::from(move |event: Event| {
        if !printing {
            opened.set(event.target_unchecked_into::<Element>().has_attribute("open"));
        }
    });
    html! {
        <details class={*class} data-rule={rule.clone()} {open} {ontoggle}>
            <summary>{ summary.clone() }</summary>
            if open || *start == FoldStart::Searchable {
                { children.clone() }
            }
        </details>
    }
}

#[derive(Properties, PartialEq)]
pub(super) struct FoldedListProps {
    pub(super) class: &'static str,
    pub(super) items: Vec<Html>,
    /// How many of the items come before the fold.
    pub(super) shown: usize,
    /// How many more there are, beyond the items.
    pub(super) left_out: usize,
}

#[component]
pub(super) fn FoldedList(FoldedListProps { class, items, shown, left_out }: &FoldedListProps) -> Html {
    let list = |items: &[Html]| html! { <ul class={*class}>{ for items.iter().cloned() }</ul> };
    // A fold of one item would take as much room as the item.
    if items.len() <= shown + 1 {
        return html! { <>{ list(items) }{ and_more(*left_out) }</> };
    }
    let (first, rest) = items.split_at(*shown);
    html! {
        <>
            { list(first) }
            <Fold class="rest" summary={format!("{} more", number(rest.len() + left_out))}>
                { list(rest) }
                { and_more(*left_out) }
            </Fold>
        </>
    }
}
