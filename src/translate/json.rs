//! Translates the JSON report within a reply string by string, so that its layout stays.

use super::lines::{self, string_length};
use super::ticket;
use super::words::{Place, Restorer, has_stand_in};
use crate::report::Shell;

/// The fields that hold sentences. The others hold a name, a path or code.
const PROSE_FIELDS: [&str; 7] = ["text", "title", "confidenceReason", "evidence", "gaps", "note", "problem"];

/// Whatever is around the report is text.
pub(super) fn translate(reply: &str, shell: Shell, restorer: &mut Restorer<'_>) -> String {
    let start = reply.find("\"schemaVersion\"").and_then(|key| reply[..key].find('{'));
    let Some(start) = start else { return lines::translate(reply, shell, restorer) };
    let mut translated = lines::translate(&reply[..start], shell, restorer);
    let mut rest = &reply[start..];
    let mut field = String::new();
    let mut depth = 0_usize;
    // The code of a step, and where it goes, wait for the end of the step, which may name its language later.
    let (mut language, mut code) = (String::new(), None::<(usize, String)>);
    while let Some(at) = rest.find(['"', '{', '}']) {
        let mark = rest.as_bytes()[at];
        translated += &rest[..at];
        rest = &rest[at..];
        if mark != b'"' {
            if let Some((place, code)) = code.take() {
                translated.insert_str(place, &literal(&lines::code(&code, &language, restorer)));
            }
            translated.push(char::from(mark));
            rest = &rest[1..];
            depth = if mark == b'{' { depth + 1 } else { depth - 1 };
            if depth == 0 {
                break;
            }
            continue;
        }
        let Some(length) = string_length(&rest[1..]) else { break };
        let written = ticket::on_one_line(&rest[..=length]);
        let Ok(text) = serde_json::from_str::<String>(&written) else { break };
        rest = &rest[length + 1..];
        let mut real = text.clone();
        if rest.trim_start().starts_with(':') {
            field.clone_from(&text);
        } else if field == "language" {
            language.clone_from(&text);
        } else if field == "code" && has_stand_in(&text) {
            code = Some((translated.len(), text));
            continue;
        } else if PROSE_FIELDS.contains(&field.as_str()) {
            real = lines::prose(&lines::without_advice(&text), shell, false, restorer);
        } else {
            real = restorer.restore(&text, Place::Raw);
        }
        translated += &if real == text { written } else { literal(&real) };
    }
    if let Some((place, code)) = code {
        translated.insert_str(place, &literal(&lines::code(&code, &language, restorer)));
    }
    translated + &lines::translate(rest, shell, restorer)
}

fn literal(text: &str) -> String {
    crate::share::with_visible_characters(&serde_json::Value::from(text).to_string())
}
