//! The hand-over bundle: a diagnosis without the user's values, ids and names, for someone else to open.

mod format;
mod layout;
mod public;
mod read;
mod read_step;
mod stand_ins;
#[cfg(test)]
mod tests;
mod trust;
mod write;
mod write_step;

pub(crate) use read::read;
pub(crate) use write::write;
