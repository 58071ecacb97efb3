//! The answer in one sentence, with the first step and what could not be checked.

use whyreplace::report::view::{Clipped, Comparison, Rich, View};
use whyreplace::report::wire::Outcome;
use yew::prelude::*;

use super::text::{badge, bullets, element, gap, number, runs, total, words};

/// `on_count` is told the action whose count was pressed; `tools` are the buttons for sharing.
pub(super) fn verdict(view: &View, on_count: &Callback<String>, tools: Html) -> Html {
    let (tone, label) = match view.outcome {
        Outcome::Destroys => ("error", "Destructive"),
        Outcome::Fails => ("error", "The run fails"),
        Outcome::Replaces => ("warning", "Replaces or deletes"),
        Outcome::Unknown => ("neutral", "Cannot tell"),
        Outcome::InPlace => ("good", "Changes in place"),
        Outcome::NoChanges => ("good", "No changes"),
    };
    let first_step = view.first_step.as_ref().map(|step| {
        element("p", "first-step", [words("strong", "", "First step"), " ".into(), element("span", "", [runs(step)])])
    });
    let counts = view.counts.iter().map(|(action, count)| count_button(action, *count, on_count));
    html! {
        <section class="verdict" aria-label="Verdict" data-tone={tone} data-outcome={view.outcome.name()}>
            { words("p", "outcome", label) }
            { element("h2", "", [runs(&view.verdict)]) }
            { first_step.unwrap_or_default() }
            { gaps(view) }
            { element("div", "verdict-foot", [element("div", "counts", counts), tools]) }
        </section>
    }
}

fn count_button(action: &str, count: usize, on_count: &Callback<String>) -> Html {
    let chosen = action.to_owned();
    html! {
        <button type="button" data-action={action.to_owned()} title="List these changes"
            onclick={on_count.reform(move |_| chosen.clone())}>
            { words("strong", "", &number(count)) }{ " " }{ action_label(action) }
        </button>
    }
}

pub(super) fn action_label(action: &str) -> String {
    action.replace('-', " ")
}

fn gaps(view: &View) -> Html {
    if view.gaps.is_empty() {
        return Html::default();
    }
    element("div", "gaps", [words("h3", "eyebrow", "Not checked")].into_iter().chain(view.gaps.iter().map(gap)))
}

pub(super) fn comparison(comparison: &Comparison) -> Html {
    let group = |tone, label, headlines: &Clipped<Rich>| {
        let count = total(headlines);
        let badge = badge(if count == 0 { "neutral" } else { tone }, &format!("{} {label}", number(count)));
        element("div", "", [badge, if count == 0 { Html::default() } else { bullets(headlines) }])
    };
    let groups = [
        group("good", "cleared", &comparison.cleared),
        group("warning", "remaining", &comparison.remaining),
        group("error", "new", &comparison.new),
    ];
    element("section", "panel comparison", [words("h2", "", "Did it work?"), element("div", "groups", groups)])
}
