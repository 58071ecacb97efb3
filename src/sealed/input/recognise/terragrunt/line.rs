//! One line of Terragrunt's log, in any of its formats.

use std::borrow::Cow;

use serde::Deserialize;

use crate::sealed::input::decode::Prefixed;

pub(super) struct LogLine<'a> {
    /// Its folder. A run of one unit names none.
    pub(super) unit: Option<Cow<'a, str>>,
    pub(super) speaker: Speaker,
    pub(super) text: Cow<'a, str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Speaker {
    /// Terraform or OpenTofu, on standard output.
    Engine,
    /// The same on standard error, or while it initialises.
    EngineAside,
    Terragrunt,
    TerragruntError,
}

#[derive(Deserialize)]
struct JsonLine {
    level: String,
    msg: String,
    #[serde(rename = "working-dir")]
    working_dir: Option<String>,
    prefix: Option<String>,
}

impl<'a> LogLine<'a> {
    /// `None` for a line without Terragrunt's frame: the rest of a message, or another program's output.
    pub(super) fn parse(line: &Prefixed<'a>) -> Option<Self> {
        Self::json(line.text)
            .or_else(|| Self::key_value(line.text))
            .or_else(|| Self::on_old_terminal(line.text))
            .or_else(|| Self::pretty(line))
    }

    fn json(text: &str) -> Option<Self> {
        if !text.starts_with('{') || !text.contains("\"msg\"") {
            return None;
        }
        let JsonLine { level, msg, working_dir, prefix } = serde_json::from_str(text).ok()?;
        Some(Self { unit: working_dir.or(prefix).map(Cow::Owned), speaker: speaker_at(&level), text: msg.into() })
    }

    /// `time=… level=stdout prefix=unit tf-path=tofu msg=…`
    fn key_value(text: &'a str) -> Option<Self> {
        let (fields, message) = text.strip_prefix("time=")?.split_once(" msg=")?;
        let field = |key| fields.split(' ').find_map(|field| field.strip_prefix(key));
        let speaker = speaker_at(field("level=")?);
        Some(match field("prefix=") {
            Some(unit) => Self { unit: Some(unit.into()), speaker, text: message.into() },
            None => Self::with_unit_last(speaker, message),
        })
    }

    /// `ERRO[0003] …`
    fn on_old_terminal(text: &'a str) -> Option<Self> {
        let (level, rest) = text.split_once('[')?;
        let speaker = match level {
            "ERRO" => Speaker::TerragruntError,
            "INFO" | "WARN" | "DEBU" => Speaker::Terragrunt,
            _ => return None,
        };
        Some(Self::with_unit_last(speaker, rest.split_once("] ")?.1))
    }

    /// Older releases end a message with `prefix=[unit]`.
    fn with_unit_last(speaker: Speaker, message: &'a str) -> Self {
        match message.trim_end().strip_suffix(']').and_then(|rest| rest.rsplit_once(" prefix=[")) {
            Some((text, unit)) => Self { unit: Some(unit.into()), speaker, text: text.into() },
            None => Self { unit: None, speaker, text: message.into() },
        }
    }

    /// `12:00:00.000 STDOUT [unit] tofu: …`, or only `[unit] …` as older releases write it.
    fn pretty(line: &Prefixed<'a>) -> Option<Self> {
        let Some(level) = line.level else {
            let (unit, text) = split_unit(line.text).filter(|(unit, _)| is_path(unit))?;
            return Some(Self { unit: Some(unit.into()), speaker: Speaker::Engine, text: text.into() });
        };
        let message = line.text.trim_start();
        let (unit, message) = split_unit(message).map_or((None, message), |(unit, rest)| (Some(unit.into()), rest));
        let speaker = speaker_at(level);
        Some(match after_engine_name(message) {
            Some(text) if speaker == Speaker::Engine => Self { unit, speaker, text: text.into() },
            Some(text) => Self { unit, speaker: Speaker::EngineAside, text: text.into() },
            None => Self { unit, speaker, text: message.into() },
        })
    }
}

/// Whether the line has the name of the engine's program where only Terragrunt puts it.
pub(super) fn names_engine(line: &Prefixed<'_>) -> bool {
    let message = line.text.trim_start();
    let message = split_unit(message).map_or(message, |(_, rest)| rest);
    let is_structured = message.starts_with("time=") || message.starts_with('{');
    (line.level.is_some() && after_engine_name(message).is_some()) || (is_structured && message.contains("tf-path"))
}

fn speaker_at(level: &str) -> Speaker {
    match level.to_ascii_lowercase().as_str() {
        "stdout" => Speaker::Engine,
        "stderr" => Speaker::EngineAside,
        "error" => Speaker::TerragruntError,
        _ => Speaker::Terragrunt,
    }
}

pub(super) fn split_unit(text: &str) -> Option<(&str, &str)> {
    let (unit, rest) = text.strip_prefix('[')?.split_once(']')?;
    if rest.is_empty() { Some((unit, rest)) } else { Some((unit, rest.strip_prefix(' ')?)) }
}

fn is_path(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "/\\:._-@+~".contains(letter))
}

/// After `tofu: ` or `terraform-1.9: `, but not after an address such as `terraform_data.a: `.
fn after_engine_name(message: &str) -> Option<&str> {
    let (program, text) = message.split_once(':')?;
    let is_engine = ["terraform", "tofu", "opentofu"].iter().any(|name| program.starts_with(name));
    if !is_engine || program.contains([' ', '_']) {
        return None;
    }
    Some(text.strip_prefix(' ').unwrap_or(text))
}
