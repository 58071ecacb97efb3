//! The objects and lists that are open during a scan. One member can show another to be secret, as the name in
//! `{"value": "x", "name": "PASSWORD"}` does. They come in any order, so a container is judged when it closes.

use std::ops::Range;

use foldhash::HashMap;

use super::gatherer::{Gatherer, Ground};
use super::key_role::{JsonKey, KeyRole};
use super::keys::KeyClass;
use super::originals::Originals;
use super::recent::starts_with;
use super::scan::SecretOutputs;
use super::secret_types::{is_content, is_secret_type, is_secure_kind};

/// Deeper objects are read as part of the one around them.
const MAX_DEPTH: usize = 300;
/// A secret object inside this many others is not read again, which keeps the pass linear.
const MAX_REREADS: u8 = 4;
/// Each property is looked up among the marked ones, so these are kept few.
const MAX_MARKED: usize = 256;

pub(super) struct Container<'a> {
    start: usize,
    /// The key that it stands under.
    pub(super) key: JsonKey<'a>,
    /// Its member with [`KeyRole::Name`].
    pub(super) name: &'a str,
    /// Its member with [`KeyRole::Type`].
    pub(super) kind: &'a str,
    /// Its member with [`KeyRole::Sensitive`].
    pub(super) is_sensitive: bool,
    /// How often the most reread text in it has been read again.
    rereads: u8,
    /// It or a container in it has a mark, prose, or what is too deep, so a copy of it could mean something else.
    depends_on_place: bool,
    // Where its own entries begin in the lists of `Containers`.
    first_held: usize,
    first_marked: usize,
    first_property: usize,
}

/// A member that another member may yet show to be secret.
#[derive(Clone, Copy)]
struct HeldMember<'a> {
    role: KeyRole,
    json: &'a str,
}

/// A top-level property of a resource.
struct BagMember<'a> {
    key: &'a str,
    json: Range<usize>,
}

/// Where one side of a resource has a mark.
#[derive(PartialEq)]
struct Mark<'a> {
    property: &'a str,
    /// The key of the marked value, if that lies below the property.
    member: Option<&'a str>,
    is_in_list: bool,
}

/// What a resource's type says about its properties.
struct TypeSecrets {
    outputs: Vec<String>,
    is_named_for_secret: bool,
}

/// All containers share three lists, so that opening one allocates nothing.
pub(super) struct Containers<'a, 'o> {
    text: &'a str,
    /// Outermost first.
    open: Vec<Container<'a>>,
    /// How many more are open beyond [`MAX_DEPTH`].
    too_deep: usize,
    held: Vec<HeldMember<'a>>,
    /// Top-level properties of the open resource that are marked on one side, inputs or outputs.
    marked: Vec<Mark<'a>>,
    properties: Vec<BagMember<'a>>,
    originals: Originals<'a>,
    secret_outputs: SecretOutputs<'o>,
    types: HashMap<&'a str, TypeSecrets>,
}

impl<'a, 'o> Containers<'a, 'o> {
    pub(super) fn new(text: &'a str, secret_outputs: SecretOutputs<'o>) -> Self {
        Self {
            text,
            open: Vec::new(),
            too_deep: 0,
            held: Vec::new(),
            marked: Vec::new(),
            properties: Vec::new(),
            originals: Originals::default(),
            secret_outputs,
            types: HashMap::default(),
        }
    }

