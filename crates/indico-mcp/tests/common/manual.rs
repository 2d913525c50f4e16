//! The manual's pages, as the tests read them.

use std::path::Path;

/// Every Markdown file at the top of the repository and under `docs/`, by its path from the top.
pub fn pages() -> Vec<String> {
    let top = lab::repository();
    let (mut folders, mut pages) = (vec![top.to_path_buf()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let from_top = path.strip_prefix(top).unwrap().to_owned();
            if path.is_dir() && from_top.starts_with("docs") {
                folders.push(path);
            } else if path.extension().is_some_and(|ending| ending == "md") {
                pages.push(from_top.to_str().unwrap().to_owned());
            }
        }
    }
    pages.sort();
    pages
}

pub struct Page {
    /// All that is outside the blocks.
    pub prose: String,
    pub blocks: Vec<CodeBlock>,
}

pub struct CodeBlock {
    /// What follows the opening fence, such as `sh`.
    pub label: String,
    pub text: String,
}

impl Page {
    pub fn read(path: impl AsRef<Path>) -> Self {
        let markdown = std::fs::read_to_string(lab::repository().join(path)).unwrap();
        let block = |fenced: &str| {
            let (label, text) = fenced.split_once('\n').unwrap();
            CodeBlock { label: label.to_owned(), text: text.replace("\\\n", "") }
        };
        let parts = markdown.split("```");
        Self { prose: parts.clone().step_by(2).collect(), blocks: parts.skip(1).step_by(2).map(block).collect() }
    }
}
