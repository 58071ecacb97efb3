//! Replaces the user's names with stand-ins that keep the structure which fixes rely on.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::public;
use crate::diagnosis::Engine;
use crate::sealed::{Address, Instance, PROVIDER_TYPE_PREFIX, Path, Segment, Urn, has_free_keys};

/// Names are replaced word by word, so that a child's name still starts with its parent's.
pub(super) const SEPARATORS: [char; 4] = ['-', '_', '.', '/'];
/// What a stand-in begins with, before its number.
const LABELS: [&str; 7] = ["name", "key", "package", "module", "Type", "type", NEW_KEY];
/// Unlike the others, it stands among real names, so it is a word that they are unlikely to have.
const NEW_KEY: &str = "newKeyStandIn";
/// Providers add maps of these kinds under many names, such as `terraform_labels`.
const MAP_ENDINGS: [&str; 10] =
    ["labels", "tags", "tagsall", "annotations", "variables", "vars", "headers", "parameters", "selector", "map"];
/// A number this short says nothing, and stays, if it is a name's only one. Several may be an address or a date.
const MAX_INDEX_DIGITS: usize = 2;
/// How far into a word a parent's name is looked for.
const MAX_PARENT_WORD: usize = 64;
/// The `_6_45_0` of a default provider's name.
const MAX_VERSION_SUFFIX: usize = 12;

/// Whether a word has the form of a stand-in, or of two in a row, as a child's `name3name4` has.
pub(crate) fn is_stand_in(word: &str) -> bool {
    let after_one = |text| {
        let number = LABELS.iter().find_map(|label| str::strip_prefix(text, label))?;
        let rest = number.trim_start_matches(|digit: char| digit.is_ascii_digit());
        if rest.len() < number.len() { Some(rest) } else { None }
    };
    after_one(word).is_some_and(|rest| rest.is_empty() || after_one(rest) == Some(""))
}

/// Each stand-in, and the real text.
type Legend = Vec<(String, String)>;

/// Whose properties a path names.
#[derive(Clone, Default)]
pub(super) enum PathOwner {
    /// A provider's type, of this Pulumi package. It is empty when there are several.
    Package(String),
    /// A component or another type of the user's own, whose property names are the user's too.
    #[default]
    User,
}

#[derive(Default)]
pub(super) struct StandIns {
    keep_names: bool,
    /// That of the unit now being written.
    pub(super) engine: Engine,
    /// By label and real text.
    numbers: HashMap<(&'static str, String), usize>,
    counts: HashMap<&'static str, usize>,
    /// The words that end a resource's name, with which a child's `webListener` may begin.
    name_endings: HashSet<String>,
    instance_keys: HashSet<String>,
    /// Each stand-in and the real name, in order of first use.
    legend: Legend,
    /// The same for each word of those.
    words: Legend,
    in_legend: HashSet<String>,
}

impl StandIns {
    pub(super) fn new(keep_names: bool) -> Self {
        Self { keep_names, ..Self::default() }
    }

    /// To be called for each resource before anything is replaced.
    pub(super) fn learn(&mut self, resource: &str) {
        if let Some(ending) = Urn::parse(resource).and_then(|urn| urn.name.rsplit(SEPARATORS).next()) {
            self.name_endings.insert(ending.to_owned());
        }
        if let Some(address) = self.address(resource) {
            for instance in address.modules.iter().chain([&address.instance]) {
                self.instance_keys.insert(instance.key.to_owned());
            }
        }
    }

    /// The whole names, and then those with the words that are no whole name.
    pub(super) fn into_legend_and_rows(self) -> (Legend, Legend) {
        let rows = self.legend.iter().cloned().chain(self.words).unique().collect();
        (self.legend, rows)
    }

    /// The same number for the same text, counted for each label.
    pub(super) fn number(&mut self, label: &'static str, real: &str) -> usize {
        *self.numbers.entry((label, real.to_owned())).or_insert_with(|| {
            let count = self.counts.entry(label).or_default();
            *count += 1;
            *count
        })
    }

    fn labelled(&mut self, label: &'static str, real: &str) -> String {
        if self.keep_names || real.is_empty() {
            return real.to_owned();
        }
        let is_new = !self.numbers.contains_key(&(label, real.to_owned()));
        let stand_in = format!("{label}{}", self.number(label, real));
        if is_new {
            self.words.push((stand_in.clone(), real.to_owned()));
        }
        stand_in
    }

    fn noted(&mut self, stand_in: String, real: &str) -> String {
        if stand_in != real && self.in_legend.insert(stand_in.clone()) {
            self.legend.push((stand_in.clone(), real.to_owned()));
        }
        stand_in
    }

