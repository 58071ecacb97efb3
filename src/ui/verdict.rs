//! The answer in one sentence, with the first step and what could not be checked.

use whyreplace::report::view::{Clipped, Comparison, Gap, Rich, View};
use whyreplace::report::wire::Outcome;
use yew::prelude::*;

use super::by_identity::ByIdentity;
use super::controls::{Badge, CodeBlock};
use super::text::{action_label, bullets, number, paragraph, rich, total};

#[derive(Properties, PartialEq)]
pub(super) struct VerdictPanelProps {
    pub(super) view: ByIdentity<View>,
    /// Told the action whose count was pressed.
    pub(super) on_count: Callback<String>,
    /// The buttons for sharing.
    pub(super) children: Html,
}

#[component]
pub(super) fn VerdictPanel(VerdictPanelProps { view, on_count, children }: &VerdictPanelProps) -> Html {
    let (tone, label) = match view.outcome {
        Outcome::Destroys => ("error", "Destructive"),
        Outcome::Fails => ("error", "The run fails"),
        Outcome::Replaces => ("warning", "Replaces or deletes"),
        Outcome::Unknown => ("neutral", "Cannot tell"),
        Outcome::InPlace => ("good", "Changes in place"),
        Outcome::NoChanges => ("good", "No changes"),
    };
    html! {
        <section class="verdict" aria-label="Verdict" data-tone={tone} data-outcome={view.outcome.name()}>
            <p class="outcome">{ label }</p>
            <h2>{ rich(&view.verdict) }</h2>
            if let Some(step) = &view.first_step {
                <p class="first-step"><strong>{ "First step" }</strong>{ " " }<span>{ rich(step) }</span></p>
            }
            if !view.gaps.is_empty() {
                <div class="gaps">
                    <h3 class="eyebrow">{ "Not checked" }</h3>
                    for gap in &view.gaps {
                        <GapNote gap={gap.clone()} />
                    }
                </div>
            }
            <div class="verdict-foot">
                <div class="counts">
                    for (action, count) in &view.counts {
                        { count_button(action, *count, on_count) }
                    }
                </div>
                <div class="actions">{ children.clone() }</div>
            </div>
        </section>
    }
}

fn count_button(action: &str, count: usize, on_count: &Callback<String>) -> Html {
    let chosen = action.to_owned();
    let onclick = on_count.reform(move |_| chosen.clone());
    html! {
        <button type="button" data-action={action.to_owned()} title="List these changes" {onclick}>
            <strong>{ number(count) }</strong>{ " " }{ action_label(action) }
        </button>
    }
}

#[derive(Properties, PartialEq)]
pub(super) struct GapNoteProps {
    pub(super) gap: Gap,
}

/// What is missing, and the command that makes it.
#[component]
pub(super) fn GapNote(GapNoteProps { gap }: &GapNoteProps) -> Html {
    html! {
        <>
            { paragraph(&gap.text) }
            if let Some(command) = &gap.command {
                <CodeBlock code={command.to_string()} />
            }
        </>
    }
}

#[derive(Properties, PartialEq)]
pub(super) struct ComparisonPanelProps {
    pub(super) comparison: Comparison,
}

#[component]
pub(super) fn ComparisonPanel(ComparisonPanelProps { comparison }: &ComparisonPanelProps) -> Html {
    html! {
        <section class="panel comparison">
            <h2>{ "Did it work?" }</h2>
            <div class="groups">
                { headline_group("good", "cleared", &comparison.cleared) }
                { headline_group("warning", "remaining", &comparison.remaining) }
                { headline_group("error", "new", &comparison.new) }
            </div>
        </section>
    }
}

fn headline_group(tone: &'static str, label: &str, headlines: &Clipped<Rich>) -> Html {
    let count = total(headlines);
    let label = format!("{} {label}", number(count));
    html! {
        <div>
            if count == 0 {
                <Badge tone="neutral" {label} />
            } else {
                <Badge {tone} {label} />
                { bullets(&headlines.items, headlines.more) }
            }
        </div>
    }
}
