//! How the programs that people use draw their text, each in a page of a few instructions.
#![cfg(test)]

use indico_documents::{Document, Error, PageSelection, Text, read};

/// Courier, whose glyphs are all 0.6 wide, is `F`. `Q` and `R` are one font as macOS writes TeX's, and `P` a picture.
const RESOURCES: &str = "/Font<</F<</Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>\
    /S<</Subtype/Type1/BaseFont/Symbol>>\
    /Q<</Subtype/Type1/BaseFont/Symbol/ToUnicode 3 0 R\
    /Encoding<</Differences[33/infinity/multiply/summationdisplay]>>>>\
    /R<</Subtype/Type1/BaseFont/Symbol/ToUnicode 3 0 R/Encoding<</Differences[33/minus]>>>>\
    /U<</Subtype/Type1/BaseFont/Symbol/ToUnicode 3 0 R>>>>/XObject<</P 4 0 R>>";
const CLAIMS: &str = "1 begincodespacerange <00> <ff> endcodespacerange \
    6 beginbfchar <21> <0031> <22> <21e5> <23> <0058> <2d> <fffd> <2e> <fffd> <a8> <fffd> endbfchar";

fn stream(number: usize, entries: &str, content: &str) -> String {
    format!("{number} 0 obj <<{entries}/Length {}>> stream\n{content}\nendstream endobj\n", content.len())
}

/// Each page is the entries of its content's stream, and that content.
fn deck(pages: &[(&str, &str)]) -> Result<Text, Error> {
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 10 + 2 * page)).collect();
    let mut pdf = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
        2 0 obj <</Type/Pages/Kids[{kids}]/MediaBox[0 0 400 300]/Resources<<{RESOURCES}>>>> endobj\n"
    );
    pdf += &stream(3, "", CLAIMS);
    pdf += &stream(4, "/Subtype/Image/Width 9/Height 9/ColorSpace/DeviceGray/BitsPerComponent 8", "");
    for (number, (entries, content)) in (10..).step_by(2).zip(pages) {
        pdf += &format!("{number} 0 obj <</Type/Page/Parent 2 0 R/Contents {} 0 R>> endobj\n", number + 1);
        pdf += &stream(number + 1, entries, content);
    }
    match read((pdf + "trailer <</Root 1 0 R>>").into(), &PageSelection::default())? {
        Document::Text(text) => Ok(text),
        Document::Picture(_) => panic!("read as a picture"),
    }
}

fn text(parts: &[&str]) -> String {
    deck(&[("", &parts.join("\n"))]).unwrap().pages.remove(0).text
}

fn in_font(font: &str, size: f64, x: f64, y: f64, text: &str) -> String {
    format!("BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET")
}

/// Each letter is 6 wide.
fn at(x: f64, y: f64, text: &str) -> String {
    in_font("F", 10.0, x, y, text)
}

/// Each letter is 3 wide.
fn small(x: f64, y: f64, text: &str) -> String {
    in_font("F", 5.0, x, y, text)
}

#[test]
fn exponents_indices_and_footnote_marks_stay_apart_from_their_numbers() {
    assert_eq!(text(&[&at(0., 50., "10"), &small(12., 54., "53"), &at(18., 50., "erg")]), "10⁵³erg");
    assert_eq!(text(&[&at(0., 50., "139 fb"), &small(36., 54., "-1")]), "139 fb⁻¹");
    assert_eq!(text(&[&at(0., 50., "10"), &small(12., 54., "-2.5")]), "10^{-2.5}");
    assert_eq!(text(&[&at(0., 50., "in 2024"), &small(42., 54., "1,2")]), "in 2024^{1,2}");
    assert_eq!(text(&[&at(0., 50., "E"), &small(6., 54., "miss"), &small(6., 48., "T")]), "E_T^miss");
    assert_eq!(text(&[&at(0., 50., "H"), &small(6., 48., "2"), &at(9., 50., "O")]), "H₂O");
    assert_eq!(
        text(&[&small(0., 54., "208"), &at(9., 50., "Pb on"), &small(45., 54., "12"), &at(51., 50., "C")]),
        "²⁰⁸Pb on ¹²C"
    );
    assert_eq!(text(&[&at(0., 50., "19"), &small(12., 54., "th")]), "19th");
}

