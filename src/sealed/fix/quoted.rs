//! The form of a diagnosis that the rules build.

use super::Step;
use crate::diagnosis::Form;
use crate::sealed::model::{Quote, RowValues, Sentence};

/// File text is held as quotes, which are not masked yet and cannot be serialised.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Quoted;

impl Form for Quoted {
    type Text = Sentence;
    type Resource = Quote;
    type Quote = Quote;
    type Values = RowValues;
    type Step = Step;
}
