//! The two things to send to someone else. Each shows its exact text first.

use whyreplace::report::messages::{self, Request};
use whyreplace::report::{Options, view};
use yew::prelude::*;

use super::diagnosis::Source;
use super::fold::{Start, fold};
use super::text::{button, checkbox, element, number, table, words};
use super::{Shared, dom};

/// Laying out megabytes of text at once would freeze the page, so it is drawn in blocks that the browser can skip.
const BLOCK_BYTES: usize = 16_000;
const SHOWN_STAND_INS: usize = 500;

#[component]
pub(super) fn Reply(Source { view, worker }: &Source) -> Html {
    let text = use_state(String::new);
    use_effect_with(Options { language: view.language, shell: view.shell }, {
        let (worker, text) = (worker.clone(), text.setter());
        move |options| {
            worker.ask(&Request::Markdown(*options), move |reply| {
                if let messages::Reply::Markdown(markdown) = reply {
                    text.set(markdown);
                }
            });
        }
    });
    let copy = html! { <button type="button" class="button primary" data-copy="">{ "Copy as Markdown" }</button> };
    let about = "The cause, the risk and the steps, for a ticket or a pull request. Secrets are masked, but names and \
        other values are as you see them here.";
    let head = element("div", "panel-head", [words("h2", "", "Reply"), copy]);
    element("section", "panel sharing snippet", [head, words("p", "", about), exact_text(&text)])
}

#[component]
pub(super) fn HandOver(Source { worker, .. }: &Source) -> Html {
    let keep_names = use_state(|| false);
    // With the choice that it was made for, so that a bundle with real names is never offered as one without.
    let made = use_state(|| None::<(bool, Shared<view::HandOver>)>);
    use_effect_with(*keep_names, {
        let (worker, made) = (worker.clone(), made.setter());
        move |&keep_names| {
            worker.ask(&Request::HandOver { keep_names }, move |reply| {
                if let messages::Reply::HandOver(bundle) = reply {
                    made.set(Some((keep_names, Shared::new(bundle))));
                }
            });
        }
    });

    let (save, contents) = match &*made {
        Some((kept, bundle)) if *kept == *keep_names => {
            let contents = Html::from_iter([exact_text(&bundle.text), stand_ins(&bundle.stand_ins)]);
            let bundle = bundle.clone();
            let save = move || dom::save("whyreplace-bundle.json", &bundle.text.as_str().into());
            (button("button primary", "Save bundle", save), contents)
        }
        _ => (Html::default(), words("p", "hint", "Making the bundle…")),
    };
    let about = "A bundle holds this diagnosis without your values, ids, config or logs. Whoever drops it on this page \
        sees the same findings and fixes. This is its exact text.";
    let setter = keep_names.setter();
    let choice =
        checkbox(*keep_names, "Keep the real names of resources".into(), Callback::from(move |keep| setter.set(keep)));
    let head = element("div", "panel-head", [words("h2", "", "Hand over to support"), save]);
    element("section", "panel sharing", [head, words("p", "", about), choice, contents])
}

fn exact_text(text: &str) -> Html {
    let mut blocks = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let limit = rest.floor_char_boundary(BLOCK_BYTES);
        let line_end = rest[..limit].rfind('\n').filter(|_| limit < rest.len());
        let (block, after) = rest.split_at(line_end.map_or(limit, |end| end + 1));
        blocks.push(words("span", "", block));
        rest = after;
    }
    html! { <pre class="exact" tabindex="0" role="group" aria-label="Exact text">{ Html::from_iter(blocks) }</pre> }
}

fn stand_ins(pairs: &[(String, String)]) -> Html {
    if pairs.is_empty() {
        return Html::default();
    }
    let row =
        |(stand_in, name): &(String, String)| element("tr", "", [words("td", "", stand_in), words("td", "", name)]);
    let all: String = pairs.iter().flat_map(|(stand_in, name)| [stand_in, "\t", name, "\n"]).collect();
    let save = button("button", "Save the whole list", move || dom::save("whyreplace-names.tsv", &all.as_str().into()));
    let content = Html::from_iter([
        words("p", "hint", "This list is not in the bundle. Keep it to follow the reply."),
        table("stand-ins", &["In the bundle", "Real name"], pairs.iter().take(SHOWN_STAND_INS).map(row)),
        super::text::more(pairs.len().saturating_sub(SHOWN_STAND_INS)),
        save,
    ]);
    fold("rest", Start::Aside, format!("Stand-ins for your names ({})", number(pairs.len())).into(), content)
}