#[test]
fn an_exponent_may_be_as_large_as_its_base_or_have_its_own() {
    assert_eq!(text(&[&at(0., 50., "10"), &at(12., 54., "6")]), "10⁶");
    assert_eq!(text(&[&at(0., 50., "2"), &small(6., 54., "10"), &in_font("F", 3.5, 12., 56., "3")]), "2^{10³}");
}

#[test]
fn asymmetric_errors_keep_their_order() {
    assert_eq!(text(&[&at(0., 50., "5.2"), &small(18., 47., "-0.2"), &small(18., 54., "+0.3")]), "5.2^{+0.3}_{-0.2}");
}

#[test]
fn a_fraction_is_told_by_its_bar_and_an_underlined_heading_is_none() {
    let half = [&at(0., 50., "1"), &small(7., 54., "1"), "7 52.3 3 0.4 re f", &small(7., 48., "2")];
    assert_eq!(text(&half), "1 1/2");
    let ratio = [&at(0., 50., "R ="), &at(24., 57., "n+1"), "24 52.5 m 42 52.5 l S", &at(27., 43., "2n")];
    assert_eq!(text(&ratio), "R = (n+1)/(2n)");
    assert_eq!(text(&[&at(0., 50., "Results"), "0 48 42 0.5 re f", &at(9., 38., "2024")]), "Results\n2024");
}

#[test]
fn labels_that_root_draws_from_right_to_left_are_put_in_order() {
    let minus = in_font("S", 5., 52., 54., "-");
    assert_eq!(text(&[&small(55., 54., "3"), &minus, &at(40., 50., "10")]), "10⁻³");
    assert_eq!(text(&[&at(46., 50., "0.5"), &in_font("S", 10., 40., 50., "-")]), "−0.5");
    assert_eq!(text(&[&at(90., 50., "150"), &at(50., 50., "100"), &at(10., 50., "50")]), "150\n100\n50");
}

#[test]
fn exponents_and_signs_that_are_drawn_afterwards_find_their_places() {
    let (lines, minus) = ([at(0., 50., "10 cm"), at(6., 30., "0.5")], in_font("S", 10., 0., 30., "-"));
    assert_eq!(text(&[&lines[0], &lines[1], &small(12., 54., "3"), &minus]), "10³ cm\n−0.5");
}

#[test]
fn a_minus_sign_that_matplotlib_draws_as_a_shape_is_kept_and_a_tick_is_none() {
    assert_eq!(text(&[&at(20., 50., "0.5"), "12.7 52.7 6.3 0.8 re f"]), "−0.5");
    assert_eq!(text(&["13 53 m 17 53 l S", &at(20., 50., "0.5")]), "0.5");
}

#[test]
fn crowded_and_turned_labels_stay_apart() {
    assert_eq!(text(&[&at(0., 50., "0.0"), &at(18., 50., "0.2"), &at(36., 50., "0.4")]), "0.0 0.2 0.4");
    assert_eq!(text(&[&at(0., 50., "1000"), &at(25.2, 50., "1500"), &at(47., 50., "2000")]), "1000 1500 2000");
    let turned = |x, label| format!("BT /F 10 Tf 0 1 -1 0 {x} 50 Tm ({label}) Tj ET");
    assert_eq!(text(&[&at(8., 50., "12"), &turned(20, "34"), &turned(32, "56")]), "12\n34\n56");
    assert_eq!(text(&[&at(0., 50., "9 10"), &small(24., 47., "14")]), "9 10 14");
    assert_eq!(text(&[&at(0., 50., "0"), &small(6., 47., "-1")]), "0 -1");
    assert_eq!(text(&[&at(0., 50., "P2"), &small(12., 47., "1")]), "P2₁");
    assert_eq!(text(&[&at(0., 50., "20"), &at(12.2, 50., "24")]), "2024");
}

