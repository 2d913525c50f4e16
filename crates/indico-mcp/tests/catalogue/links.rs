//! The manual's links lead somewhere.

use std::path::Path;

use regex_lite::Regex;

use crate::manual::{Page, pages};

/// As GitHub makes them from headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().replace(' ', "-").to_lowercase();
        kept.chars().filter(|letter| letter.is_alphanumeric() || "-_".contains(*letter)).collect()
    };
    Page::read(page).prose.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

fn relative_links(page: &str) -> Vec<String> {
    let prose = Regex::new("`[^`]*`").unwrap().replace_all(&Page::read(page).prose, "").into_owned();
    Regex::new(r"\]\(([^):]+)\)").unwrap().captures_iter(&prose).map(|link| link[1].to_owned()).collect()
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let (mut checked, mut broken) = (0, Vec::new());
    for page in pages() {
        let path = lab::repository().join(&page);
        for link in relative_links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            if !target.exists() || !(anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor)) {
                broken.push(format!("{page}: {link}"));
            }
            checked += 1;
        }
    }
    assert!(checked > 100 && broken.is_empty(), "of {checked} links, these lead nowhere: {broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let links = relative_links("README.md");
    let unlisted: Vec<_> =
        pages().into_iter().filter(|page| page.starts_with("docs") && !links.contains(page)).collect();
    assert!(unlisted.is_empty(), "{unlisted:?}");
}
