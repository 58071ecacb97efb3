//! A fix with its steps, and the plan that orders all of them.

use whyreplace::report::view::{Fix, SpelledStep, View};
use whyreplace::report::wire::Risk;
use yew::prelude::*;

use super::by_identity::ByIdentity;
use super::controls::{Badge, CodeBlock};
use super::fold::Fold;
use super::text::{and_more, paragraph, rich};

#[derive(Properties, PartialEq)]
pub(super) struct RemedyProps {
    pub(super) fixes: Vec<Fix>,
}

/// The recommended fix in full, and the others folded.
#[component]
pub(super) fn Remedy(RemedyProps { fixes }: &RemedyProps) -> Html {
    let Some((recommended, others)) = fixes.split_first() else { return Html::default() };
    html! {
        <div class="remedy">
            <h4 class="eyebrow">{ "Recommended fix" }</h4>
            <p class="fix-title">{ title(recommended) }</p>
            { instructions(recommended) }
            if !others.is_empty() {
                <div class="alternatives">
                    <h4 class="eyebrow">{ "Other options" }</h4>
                    for fix in others {
                        <Fold class="alternative" summary={html! { <span class="fix-title">{ title(fix) }</span> }}>
                            { instructions(fix) }
                        </Fold>
                    }
                </div>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub(super) struct OrderedPlanProps {
    pub(super) view: ByIdentity<View>,
}

#[component]
pub(super) fn OrderedPlan(OrderedPlanProps { view }: &OrderedPlanProps) -> Html {
    html! {
        <>
            <ol class="plan">
                for fix in &view.plan.items {
                    <li>
                        <p class="fix-title">{ title(fix) }</p>
                        { instructions(fix) }
                    </li>
                }
            </ol>
            { and_more(view.plan.more) }
        </>
    }
}

fn title(fix: &Fix) -> Html {
    let tone = match fix.risk {
        Risk::Safe => "good",
        Risk::Care => "warning",
        Risk::Downtime | Risk::Destructive => "error",
    };
    html! { <>{ rich(&fix.title) }{ " " }<Badge {tone} label={fix.risk.label()} /></> }
}

fn instructions(fix: &Fix) -> Html {
    html! {
        <div class="fix">
            if !fix.caution.is_empty() {
                <p class="caution">{ rich(&fix.caution) }</p>
            }
            { steps(&fix.steps) }
            { and_more(fix.more_steps) }
            if !fix.expect.is_empty() {
                <p class="after-fix"><strong>{ "To confirm" }</strong>{ " " }{ rich(&fix.expect) }</p>
            }
            if !fix.undo.is_empty() {
                <p class="after-fix"><strong>{ "To undo" }</strong>{ " " }{ rich(&fix.undo) }</p>
            }
        </div>
    }
}

fn steps(steps: &[SpelledStep]) -> Html {
    match steps {
        [] => Html::default(),
        [only] => html! { <div class="step">{ text_and_code(only) }</div> },
        several => html! {
            <ol class="steps">
                for step in several {
                    <li class="step">{ text_and_code(step) }</li>
                }
            </ol>
        },
    }
}

fn text_and_code(step: &SpelledStep) -> Html {
    html! {
        <>
            { paragraph(&step.text) }
            if let Some(snippet) = &step.snippet {
                <CodeBlock code={snippet.code.clone()} />
            }
        </>
    }
}
