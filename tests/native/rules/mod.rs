//! For each rule, cases where it fires and near misses where it stays quiet.

mod branches;
mod doubts;
mod hazards;
mod identity;
mod known_errors;
mod pairing;
mod replaces;
mod series;
mod told;
mod versions;
mod views;
