//! What a text shows, as far as our Markdown can hold it. Two texts look alike if their blocks are equal.

use std::collections::BTreeSet;
use std::rc::Rc;

/// Stands for the address of a picture whose bytes are in the text itself.
pub(super) const PASTED_PICTURE: &str = "pasted-picture";

/// What else a text has, in words for the user: `colours`, `merged cells`.
pub(super) type Losses = BTreeSet<&'static str>;

#[derive(Debug, Default)]
pub(super) struct Document {
    pub blocks: Vec<Block>,
    pub losses: Losses,
}

/// A detail that is kept, but that makes no two things differ.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Aside<T>(pub T);

impl<T> PartialEq for Aside<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Block {
    Paragraph(Vec<Inline>),
    Heading(usize, Vec<Inline>),
    Code { language: Aside<String>, text: String },
    Quote(Vec<Block>),
    List(List),
    Table(Table),
    Rule,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct List {
    /// `None` for bullets.
    pub start: Option<usize>,
    pub is_loose: Aside<bool>,
    pub items: Vec<Vec<Block>>,
}

/// Rows end at their last cell with content, so a ragged table takes no more room than its text.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Table {
    pub header: Vec<Vec<Inline>>,
    pub rows: Vec<Vec<Vec<Inline>>>,
    pub width: usize,
    /// Of the first columns; the others have none.
    pub alignments: Vec<Alignment>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) enum Alignment {
    #[default]
    None,
    Centre,
    Right,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Inline {
    pub content: Content,
    pub style: Style,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Content {
    Text(String),
    Break,
    Picture { link: Link, alt: String },
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Link {
    pub address: String,
    pub title: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Struck,
    Bold,
    Italic,
    Highlighted,
    Subscript,
    Superscript,
    Code,
}

impl Mark {
    pub fn tag(self) -> &'static str {
        match self {
            Self::Struck => "del",
            Self::Bold => "strong",
            Self::Italic => "em",
            Self::Highlighted => "mark",
            Self::Subscript => "sub",
            Self::Superscript => "sup",
            Self::Code => "code",
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Style {
    marks: u8,
    pub link: Option<Rc<Link>>,
}

impl Style {
    pub fn has(&self, mark: Mark) -> bool {
        self.marks & (1 << mark as u8) != 0
    }

    pub fn set(&mut self, mark: Mark, is_on: bool) {
        self.marks = self.marks & !(1 << mark as u8) | (u8::from(is_on) << mark as u8);
    }

    pub fn has_marks_of(&self, other: &Self) -> bool {
        self.marks & other.marks == other.marks
    }

    /// In Markdown, code holds only text.
    fn outside_code(&self) -> Self {
        let mut style = self.clone();
        style.set(Mark::Code, false);
        style
    }

    fn shared_with(&self, other: &Self) -> Self {
        let link = self.link.clone().filter(|_| self.link == other.link);
        Self { marks: self.marks & other.marks, link }
    }
}

/// The content of a paragraph or cell, with white space collapsed as a browser does. A gap takes only the styles that
/// go on at both sides, since Markdown has no `**bold **`.
#[derive(Default)]
pub(super) struct Line {
    inlines: Vec<Inline>,
    gap: Vec<Inline>,
}

impl Line {
    pub fn text(&mut self, text: &str, style: &Style) {
        for letter in text.chars() {
            if letter.is_ascii_whitespace() {
                self.space(style);
            } else if letter.is_whitespace() {
                append_letter(&mut self.gap, letter, style);
            } else {
                self.close_gap(style);
                append_letter(&mut self.inlines, letter, style);
            }
        }
    }

    pub fn plain(&mut self, text: &str) {
        self.text(text, &Style::default());
    }

    fn space(&mut self, style: &Style) {
        let shows = match self.gap.last().or(self.inlines.last()).map(|last| &last.content) {
            Some(Content::Text(text)) => !text.ends_with(' '),
            Some(Content::Picture { .. }) => true,
            Some(Content::Break) | None => false,
        };
        if shows {
            append_letter(&mut self.gap, ' ', style);
        }
    }

    pub fn line_break(&mut self, style: &Style) {
        self.trim_gap();
        self.gap.push(Inline { content: Content::Break, style: style.outside_code() });
    }

    pub fn push(&mut self, Inline { content, style }: Inline) {
        match content {
            Content::Text(text) => self.text(&text, &style),
            Content::Break => self.line_break(&style),
            picture => {
                self.close_gap(&style);
                self.inlines.push(Inline { content: picture, style: style.outside_code() });
            }
        }
    }

    pub fn is_blank(&self) -> bool {
        self.inlines.is_empty()
    }

    /// Whether it has no words, yet takes up a line.
    pub fn is_spacer(&self) -> bool {
        self.is_blank() && !self.gap.is_empty()
    }

    fn trim_gap(&mut self) {
        if let Some(Inline { content: Content::Text(text), .. }) = self.gap.last_mut() {
            text.truncate(text.trim_end_matches(' ').len());
            if text.is_empty() {
                self.gap.pop();
            }
        }
    }

    fn close_gap(&mut self, next: &Style) {
        if self.gap.is_empty() {
            return;
        }
        let around = self.inlines.last().map(|last| last.style.shared_with(next)).unwrap_or_default();
        for Inline { content, style } in std::mem::take(&mut self.gap) {
            let style = style.shared_with(&around);
            match content {
                Content::Text(text) => text.chars().for_each(|letter| append_letter(&mut self.inlines, letter, &style)),
                content => self.inlines.push(Inline { content, style }),
            }
        }
    }

    /// What ends a line does not show, and neither does a last break.
    pub fn finish(mut self) -> Vec<Inline> {
        let blank_lines = self.gap.iter().filter(|inline| inline.content == Content::Break).count();
        if blank_lines > 1 && !self.is_blank() {
            self.inlines.extend(vec![Inline { content: Content::Break, style: Style::default() }; blank_lines]);
        }
        self.inlines
    }
}

fn append_letter(inlines: &mut Vec<Inline>, letter: char, style: &Style) {
    match inlines.last_mut() {
        Some(Inline { content: Content::Text(text), style: last }) if last == style => {
            text.push(letter);
        }
        _ => inlines.push(Inline { content: Content::Text(letter.into()), style: style.clone() }),
    }
}

impl Block {
    /// An empty line that someone left on purpose.
    pub fn spacer() -> Self {
        Self::Paragraph(vec![Inline { content: Content::Text("\u{a0}".into()), style: Style::default() }])
    }
}

/// Visits every piece of text in reading order. `None` ends a paragraph or cell.
pub(super) fn visit(blocks: &[Block], visitor: &mut impl FnMut(Option<&Inline>)) {
    fn line(inlines: &[Inline], visitor: &mut impl FnMut(Option<&Inline>)) {
        inlines.iter().map(Some).chain([None]).for_each(visitor);
    }
    for block in blocks {
        match block {
            Block::Paragraph(inlines) | Block::Heading(_, inlines) => line(inlines, visitor),
            Block::Code { text, .. } => {
                line(&[Inline { content: Content::Text(text.clone()), style: Style::default() }], visitor);
            }
            Block::Quote(blocks) => visit(blocks, visitor),
            Block::List(list) => list.items.iter().for_each(|item| visit(item, visitor)),
            Block::Table(table) => {
                table.header.iter().chain(table.rows.iter().flatten()).for_each(|cell| line(cell, visitor));
            }
            Block::Rule => {}
        }
    }
}
