//! Names each unit: by its project and stack, else by its label in a log, else by its path.

use foldhash::HashMap;
use itertools::Itertools;

use super::gather::{Sorter, UnitParts};
use super::homes::Home;
use crate::sealed::input::part::Part;
use crate::sealed::model::Quote;

#[derive(Clone, Default)]
pub(super) struct UnitName {
    text: String,
    /// A bundle holds no file's name, even when it keeps the others.
    is_path: bool,
}

impl PartialEq for UnitName {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl UnitName {
    pub(super) fn quote(&self) -> Quote {
        if self.is_path { Quote::file(self.text.as_str()) } else { Quote::name(self.text.as_str()) }
    }

    /// For a unit that has only earlier files, and the name of a present one.
    pub(super) fn into_earlier(self) -> Self {
        Self { text: format!("{} (before)", self.text), ..self }
    }
}

/// No two are alike.
pub(super) fn of(groups: &[UnitParts], sorter: &Sorter<'_>) -> Vec<UnitName> {
    let stated: Vec<_> = groups.iter().map(|group| stated_name(group, sorter)).collect();
    let mut namesakes = HashMap::<_, Vec<usize>>::default();
    for (place, name) in stated.iter().enumerate() {
        namesakes.entry(name).or_default().push(place);
    }

    let mut names = vec![UnitName::default(); groups.len()];
    for (&name, places) in &namesakes {
        let firsts: Vec<_> = places.iter().map(|&place| &sorter.parts[groups[place].members[0]]).collect();
        for (&place, path) in places.iter().zip(telling_paths(&firsts)) {
            names[place] = match name {
                Some(name) if places.len() == 1 => UnitName { text: name.clone(), is_path: false },
                Some(name) => UnitName { text: format!("{name} ({path})"), is_path: true },
                None if namesakes.contains_key(&Some(path.clone())) => {
                    UnitName { text: format!("{path} (by path)"), is_path: true }
                }
                None => UnitName { text: path, is_path: true },
            };
        }
    }
    names
}

fn stated_name(group: &UnitParts, sorter: &Sorter<'_>) -> Option<String> {
    // A run knows the present name of a project, and a state may not.
    let by_role = group.members.iter().sorted_by_key(|&&member| sorter.parts[member].role());
    let homes = by_role.filter_map(|&member| sorter.provenances[member].homes().first());
    match homes.min_by_key(|home| home.project.is_none()) {
        Some(Home { stack, project: Some(project) }) => Some(format!("{project}/{stack}")),
        Some(Home { stack, project: None }) => Some((*stack).to_owned()),
        None => group.members.iter().find_map(|&member| sorter.provenances[member].label()).map(str::to_owned),
    }
}

/// For each part, as little as tells it from the others: its folder, then its file, then its place in the file.
fn telling_paths(parts: &[&Part]) -> Vec<String> {
    let folders = without_shared_ends(parts.iter().map(|part| part.file.folder()).collect());
    let in_folder = folders.iter().counts();
    let mut paths = Vec::new();
    for (part, folder) in parts.iter().zip(&folders) {
        if !folder.is_empty() && in_folder[folder] == 1 {
            paths.push(folder.join("/"));
        } else {
            paths.push(folder.iter().chain(part.file.path.last()).join("/"));
        }
    }

    let mut sharing = HashMap::<String, Vec<usize>>::default();
    for (place, path) in paths.iter().enumerate() {
        sharing.entry(path.clone()).or_default().push(place);
    }
    for places in sharing.into_values().filter(|places| places.len() > 1) {
        let in_order = places.into_iter().sorted_by_key(|&place| {
            let part = parts[place];
            (part.drop(), part.file_place, part.key.record)
        });
        for (place, number) in in_order.zip(1..) {
            paths[place] = format!("{}, run {number}", paths[place]);
        }
    }
    paths
}

/// A file without a folder, such as standard input, takes no part.
fn without_shared_ends(mut folders: Vec<&[String]>) -> Vec<&[String]> {
    let mut placed: Vec<_> = folders.iter_mut().filter(|folder| !folder.is_empty()).collect();
    while matches!(placed.iter().map(|folder| folder.first()).all_equal_value(), Ok(Some(_))) {
        for folder in &mut placed {
            folder.split_off_first();
        }
    }
    while matches!(placed.iter().map(|folder| folder.last()).all_equal_value(), Ok(Some(_))) {
        for folder in &mut placed {
            folder.split_off_last();
        }
    }
    folders
}
