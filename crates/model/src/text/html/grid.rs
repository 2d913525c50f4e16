//! An HTML table as a plain grid, with each cell in the column where a browser puts it.

use scraper::ElementRef;

use super::reader::Reader;
use super::{is_among, styling};
use crate::text::document::{Alignment, Block, Inline, Line, Losses, Style, Table};

/// Empty cells that merged ones may leave, at first and for each real cell. Past that, merging is ignored, so that a
/// table's reading stays in proportion to its source.
const SPARE_CELLS: (usize, usize) = (2000, 16);

/// The caption, if any, and the table.
pub(super) fn read(reader: &mut Reader, table: ElementRef, style: &Style) -> Vec<Block> {
    let (mut blocks, mut grid) = (Vec::new(), Grid { spare: SPARE_CELLS.0, ..Grid::default() });
    let mut parts: Vec<_> = table.child_elements().collect();
    parts.sort_by_key(|part| match part.value().name() {
        "thead" => 0,
        "tfoot" => 2,
        _ => 1,
    });
    for part in parts {
        let Some(style) = reader.enter(part, style) else { continue };
        if part.value().name() == "caption" {
            blocks.extend(reader.blocks_in(part, &style));
            continue;
        }
        grid.covered_until.clear();
        for row in part.child_elements() {
            if let Some(style) = reader.enter(row, &style).filter(|_| row.value().name() == "tr") {
                grid.add_row(reader, row, &style, part.value().name() == "thead");
            }
        }
    }
    blocks.extend(grid.finish().map(Block::Table));
    blocks
}

#[derive(Default)]
struct Grid {
    rows: Vec<Vec<Vec<Inline>>>,
    has_header: bool,
    /// One for each column.
    alignments: Vec<Option<Alignment>>,
    /// For each column, the first row that no cell from above reaches into.
    covered_until: Vec<usize>,
    spare: usize,
}

impl Grid {
    fn add_row(&mut self, reader: &mut Reader, row: ElementRef, style: &Style, is_in_head: bool) {
        let cells: Vec<_> = row.child_elements().filter(|cell| is_among(cell.value().name(), "td th")).collect();
        let (number, mut placed) = (self.rows.len(), Vec::new());
        let (mut has_heading, mut has_data) = (false, false);
        for cell in cells {
            let Some(style) = reader.enter(cell, style) else { continue };
            let content = flatten(reader.blocks_in(cell, &style), &mut reader.losses);
            self.spare += SPARE_CELLS.1;
            while self.covered_until.get(placed.len()).is_some_and(|until| *until > number) && self.spare > 0 {
                placed.push(Vec::new());
                self.spare -= 1;
            }
            let span = |name| cell.value().attr(name).and_then(|span| span.trim().parse::<usize>().ok());
            let more_columns = span("colspan").unwrap_or(1).saturating_sub(1).min(999).min(self.spare);
            let until =
                span("rowspan").map_or(0, |rows| if rows == 0 { usize::MAX } else { rows.saturating_add(number) });
            self.spare -= more_columns;
            let (column, end) = (placed.len(), placed.len() + 1 + more_columns);
            self.covered_until.resize(self.covered_until.len().max(end), 0);
            self.covered_until.iter_mut().take(end).skip(column).for_each(|covered| *covered = until.max(*covered));
            self.alignments.resize(self.alignments.len().max(end), None);
            if !content.is_empty() {
                let alignment = styling::alignment(cell.value());
                if self.alignments.get_mut(column).is_some_and(|all| *all.get_or_insert(alignment) != alignment) {
                    reader.losses.insert("alignment");
                }
                *(if cell.value().name() == "th" { &mut has_heading } else { &mut has_data }) = true;
            }
            placed.push(content);
            placed.resize(end, Vec::new());
        }
        while placed.pop_if(|last| last.is_empty()).is_some() {}
        let is_header = number == 0 && (is_in_head || has_heading && !has_data);
        self.has_header |= is_header;
        if if is_header { has_data } else { has_heading } {
            reader.losses.insert("header cells");
        }
        self.rows.push(placed);
    }

    fn finish(mut self) -> Option<Table> {
        let header = if self.has_header { self.rows.remove(0) } else { Vec::new() };
        // Indico's Markdown gives a table without a body one empty row.
        if self.rows.iter().all(Vec::is_empty) && self.rows.len() == 1 {
            self.rows.clear();
        }
        let width = self.alignments.len();
        let mut alignments: Vec<_> = self.alignments.into_iter().map(Option::unwrap_or_default).collect();
        while alignments.pop_if(|last| *last == Alignment::None).is_some() {}
        (!header.is_empty() || !self.rows.is_empty() && width > 0).then_some(Table {
            header,
            rows: self.rows,
            width,
            alignments,
        })
    }
}

/// Blocks as the lines of one cell or heading.
pub(super) fn flatten(mut blocks: Vec<Block>, losses: &mut Losses) -> Vec<Inline> {
    if blocks.iter().all(|block| *block == Block::spacer()) {
        return Vec::new();
    }
    if let [Block::Paragraph(inlines)] = blocks.as_mut_slice() {
        return std::mem::take(inlines);
    }
    losses.insert("paragraphs, lists or tables inside a cell");
    let mut line = Line::default();
    add_lines(blocks, &mut line);
    line.finish()
}

fn add_lines(blocks: Vec<Block>, line: &mut Line) {
    let start_line = |line: &mut Line, place: usize| {
        if place > 0 {
            line.line_break(&Style::default());
        }
    };
    for (place, block) in blocks.into_iter().enumerate() {
        start_line(line, place);
        match block {
            Block::Paragraph(inlines) | Block::Heading(_, inlines) => inlines.into_iter().for_each(|it| line.push(it)),
            Block::Code { text, .. } => text.lines().enumerate().for_each(|(place, text)| {
                start_line(line, place);
                line.plain(text);
            }),
            Block::Quote(blocks) => add_lines(blocks, line),
            Block::List(list) => {
                for (place, item) in list.items.into_iter().enumerate() {
                    start_line(line, place);
                    line.plain(&list.start.map_or("- ".to_owned(), |start| format!("{}. ", start + place)));
                    add_lines(item, line);
                }
            }
            Block::Table(table) => {
                for (place, row) in
                    [table.header].into_iter().chain(table.rows).filter(|row| !row.is_empty()).enumerate()
                {
                    start_line(line, place);
                    for (column, cell) in row.into_iter().enumerate() {
                        line.plain(if column > 0 { " ¦ " } else { "" });
                        cell.into_iter().for_each(|inline| line.push(inline));
                    }
                }
            }
            Block::Rule => {}
        }
    }
}
