//! Seeded texts of the kinds that people store. The live tests use them too.

use fastrand::Rng;

/// What reads as markup in some dialect, and is only text here.
const SIGNS: &[&str] = &[
    "<TBD>",
    "vector<int>",
    "n<m and m>k",
    "R&D",
    "&amp;",
    "$5k",
    "$2k",
    "$p_T$",
    r"$a_1 * b_2 \to c$",
    "$$E=mc^2$$",
    r"C:\temp\new",
    r"a\*b",
    "*",
    "2*3*4",
    "snake_case",
    "_under_",
    "#3",
    "-",
    "+",
    "1.",
    "3)",
    ">",
    "[1]",
    "[a](b)",
    "a|b",
    "~5",
    "~~no~~",
    "==",
    "x==y==z",
    "`",
    "</div>",
    "<b>",
    "{first_name}",
    "Müller",
    "日本語",
    "(x)",
    "!",
    "---",
];

pub struct Generator {
    rng: Rng,
    /// The numbered words, in reading order. Each occurs once, and none is part of another.
    pub words: Vec<String>,
    /// Those in a table, with their column.
    pub columns: Vec<(String, usize)>,
    /// Whether there is nothing that Markdown cannot hold.
    is_simple: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), words: Vec::new(), columns: Vec::new(), is_simple: seed.is_multiple_of(2) }
    }

    pub fn some_word(&mut self) -> String {
        self.words[self.rng.usize(..self.words.len())].clone()
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.rng.usize(..options.len())]
    }

    fn word(&mut self) -> String {
        self.words.push(format!("w{}x", self.words.len()));
        self.words.last().unwrap().clone()
    }

    fn several(&mut self, most: usize, between: &str, mut part: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..=most)).map(|_| part(self)).collect::<Vec<_>>().join(between)
    }

    /// As TinyMCE, CKEditor or a paste from Word leaves it.
    pub fn html(&mut self) -> String {
        let between = self.pick(&["", "\n", "\r\n"]);
        format!("<p>{}</p>{between}{}", self.word(), self.several(4, between, |this| this.html_block(0)))
    }

    fn html_block(&mut self, depth: usize) -> String {
        match self.rng.u8(..if depth < 2 { 12 } else { 3 }) {
            0 if !self.is_simple => {
                let open = self.pick(&[
                    "<p class=\"MsoNormal\" style=\"margin-left:36.0pt;mso-list:l0 level1 lfo1\"><!--[if !supportLists]-->",
                    "<p style=\"text-align: center;\">",
                ]);
                format!("{open}{}</p>", self.html_line(0))
            }
            3 => format!("<h2>{}</h2>", self.html_line(0)),
            4..=6 => {
                let (open, close) =
                    [("<ul>", "</ul>"), ("<ol>", "</ol>"), ("<ol start=\"3\">", "</ol>")][self.rng.usize(..3)];
                let items = self.several(3, "\n", |this| {
                    let (line, inner) =
                        (this.html_line(0), (this.rng.u8(..3) == 0).then(|| this.html_block(depth + 1)));
                    format!("<li>{line}{}</li>", inner.unwrap_or_default())
                });
                format!("{open}\n{items}\n{close}")
            }
            7 | 8 if depth == 0 => self.html_table(),
            9 => format!("<blockquote>{}</blockquote>", self.several(2, "", |this| this.html_block(depth + 1))),
            10 => format!("<pre><code>{} {}\n\n  {}</code></pre>", self.word(), escape(self.pick(SIGNS)), self.word()),
            11 => format!("{}<p>{}</p>", self.pick(&["<p>&nbsp;</p>", "<hr>"]), self.word()),
            _ => format!("<p>{}</p>", self.html_line(0)),
        }
    }

    fn html_line(&mut self, depth: usize) -> String {
        let between = self.pick(&[" ", " ", "&nbsp;", "\n", ", ", "<br>"]);
        self.several(4, between, |this| match this.rng.u8(..if depth < 2 { 8 } else { 5 }) {
            0 => format!("{} {}", escape(this.pick(SIGNS)), this.word()),
            1 => format!("{} {}", this.word(), escape(this.pick(SIGNS))),
            2 => {
                // Editors split words at will.
                let word = this.word();
                format!("{}<span lang=\"EN-GB\">{}</span>", &word.replace('x', ""), "&#120;")
            }
            5 | 6 => {
                let plain =
                    ["strong", "em", "b", "i", "s", "sub", "code", "span style=\"text-decoration: line-through;\""];
                let styled = ["u", "span style=\"color: #e03e2d;\"", "font face=\"Arial\"", "strong"];
                let open = if this.is_simple || this.rng.bool() { this.pick(&plain) } else { this.pick(&styled) };
                let (inner, gap) = (this.html_line(depth + 1), this.pick(&["", "", " ", ":"]));
                format!("<{open}>{inner}{gap}</{}>", open.split(' ').next().unwrap())
            }
            7 if depth == 0 => format!("<a href=\"https://example.org/a_(b)?c=1&amp;d=2\">{}</a>", this.html_line(2)),
            _ => this.word(),
        })
    }

    fn html_table(&mut self) -> String {
        let (width, height, header_rows) = (self.rng.usize(1..5), self.rng.usize(2..5), self.rng.usize(..3));
        let header_rows = if self.is_simple { header_rows.min(1) } else { header_rows };
        let has_row_headers = !self.is_simple && self.rng.bool();
        let (mut covered, mut rows) = (vec![vec![false; width]; height], String::new());
        for row in 0..height {
            rows += "<tr>";
            for column in 0..width {
                if covered[row][column] {
                    continue;
                }
                let mut spans = "";
                if !self.is_simple && row + 1 < height && self.rng.u8(..5) == 0 {
                    (covered[row + 1][column], spans) = (true, " rowspan=\"2\"");
                } else if !self.is_simple && covered[row].get(column + 1) == Some(&false) && self.rng.u8(..5) == 0 {
                    (covered[row][column + 1], spans) = (true, " colspan=\"2\"");
                }
                let first = self.words.len();
                let content = match self.rng.u8(..8) {
                    0 if row > 0 && column > 0 => "&nbsp;".to_owned(),
                    1 => format!("<p class=\"MsoNormal\">{}</p>", self.html_line(1)),
                    2 if !self.is_simple => self.several(2, "", |this| this.html_block(1)),
                    3 if !self.is_simple => {
                        format!("<table><tr><td>{}</td><td>{}</td></tr></table>", self.word(), self.word())
                    }
                    _ => self.html_line(1),
                };
                self.columns.extend(self.words[first..].iter().map(|word| (word.clone(), column)));
                let tag = if row < header_rows || has_row_headers && column == 0 { "th" } else { "td" };
                rows += &format!("<{tag}{spans}>{content}</{tag}>\n");
            }
            rows += "</tr>\n";
        }
        match self.is_simple {
            true => format!("<table><tbody>{rows}</tbody></table>"),
            false => {
                format!("<figure class=\"table\"><table style=\"width: 100%;\" border=\"1\">{rows}</table></figure>")
            }
        }
    }

    /// As a model or a person types it, with no thought for Indico's dialect. Its lists count from one.
    pub fn markdown(&mut self) -> String {
        self.several(4, "\n\n", |this| this.markdown_block(0))
    }

    fn markdown_block(&mut self, depth: usize) -> String {
        match self.rng.u8(..if depth < 2 { 12 } else { 2 }) {
            2 => format!("## {}", self.markdown_line(0)),
            3 => format!("{}:\n{}", self.word(), self.markdown_list(depth)),
            4 | 5 => self.markdown_list(depth),
            6 if depth == 0 => {
                let width = self.rng.usize(1..4);
                let row = |this: &mut Self| {
                    let cells: Vec<_> = (0..width).map(|_| this.markdown_line(1).replace('|', "\\|")).collect();
                    format!("| {} |", cells.join(" | "))
                };
                format!("{}\n|{}\n{}", row(self), "---|".repeat(width), self.several(3, "\n", row))
            }
            7 => format!("> {}", self.markdown_block(depth + 1).replace('\n', "\n> ")),
            8 => format!("```c\n{} {}\n\n\t{}\n```", self.word(), self.pick(SIGNS), self.word()),
            9 => format!("#3 {}\n2026. {}", self.word(), self.word()),
            10 if depth == 0 => format!("{}\n\n    {} {}", self.word(), self.word(), self.pick(SIGNS)),
            _ => self.several(3, "\n", |this| this.markdown_line(0)),
        }
    }

    fn markdown_list(&mut self, depth: usize) -> String {
        let (marker, between) = (self.pick(&["- ", "* ", "1. ", "1) ", "- [x] "]), self.pick(&["\n", "\n", "\n\n"]));
        let indent = format!("\n{}", " ".repeat(marker.find(' ').unwrap() + 1));
        self.several(3, between, |this| {
            let line = this.markdown_line(0);
            let inner = match this.rng.u8(..6) {
                0 | 1 if depth < 2 => format!("\n{}", this.markdown_list(depth + 1)),
                2 => format!("\n\n{}", this.markdown_block(depth + 1)),
                _ => String::new(),
            };
            format!("{marker}{line}{}", inner.replace('\n', &indent))
        })
    }

    fn markdown_line(&mut self, depth: usize) -> String {
        self.several(4, " ", |this| match this.rng.u8(..if depth < 2 { 9 } else { 3 }) {
            0 => {
                let (word, sign) = (this.word(), this.pick(SIGNS));
                format!(
                    "{word} {}",
                    if ["</div>", "<b>", "`"].contains(&sign) { format!("\\{sign}") } else { sign.into() }
                )
            }
            4 | 5 => {
                let sign = this.pick(&["**", "*", "_", "~~", "***"]);
                let inner = this.markdown_line(depth + 1);
                // Four tildes would open a block of code.
                if sign == "~~" && inner.starts_with(sign) { inner } else { format!("{sign}{inner}{sign}") }
            }
            6 => format!("`{} {}`", this.word(), this.pick(SIGNS).replace('`', "'")),
            7 => format!("[{}](https://example.org/a_b?c=1&d=2)", this.word()),
            8 => format!("{}<sub>2</sub>", this.word()),
            _ => this.word(),
        })
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
