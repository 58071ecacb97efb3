//! A state: as `show -json` prints it, or as it is stored.

use super::entry::{self, Providers};
use super::values::{self, Attributes};
use super::wire::{Document, Misshapen, Raw, ShownModule, ShownValues, Source, StoredInstance, StoredResource};
use super::wire::{Text, section};
use super::{Reading, legacy};
use crate::model::terraform::TerraformState;
use crate::model::{Bag, FileText, Map, Resource, State, StateFacts, Value, parse_version};
use crate::secret::Gatherer;
use crate::sort::Sort;

/// Reads the resources of one file, and gathers their secrets on the way.
pub(super) struct Reader<'a> {
    pub(super) source: Source<'a>,
    pub(super) gatherer: &'a mut Gatherer,
    pub(super) providers: Providers,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: Source<'a>, gatherer: &'a mut Gatherer) -> Self {
        Self { source, gatherer, providers: Providers::default() }
    }

    pub(super) fn read_state(mut self, document: &Document) -> Result<Reading, Misshapen> {
        let resources = if document.format_version.is_some() {
            self.shown(document.values)?
        } else if document.modules.is_some() {
            legacy::resources(&mut self, document.modules)
        } else {
            self.stored(document)?
        };
        let state = self.state(document, resources);
        Ok(Reading { engine: Some(self.providers.engine()), state: Some(state), ..Reading::default() })
    }

    pub(super) fn state(&self, document: &Document, resources: Vec<Resource>) -> State {
        let lineage = document.lineage.as_deref().map(|lineage| self.source.text.share(lineage));
        State {
            violations: Default::default(),
            resources,
            writer: document.terraform_version.as_deref().and_then(parse_version),
            cut_off: self.source.cut_off,
            engine: StateFacts::Terraform(TerraformState {
                lineage,
                serial: document.serial.and_then(|raw| raw.get().parse().ok()),
            }),
        }
    }

    pub(super) fn parse(&self, raw: Raw<'_>) -> Value {
        values::parse(self.source.share(raw).as_ref())
    }

    fn share_all(&self, texts: Option<&Vec<Text>>) -> Vec<FileText> {
        texts.into_iter().flatten().map(|text| self.source.text.share(text)).collect()
    }

    pub(super) fn resource(&mut self, address: FileText, kind: &str, mode: &str, attributes: Attributes) -> Resource {
        attributes.gather(self.gatherer);
        let (id, kind) = (attributes.id(), self.source.text.share(kind));
        let bag = attributes.into_bag(&kind);
        Resource { id, ..entry::resource(address, kind, mode, bag) }
    }

    /// `raw` is the `values` of a shown state.
    pub(super) fn shown(&mut self, raw: Raw<'_>) -> Result<Vec<Resource>, Misshapen> {
        let shown: ShownValues = section("values", raw)?;
        values::gather_outputs(Some(&self.parse(shown.outputs)), self.gatherer);
        let mut resources = Vec::new();
        self.shown_module(&shown.root_module, &mut resources);
        Ok(resources)
    }

    fn shown_module(&mut self, module: &ShownModule, resources: &mut Vec<Resource>) {
        for shown in module.resources.iter().flatten() {
            // Release 0.12 left the module and the key out of the address.
            let lacks_module = !module.address.is_empty() && !shown.address.starts_with("module.");
            let lacks_key = shown.index.is_some() && !shown.address.ends_with(']');
            let address = if lacks_module || lacks_key {
                let module = if lacks_module { [&module.address, "."].concat() } else { String::new() };
                [&module, &*shown.address, &entry::instance_key(shown.index.filter(|_| lacks_key))].concat().into()
            } else {
                self.source.text.share(&shown.address)
            };
            let sensitive = [values::if_marking(self.source.share(shown.sensitive_values)), None];
            let attributes = Attributes { values: self.source.share(shown.values), unknown: None, sensitive };
            resources.push(Resource {
                provider: self.providers.name(self.source.text, shown.provider_name.as_deref()),
                dependencies: self.share_all(shown.depends_on.as_ref()),
                tainted: shown.tainted,
                leftover: shown.deposed_key.is_some(),
                ..self.resource(address, &shown.kind, &shown.mode, attributes)
            });
        }
        module.child_modules.iter().flatten().for_each(|child| self.shown_module(child, resources));
    }

    fn stored(&mut self, document: &Document) -> Result<Vec<Resource>, Misshapen> {
        values::gather_outputs(Some(&self.parse(document.outputs)), self.gatherer);
        let mut resources = Vec::new();
        for block in &section::<Vec<StoredResource>>("resources", document.resources)? {
            resources.extend(block.instances.iter().flatten().map(|instance| self.stored_instance(block, instance)));
        }
        Ok(resources)
    }

    fn stored_instance(&mut self, block: &StoredResource, instance: &StoredInstance) -> Resource {
        let address = entry::address(&block.module, &block.mode, [&block.kind, &block.name], instance.index_key);
        let kind = self.source.text.share(&block.kind);
        let json = self.source.share(instance.attributes.or(instance.attributes_flat));
        let marks = self.source.share(instance.sensitive_attributes).filter(|paths| paths.contains('{'));
        let stored = Stored { json, marks, flat: instance.attributes.is_none(), kind: kind.clone() };
        let mut id = Attributes { values: stored.json.clone(), ..Attributes::default() }.id();
        if stored.marks.is_some() {
            let (attributes, mask) = stored.parse();
            values::gather_marked("", &attributes, &mask, self.gatherer);
            id = id.filter(|_| mask.get("id").is_none());
        }
        Resource {
            id,
            provider: self.providers.name(self.source.text, block.provider.as_deref()),
            dependencies: self.share_all(instance.dependencies.as_ref()),
            tainted: &*instance.status == "tainted",
            leftover: instance.deposed.is_some(),
            ..entry::resource(address, kind, &block.mode, stored.into_bag())
        }
    }
}

