//! Imports in `src/sealed/input` go one way: no stage uses a later one, and no two files depend on each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex_lite::Regex;

const STAGES: [&str; 5] = ["decode", "recognise", "read", "group", "join"];
/// Any stage may use these, and they use no stage.
const SHARED: [&str; 6] = ["advice", "file", "found", "json", "part", "reading"];
/// These drive all stages from outside.
const DRIVERS: [&str; 2] = ["fuzzing", "tests"];

/// A module's path below `input`, which is empty for `input` itself.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

fn child(module: &[String], name: &str) -> Module {
    [module, &[name.to_owned()]].concat()
}

/// Adds the code of each file in `folder`, without comments and unit tests.
fn add_sources(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if path.is_dir() {
            add_sources(&path, &child(module, name), sources);
        } else if !DRIVERS.contains(&name) {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let lines: Vec<_> = code.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            sources.insert(if name == "mod" { module.to_vec() } else { child(module, name) }, lines.join("\n"));
        }
    }
}

/// Each path in `code` that starts at `crate::sealed::input` or `super`, with `a::{b, c}` spelled out.
fn paths_in(code: &str) -> Vec<String> {
    let pattern =
        Regex::new(r"\b((?:crate::sealed::input|super)(?:::\w+)+|crate::sealed::input|super::)(?::*\{([^}]*)\})?")
            .unwrap();
    let mut paths = Vec::new();
    for found in pattern.captures_iter(code) {
        let prefix = found[1].trim_end_matches(':');
        let Some(list) = found.get(2) else {
            paths.push(prefix.to_owned());
            continue;
        };
        assert!(!list.as_str().contains('{'), "write {} as separate imports", &found[0]);
        for item in list.as_str().split(',').filter_map(|item| item.split_whitespace().next()) {
            paths.push(format!("{prefix}::{item}"));
        }
    }
    paths
}

/// The file that `path` leads to from `module`.
fn resolve(path: &str, module: &Module, sources: &BTreeMap<Module, String>) -> Module {
    let (mut target, steps) = match path.strip_prefix("crate::sealed::input") {
        Some(steps) => (Module::new(), steps),
        None => (module.clone(), path),
    };
    for step in steps.split("::").filter(|step| !step.is_empty()) {
        if step == "super" {
            target.pop();
        } else if sources.contains_key(&child(&target, step)) {
            target = child(&target, step);
        } else {
            break;
        }
    }
    target
}

/// A module depends on those that it declares, too.
fn imports_of(sources: &BTreeMap<Module, String>) -> Imports {
    let mut imports = Imports::new();
    for (module, code) in sources {
        let used = paths_in(code).into_iter().map(|path| resolve(&path, module, sources));
        imports.entry(module.clone()).or_default().extend(used.filter(|target| target != module));
        if let Some((_, parent)) = module.split_last() {
            imports.entry(parent.to_vec()).or_default().insert(module.clone());
        }
    }
    imports
}

fn real_imports() -> Imports {
    let mut sources = BTreeMap::new();
    add_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/sealed/input"), &[], &mut sources);
    imports_of(&sources)
}

/// The shared modules come first, then the stages, then `input` itself.
fn level(module: &Module) -> usize {
    let Some(top) = module.first() else { return STAGES.len() + 1 };
    if SHARED.contains(&top.as_str()) {
        return 0;
    }
    1 + STAGES.iter().position(|stage| stage == top).unwrap_or_else(|| panic!("{top} is neither shared nor a stage"))
}

fn backward_imports(imports: &Imports) -> Vec<String> {
    let mut backward = Vec::new();
    for (module, targets) in imports {
        for target in targets.iter().filter(|target| level(target) > level(module)) {
            backward.push(format!("{} imports {}", module.join("::"), target.join("::")));
        }
    }
    backward
}

fn modules_in_a_circle(imports: &Imports) -> Vec<String> {
    let mut circle = Vec::new();
    for (module, targets) in imports {
        let mut reached = BTreeSet::new();
        let mut pending: Vec<_> = targets.iter().collect();
        while let Some(next) = pending.pop() {
            if reached.insert(next) {
                pending.extend(&imports[next]);
            }
        }
        if reached.contains(module) {
            circle.push(module.join("::"));
        }
    }
    circle
}

#[test]
fn no_stage_imports_a_later_one() {
    assert_eq!(backward_imports(&real_imports()), [""; 0]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(modules_in_a_circle(&real_imports()), [""; 0]);
}

#[test]
fn both_checks_notice_a_wrong_import() {
    let files = [
        ("decode", "use crate::sealed::input::{file, join::Joined};"),
        ("file", ""),
        ("join", ""),
        ("join/runs", "use super::{Joined, best};"),
    ];
    let source = |(path, code): (&str, &str)| (path.split('/').map(str::to_owned).collect(), code.to_owned());
    let imports = imports_of(&files.map(source).into());
    assert_eq!(backward_imports(&imports), ["decode imports join"]);
    assert_eq!(modules_in_a_circle(&imports), ["join", "join::runs"]);
}
