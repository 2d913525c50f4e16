//! The rules for layers that the crates' dependencies cannot hold; see `docs/internals/architecture.md`.

// clippy.toml relaxes these for test functions, but not for their helpers.
#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use indico_mcp::CATALOGUE;

const BELOW_THE_TOOLS: &[&str] = &[
    "model/src",
    "indico/src",
    "agenda/src",
    "documents/src",
    "indico-mcp/src/files",
    "indico-mcp/src/store",
    "indico-mcp/src/workflows",
];

type Imports = BTreeMap<String, BTreeSet<String>>;

fn under_crates(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join(path)
}

/// Each Rust file at or under `path`, with its text.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|ending| ending == "rs") => {
            vec![(path.to_owned(), std::fs::read_to_string(path).unwrap())]
        }
        Err(_) => Vec::new(),
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// Which of the modules in `folders` each one names after `prefix`, in its code.
fn imports(folders: &[&str], prefix: &str) -> Imports {
    let entries = folders.iter().flat_map(|folder| std::fs::read_dir(under_crates(folder)).unwrap());
    let name = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let mut modules: BTreeMap<_, _> = entries.map(|entry| entry.unwrap().path()).map(|it| (name(&it), it)).collect();
    modules.retain(|name, _| !["lib", "main", "mod", "areas"].contains(&name.as_str()));
    let named_in = |path: &Path| {
        let lines = sources(path).into_iter().flat_map(|(_, text)| text.lines().map(str::to_owned).collect::<Vec<_>>());
        let code: String = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        let first_segments = |rest: &str| -> Vec<String> {
            let paths =
                rest.strip_prefix('{').map_or(vec![rest], |list| list.split(';').next().unwrap().split(',').collect());
            paths.into_iter().filter_map(|path| words(path).next().map(str::to_owned)).collect()
        };
        code.split(prefix).skip(1).flat_map(first_segments).collect::<BTreeSet<_>>()
    };
    let others =
        |own: &String, path| named_in(path).into_iter().filter(|it| it != own && modules.contains_key(it)).collect();
    modules.iter().map(|(own, path)| (own.clone(), others(own, path))).collect()
}

/// What is left once every module that imports nothing, or that nothing imports, is taken away.
fn cycles(mut imports: Imports) -> Imports {
    let is_end = |imports: &Imports, name: &String| {
        imports[name].is_empty() || imports.values().all(|imported| !imported.contains(name))
    };
    while let Some(end) = imports.keys().find(|name| is_end(&imports, name)).cloned() {
        imports.remove(&end);
        imports.values_mut().for_each(|imported| _ = imported.remove(&end));
    }
    imports
}

#[test]
fn the_clients_modules_import_one_way() {
    let imports = imports(&["indico/src", "indico/src/areas"], "crate::");
    assert!(imports["sessions"].contains("form"));
    assert_eq!(cycles(imports), Imports::new());
}

#[test]
fn the_clients_mechanisms_know_no_area() {
    let areas = imports(&["indico/src/areas"], "crate::");
    for (module, imported) in imports(&["indico/src", "indico/src/areas"], "crate::") {
        let is_mechanism = !areas.contains_key(&module) && module != "fuzzing";
        assert!(!is_mechanism || imported.iter().all(|it| !areas.contains_key(it)), "{module} imports {imported:?}");
    }
}

#[test]
fn the_programs_modules_import_one_way() {
    let imports = imports(&["indico-mcp/src"], "crate::");
    let only = |module: &str, allowed: &[&str]| {
        assert!(
            imports[module].iter().all(|it| allowed.contains(&it.as_str())),
            "{module} imports {:?}",
            imports[module]
        );
    };
    only("files", &[]);
    only("workflows", &[]);
    only("store", &[]);
    only("runtime", &["files", "store"]);
    only("tools", &["files", "runtime", "store", "workflows"]);
    assert!(imports["tools"].contains("workflows"));
    assert_eq!(cycles(imports), Imports::new());
}

#[test]
fn the_planner_needs_only_the_model_and_the_client_has_no_schemas() {
    let manifest = |name| std::fs::read_to_string(under_crates(name).join("Cargo.toml")).unwrap();
    assert!(!manifest("agenda").contains("../indico\""));
    assert!(!manifest("indico").contains("schemars"));
}

#[test]
fn nothing_below_the_tools_names_a_tool_a_setting_or_a_preview() {
    // A name of one word, such as `search`, is an ordinary word too.
    let tools: Vec<_> = CATALOGUE.tools().iter().map(|(_, tool)| tool.name).filter(|name| name.contains('_')).collect();
    let mut found = Vec::new();
    for (path, text) in BELOW_THE_TOOLS.iter().flat_map(|folder| sources(&under_crates(folder))) {
        let is_ours = |word: &&str| tools.contains(word) || word.starts_with("INDICO_") || *word == "dry_run";
        found.extend(words(&text).filter(is_ours).map(|word| format!("{word} in {}", path.display())));
    }
    assert!(found.is_empty(), "give the error or warning a Cause, and its advice in tools/advice.rs: {found:#?}");
}

#[test]
fn only_one_folder_knows_the_routes_of_the_classic_timetable() {
    let all = sources(&under_crates("indico-mcp/src")).into_iter();
    let takes_steps = |text: &str| text.contains("indico_agenda") && words(text).any(|word| word == "Step");
    let knowing = all.filter(|(_, text)| text.contains("timetable_dialogs") || takes_steps(text));
    let folders: BTreeSet<_> = knowing.map(|(path, _)| path.parent().unwrap().to_owned()).collect();
    assert_eq!(folders, [under_crates("indico-mcp/src/workflows/timetable/classic")].into());
}