    #[inline(always)]
    pub(super) fn innermost(&mut self) -> Option<&mut Container<'a>> {
        self.open.last_mut()
    }

    #[inline(always)]
    fn is_inside(&self, role: KeyRole) -> bool {
        matches!(self.open.last(), Some(container) if container.key.role == role)
    }

    /// Notes any member of the innermost container.
    #[inline(always)]
    pub(super) fn note_member(&mut self, key: JsonKey<'a>, json: Range<usize>) {
        if self.is_inside(KeyRole::Bag) {
            self.properties.push(BagMember { key: key.text, json });
        }
    }

    /// Keeps a member until the innermost container closes.
    pub(super) fn hold(&mut self, role: KeyRole, json: Range<usize>) {
        if !self.open.is_empty() {
            self.held.push(HeldMember { role, json: self.text.get(json).unwrap_or_default() });
        }
    }

    /// Notes that the engine masked this member of the innermost container.
    pub(super) fn mark_member(&mut self, key: JsonKey<'a>) {
        self.mark(self.open.len(), key);
    }

    /// Notes that the innermost container is one of Pulumi's secret values.
    pub(super) fn mark_innermost(&mut self) {
        if let Some(wrapper) = self.open.last() {
            self.mark(self.open.len() - 1, wrapper.key);
        }
    }

    /// Keeps the open containers from being taken for originals.
    pub(super) fn note_irregularity(&mut self) {
        if let Some(innermost) = self.open.last_mut() {
            innermost.depends_on_place = true;
        }
    }

    /// The marked value stands under `key`, inside the first `depth` open containers.
    fn mark(&mut self, depth: usize, key: JsonKey<'a>) {
        self.note_irregularity();
        let around = &self.open[..depth];
        let Some(bag) = around.iter().rposition(|container| container.key.role == KeyRole::Bag) else { return };
        let between = &around[bag + 1..];
        let property = between.first().map_or(key, |container| container.key);
        let mut keys = between.iter().map(|container| container.key.text).chain([key.text]);
        let is_in_list = keys.clone().any(str::is_empty);
        let member = if between.is_empty() { None } else { keys.rfind(|key| !key.is_empty()) };
        let mark = Mark { property: property.text, member, is_in_list };
        let is_repeat = self.marked[around[bag].first_marked.min(self.marked.len())..].contains(&mark);
        if !property.is_copy_of_inputs() && self.marked.len() < MAX_MARKED && !is_repeat {
            self.marked.push(mark);
        }
    }

    /// The end of the container that opens at `start`, if it repeats one that was read.
    #[inline(always)]
    pub(super) fn pass_copy(&mut self, key: JsonKey<'a>, start: usize) -> Option<usize> {
        if self.too_deep > 0 {
            return None;
        }
        let rest = self.text.as_bytes().get(start..)?;
        if key.role == KeyRole::Bag && self.is_inside(KeyRole::Side) {
            // Both sides of what does not change are equal.
            let last = self.held.get(self.open.last()?.first_held..)?.last()?;
            let is_copy = last.role == KeyRole::Bag && starts_with(rest, last.json.as_bytes());
            return is_copy.then_some(start + last.json.len());
        }
        let end = start + self.originals.length_of_copy(key, rest)?;
        self.note_member(key, start..end);
        Some(end)
    }

    #[inline(always)]
    pub(super) fn open(&mut self, mut key: JsonKey<'a>, start: usize) {
        if self.open.len() >= MAX_DEPTH {
            self.too_deep += 1;
            return self.note_irregularity();
        }
        // Each item of `instances` is a side too.
        if key.text.is_empty() && self.is_inside(KeyRole::Side) {
            key.role = KeyRole::Side;
        }
        self.open.push(Container {
            start,
            key,
            name: "",
            kind: "",
            is_sensitive: false,
            rereads: 0,
            depends_on_place: false,
            first_held: self.held.len(),
            first_marked: self.marked.len(),
            first_property: self.properties.len(),
        });
    }

    /// For a file that is cut off.
    pub(super) fn close_all(&mut self, gatherer: &mut Gatherer) {
        while !self.open.is_empty() {
            self.close(self.text.len(), gatherer);
        }
    }

    pub(super) fn close(&mut self, end: usize, gatherer: &mut Gatherer) {
        if self.too_deep > 0 {
            self.too_deep -= 1;
            return;
        }
        let Some(mut closed) = self.open.pop() else { return };
        let json = closed.start..end;
        if closed.rereads < MAX_REREADS {
            let reread_members = self.held.len() > closed.first_held && self.judge_members(&closed, gatherer);
            let has_secret_key = closed.key.class.may_hide();
            if has_secret_key {
                gatherer.add_json(self.text.get(json.clone()).unwrap_or_default(), closed.key.class, Ground::Key);
            }
            if reread_members || has_secret_key {
                closed.rereads += 1;
            }
        }
        self.forget_members(&closed);
        self.note_member(closed.key, json.clone());
        if let Some(outer) = self.open.last_mut() {
            outer.rereads = outer.rereads.max(closed.rereads);
            outer.depends_on_place |= closed.depends_on_place;
        }
        if !closed.depends_on_place {
            self.originals.add(closed.key, self.text.get(json.clone()).unwrap_or_default());
        }
        if matches!(closed.key.role, KeyRole::Value | KeyRole::Data | KeyRole::Bag) {
            self.hold(closed.key.role, json);
        }
    }

    /// Drops what no outer container needs. A step judges both of its sides again, since what one marks is secret
    /// in the other too.
    #[inline(always)]
    fn forget_members(&mut self, closed: &Container<'a>) {
        if closed.key.role != KeyRole::Side {
            let is_resource = self.held[closed.first_held..].iter().any(|member| member.role == KeyRole::Bag);
            if is_resource {
                self.marked.truncate(closed.first_marked);
            }
            self.held.truncate(closed.first_held);
        }
        let leads_to_properties = matches!(closed.key.role, KeyRole::Side | KeyRole::Bag);
        if !leads_to_properties || self.is_inside(KeyRole::Bag) {
            self.properties.truncate(closed.first_property);
        }
    }

    /// Gathers the members that their siblings show to be secret, and says whether there were any.
    fn judge_members(&mut self, closed: &Container<'a>, gatherer: &mut Gatherer) -> bool {
        let mut found_any = false;
        let mut has_bag = false;
        for member in &self.held[closed.first_held..] {
            if let Some((class, ground)) = closed.reason_to_hide(member.role) {
                gatherer.add_json(member.json, class, ground);
                found_any = true;
            }
            has_bag |= member.role == KeyRole::Bag;
        }
        if has_bag {
            found_any |= self.judge_properties(closed, gatherer);
        }
        found_any
    }

    /// Gathers the properties that the resource's type, or a mark on its other side, shows to be secret.
    fn judge_properties(&mut self, resource: &Container<'a>, gatherer: &mut Gatherer) -> bool {
        let by_type = self.types.entry(resource.kind).or_insert_with(|| TypeSecrets {
            outputs: (self.secret_outputs)(resource.kind),
            is_named_for_secret: is_secret_type(resource.kind),
        });
        let marked = self.marked.get(resource.first_marked..).unwrap_or_default();
        if marked.is_empty() && by_type.outputs.is_empty() && !by_type.is_named_for_secret {
            return false;
        }
        for property in self.properties.get(resource.first_property..).unwrap_or_default() {
            let json = self.text.get(property.json.clone()).unwrap_or_default();
            let mut is_whole = by_type.hides(property.key);
            for mark in marked.iter().filter(|mark| mark.property == property.key) {
                match mark.member {
                    Some(member) => gatherer.add_members_named(json, member, mark.is_in_list),
                    None => is_whole = true,
                }
            }
            if is_whole {
                gatherer.add_json(json, KeyClass::of(property.key), Ground::Marked);
            }
        }
        true
    }
}

impl Container<'_> {
    /// If its other members show the one with this role to be secret: the class of key to read it under, and why.
    fn reason_to_hide(&self, role: KeyRole) -> Option<(KeyClass, Ground)> {
        match role {
            KeyRole::Value if self.is_sensitive || is_secure_kind(self.kind) => Some((self.key.class, Ground::Marked)),
            KeyRole::Value => {
                let class = KeyClass::of(self.name);
                if class.may_hide() { Some((class, Ground::Key)) } else { None }
            }
            KeyRole::Data if self.kind == "Secret" => Some((KeyClass::Plain, Ground::Marked)),
            _ => None,
        }
    }
}

impl TypeSecrets {
    fn hides(&self, property: &str) -> bool {
        self.outputs.iter().any(|output| output == property) || (self.is_named_for_secret && is_content(property))
    }
}
