//! Lists. They start only after a blank line, nest only by four spaces, and always count from one.

use super::Renderer;
use super::blocks::{Element, INDENT, State, past_margin, unindent};
use crate::text::slices::span;

const LISTS: &[&str] = &["ul", "ol"];

impl Renderer {
    /// Takes a block that starts with an item.
    pub(super) fn list(&mut self, parent: &mut Element, block: &str) -> Option<()> {
        let (tag, _) = item(block)?;
        let mut items = split_items(block).into_iter();
        let list = if parent.last_if(LISTS).is_some() {
            let list = parent.children.last_mut()?;
            list.children.last_mut().into_iter().for_each(loosen);
            list.add("li", "");
            self.parse_block(list.children.last_mut()?, &items.next()?, State::LooseList);
            list
        } else if LISTS.contains(&parent.tag) {
            parent
        } else {
            parent.add(tag, "");
            parent.children.last_mut()?
        };
        for text in items {
            if !text.starts_with(INDENT) {
                list.add("li", "");
            }
            self.parse_block(list.children.last_mut()?, &text, State::List);
        }
        Some(())
    }

    /// Puts an indented block into the item that its indent points to.
    pub(super) fn continue_item(&mut self, parent: &mut Element, block: &str, state: State) -> Option<()> {
        let indent = span(block, |c| c == ' ').0.len() / INDENT.len();
        let (mut level, mut steps, mut deepest) = (usize::from(state == State::List), 0, &*parent);
        while let Some(child) = deepest.children.last().filter(|child| child.tag == "li" || LISTS.contains(&child.tag))
        {
            if level >= indent {
                break;
            }
            (level, steps, deepest) = (level + usize::from(child.tag != "li"), steps + 1, child);
        }
        let block = unindent(block, level);
        let mut target = parent;
        if target.tag == "li" {
            steps = usize::from(target.last_if(LISTS).is_some());
        } else if (0..steps).try_fold(&*target, |element, _| element.children.last())?.tag != "li" {
            steps += 1;
        }
        let follows_blank_line = target.tag != "li";
        for _ in 0..steps {
            target = target.children.last_mut()?;
        }
        if follows_blank_line {
            loosen(target);
        }
        self.parse_chunk(target, &block, State::Unindented);
        Some(())
    }
}

fn loosen(item: &mut Element) {
    if let Some(first) = item.children.first_mut().filter(|first| first.tag.is_empty()) {
        first.tag = "p";
    }
}

/// The kind of list and the text, if `line` starts an item.
fn item(line: &str) -> Option<(&'static str, &str)> {
    let line = past_margin(line)?;
    let (tag, rest) = match span(line, |c| c.is_ascii_digit()) {
        ("", _) => ("ul", line.strip_prefix(['*', '+', '-'])?),
        (_, rest) => ("ol", rest.strip_prefix('.')?),
    };
    Some((tag, rest.strip_prefix(' ')?.trim_start_matches(' ')))
}

/// The text of each item. A sublist is a piece of its own, still indented.
fn split_items(block: &str) -> Vec<String> {
    let mut items = Vec::<String>::new();
    for line in block.split('\n') {
        let is_subitem = line.strip_prefix(INDENT).and_then(item).is_some();
        match (item(line), items.last_mut()) {
            (Some((_, text)), _) => items.push(text.to_owned()),
            (None, Some(last)) if !is_subitem || last.starts_with(INDENT) => last.extend(["\n", line]),
            (None, _) => items.push(line.to_owned()),
        }
    }
    items
}
