//! A state as `show -json` prints it, on its own or inside a plan.

use super::entry::instance_key;
use super::reader::DocumentReader;
use super::secrets::gather_outputs;
use super::values::Attributes;
use super::wire::{ShownModule, ShownResource, ShownValues};
use crate::sealed::model::{FileText, Resource};

pub(super) fn resources(reader: &mut DocumentReader, shown: ShownValues<'_>) -> Vec<Resource> {
    gather_outputs(Some(&reader.parse(shown.outputs)), reader.gatherer);
    let mut resources = Vec::new();
    add_module(reader, &shown.root_module, &mut resources);
    resources.shrink_to_fit();
    resources
}

fn add_module(reader: &mut DocumentReader, module: &ShownModule, resources: &mut Vec<Resource>) {
    for shown in module.resources.as_deref().unwrap_or_default() {
        let address = whole_address(reader.text, module, shown);
        let sensitive = reader.masks(&[shown.sensitive_values]);
        let attributes = Attributes { values: reader.share(shown.values), unknown: None, sensitive };
        resources.push(Resource {
            provider: reader.provider(shown.provider_name.as_deref()),
            dependencies: reader.share_all(shown.depends_on.as_deref()),
            tainted: shown.tainted,
            leftover: shown.deposed_key.is_some(),
            ..reader.resource(address, &shown.kind, &shown.mode, attributes)
        });
    }
    for child in module.child_modules.as_deref().unwrap_or_default() {
        add_module(reader, child, resources);
    }
}

/// Release 0.12 left the module and the key out of the address.
fn whole_address(file: &FileText, module: &ShownModule, shown: &ShownResource) -> FileText {
    let mut address = file.share(&shown.address);
    let lacks_module = !module.address.is_empty() && !address.starts_with("module.");
    if lacks_module {
        address = [&module.address, ".", &address].concat().into();
    }
    let lacks_key = shown.index.is_some() && !address.ends_with(']');
    if lacks_key {
        address = [address.as_str(), &instance_key(shown.index)].concat().into();
    }
    address
}
