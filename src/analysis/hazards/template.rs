//! What an Azure Resource Manager template deploys through nested templates.
//!
//! To delete what a template made, the azurerm provider looks up an API version for each resource by its namespace,
//! among the namespaces that Azure lists for the outer template. Those of nested templates are not listed.

use foldhash::HashSet;

use crate::model::{FileText, Value};

const DEPLOYMENT: &str = "microsoft.resources/deployments";

#[derive(Default)]
pub(crate) struct Nesting {
    /// The resources for which the lookup misses.
    pub(crate) stranded: Vec<Stranded>,
    /// A nested template is linked, or is an expression, so its resources cannot be seen.
    pub(crate) has_hidden: bool,
}

pub(crate) struct Stranded {
    pub(crate) kind: FileText,
    pub(crate) name: Option<FileText>,
    /// A `condition` may have left it out, or its id may start with another resource's namespace.
    pub(crate) is_doubtful: bool,
}

pub(crate) fn nesting(template: &Value) -> Nesting {
    let outer = declared(template);
    let listed: HashSet<_> = outer.iter().filter_map(|resource| namespace(resource)).collect();
    let mut nesting = Nesting::default();
    let mut pending: Vec<_> = outer.into_iter().rev().map(|resource| (resource, false)).collect();
    while let Some((resource, is_conditional)) = pending.pop() {
        let condition = member(resource, "condition").map_or(Some(true), Value::as_bool);
        let is_conditional = is_conditional || condition.is_none();
        let Some(kind) = member(resource, "type").and_then(Value::as_text).filter(|_| condition != Some(false)) else {
            continue;
        };
        if kind.eq_ignore_ascii_case(DEPLOYMENT) {
            let inner = member(resource, "properties").and_then(|properties| member(properties, "template"));
            let inner = inner.filter(|template| template.as_map().is_some());
            nesting.has_hidden |= inner.is_none();
            pending.extend(inner.map(declared).into_iter().flatten().rev().map(|resource| (resource, is_conditional)));
        } else if namespace(resource).is_some_and(|namespace| !listed.contains(&namespace)) {
            nesting.stranded.push(Stranded {
                kind: kind.clone(),
                name: member(resource, "name").and_then(Value::as_text).cloned(),
                is_doubtful: is_conditional || member(resource, "scope").is_some(),
            });
        }
    }
    nesting
}

/// The resources of a template with their children, without those that it only refers to.
fn declared(template: &Value) -> Vec<&Value> {
    let mut found = vec![template];
    let mut next = 0;
    while let Some(resources) = found.get(next).map(|holder| member(holder, "resources")) {
        // Language version 2.0 keys them by a symbolic name.
        let named =
            resources.and_then(Value::as_map).into_iter().flat_map(|map| map.iter().map(|(_, resource)| resource));
        let all = resources.into_iter().flat_map(Value::items).chain(named);
        found.extend(all.filter(|resource| member(resource, "existing").and_then(Value::as_bool) != Some(true)));
        next += 1;
    }
    found.split_off(1)
}

/// `None` for a child with a short type, and for an expression.
fn namespace(resource: &Value) -> Option<String> {
    let (namespace, _) = member(resource, "type")?.as_text()?.split_once('/')?;
    (namespace.contains('.') && !namespace.starts_with('[')).then(|| namespace.to_ascii_lowercase())
}

/// Templates ignore the case of keys.
fn member<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    value.as_map()?.iter().find(|(other, _)| other.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}
