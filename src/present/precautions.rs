//! Numbers the texts of one diff row that are hidden as a precaution, so that the row still shows which are equal.

use foldhash::HashMap;

use crate::diagnosis::Ticket;
use crate::report::rich::{Rich, Style, TextRun, push};
use crate::sealed::MASK;

/// While two values are compared and cut, each hidden text is one character of this private-use plane.
const FIRST_STAND_IN: usize = 0x10_0000;

#[derive(Default)]
pub(super) struct Precautions {
    tickets: Vec<Ticket>,
    places: HashMap<Ticket, usize>,
}

impl Precautions {
    pub(super) fn stand_in(&mut self, ticket: Ticket) -> String {
        let place = *self.places.entry(ticket).or_insert_with(|| {
            self.tickets.push(ticket);
            self.tickets.len() - 1
        });
        let stand_in = u32::try_from(FIRST_STAND_IN + place).ok().and_then(char::from_u32);
        stand_in.map_or_else(|| MASK.to_owned(), String::from)
    }

    /// With a label such as `[hidden 1]` for each stand-in.
    pub(super) fn labelled(&self, rich: Rich) -> Rich {
        if self.tickets.is_empty() {
            return rich;
        }
        let mut labelled = Rich::new();
        for TextRun(style, text) in rich {
            if style == Style::Chip {
                labelled.push(TextRun(style, text));
                continue;
            }
            for letter in text.chars() {
                let place = (letter as usize).wrapping_sub(FIRST_STAND_IN);
                match self.tickets.get(place) {
                    Some(&ticket) => labelled.push(TextRun(Style::Hidden(ticket), format!("[hidden {}]", place + 1))),
                    None => push(&mut labelled, style, letter.encode_utf8(&mut [0; 4])),
                }
            }
        }
        labelled
    }
}
