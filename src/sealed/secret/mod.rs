//! Decides what is secret, and is the only way for text from a file to reach an output.
//!
//! File text lives in the model as [`FileText`]. A finding can hold it only as a [`Quote`], which
//! cannot be read; a [`Masker`] turns a quote into [`Shown`], with every copy of every secret hidden.

mod api_tokens;
mod assignments;
mod base64;
pub(crate) mod chunks;
mod commands;
mod containers;
mod english;
mod escapes;
mod file_text;
mod folded;
mod gatherer;
mod handle;
mod hidden;
mod json_tokens;
mod key_role;
mod key_words;
mod keys;
mod looks;
mod masker;
mod names;
mod neighbours;
mod originals;
mod patterns;
mod prose;
mod public;
mod quote;
mod random;
mod reach;
mod recent;
mod scan;
mod secret_types;
mod shapes;
#[cfg(test)]
mod tests;

pub(crate) use file_text::FileText;
pub(crate) use gatherer::Gatherer;
pub(crate) use handle::{Likeness, Secret};
pub(crate) use keys::KeyClass;
pub(crate) use masker::{MASK, Masker, Shown};
pub(crate) use quote::{Namesakes, Quote};
pub(crate) use secret_types::{is_secret_content, is_secret_type, is_secure_kind};

use crate::diagnosis::QuoteKind;
