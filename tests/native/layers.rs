//! House rules for the source tree.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Each Rust file below `folder`, with its text up to its unit tests.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let mut pending = vec![root().join(folder)];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs")
            && !path.ends_with("tests.rs")
            && !path.ends_with("fuzzing.rs")
        {
            let text = fs::read_to_string(&path).unwrap();
            files.push((path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()));
        }
    }
    files
}

/// The table in the architecture page: each folder, and those that it may import.
fn layers() -> Vec<(String, Vec<String>)> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let whole = |name: &str| {
        let sealed = format!("sealed/{name}");
        if root().join("src").join(&sealed).is_dir() { sealed } else { name.to_owned() }
    };
    let names = |cell: &str| cell.split('`').skip(1).step_by(2).map(whole).collect::<Vec<_>>();
    let rows = page.lines().filter(|line| line.starts_with("| `")).map(|line| line.split('|').collect::<Vec<_>>());
    rows.map(|cells| (names(cells[1]).remove(0), names(cells[3]))).collect()
}

/// The first one or two steps of each path into the crate: `report`, `sealed` or `sealed/model`.
fn imports(text: &str) -> Vec<String> {
    let path = Regex::new(r"\b(?:crate|whyreplace)::(sealed::[a-z_]+::|\w+)").unwrap();
    path.captures_iter(text).map(|found| found[1].trim_end_matches("::").replace("::", "/")).collect()
}

#[test]
fn imports_flow_one_way() {
    let layers = layers();
    for (place, (layer, allowed)) in layers.iter().enumerate() {
        let is_earlier = |import: &String| layers[..place].iter().any(|(above, _)| above.starts_with(import));
        assert!(allowed.iter().all(is_earlier), "{layer}");
        for (path, text) in sources(&format!("src/{layer}")) {
            // The macro names its type by the path that the whole crate can use.
            for import in imports(&text.replace("$crate", "")) {
                let is_allowed = layer.starts_with(&import) || import == "diagnosis" || allowed.contains(&import);
                assert!(is_allowed, "{} imports {import:?}", path.display());
            }
        }
    }
}

#[test]
fn every_folder_is_on_the_map() {
    let entries = ["src", "src/sealed"].into_iter().flat_map(|folder| fs::read_dir(root().join(folder)).unwrap());
    for folder in entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        let is_listed = layers().iter().any(|(layer, _)| folder.ends_with(layer));
        assert!(is_listed || folder.ends_with("bin") || folder.ends_with("sealed"), "{}", folder.display());
    }
}

#[test]
fn the_core_does_no_input_or_output() {
    for (path, text) in sources("src").into_iter().filter(|(path, _)| !path.starts_with(root().join("src/bin"))) {
        for banned in ["std::fs", "std::net", "std::env", "std::process", "println!"] {
            assert!(!text.contains(banned), "{} uses {banned}", path.display());
        }
    }
}

#[test]
fn every_rule_has_a_page_and_a_test() {
    let tests: String =
        sources("tests").into_iter().filter(|(path, _)| !path.ends_with("cases.rs")).map(|(_, text)| text).collect();
    for (id, page) in whyreplace::rule_pages() {
        assert!(page.starts_with("# ") && page.contains("\n## "), "the page of {id} needs a title and advice");
        assert!(
            root().join(format!("src/sealed/rules/{}.md", id.replace('-', "_"))).exists(),
            "{id} is not named like its file"
        );
        assert!(tests.contains(&format!("\"{id}\"")), "no test names {id}");
    }
}
