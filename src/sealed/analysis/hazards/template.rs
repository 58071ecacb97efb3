//! What an Azure Resource Manager template deploys through nested templates.
//!
//! To delete what a template made, the azurerm provider looks up an API version for each resource by its namespace,
//! among the namespaces that Azure lists for the outer template. Those of nested templates are not listed.

use foldhash::HashSet;

use crate::sealed::model::{FileText, Value};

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

/// A resource of a template that has yet to be looked at.
struct Unvisited<'a> {
    resource: &'a Value,
    /// A deployment around it has a `condition` that is an expression.
    is_in_conditional: bool,
}

pub(crate) fn nesting(template: &Value) -> Nesting {
    let outer = declared(template);
    let listed: HashSet<_> = outer.iter().filter_map(|resource| namespace(resource)).collect();
    let mut nesting = Nesting::default();
    let mut pending: Vec<_> =
        outer.into_iter().rev().map(|resource| Unvisited { resource, is_in_conditional: false }).collect();
    while let Some(Unvisited { resource, is_in_conditional }) = pending.pop() {
        let Some(kind) = member(resource, "type").and_then(Value::as_text) else { continue };
        let is_conditional = match member(resource, "condition").map(Value::as_bool) {
            Some(Some(false)) => continue,
            Some(Some(true)) | None => is_in_conditional,
            // An expression.
            Some(None) => true,
        };
        if kind.eq_ignore_ascii_case(DEPLOYMENT) {
            let Some(inner) = inline_template(resource) else {
                nesting.has_hidden = true;
                continue;
            };
            for resource in declared(inner).into_iter().rev() {
                pending.push(Unvisited { resource, is_in_conditional: is_conditional });
            }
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

fn inline_template(deployment: &Value) -> Option<&Value> {
    member(member(deployment, "properties")?, "template").filter(|template| template.as_map().is_some())
}

/// The resources of a template with their children, without those that it only refers to.
fn declared(template: &Value) -> Vec<&Value> {
    let mut found = declared_directly_in(template);
    let mut next = 0;
    while let Some(&resource) = found.get(next) {
        found.extend(declared_directly_in(resource));
        next += 1;
    }
    found
}

fn declared_directly_in(holder: &Value) -> Vec<&Value> {
    let mut resources = match member(holder, "resources") {
        Some(Value::List(resources)) => resources.iter().collect(),
        // Language version 2.0 keys them by a symbolic name.
        Some(Value::Map(resources)) => resources.iter().map(|(_, resource)| resource).collect(),
        _ => Vec::new(),
    };
    resources.retain(|resource| member(resource, "existing").and_then(Value::as_bool) != Some(true));
    resources
}

/// `None` for a child with a short type, and for an expression.
fn namespace(resource: &Value) -> Option<String> {
    let (namespace, _) = member(resource, "type")?.as_text()?.split_once('/')?;
    if !namespace.contains('.') || namespace.starts_with('[') {
        return None;
    }
    Some(namespace.to_ascii_lowercase())
}

/// Templates ignore the case of keys.
fn member<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    value.as_map()?.iter().find(|(other, _)| other.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}
