//! One cause: what follows from it, the evidence, and the fix.

use whyreplace::report::view::{Card, ChainLink, Clipped, Evidence, Finding, View};
use whyreplace::report::wire::Severity;
use yew::prelude::*;

use super::diff::diff;
use super::fold::{Fold, Start, fold};
use super::text::{badge, bullets, counted, element, more, name_and_kind, resource, rich, runs, words};
use super::{Shared, fix, rule};

/// Longer lists fold after this many items.
const SHOWN_RESOURCES: usize = 3;
const SHOWN_LINKS: usize = 8;
const OPEN_ATTACHED: usize = 3;

pub(super) fn card(view: &Shared<View>, index: usize, start: Start) -> Html {
    let card = &view.cards.items[index];
    let summary = heading("h3", card.severity, runs(&card.headline));
    html! {
        <Fold class="card" rule={card.cause.rule.clone()} {start} {summary}><Content view={view.clone()} {index} /></Fold>
    }
}

#[derive(Properties, PartialEq)]
struct Props {
    view: Shared<View>,
    index: usize,
}

/// A component, so that a closed card costs nothing.
#[component]
fn Content(Props { view, index }: &Props) -> Html {
    let Some(card) = view.cards.items.get(*index) else { return Html::default() };
    let attached = card.attached.items.iter().enumerate().map(|(index, finding)| attached(index, finding));
    let explanation = [body(&card.cause), chain(&card.chain), attached.collect(), more(card.attached.more)];
    Html::from_iter([
        element("div", "card-body", [element("div", "explanation", explanation), fix::recommended(&card.fixes)]),
        element("div", "card-foot", rules_of(card).into_iter().map(rule::folded)),
    ])
}

fn attached(index: usize, finding: &Finding) -> Html {
    let start = if finding.severity == Severity::Error && index < OPEN_ATTACHED { Start::Open } else { Start::Closed };
    let summary = heading("h4", finding.severity, runs(&finding.headline));
    html! { <Fold class="attached" rule={finding.rule.clone()} {start} {summary}>{ body(finding) }</Fold> }
}

fn heading(tag: &'static str, severity: Severity, text: Html) -> Html {
    element(tag, "headline", [badge(severity.name(), severity.name()), " ".into(), element("span", "", [text])])
}

fn rules_of(card: &Card) -> Vec<&str> {
    let mut rules = vec![card.cause.rule.as_str()];
    let attached = card.attached.items.iter().map(|finding| finding.rule.as_str());
    for rule in attached.chain(card.chain.items.iter().map(|link| link.rule.as_str())) {
        if !rules.contains(&rule) {
            rules.push(rule);
        }
    }
    rules
}

fn body(finding: &Finding) -> Html {
    let resources = finding.resources.items.iter().map(|one| resource("li", one)).collect();
    let confidence = [words("strong", "", finding.confidence.name()), " ".into(), runs(&finding.confidence_reason)];
    let report = finding.url.clone().map(|href| {
        html! { <p><a {href} target="_blank" rel="noreferrer">{ "Read the public bug report" }</a></p> }
    });
    Html::from_iter([
        partly_folded("resources", resources, finding.resources.more, SHOWN_RESOURCES),
        rich("p", "effect", &finding.effect),
        rich("p", "", &finding.why),
        finding.evidence.iter().map(evidence).collect(),
        report.unwrap_or_default(),
        element("p", "confidence", confidence),
    ])
}

fn evidence(evidence: &Evidence) -> Html {
    match evidence {
        Evidence::Note(note) => rich("p", "", note),
        Evidence::List { title, items } => element("div", "", [rich("p", "", title), bullets(items)]),
        Evidence::Diff(rows) => diff(rows),
        Evidence::Message(message) => words("pre", "message", message),
    }
}

fn chain(chain: &Clipped<ChainLink>) -> Html {
    if chain.items.is_empty() {
        return Html::default();
    }
    let title = words("h4", "eyebrow", "What this cause reaches");
    let links = chain.items.iter().map(link).collect();
    element("div", "", [title, partly_folded("chain", links, chain.more, SHOWN_LINKS)])
}

fn link(link: &ChainLink) -> Html {
    /// The style sheet indents no further.
    const DEEPEST: usize = 6;
    html! {
        <li data-rule={link.rule.clone()} data-depth={link.depth.min(DEEPEST).to_string()}>
            { name_and_kind(&link.resource) }
            { " " }
            { rich("span", "how", &link.how) }
            { if link.inferred { words("span", "chip", "inferred") } else { Html::default() } }
        </li>
    }
}

fn partly_folded(class: &'static str, mut items: Vec<Html>, left_out: usize, shown: usize) -> Html {
    if items.is_empty() {
        return Html::default();
    }
    // A fold of one item would take as much room as the item.
    if items.len() <= shown + 1 {
        return Html::from_iter([element("ul", class, items), more(left_out)]);
    }
    let rest = items.split_off(shown);
    let summary = Html::from(counted(rest.len() + left_out, "more", "more"));
    let rest = Html::from_iter([element("ul", class, rest), more(left_out)]);
    Html::from_iter([element("ul", class, items), fold("rest", Start::Closed, summary, rest)])
}
