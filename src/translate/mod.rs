//! Puts the real names back into a reply that was made from a bundle.

mod json;
mod lines;
mod shell;
mod ticket;
mod words;

use std::collections::BTreeSet;

use itertools::Itertools;

use self::words::Restorer;
use crate::report::Shell;
use crate::report::stand_ins::{EMPTY_LIST, FOR_POWERSHELL, NO_ID, ids_in};
use crate::report::view::Translation;
use crate::share::NameList;

/// Of the reply, and of the list.
pub const MAX_REPLY_BYTES: usize = 64 << 20;
const MAX_NAMED: usize = 10;
/// What a bundle leaves out, as a reply spells it.
const PLACEHOLDERS: [&str; 8] =
    ["<id>", "<value", "<file", "<message>", "<version>", "YOUR_VALUE", "YOUR_ADDRESS", "SECRET_VALUE"];

/// The error is whole sentences.
pub fn translate(reply: &str, list: &str) -> Result<Translation, String> {
    if reply.len().max(list.len()) > MAX_REPLY_BYTES {
        return Err(format!("A reply or a list can have at most {} MB.", MAX_REPLY_BYTES >> 20));
    }
    if list.trim() == EMPTY_LIST.trim() {
        return match ids_in(&ticket::unspaced(reply)).first() {
            Some(id) => Err(format!("The list is another bundle's: that one kept its names, and {id} did not.")),
            None => Ok(Translation { text: ticket::unquoted(reply), remarks: Vec::new() }),
        };
    }
    let list = NameList::read(list).ok_or(
        "The list holds no stand-ins. Give the file that `share --names-out` or the page saved with the bundle.",
    )?;
    if reply.trim().is_empty() {
        return Err("The reply is empty.".to_owned());
    }
    if reply.contains("\"whyreplaceBundle\"") {
        return Err("This is a bundle. Give the reply that was made from it.".to_owned());
    }
    let reply = ticket::unquoted(reply);
    let unspaced = ticket::unspaced(&reply);
    let is_tied = check_tie(&ids_in(&unspaced), list.id.as_deref())?;

    let shell = if unspaced.contains(&ticket::unspaced(FOR_POWERSHELL)) { Shell::PowerShell } else { Shell::Posix };
    let mut restorer = Restorer::new(&list);
    let text = json::translate(&reply, shell, &mut restorer);
    if !is_tied && !restorer.unknown.is_empty() {
        return Err(format!(
            "The list seems to be another bundle's: it lacks {}, which the reply has.",
            named(&restorer.unknown)
        ));
    }
    let mut remarks = remarks(&restorer, &unspaced, is_tied);
    if shell == Shell::PowerShell && list.words.values().any(|real| real.contains('"')) {
        remarks.push("A name holds a double quote, which needs PowerShell 7.3 or later.".to_owned());
    }
    Ok(Translation { text, remarks })
}

/// Whether the two are known to belong together. The error says that they do not.
fn check_tie(of_reply: &[String], of_list: Option<&str>) -> Result<bool, String> {
    let own = of_list.unwrap_or(NO_ID);
    let Some(other) = of_reply.iter().find(|id| *id != own) else {
        return Ok(of_list.is_some() && !of_reply.is_empty());
    };
    let describe = |id: &str| if id == NO_ID { "a bundle of an earlier release".to_owned() } else { id.to_owned() };
    let (own_bundle, other_bundle) = (describe(own), describe(other));
    Err(if of_reply.iter().any(|id| id == own) {
        format!(
            "The reply is about {other_bundle} as well as {own_bundle}, and one stand-in means another name in each. \
             Translate a reply to one bundle at a time."
        )
    } else {
        format!(
            "The list is another bundle's: it was saved with {own_bundle}, and the reply was made from \
             {other_bundle}. Give the list that was saved with that one, or hand over a new bundle."
        )
    })
}

fn remarks(restorer: &Restorer<'_>, unspaced_reply: &str, is_tied: bool) -> Vec<String> {
    let mut remarks = Vec::new();
    if restorer.restored == 0 {
        remarks.push("No name was put back.".to_owned());
    } else if !is_tied {
        remarks.push("The reply names no bundle id, so nothing shows that this is its list. Check the names.".into());
    }
    if !restorer.unknown.is_empty() {
        remarks.push(format!("Not restored, since the list lacks them: {}.", named(&restorer.unknown)));
    }
    if !restorer.withheld.is_empty() {
        remarks.push(format!(
            "Not restored, since they are cut short, hold a secret or cannot stand there in code: {}.",
            named(&restorer.withheld)
        ));
    }
    let placeholders = PLACEHOLDERS.iter().filter(|placeholder| unspaced_reply.contains(**placeholder));
    let closed = |start: &&str| {
        if start.starts_with('<') && !start.ends_with('>') { format!("{start}>") } else { (*start).to_owned() }
    };
    let placeholders = placeholders.map(closed).join(", ");
    if !placeholders.is_empty() {
        remarks.push(format!(
            "Not restored, since neither the bundle nor the list has values or ids: {placeholders}. Fill in those \
             that a step needs; a diagnosis of your own files shows them."
        ));
    }
    remarks
}

fn named(stand_ins: &BTreeSet<String>) -> String {
    let first = stand_ins.iter().take(MAX_NAMED).join(", ");
    match stand_ins.len().saturating_sub(MAX_NAMED) {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
