//! The line that opens a step in `--diff` output, and the type token that names a resource in any layout.

use crate::sealed::input::read::pulumi::Op;

/// The characters of the marks before a step, such as `+-` or `=>`.
pub(super) const MARK_CHARACTERS: [char; 7] = ['+', '-', '~', '=', '<', '>', '*'];

/// `+-aws:ec2/vpc:Vpc: (replace) 🔒`
pub(super) struct BlockHeader<'a> {
    pub(super) op: Op,
    pub(super) kind: &'a str,
    pub(super) protected: bool,
    pub(super) retains: bool,
}

impl<'a> BlockHeader<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        let unmarked =
            line.trim_start_matches(|letter| matches!(letter, ' ' | '\t') || MARK_CHARACTERS.contains(&letter));
        let (kind, rest) = unmarked.split_once(": (")?;
        let (op_name, after) = rest.split_once(')')?;
        let op = Op::named(op_name.trim_end_matches("[retain]"));
        let is_one_word = !kind.is_empty() && kind.chars().all(char::is_alphanumeric);
        let names_type = is_type(kind) || is_one_word;
        if op == Op::Unknown || !names_type {
            return None;
        }
        let flags = if after.is_empty() { op_name } else { after };
        Some(Self { op, kind, protected: flags.contains('🔒'), retains: flags.contains("[retain]") })
    }
}

/// `package:module:Name`. A component's may have two pieces, or four.
pub(super) fn is_type(word: &str) -> bool {
    let has_pieces = word.starts_with(char::is_alphabetic) && word.contains(':') && !word.ends_with(':');
    let is_identifier = word.starts_with("urn:") || word.starts_with("arn:");
    has_pieces && !is_identifier && word.split(':').filter(|piece| !piece.is_empty()).all(is_piece_of_type)
}

fn is_piece_of_type(piece: &str) -> bool {
    piece.starts_with(char::is_alphanumeric)
        && piece.chars().all(|letter| letter.is_alphanumeric() || "-_./@".contains(letter))
}
