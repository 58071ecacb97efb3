//! Spells a diagnosis out for a terminal.

use clap::builder::styling::{AnsiColor, Style as Look};
use whyreplace::report::outline::{Block, printable};
use whyreplace::report::view::{Rich, Run, Style};
use whyreplace::report::wire::{Outcome, Severity};

const BOLD: Look = Look::new().bold();
const CODE: Look = AnsiColor::Cyan.on_default();

pub(crate) fn text(blocks: &[Block]) -> String {
    blocks.iter().map(block).collect()
}

fn block(part: &Block) -> String {
    match part {
        Block::Verdict(outcome, text) => {
            let look = match outcome {
                Outcome::Destroys | Outcome::Fails => AnsiColor::Red,
                Outcome::Replaces | Outcome::Unknown => AnsiColor::Yellow,
                Outcome::InPlace | Outcome::NoChanges => AnsiColor::Green,
            };
            format!("{} {}\n", label(look, &outcome.name().to_uppercase()), inline(text))
        }
        Block::Heading(Some(severity), text) => {
            let look = match severity {
                Severity::Error => AnsiColor::Red,
                Severity::Warning => AnsiColor::Yellow,
                Severity::Info => AnsiColor::Blue,
            };
            format!("\n{} {}\n", label(look, severity.name()), inline(text))
        }
        Block::Heading(None, text) => format!("\n{BOLD}{}{BOLD:#}\n", inline(text)),
        Block::Paragraph("", text) => format!("    {}\n", inline(text)),
        Block::Paragraph("Step", text) => format!("  {}\n", inline(text)),
        Block::Paragraph(name, text) => format!("  {BOLD}{name}:{BOLD:#} {}\n", inline(text)),
        Block::List(items) => {
            items.iter().map(|(depth, text)| format!("    {}- {}\n", "  ".repeat(*depth), inline(text))).collect()
        }
        Block::Code { code, .. } => {
            printable(code, true).lines().map(|line| format!("      {CODE}{line}{CODE:#}\n")).collect()
        }
        Block::Fold(_, inside) => self::text(inside),
    }
}

fn label(colour: AnsiColor, word: &str) -> String {
    let look = colour.on_default().bold();
    format!("{look}{word}:{look:#}")
}

pub(crate) fn inline(rich: &Rich) -> String {
    let runs = rich.iter().map(|Run(style, text)| match (style, printable(text, false)) {
        (Style::Code, text) => format!("{CODE}`{text}`{CODE:#}"),
        (Style::Chip, text) => format!("({text})"),
        (Style::Plain | Style::Marked, text) => text,
    });
    runs.collect()
}