#[test]
fn letter_spacing_is_not_taken_for_spaces_nor_a_row_of_digits_for_a_number() {
    assert_eq!(text(&["3 Tc", &at(0., 50., "TRACKING IN 2024")]), "TRACKING IN 2024");
    assert_eq!(text(&["BT /F 10 Tf 2 Tc 0 50 Td [(NEW) -400 (RESULTS)] TJ ET"]), "NEW RESULTS");
    assert_eq!(text(&["4 Tc", &at(0., 50., "12345")]), "1 2 3 4 5");
}

#[test]
fn a_subtitle_close_below_a_large_title_is_no_index() {
    assert_eq!(text(&[&in_font("F", 30., 0., 50., "Run 3"), &at(0., 35., "2024 results")]), "Run 3\n2024 results");
}

#[test]
fn text_drawn_twice_comes_once() {
    assert_eq!(text(&["2 Tr", &at(0., 50., "11"), &at(12., 50., "1 GeV")]), "111 GeV");
    let block = |shift: f64| at(shift, 50. + shift, "Run 3") + " " + &at(shift, 30. + shift, "13.6 TeV");
    assert_eq!(text(&[&block(1.), &block(0.)]), "Run 3\n13.6 TeV");
    assert_eq!(text(&[&at(0., 50., "10"), &at(0., 50., "15")]), "10\n15");
}

#[test]
fn what_is_cropped_away_or_too_small_to_see_is_left_out_but_never_half_a_number() {
    let source = in_font("F", 0.000_001, 9., 9., "<latexit>AAAC</latexit>");
    assert_eq!(text(&[&source, "0 40 14 30 re W n", &at(0., 50., "12345"), &at(0., 100., "678")]), "12345");
}

#[test]
fn the_names_of_glyphs_win_over_what_macos_claims_for_them() {
    assert_eq!(text(&[&in_font("Q", 10., 0., 50., "!\"#")]).replace(' ', ""), "∞×∑");
    assert_eq!(text(&[&in_font("R", 10., 0., 50., "!"), &in_font("Q", 10., 0., 9., "!")]), "−\n∞");
}

#[test]
fn a_minus_a_point_and_a_bullet_are_told_without_their_font() {
    assert_eq!(text(&[&in_font("U", 10., 0., 50., "-2.5")]), "−2.5");
    assert_eq!(text(&[&in_font("U", 10., 0., 50., "\\250"), &at(20., 50., "First")]), "• First");
}

#[test]
fn a_page_is_a_figure_if_pictures_or_plots_fill_much_of_it_beside_little_prose() {
    let title = at(9., 280., "Efficiency of the trigger by run");
    let prose: String = (0..9).map(|line| at(9., 9. + 12. * f64::from(line), "one two three four five six ")).collect();
    let prose = prose.replace("ETBT", "ET BT");
    let picture = |width, height| format!("q {width} 0 0 {height} 0 0 cm /P Do Q {title}");
    let curve: String = (0..200).map(|x| format!("{x} {} l ", x % 7)).collect();
    let pages = [
        (picture(300, 200), true),
        (format!("q 0 0 300 200 re W n 0 0 m {curve} S Q {title}"), true),
        (format!("{} {prose}", picture(200, 120)), false),
        (picture(40, 40), false),
        (picture(400, 300), false),
    ];
    for (content, is_figure) in pages {
        assert_eq!(deck(&[("", &content)]).unwrap().pages[0].is_figure, is_figure, "{content}");
    }
}

#[test]
fn a_damaged_page_costs_only_itself() {
    let damaged = ("/Filter/ASCIIHexDecode", "no digits");
    let text = deck(&[("", &at(0., 50., "First")), damaged, ("", ""), ("", &at(0., 50., "Last"))]).unwrap();
    let pages: Vec<_> = text.pages.iter().map(|page| (page.number, &*page.text)).collect();
    assert_eq!((pages, text.damaged_pages), (vec![(1, "First"), (3, ""), (4, "Last")], vec![2]));
    assert!(matches!(deck(&[damaged]), Err(Error::Broken(_))));
}
