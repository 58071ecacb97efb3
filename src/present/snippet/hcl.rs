//! Terraform and OpenTofu.

use super::Dialect;
use crate::fix::Step;
use crate::model::Sentence;
use crate::report::view;

pub(super) fn render(_step: &Step, dialect: Dialect<'_>) -> view::Step {
    dialect.step(&Sentence::default(), None)
}
