//! Decides what is secret, and is the only way for text from a file to reach an output.
//!
//! File text lives in the model as [`FileText`]. A finding can hold it only as a [`Quote`], which
//! cannot be read; a [`Masker`] turns a quote into [`Shown`], with every copy of every secret hidden.

mod assignments;
mod commands;
mod file_text;
mod gatherer;
mod handle;
mod keys;
mod looks;
mod masker;
mod patterns;
mod quote;
mod recent;
mod scan;
mod shapes;
mod spelling;
#[cfg(test)]
mod tests;
mod tokens;

pub(crate) use file_text::FileText;
pub(crate) use gatherer::Gatherer;
pub(crate) use handle::{Likeness, Secret};
pub(crate) use keys::{KeyClass, is_secret_content};
pub(crate) use masker::{MASK, Masker, Shown};
pub(crate) use quote::Quote;

use crate::diagnosis::QuoteKind;
