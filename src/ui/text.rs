//! Words and numbers as the page shows them. Text from a file only ever becomes a text node.

use whyreplace::report::rich::printable_lines;
use whyreplace::report::view::{Rich, Style, TextRun};
use yew::prelude::*;

use super::hidden::HiddenText;

/// With control characters spelled out, so that a file cannot hide or reorder what is read.
pub(super) fn visible(text: &str) -> String {
    printable_lines(text)
}

pub(super) fn rich(text: &Rich) -> Html {
    text.iter().map(styled).collect()
}

fn styled(TextRun(style, text): &TextRun) -> Html {
    let text = visible(text);
    match style {
        Style::Plain => html! { { text } },
        Style::Code => html! { <code>{ text }</code> },
        Style::Marked => html! { <mark>{ text }</mark> },
        Style::Hidden(ticket) => html! { <HiddenText ticket={*ticket} label={text} /> },
        Style::Chip => html! { <span class="chip">{ text }</span> },
    }
}

/// Nothing at all when the text is empty.
pub(super) fn paragraph(text: &Rich) -> Html {
    html! {
        if !text.is_empty() {
            <p>{ rich(text) }</p>
        }
    }
}

pub(super) fn bullets(items: &[Rich], more: usize) -> Html {
    html! {
        <>
            <ul class="bullets">
                for item in items.iter().filter(|item| !item.is_empty()) {
                    <li>{ rich(item) }</li>
                }
            </ul>
            { and_more(more) }
        </>
    }
}

/// Says how many items a list left out, if any.
pub(super) fn and_more(count: usize) -> Html {
    html! {
        if count > 0 {
            <p class="more">{ format!("and {} more", number(count)) }</p>
        }
    }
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

pub(super) fn action_label(action: &str) -> String {
    action.replace('-', " ")
}
