//! What the readers of plans and states have in common.

use super::entry::{self, ProviderNames};
use super::secrets::gather_marked;
use super::values::{self, Attributes};
use crate::sealed::input::json::{BorrowedText, Json, RawField};
use crate::sealed::input::read::interner::Interner;
use crate::sealed::input::recognise::TopLevel;
use crate::sealed::model::terraform::TerraformState;
use crate::sealed::model::{FileText, Resource, State, StateFacts, Value, parse_version};
use crate::sealed::secret::Gatherer;

/// Makes the resources of one document, and gathers their secrets on the way.
pub(super) struct DocumentReader<'a> {
    pub(super) text: &'a FileText,
    /// The file ended early, and was closed after its last whole entry.
    pub(super) cut_off: bool,
    pub(super) gatherer: &'a mut Gatherer,
    pub(super) providers: ProviderNames,
    interner: Interner,
}

impl<'a> DocumentReader<'a> {
    pub(super) fn new(json: &'a Json, gatherer: &'a mut Gatherer) -> Self {
        let (providers, interner) = Default::default();
        Self { text: &json.text, cut_off: !json.whole, gatherer, providers, interner }
    }

    pub(super) fn share(&self, raw: RawField<'_>) -> Option<FileText> {
        raw.map(|raw| self.text.share(raw.get()))
    }

    pub(super) fn share_all(&self, texts: Option<&[BorrowedText]>) -> Vec<FileText> {
        texts.unwrap_or_default().iter().map(|text| self.text.share(text)).collect()
    }

    /// Drops a mask that marks nothing, as most do, without parsing it.
    pub(super) fn mask(&self, raw: RawField<'_>) -> Option<FileText> {
        self.share(raw).filter(|mask| mask.contains("true"))
    }

    pub(super) fn masks(&self, raws: &[RawField<'_>]) -> Vec<FileText> {
        raws.iter().filter_map(|&raw| self.mask(raw)).collect()
    }

    pub(super) fn parse(&self, raw: RawField<'_>) -> Value {
        values::parse(self.share(raw).as_ref())
    }

    pub(super) fn provider(&mut self, spelled: Option<&str>) -> Option<FileText> {
        self.providers.name(self.text, spelled?).map(|name| self.interner.intern(name))
    }

    pub(super) fn resource(&mut self, address: FileText, kind: &str, mode: &str, attributes: Attributes) -> Resource {
        if !attributes.sensitive.is_empty() {
            let values = values::parse(attributes.values.as_ref());
            for mask in attributes.sensitive_masks() {
                gather_marked("", &values, &mask, self.gatherer);
            }
        }
        let id = attributes.id();
        let (address, kind) = (self.interner.intern(address), self.interner.intern(self.text.share(kind)));
        let bag = attributes.into_bag(&kind);
        Resource { id, ..entry::resource(address, kind, mode, bag) }
    }

    pub(super) fn state(&self, document: &TopLevel, resources: Vec<Resource>) -> State {
        let lineage = document.lineage.as_deref().map(|lineage| self.text.share(lineage));
        let serial = document.serial.and_then(|raw| raw.get().parse().ok());
        State {
            violations: Default::default(),
            resources,
            writer: document.terraform_version.as_deref().and_then(parse_version),
            cut_off: self.cut_off,
            engine: StateFacts::Terraform(TerraformState { lineage, serial }),
        }
    }
}
