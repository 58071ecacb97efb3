//! The hand-over bundle: a diagnosis without the user's values, ids and names, for someone else to open.

mod format;
mod public;
mod read;
mod read_step;
mod stand_ins;
#[cfg(test)]
mod tests;
mod text;
mod trust;
mod vet;
mod write;
mod write_step;

pub(crate) use read::read;
pub(crate) use write::write;