/// The attributes of a stored instance, with its list of sensitive paths.
struct Stored {
    json: Option<FileText>,
    marks: Option<FileText>,
    flat: bool,
    kind: FileText,
}

impl Stored {
    /// The attributes, and a mask shaped like them.
    fn parse(&self) -> (Value, Value) {
        let attributes = self.json.as_ref().and_then(|json| Value::from_json_with(json, unwrap_dynamic));
        let attributes = attributes.unwrap_or_default();
        let attributes = if self.flat { legacy::unflatten(&attributes) } else { attributes };
        let marks = values::parse(self.marks.as_ref());
        let mask = mask_of(&attributes, marks.items().iter().map(Value::items).collect());
        (attributes, mask)
    }

    fn into_bag(self) -> Bag {
        if self.json.is_none() {
            return Bag::default();
        }
        Bag::lazy(move || {
            let (attributes, mask) = self.parse();
            values::hide(attributes, &[mask], &self.kind)
        })
    }
}

/// An attribute of dynamic type is stored as `{"value": …, "type": …}`, with the keys in that order.
/// A block with members of those names, such as a DNS record, has them in alphabetical order.
fn unwrap_dynamic(value: Value) -> Value {
    match value {
        Value::Map(map) if is_wrapper(&map) => map.into_members().last().map(|(_, inner)| inner).unwrap_or_default(),
        value => value,
    }
}

fn is_wrapper(map: &Map) -> bool {
    let mut keys = map.iter().map(|(key, _)| key);
    matches!((keys.next(), keys.next(), keys.next()), (Some(kind), Some(value), None)
        if kind == "type" && value == "value" && value.as_ptr() < kind.as_ptr())
}

/// Turns lists of steps, each `{"type": "get_attr" | "index", "value": …}`, into a mask.
fn mask_of(value: &Value, mut paths: Vec<&[Value]>) -> Value {
    if paths.iter().any(|path| path.is_empty()) {
        return Value::Bool(true);
    }
    paths.order_by_key(|path| step_name(path));
    let below = paths.chunk_by(|a, b| step_name(a) == step_name(b)).map(|group| {
        let rest: Vec<&[Value]> = group.iter().filter_map(|path| path.get(1..)).collect();
        (group.first().and_then(|path| step_name(path)), rest)
    });
    match value {
        Value::Map(map) => {
            let masks = below.filter_map(|(key, rest)| key.and_then(|key| Some((mask_of(map.get(&key)?, rest), key))));
            Value::Map(masks.map(|(mask, key)| (key, mask)).collect())
        }
        Value::List(items) => {
            let mut masks = vec![Value::Null; items.len()];
            for (step, rest) in below {
                // A step into a set is the element itself, not a position: the whole set is hidden.
                let Some(at) = step.and_then(|step| step.parse::<usize>().ok()).filter(|&at| at < items.len()) else {
                    return Value::Bool(true);
                };
                masks[at] = mask_of(&items[at], rest);
            }
            Value::List(masks)
        }
        _ => Value::Bool(!paths.is_empty()),
    }
}

fn step_name(path: &[Value]) -> Option<FileText> {
    let step = path.first()?.get("value")?;
    match step.get("value").unwrap_or(step) {
        Value::Text(key) => Some(key.clone()),
        Value::Number(index) => Some(index.to_string().into()),
        _ => None,
    }
}
