//! The two things to send to someone else. Each shows its exact text first.

use whyreplace::report::Options;
use whyreplace::report::messages::{Reply, Request};
use whyreplace::report::view::{HandOver, View};
use yew::prelude::*;

use super::by_identity::ByIdentity;
use super::controls::{Checkbox, Select, SelectOption};
use super::dom;
use super::fold::{Fold, FoldStart};
use super::text::{and_more, number, visible};
use super::worker::Worker;

const ABOUT_REPLY: &str = "The cause, the risk and the steps, for a ticket or a pull request. Secrets are masked, but \
    names and other values are as you see them here.";
const ABOUT_BUNDLE: &str = "A bundle holds this diagnosis without your values, ids, config or logs. Whoever drops it \
    on this page sees the same findings and fixes. This is its exact text.";

/// Laying out megabytes of text at once would freeze the page, so it is drawn in blocks that the browser can skip.
const BLOCK_BYTES: usize = 16_000;
const SHOWN_STAND_INS: usize = 500;

#[derive(Properties, PartialEq)]
pub(super) struct SharingProps {
    pub(super) view: ByIdentity<View>,
    /// What the user chose.
    pub(super) options: Options,
    pub(super) worker: ByIdentity<Worker>,
}

/// The unit to share, with `None` for all, and the control that changes it.
#[hook]
fn use_scope(view: &View, is_chosen: bool) -> (Option<usize>, Html) {
    const ALL: &str = "all";
    const SHOWN: &str = "shown";
    let choice = use_state(|| None::<bool>);
    if view.overview.is_none() {
        return (None, Html::default());
    }
    let (unit, chosen) = if choice.unwrap_or(is_chosen) { (Some(view.unit), SHOWN) } else { (None, ALL) };
    let options = vec![SelectOption::new(ALL, "All units"), SelectOption::new(SHOWN, visible(&view.unit_name))];
    let on_choice = move |name: String| choice.set(Some(name == SHOWN));
    (unit, html! { <Select label="Which units" {options} {chosen} {on_choice} /> })
}

#[component]
pub(super) fn ReplyPanel(SharingProps { view, options, worker }: &SharingProps) -> Html {
    let text = use_state(String::new);
    let (unit, scope_switch) = use_scope(view, options.unit.is_some());
    use_effect_with(Options { unit, ..*options }, {
        let (worker, text) = (worker.clone(), text.setter());
        move |options| {
            text.set(String::new());
            worker.ask(&Request::Markdown(*options), move |reply| {
                if let Reply::Markdown(markdown) = reply {
                    text.set(markdown);
                }
            });
        }
    });
    html! {
        <section class="panel sharing snippet">
            <div class="panel-head">
                <h2>{ "Reply" }</h2>
                <div class="actions">
                    { scope_switch }
                    <button type="button" class="button primary" data-copy="">{ "Copy as Markdown" }</button>
                </div>
            </div>
            <p>{ ABOUT_REPLY }</p>
            { exact_text(&text) }
        </section>
    }
}

/// It keeps the choices that it was made for, so that it is never offered as one with less in it.
struct MadeBundle {
    unit: Option<usize>,
    keep_names: bool,
    bundle: ByIdentity<HandOver>,
}

#[component]
pub(super) fn HandOverPanel(SharingProps { view, options, worker }: &SharingProps) -> Html {
    let keep_names = use_state(|| false);
    let (unit, scope_switch) = use_scope(view, options.unit.is_some());
    let made = use_state(|| None::<MadeBundle>);
    use_effect_with((unit, *keep_names), {
        let (worker, made) = (worker.clone(), made.setter());
        move |&(unit, keep_names)| {
            worker.ask(&Request::HandOver { unit, keep_names }, move |reply| {
                if let Reply::HandOver(bundle) = reply {
                    made.set(Some(MadeBundle { unit, keep_names, bundle: ByIdentity::new(bundle) }));
                }
            });
        }
    });

    let ready = made.as_ref().filter(|made| made.unit == unit && made.keep_names == *keep_names);
    let on_change = Callback::from({
        let keep_names = keep_names.setter();
        move |keep| keep_names.set(keep)
    });
    html! {
        <section class="panel sharing">
            <div class="panel-head">
                <h2>{ "Hand over to support" }</h2>
                <div class="actions">
                    { scope_switch }
                    if let Some(MadeBundle { bundle, .. }) = ready {
                        { save_button(bundle.clone()) }
                    }
                </div>
            </div>
            <p>{ ABOUT_BUNDLE }</p>
            <Checkbox checked={*keep_names} {on_change}>{ "Keep the real names of resources" }</Checkbox>
            if let Some(MadeBundle { bundle, .. }) = ready {
                { exact_text(&bundle.text) }
                if !bundle.stand_ins.is_empty() {
                    <StandInList {bundle} />
                }
            } else {
                <p class="hint">{ "Making the bundle…" }</p>
            }
        </section>
    }
}

fn save_button(bundle: ByIdentity<HandOver>) -> Html {
    let onclick = move |_| dom::save("whyreplace-bundle.json", &bundle.text.as_str().into());
    html! { <button type="button" class="button primary" {onclick}>{ "Save bundle" }</button> }
}

#[derive(Properties, PartialEq)]
struct StandInListProps {
    bundle: ByIdentity<HandOver>,
}

#[component]
fn StandInList(StandInListProps { bundle }: &StandInListProps) -> Html {
    let count = bundle.stand_ins.len();
    let onclick = Callback::from({
        let bundle = bundle.clone();
        move |_| {
            let lines: String =
                bundle.stand_ins.iter().map(|(stand_in, name)| format!("{stand_in}\t{name}\n")).collect();
            dom::save("whyreplace-names.tsv", &lines.into());
        }
    });
    html! {
        <Fold class="rest" start={FoldStart::Aside} summary={format!("Stand-ins for your names ({})", number(count))}>
            <p class="hint">{ "This list is not in the bundle. Keep it to follow the reply." }</p>
            <table class="stand-ins">
                <thead>
                    <tr><th>{ "In the bundle" }</th><th>{ "Real name" }</th></tr>
                </thead>
                <tbody>
                    for (stand_in, name) in bundle.stand_ins.iter().take(SHOWN_STAND_INS) {
                        <tr><td>{ visible(stand_in) }</td><td>{ visible(name) }</td></tr>
                    }
                </tbody>
            </table>
            { and_more(count.saturating_sub(SHOWN_STAND_INS)) }
            <button type="button" class="button" {onclick}>{ "Save the whole list" }</button>
        </Fold>
    }
}

fn exact_text(text: &str) -> Html {
    html! {
        <pre class="exact" tabindex="0" role="group" aria-label="Exact text">
            for block in blocks(text) {
                <span>{ visible(block) }</span>
            }
        </pre>
    }
}

/// Each block ends with a line, unless one line is longer than a block.
fn blocks(text: &str) -> Vec<&str> {
    let mut blocks = Vec::new();
    let mut rest = text;
    while rest.len() > BLOCK_BYTES {
        let limit = rest.floor_char_boundary(BLOCK_BYTES);
        let end = rest[..limit].rfind('\n').map_or(limit, |line_break| line_break + 1);
        let (block, after) = rest.split_at(end);
        blocks.push(block);
        rest = after;
    }
    if !rest.is_empty() {
        blocks.push(rest);
    }
    blocks
}
