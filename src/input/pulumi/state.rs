//! Stack exports and backend checkpoints.

use serde::Deserialize;

use super::entry::Entry;
use super::wire::{self, Count, List, Raw, Text, filled, texts};
use crate::input::json::Stop;
use crate::input::{Json, Reading, advice};
use crate::model::pulumi::{PendingOperation, PulumiState};
use crate::model::{Engine, FileText, State, StateFacts, Value, parse_version, say};

const NEWEST_VERSION: usize = 4;
const KNOWN_FEATURES: [&str; 8] = [
    "refreshBeforeUpdate",
    "views",
    "hooks",
    "taint",
    "replaceWith",
    "snippets-prototype",
    "extensionParameterization",
    "byteString",
];

/// A deployment, or any of the wrappers around one.
#[derive(Default, Deserialize)]
struct Layer {
    version: Option<Count>,
    features: List<Text>,
    #[serde(alias = "deployment", alias = "checkpoint", alias = "latest")]
    inner: Option<Box<Layer>>,
    manifest: Option<Raw>,
    resources: List<Entry>,
    pending_operations: List<Pending>,
    metadata: Option<Raw>,
    snippets: Option<Raw>,
}

#[derive(Deserialize)]
struct Pending {
    resource: Entry,
    r#type: Option<Text>,
}

pub(super) fn read(json: &Json) -> Result<Reading, Stop> {
    let mut layer: Layer = wire::parse(&json.text)?;
    let features = texts(layer.features.take());
    let is_newer = layer.version.as_ref().is_some_and(|version| version.0 > NEWEST_VERSION)
        || features.iter().any(|feature| !KNOWN_FEATURES.contains(&feature.as_str()));
    while let Some(inner) = layer.inner {
        layer = *inner;
    }
    let note = if json.whole {
        is_newer.then(|| say!("It is in a newer format than this tool knows, and was read as far as possible."))
    } else {
        Some(say!("It is cut off or damaged, so only its first entries were read."))
    };
    Ok(Reading {
        engine: Some(Engine::Pulumi),
        state: Some(layer.into_state(features, !json.whole)),
        note,
        gaps: if json.whole { Vec::new() } else { vec![advice::cut_off_export()] },
        ..Reading::default()
    })
}

impl Layer {
    fn into_state(self, features: Vec<FileText>, cut_off: bool) -> State {
        let [manifest, metadata, snippets] =
            [self.manifest, self.metadata, self.snippets].map(|raw| raw.map(|raw| raw.value()).unwrap_or_default());
        let text = |value: &Value, path| value.lookup(path).and_then(Value::as_text).cloned();
        let pending = |pending: Pending| PendingOperation {
            operation: filled(pending.r#type).unwrap_or_default(),
            resource: pending.resource.0,
        };
        let facts = PulumiState {
            manifest_version: text(&manifest, "version").unwrap_or_default(),
            magic: text(&manifest, "magic").unwrap_or_default(),
            written_at: text(&manifest, "time"),
            features,
            pending: self.pending_operations.into_iter().flatten().map(pending).collect(),
            integrity_error: text(&metadata, "integrity_error.error"),
            snippet_ids: snippets.items().iter().map(|snippet| text(snippet, "uuid").unwrap_or_default()).collect(),
        };
        State {
            violations: Default::default(),
            resources: self.resources.unwrap_or_default().into_iter().map(|entry| entry.0).collect(),
            writer: parse_version(&facts.manifest_version),
            cut_off,
            engine: StateFacts::Pulumi(facts),
        }
    }
}
