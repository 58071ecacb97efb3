//! A view as a plain document, which the Markdown and the terminal both spell out.

use super::view::{Card, ChangePage, Clipped, Evidence, Finding, Fix, Gap, Rich, Run, Step, Style, View};
use super::wire::{Outcome, Severity};

pub enum Block {
    Verdict(Outcome, Rich),
    /// Opens a part of the document. A long document is cut only between parts.
    Heading(Option<Severity>, Rich),
    /// With a label such as "Why", which may be empty.
    Paragraph(&'static str, Rich),
    /// Items with their depth.
    List(Vec<(usize, Rich)>),
    Code {
        language: String,
        code: String,
    },
    /// Detail that may be hidden behind its title.
    Fold(String, Vec<Block>),
}

const UNFOLDED_ITEMS: usize = 8;

/// The verdict, each card, the plan and the changes.
pub fn outline(view: &View, changes: &ChangePage) -> Vec<Block> {
    let mut blocks = vec![Block::Verdict(view.outcome, view.verdict.clone())];
    let counts: Vec<_> = view.counts.iter().map(|(action, number)| format!("{number} {action}")).collect();
    blocks.push(Block::Paragraph("Changes", words(counts.join(", "))));
    blocks.push(Block::Paragraph("First step", view.first_step.clone().unwrap_or_default()));
    for file in &view.files {
        let name = [Run(Style::Code, file.name.clone()), Run(Style::Plain, ": ".to_owned())];
        blocks.extend(file.problem.iter().flat_map(|problem| gap("Not used", &name, problem)));
        blocks.extend(file.note.iter().map(|note| Block::Paragraph("Note", [&name[..], note].concat())));
    }
    blocks.extend(view.gaps.iter().flat_map(|missing| gap("Not checked", &[], missing)));
    // With one card, the plan would only repeat its fix.
    let planned = view.cards.items.len() == 1 && !view.plan.items.is_empty();
    blocks.extend(view.cards.items.iter().flat_map(|one| card(one, planned)));
    blocks.extend(more(view.cards.more, "more findings are in the JSON report").map(|line| Block::Paragraph("", line)));
    blocks.extend(plan(&view.plan));
    blocks.extend(view.cards.items.iter().filter(|_| planned).flat_map(other_ways));
    if changes.total > 0 {
        let rows = changes.rows.iter().map(|row| {
            let summary = if row.summary.is_empty() { Vec::new() } else { [words(": "), row.summary.clone()].concat() };
            (0, [words(format!("{} ", row.action)), named(&row.resource), summary].concat())
        });
        let rest = more(changes.total - changes.rows.len(), "more").map(|line| (0, line));
        blocks.extend([Block::Heading(None, words("All changes")), folded("changes", rows.chain(rest).collect())]);
    }
    blocks.retain(|block| !matches!(block, Block::Paragraph(_, text) if super::view::plain(text).is_empty()));
    blocks
}

fn card(card: &Card, planned: bool) -> Vec<Block> {
    let mut blocks = vec![Block::Heading(Some(card.severity), card.headline.clone())];
    blocks.extend(finding(&card.cause));
    for attached in &card.attached.items {
        blocks.push(Block::Paragraph("Also", [attached.headline.clone(), words(".")].concat()));
        blocks.extend(finding(attached));
    }
    blocks.extend(more(card.attached.more, "more are in the JSON report").map(|line| Block::Paragraph("", line)));
    if !card.chain.items.is_empty() {
        let links = card.chain.items.iter().map(|link| {
            let inferred = if link.inferred { " (inferred)" } else { "" };
            (link.depth, [named(&link.resource), words(": "), link.how.clone(), words(inferred)].concat())
        });
        let links = links.chain(more(card.chain.more, "more").map(|line| (0, line)));
        blocks
            .extend([Block::Paragraph("Affected", words("from the cause down")), folded("resources", links.collect())]);
    }
    if let Some(best) = card.fixes.first().filter(|_| !planned) {
        blocks.extend(fix("Fix", best).into_iter().chain(other_ways(card)));
    }
    blocks
}

fn other_ways(card: &Card) -> Option<Block> {
    let others: Vec<_> = card.fixes.iter().skip(1).flat_map(|other| fix("Or", other)).collect();
    (!others.is_empty()).then(|| Block::Fold("Other ways".to_owned(), others))
}

fn finding(finding: &Finding) -> Vec<Block> {
    let addresses = finding.resources.items.iter().map(|resource| vec![Run(Style::Code, resource.address.clone())]);
    let addresses: Vec<_> = addresses.chain(more(finding.resources.more, "more")).map(|line| (0, line)).collect();
    let evidence: Vec<_> = finding.evidence.iter().flat_map(evidence_lines).collect();
    let confidence = [words(format!("{}: ", finding.confidence.name())), finding.confidence_reason.clone()].concat();
    let mut blocks = Vec::from_iter((!addresses.is_empty()).then(|| folded("resources", addresses)));
    blocks.extend([
        Block::Paragraph("What happens", finding.effect.clone()),
        Block::Paragraph("Why", finding.why.clone()),
    ]);
    blocks.extend((!evidence.is_empty()).then(|| folded("lines of evidence", evidence)));
    blocks.extend(finding.url.iter().map(|url| Block::Paragraph("Bug report", vec![Run(Style::Code, url.clone())])));
    let rule = [words(". Rule: "), vec![Run(Style::Code, finding.rule.clone())]].concat();
    blocks.push(Block::Paragraph("Confidence", [confidence, rule].concat()));
    blocks
}

/// Each line with its depth.
pub fn evidence_lines(evidence: &Evidence) -> Vec<(usize, Rich)> {
    match evidence {
        Evidence::Note(note) => vec![(0, note.clone())],
        Evidence::Message(message) => vec![(0, vec![Run(Style::Code, message.clone())])],
        Evidence::List { title, items } => {
            let below = items.items.iter().cloned().chain(more(items.more, "more")).map(|item| (1, item));
            [(0, title.clone())].into_iter().chain(below).collect()
        }
        Evidence::Diff(diff) => {
            let rows = diff.rows.items.iter().map(|row| {
                let path = vec![Run(Style::Code, row.path.clone()), Run(Style::Plain, ": ".to_owned())];
                let same = row.label == "matches" && row.before == row.after;
                let after = if same { Vec::new() } else { [words(" → "), value(&row.after)].concat() };
                [path, value(&row.before), after, words(format!(" ({})", row.label))].concat()
            });
            rows.chain(more(diff.rows.more, "more rows")).map(|line| (0, line)).collect()
        }
    }
}

fn value(value: &Rich) -> Rich {
    match value[..] {
        [Run(Style::Chip, _)] => value.clone(),
        _ => vec![Run(Style::Code, super::view::plain(value))],
    }
}

fn fix(label: &'static str, fix: &Fix) -> Vec<Block> {
    let title = [fix.title.clone(), words(format!(" (risk: {}).", fix.risk.label()))].concat();
    let mut blocks = vec![Block::Paragraph(label, title), Block::Paragraph("", fix.caution.clone())];
    let mut steps: Vec<_> = fix.steps.items.iter().flat_map(step).collect();
    steps.extend(more(fix.steps.more, "more steps are in the JSON report").map(|line| Block::Paragraph("", line)));
    if fix.steps.items.len() > UNFOLDED_ITEMS {
        steps = vec![Block::Fold(format!("{} steps", fix.steps.items.len() + fix.steps.more), steps)];
    }
    blocks.extend(steps);
    blocks.extend([Block::Paragraph("Expect", fix.expect.clone()), Block::Paragraph("Way back", fix.undo.clone())]);
    blocks.retain(|block| !matches!(block, Block::Paragraph(_, text) if text.is_empty()));
    blocks
}

fn step(step: &Step) -> impl Iterator<Item = Block> {
    let code = step.snippet.clone().map(|snippet| Block::Code { language: snippet.language, code: snippet.code });
    (!step.text.is_empty()).then(|| Block::Paragraph("", step.text.clone())).into_iter().chain(code)
}

fn plan(plan: &Clipped<Fix>) -> Vec<Block> {
    let steps = plan.items.iter().zip(1..).flat_map(|(step, number)| {
        fix("Step", &Fix { title: [words(format!("{number}. ")), step.title.clone()].concat(), ..step.clone() })
    });
    let rest = more(plan.more, "more steps").map(|line| Block::Paragraph("", line));
    let heading = (!plan.items.is_empty()).then(|| Block::Heading(None, words("What to do, in order")));
    heading.into_iter().chain(steps).chain(rest).collect()
}

fn gap(label: &'static str, lead: &[Run], gap: &Gap) -> Vec<Block> {
    let command = gap.command.clone().map(|code| Block::Code { language: "sh".to_owned(), code });
    [Block::Paragraph(label, [lead, &gap.text].concat())].into_iter().chain(command).collect()
}

fn folded(what: &str, items: Vec<(usize, Rich)>) -> Block {
    match items.len() {
        ..=UNFOLDED_ITEMS => Block::List(items),
        _ => Block::Fold(format!("List of {what}"), vec![Block::List(items)]),
    }
}

fn named(resource: &super::view::Resource) -> Rich {
    let mut rich = vec![Run(Style::Code, resource.name.clone())];
    // A Terraform address says its type already.
    if !resource.name.contains(&resource.kind) {
        rich.extend([words(" ("), vec![Run(Style::Code, resource.kind.clone())], words(")")].concat());
    }
    rich
}

fn more(number: usize, what: &str) -> Option<Rich> {
    (number > 0).then(|| words(format!("… and {number} {what}")))
}

fn words(text: impl Into<String>) -> Rich {
    vec![Run(Style::Plain, text.into())]
}

/// Spells out the characters that would move a cursor, start a terminal escape or reverse the text.
pub fn printable(text: &str, keep_lines: bool) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\n' | '\t' if keep_lines => safe.push(letter),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => safe.extend(letter.escape_unicode()),
            _ if letter.is_control() => safe.extend(letter.escape_default()),
            _ => safe.push(letter),
        }
    }
    safe
}
