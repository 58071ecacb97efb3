//! The hand-over bundle: a diagnosis without the user's values, ids and names, for someone else to open.

mod format;
mod layout;
mod names;
mod public;
mod read;
mod read_step;
mod repeats;
mod stand_ins;
#[cfg(test)]
mod tests;
mod text;
mod trust;
mod vet;
mod write;
mod write_step;

pub(crate) use layout::with_visible_characters;
pub(crate) use names::NameList;
pub(crate) use read::read;
pub(crate) use stand_ins::is_stand_in;
pub(crate) use write::write;
