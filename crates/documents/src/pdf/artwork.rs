//! How much of a page its pictures and plots take up.

use hayro_interpret::kurbo::{Point, Rect};

/// The page is divided into this many rows and columns.
const CELLS: usize = 32;

/// A picture that covers this share of a page may be the background of its text.
const NEARLY_ALL: f64 = 0.85;
const MOST_GLYPHS_ON_A_PICTURE: usize = 20;
/// A frame or an arrow has fewer.
const FEWEST_POINTS_OF_A_PLOT: usize = 100;

pub(super) struct Artwork {
    page: Rect,
    is_covered: [[bool; CELLS]; CELLS],
    has_background: bool,
    pub visible_glyphs: usize,
}

impl Artwork {
    pub fn new(page: Rect) -> Self {
        Self { page, is_covered: [[false; CELLS]; CELLS], has_background: false, visible_glyphs: 0 }
    }

    pub fn add_picture(&mut self, area: Rect) {
        if area.area() > NEARLY_ALL * self.page.area() {
            self.has_background = true;
        } else {
            self.cover(area);
        }
    }

    /// A placed drawing is clipped to its `area`. So is a text box, whose bullets may be drawn.
    pub fn add_drawing(&mut self, area: Rect, points: usize, glyphs: usize) {
        if points >= FEWEST_POINTS_OF_A_PLOT.max(2 * glyphs) && area.area() <= NEARLY_ALL * self.page.area() {
            self.cover(area);
        }
    }

    pub fn add_point(&mut self, point: Point) {
        let (column, row) = self.cell_at(point);
        if let Some(cell) = self.is_covered.get_mut(row as usize).and_then(|row| row.get_mut(column as usize)) {
            *cell = true;
        }
    }

    pub fn share(&self) -> f64 {
        if self.has_background && self.visible_glyphs <= MOST_GLYPHS_ON_A_PICTURE {
            return 1.0;
        }
        let covered = self.is_covered.as_flattened().iter().filter(|is_covered| **is_covered).count();
        covered as f64 / (CELLS * CELLS) as f64
    }

    fn cover(&mut self, area: Rect) {
        let nearest = |point| {
            let (column, row) = self.cell_at(point);
            (column.round() as usize, row.round() as usize)
        };
        let ((left, bottom), (right, top)) = (nearest(area.origin()), nearest(Point::new(area.x1, area.y1)));
        for row in self.is_covered.iter_mut().take(top).skip(bottom) {
            row.iter_mut().take(right).skip(left).for_each(|cell| *cell = true);
        }
    }

    fn cell_at(&self, point: Point) -> (f64, f64) {
        let offset = (point - self.page.origin()) * CELLS as f64;
        (offset.x / self.page.width(), offset.y / self.page.height())
    }
}
