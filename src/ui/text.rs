//! Small pieces that every part of the page draws. Text from a file only ever becomes a text node.

use whyreplace::report::outline::printable;
use whyreplace::report::view::{Clipped, Gap, Resource, Rich, Run, Style};
use yew::prelude::*;

/// An element with a class and content. Most of the page is built from this, which keeps the wasm small.
pub(super) fn element(tag: &'static str, class: &'static str, content: impl IntoIterator<Item = Html>) -> Html {
    fn build(tag: &'static str, class: &'static str, content: Html) -> Html {
        html! { <@{tag} class={classes!((!class.is_empty()).then_some(class))}>{ content }</@> }
    }
    build(tag, class, content.into_iter().collect())
}

pub(super) fn words(tag: &'static str, class: &'static str, text: &str) -> Html {
    element(tag, class, [Html::from(printable(text, true))])
}

/// Nothing at all when the text is empty.
pub(super) fn rich(tag: &'static str, class: &'static str, text: &Rich) -> Html {
    if text.is_empty() { Html::default() } else { element(tag, class, [runs(text)]) }
}

pub(super) fn runs(text: &Rich) -> Html {
    let run = |Run(style, text): &Run| match style {
        Style::Plain => Html::from(printable(text, true)),
        Style::Code => words("code", "", text),
        Style::Marked => words("mark", "", text),
        Style::Chip => words("span", "chip", text),
    };
    text.iter().map(run).collect()
}

pub(super) fn button(class: &'static str, label: &str, onclick: impl Fn() + 'static) -> Html {
    fn build(class: &'static str, label: &str, onclick: Callback<MouseEvent>) -> Html {
        html! { <button type="button" {class} {onclick}>{ label }</button> }
    }
    build(class, label, Callback::from(move |_| onclick()))
}

/// `tone` names its colour. The label always carries the meaning too.
pub(super) fn badge(tone: &str, label: &str) -> Html {
    html! { <span class="badge" data-tone={tone.to_owned()}>{ label }</span> }
}

/// With thousands separated.
pub(super) fn number(value: usize) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", number(count), if count == 1 { one } else { many })
}

pub(super) fn total<T>(list: &Clipped<T>) -> usize {
    list.items.len() + list.more
}

/// Says how many items a list left out, if any.
pub(super) fn more(count: usize) -> Html {
    if count == 0 { Html::default() } else { words("p", "more", &format!("and {} more", number(count))) }
}

pub(super) fn bullets(list: &Clipped<Rich>) -> Html {
    Html::from_iter([element("ul", "bullets", list.items.iter().map(|item| rich("li", "", item))), more(list.more)])
}

/// `listeners` handles the button.
pub(super) fn snippet(code: &str) -> Html {
    html! {
        <div class="snippet">
            <button type="button" data-copy="">{ "Copy" }</button>
            <pre><code>{ code }</code></pre>
        </div>
    }
}

pub(super) fn gap(gap: &Gap) -> Html {
    Html::from_iter([rich("p", "", &gap.text), gap.command.as_deref().map(snippet).unwrap_or_default()])
}

pub(super) fn copy_address(address: &str) -> Html {
    let label = if address.starts_with("urn:") { "Copy URN" } else { "Copy address" };
    html! { <button type="button" class="quiet" title={address.to_owned()} data-copy={address.to_owned()}>{ label }</button> }
}

pub(super) fn name_and_kind(resource: &Resource) -> Html {
    // A Terraform address says its type already.
    let kind = if resource.name.contains(&resource.kind) { "" } else { &resource.kind };
    Html::from_iter([words("strong", "name", &resource.name), " ".into(), words("span", "kind", kind)])
}

pub(super) fn resource(tag: &'static str, resource: &Resource) -> Html {
    element(tag, "resource", [name_and_kind(resource), " ".into(), copy_address(&resource.address)])
}

pub(super) fn table(class: &'static str, headings: &[&str], rows: impl Iterator<Item = Html>) -> Html {
    let head = element("tr", "", headings.iter().map(|heading| words("th", "", heading)));
    element("table", class, [element("thead", "", [head]), element("tbody", "", rows)])
}

/// A labelled drop-down of `(value, label)` choices.
pub(super) fn select(name: &'static str, choices: &[(&str, &str)], chosen: &str, on_choice: Callback<String>) -> Html {
    let onchange = on_choice.reform(|event: Event| event.target_unchecked_into::<web_sys::HtmlSelectElement>().value());
    // A choice that the reader has touched ignores its `selected` attribute, so the key makes it anew.
    let option = |&(value, label): &(&str, &str)| {
        let selected = value == chosen;
        html! { <option key={format!("{selected} {value}")} value={value.to_owned()} {selected}>{ label }</option> }
    };
    html! { <select aria-label={name} {onchange}>{ choices.iter().map(option).collect::<Html>() }</select> }
}

pub(super) fn checkbox(checked: bool, label: Html, on_change: Callback<bool>) -> Html {
    let onchange = on_change.reform(move |_: Event| !checked);
    html! { <label class="check"><input type="checkbox" {checked} {onchange} /><span>{ label }</span></label> }
}
