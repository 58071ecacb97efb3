//! The form of a diagnosis that the rules build.

use super::Step;
use crate::diagnosis::{Form, Sides};
use crate::sealed::model::{Datum, Quote, Sentence};

/// File text is held as quotes, which are not masked yet and cannot be serialised.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Quoted;

impl Form for Quoted {
    type Text = Sentence;
    type Resource = Quote;
    type Quote = Quote;
    type Values = Sides<Datum>;
    type Step = Step;
}
