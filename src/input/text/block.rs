//! One step as `--diff` prints it: a header, the resource's identity, and its properties.

use super::properties::Properties;
use super::{Lines, column, is_type};
use crate::input::pulumi::Op;
use crate::model::pulumi::Urn;

pub(super) struct Block<'a> {
    pub(super) op: Op,
    pub(super) kind: &'a str,
    pub(super) urn: Option<&'a str>,
    pub(super) id: Option<&'a str>,
    /// The old reference and the new.
    pub(super) providers: Option<(&'a str, &'a str)>,
    pub(super) protected: bool,
    pub(super) retains: bool,
    pub(super) properties: Properties,
    /// What stands under `--outputs:--`.
    pub(super) outputs: Properties,
}

impl<'a> Block<'a> {
    /// The block that starts at `first`. An excerpt may start below the header, at the id or the URN.
    pub(super) fn read(first: &'a str, lines: &mut Lines<'a>) -> Option<Self> {
        let (op, kind, after) = header(first).or_else(|| identity(first).map(|_| (Op::Update, "", "")))?;
        let mut block = Self {
            op,
            kind,
            urn: None,
            id: None,
            providers: None,
            protected: after.contains('🔒'),
            retains: after.contains("[retain]"),
            properties: Properties::default(),
            outputs: Properties::default(),
        };
        let mut margin = None;
        let is_identity = |line: &&str| identity(line).is_some();
        for line in Some(first).filter(is_identity).into_iter().chain(std::iter::from_fn(|| lines.next_if(is_identity)))
        {
            margin = Some(column(line, line.trim_start()));
            block.note(line);
        }
        block.properties = Properties::read(lines, margin);
        // Outputs come when a step ends, so those at another margin are an earlier step's.
        while let Some(line) = lines.next_if(|line| line.trim() == "--outputs:--") {
            let own = column(line, line.trim_start());
            let outputs = Properties::read(lines, Some(own));
            if margin.is_none_or(|margin| margin == own || margin == 0) && block.outputs.changed.is_empty() {
                block.outputs = outputs;
            }
        }
        Some(block)
    }

    fn note(&mut self, line: &'a str) {
        match identity(line) {
            Some(("id", id)) => self.id = Some(id),
            Some(("urn", urn)) => {
                self.urn = Urn::parse(urn).map(|_| urn);
                self.kind = Urn::parse(urn).map_or(self.kind, |urn| urn.kind);
            }
            Some((_, provider)) => self.providers = Some(provider.split_once(" => ").unwrap_or((provider, provider))),
            None => {}
        }
    }

    /// A refresh prints outputs, and only they hold the id. Of the other commands, none changes outputs alone.
    pub(super) fn shows_only_outputs(&self) -> bool {
        let has_id = self.properties.old.get("id").is_some_and(|id| id.as_text().map(|id| id.as_str()) == self.id);
        has_id || self.properties.changed.is_empty() && !self.outputs.changed.is_empty()
    }
}

/// `+-aws:ec2/vpc:Vpc: (replace) 🔒` gives the step, the type and the rest.
pub(super) fn header(line: &str) -> Option<(Op, &str, &str)> {
    let (kind, rest) = line.trim_start_matches([' ', '\t', '+', '-', '~', '=', '<', '>', '*']).split_once(": (")?;
    let (op, after) = rest.split_once(')')?;
    let op = Op::named(op.trim_end_matches("[retain]"));
    let is_named = is_type(kind) || !kind.is_empty() && kind.chars().all(char::is_alphanumeric);
    (op != Op::Unknown && is_named).then_some((op, kind, if after.is_empty() { rest } else { after }))
}

/// `[id=…]`, `[urn=…]`, `[provider=…]` or `[provider: … => …]`.
fn identity(line: &str) -> Option<(&str, &str)> {
    let inner = line.trim_start_matches([' ', '\t', '~']).trim_end().strip_prefix('[')?.strip_suffix(']')?;
    let (key, value) = inner.strip_prefix("provider: ").map(|value| ("provider", value)).or(inner.split_once('='))?;
    ["id", "urn", "provider"].contains(&key).then_some((key, value))
}
