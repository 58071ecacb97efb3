//! For each rule, cases where it fires and near misses where it stays quiet.

#[path = "../support/mod.rs"]
mod support;

mod hazards;
mod identity;
mod replaces;
mod versions;