    pub(super) fn owner(&self, resources: &[String]) -> PathOwner {
        let packages: Option<Vec<_>> = resources.iter().map(|resource| self.provider_package(resource)).collect();
        match packages {
            Some(packages) => PathOwner::Package(packages.into_iter().all_equal_value().unwrap_or_default().to_owned()),
            None => PathOwner::User,
        }
    }

    /// `None` for a type of the user's own, or of the engine's.
    fn provider_package<'a>(&self, resource: &'a str) -> Option<&'a str> {
        let kind = match Urn::parse(resource) {
            Some(urn) => urn.kind,
            None => self.address(resource)?.kind,
        };
        let package = public::package_of(kind);
        if public::is_type(kind) && package != "pulumi" { Some(package) } else { None }
    }

    fn address<'a>(&self, text: &'a str) -> Option<Address<'a>> {
        match self.engine {
            Engine::Pulumi => None,
            Engine::Terraform | Engine::OpenTofu => Address::parse(text),
        }
    }

    pub(super) fn resource(&mut self, text: &str) -> String {
        if let Some(urn) = Urn::parse(text) {
            let ancestors: Vec<_> = urn.ancestors.split('$').map(|kind| self.kind(kind)).collect();
            let (stack, project, kind) = (self.name(urn.stack), self.name(urn.project), self.kind(urn.kind));
            let name = self.name(urn.name);
            return Urn { stack: &stack, project: &project, ancestors: &ancestors.join("$"), kind: &kind, name: &name }
                .spell();
        }
        match self.address(text) {
            Some(address) => {
                let modules = self.modules(&address);
                [modules, address.mode.into(), self.kind(address.kind), ".".into(), self.instance(address.instance)]
                    .concat()
            }
            None => self.name(text),
        }
    }

    /// An address that a fix proposes. A key that no resource has yet was made from a value, and is never kept.
    pub(super) fn proposed(&mut self, text: &str) -> String {
        let in_module = format!("{text}.a.b");
        let instance = self.address(&in_module).and_then(|address| address.modules.last().copied());
        let key = instance.or_else(|| Some(self.address(text)?.instance)).map_or("", |instance| instance.key);
        let is_new = self.keep_names && !self.instance_keys.contains(key);
        let Some(real) = key_text(key).filter(|_| is_new) else { return self.resource(text) };
        let stand_in = format!("{NEW_KEY}{}", self.number(NEW_KEY, real));
        format!("{}[\"{}\"]", text.strip_suffix(key).unwrap_or_default(), self.noted(stand_in, real))
    }

    fn modules(&mut self, address: &Address<'_>) -> String {
        address.modules.iter().flat_map(|module| ["module.".into(), self.instance(*module), ".".into()]).collect()
    }

    fn instance(&mut self, instance: Instance<'_>) -> String {
        self.words(instance.name) + &self.instance_key(instance.key)
    }

    /// An index of `count` is nobody's choice, and stays.
    fn instance_key(&mut self, key: &str) -> String {
        match key_text(key) {
            Some(text) => format!("[\"{}\"]", self.words(text)),
            None => key.to_owned(),
        }
    }

    /// Also takes a module's address or an instance key.
    pub(super) fn name(&mut self, text: &str) -> String {
        let version =
            text.strip_prefix("default").filter(|rest| rest.len() <= MAX_VERSION_SUFFIX && !rest.contains(['-', '.']));
        if version.is_some_and(public::is_release) {
            return text.to_owned();
        }
        if self.address(&format!("a.b{text}")).is_some_and(|address| address.instance.key == text) {
            return self.instance_key(text);
        }
        match self.address(&format!("{text}.a.b")).filter(|address| address.mode.is_empty()) {
            Some(address) => self.modules(&address).trim_end_matches('.').to_owned(),
            None => self.words(text),
        }
    }

    fn words(&mut self, text: &str) -> String {
        let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
        let has_one_number = text.split(SEPARATORS).filter(|word| is_number(word)).count() == 1;
        let mut stand_in = String::new();
        for part in text.split_inclusive(SEPARATORS) {
            let word = part.trim_end_matches(SEPARATORS);
            let is_index = has_one_number && is_number(word) && word.len() <= MAX_INDEX_DIGITS;
            stand_in += &if is_index { word.to_owned() } else { self.word(word) };
            stand_in += &part[word.len()..];
        }
        self.noted(stand_in, text)
    }

    fn word(&mut self, word: &str) -> String {
        let mut humps = word.char_indices().take(MAX_PARENT_WORD).skip(1).filter(|(_, letter)| letter.is_uppercase());
        let hump = humps.find(|(at, _)| self.name_endings.contains(&word[..*at])).map_or(0, |(at, _)| at);
        let (of_parent, own) = word.split_at(hump);
        let stand_in = self.labelled("name", of_parent) + &self.labelled("name", own);
        if hump > 0 && stand_in != word {
            self.words.push((stand_in.clone(), word.to_owned()));
        }
        stand_in
    }

    /// A type token, a Terraform type, or the name of a package or provider.
    pub(super) fn kind(&mut self, text: &str) -> String {
        if self.keep_names || public::is_type(text) {
            return text.to_owned();
        }
        let stand_in = if let Some(package) = text.strip_prefix(PROVIDER_TYPE_PREFIX) {
            [PROVIDER_TYPE_PREFIX, &self.package(package)].concat()
        } else if let Some((package, rest)) = text.split_once(':') {
            let mut parts: Vec<_> = rest.split(':').collect();
            let name = parts.pop().map(|name| self.labelled("Type", name));
            let package = self.package(package);
            let modules =
                parts.into_iter().map(|part| if part == "index" { part.into() } else { self.labelled("module", part) });
            [package].into_iter().chain(modules).chain(name).collect::<Vec<_>>().join(":")
        } else if let Some((publisher, package)) = text.split_once('/') {
            let publisher = if public::is_publisher(publisher) { publisher.into() } else { self.package(publisher) };
            format!("{publisher}/{}", self.package(package))
        } else if !public::is_package(text)
            && let Some((provider, name)) = text.split_once('_')
        {
            format!("{}_{}", self.package(provider), self.labelled("type", name))
        } else {
            self.package(text)
        };
        self.noted(stand_in, text)
    }

    /// Terraform's name for a provider block: `module.app:aws.west`.
    pub(super) fn provider_block(&mut self, text: &str) -> String {
        let (module, block) = text.rsplit_once(':').map_or((None, text), |(module, block)| (Some(module), block));
        let (package, alias) = block.split_once('.').map_or((block, None), |(package, alias)| (package, Some(alias)));
        let module = module.map(|module| self.name(module) + ":").unwrap_or_default();
        module + &self.package(package) + &alias.map(|alias| format!(".{}", self.words(alias))).unwrap_or_default()
    }

    fn package(&mut self, name: &str) -> String {
        if public::is_package(name) { name.to_owned() } else { self.labelled("package", name) }
    }

    pub(super) fn path(&mut self, text: &str, owner: &PathOwner) -> String {
        if self.keep_names {
            return text.to_owned();
        }
        // A provider's setting in the stack's configuration.
        if let Some((package, rest)) = text.split_once(':').filter(|(package, _)| public::is_package(package)) {
            return format!("{package}:{}", self.path_in(rest, Some(package)));
        }
        self.path_in(text, if let PathOwner::Package(package) = owner { Some(package) } else { None })
    }

    /// `package` is `None` for a type of the user's own.
    fn path_in(&mut self, text: &str, mut package: Option<&str>) -> String {
        let path = Path::parse(text);
        let mut in_map = false;
        let mut segments = Vec::new();
        for segment in path.segments() {
            let Segment::Key(key) = segment else {
                // Terraform writes a block as a list, so its keys are the provider's.
                in_map = false;
                segments.push(segment.clone());
                continue;
            };
            // Lambda's `environment.variables` is an object around a map.
            let follows_environment = matches!(segments.last(), Some(Segment::Key(last)) if last == "environment");
            let is_map_key = in_map && !(follows_environment && key == "variables");
            if let Some(package) = package
                && !is_map_key
                && public::is_property(key)
                && !key.split('_').any(is_stand_in)
            {
                in_map = has_free_keys(package, key) || is_named_as_map(key);
                segments.push(segment.clone());
                continue;
            }
            // All that is below one of the user's keys in a map is the user's too.
            if in_map {
                package = None;
            }
            in_map = true;
            let stand_in = self.labelled("key", key);
            segments.push(Segment::Key(self.noted(stand_in, key).into()));
        }
        let replaced: Path = segments.into_iter().collect();
        if replaced == path { text.to_owned() } else { replaced.as_str().to_owned() }
    }
}

/// What stands between the quotes of `["a"]`.
fn key_text(key: &str) -> Option<&str> {
    key.strip_prefix("[\"")?.strip_suffix("\"]")
}

fn is_named_as_map(property: &str) -> bool {
    let folded = property.replace('_', "").to_ascii_lowercase();
    MAP_ENDINGS.iter().any(|ending| folded.ends_with(ending))
}
