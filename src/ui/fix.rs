//! A fix with its steps, and the plan that orders all of them.

use whyreplace::report::view::{Clipped, Fix, Rich, Step};
use whyreplace::report::wire::Risk;
use yew::prelude::*;

use super::fold::{Start, fold};
use super::text::{badge, element, more, rich, runs, snippet, words};

/// The recommended fix in full, and the others folded.
pub(super) fn recommended(fixes: &[Fix]) -> Html {
    let Some((first, others)) = fixes.split_first() else { return Html::default() };
    let alternative = |fix| fold("alternative", Start::Closed, title("span", fix), body(fix));
    let others = match others {
        [] => Html::default(),
        _ => element(
            "div",
            "alternatives",
            [words("h4", "eyebrow", "Other options")].into_iter().chain(others.iter().map(alternative)),
        ),
    };
    element("div", "remedy", [words("h4", "eyebrow", "Recommended fix"), title("p", first), body(first), others])
}

pub(super) fn plan(plan: &Clipped<Fix>) -> Html {
    let stages = plan.items.iter().map(|fix| element("li", "", [title("p", fix), body(fix)]));
    Html::from_iter([element("ol", "plan", stages), more(plan.more)])
}

fn title(tag: &'static str, fix: &Fix) -> Html {
    let tone = match fix.risk {
        Risk::Safe => "good",
        Risk::Care => "warning",
        Risk::Downtime | Risk::Destructive => "error",
    };
    element(tag, "fix-title", [runs(&fix.title), " ".into(), badge(tone, fix.risk.label())])
}

fn body(fix: &Fix) -> Html {
    let steps = match fix.steps.items.as_slice() {
        [] => Html::default(),
        [only] => step("div", only),
        steps => element("ol", "steps", steps.iter().map(|one| step("li", one))),
    };
    let caution = rich("p", "caution", &fix.caution);
    let after = [labelled("To confirm", &fix.expect), labelled("To undo", &fix.undo)];
    element("div", "fix", [caution, steps, more(fix.steps.more)].into_iter().chain(after))
}

fn step(tag: &'static str, step: &Step) -> Html {
    let code = step.snippet.as_ref().map(|given| snippet(&given.code)).unwrap_or_default();
    element(tag, "step", [rich("p", "", &step.text), code])
}

fn labelled(label: &str, text: &Rich) -> Html {
    if text.is_empty() {
        return Html::default();
    }
    element("p", "after-fix", [words("strong", "", label), " ".into(), runs(text)])
}
