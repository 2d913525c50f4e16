#![cfg(test)]

use std::io::{Cursor, Write};

use image::{ImageFormat, Rgb, RgbImage, RgbaImage};
use indico_documents::{Document, Error, MAX_BYTES, PageSelection, Picture, Text, read};
use proptest::{prelude::*, test_runner::RngSeed};
use zip::{ZipWriter, write::SimpleFileOptions};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn text(bytes: Vec<u8>, pages: &str) -> Text {
    match read(bytes, &pages.parse().unwrap()).unwrap() {
        Document::Text(text) => text,
        Document::Picture(_) => panic!("read as a picture"),
    }
}

fn pages(bytes: Vec<u8>) -> Vec<String> {
    text(bytes, "1-").pages.into_iter().map(|page| page.text).collect()
}

fn refusal(bytes: Vec<u8>) -> Error {
    read(bytes, &PageSelection::default()).unwrap_err()
}

fn archive(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn docx(body: &str) -> Vec<u8> {
    let link = |kind, target| format!(r#"<Relationship Id="a" Type="x/{kind}" Target="{target}"/>"#);
    archive(&[
        ("_rels/.rels", &link("officeDocument", "/word/document.xml")),
        ("word/_rels/document.xml.rels", &link("footnotes", "footnotes.xml")),
        ("word/footnotes.xml", "<w:p><w:t>Preliminary</w:t></w:p>"),
        ("word/document.xml", body),
    ])
}

#[test]
fn beamer_slides_read_alike_whatever_the_engine_and_fonts() {
    for name in ["beamer.pdf", "beamer-modern.pdf", "beamer-bitmap.pdf", "beamer-lua.pdf"] {
        let expected = [
            "Efficient track finding\nZoë Müller François Dvořák",
            "Offline workflow\n▶ The first fit is sufficiently different\n▶ Decays τ → μν at Δη below 0.4\n\
             ▶ Resolution of 12 μm for p_T above 5 GeV",
            "Side by side\nThe barrel layers were\naligned with cosmic rays\nduring the winter stop.\n\
             The endcap disks still need\na survey before the beam\nreturns.\n\
             Layer Hits\nPixel 4096\nStrip 512\nEvents per bin",
        ];
        assert_eq!(pages(sample(name)), expected, "{name}");
    }
}

#[test]
fn two_columns_are_read_one_after_the_other() {
    assert_eq!(
        pages(sample("two-columns.pdf")).concat().replace('\n', " "),
        "1 Method The left column explains how the efficiency of the first trigger level was measured with a tag \
         and probe technique, using Z → μμ decays. 2 Findings The right column reports that the difference between \
         data and simulation stays flat in φ and never exceeds two percent."
    );
}

#[test]
fn libreoffice_pdfs_are_read_even_if_they_forbid_printing() {
    assert_eq!(
        pages(sample("impress.pdf"))[1],
        "Offline workflow\n• The first fit is sufficiently different\n• τ → μν at Δη < 0.4"
    );
    for name in ["writer.pdf", "no-printing.pdf"] {
        assert_eq!(pages(sample(name))[1], "The first fit of τ → μν is sufficiently different\nLayer Hits\nPixel 4096");
    }
}

#[test]
fn a_pdf_may_spell_out_what_its_glyphs_mean() {
    let pdf = "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
        2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
        3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R\
        /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n\
        4 0 obj <</Length 86>> stream\n\
        BT /F 9 Tf 9 9 Td (mee) Tj /Span<</ActualText<FEFF00740069>>> BDC (#) Tj EMC (ng) Tj ET\n\
        endstream endobj\ntrailer <</Root 1 0 R>>";
    assert_eq!(pages(pdf.into()), ["meeting"]);
}

#[test]
fn slides_come_in_the_order_of_the_talk_with_their_notes() {
    for name in ["slides.pptx", "slides.odp"] {
        let slides = text(sample(name), "1-").pages;
        let found: Vec<_> = slides.iter().map(|page| (page.number, &*page.text, &*page.notes)).collect();
        let expected = [
            (1, "Efficient track finding\nZoë Müller\nR&D group", ""),
            (2, "Offline workflow\nThe first fit is sufficiently different\nτ → μν at Δη < 0.4", "Thank the shifters"),
            (3, "Hits by layer\nLayer\tHits\nPixel\t4096", ""),
        ];
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
fn reports_keep_their_tables_and_page_breaks() {
    let first = "Efficient track finding\nZoë Müller\tR&D group";
    let second = "The first fit of τ → μν is sufficiently different\nLayer\tHits\nPixel\t4096";
    assert_eq!(pages(sample("report.docx")), [first, second]);
    assert_eq!(pages(sample("report.odt")).join("\n").replace("\n\n", "\n"), format!("{first}\n{second}"));
}

#[test]
fn word_text_comes_once_without_deletions_and_with_footnotes() {
    let report = text(
        docx(
            r#"<w:p><w:tabs><w:tab/></w:tabs><w:t>x²</w:t><w:delText>gone</w:delText>
            <mc:Choice><w:t> box</w:t></mc:Choice><mc:Fallback><w:t> box</w:t></mc:Fallback><w:br w:type="page"/></w:p>
            <w:p><w:lastRenderedPageBreak/><w:t>&#x3b1;</w:t></w:p>"#,
        ),
        "1-",
    );
    let found: Vec<_> = report.pages.iter().map(|page| (&*page.text, &*page.notes)).collect();
    assert_eq!(found, [("x² box", ""), ("α", "Preliminary")]);
}

fn pptx(slides: &[&str]) -> Vec<u8> {
    let link = |id: &str, kind, target: &str| format!(r#"<Relationship Id="{id}" Type="x/{kind}" Target="{target}"/>"#);
    let names: Vec<_> = (0..slides.len()).map(|slide| format!("ppt/{slide}.xml")).collect();
    let links: String = names.iter().map(|name| link(name, "slide", &format!("/{name}"))).collect();
    let order: String = names.iter().map(|name| format!(r#"<p:sldId r:id="{name}"/>"#)).collect();
    let (main, slides) =
        (link("a", "officeDocument", "ppt/main.xml"), slides.iter().map(|s| format!("<p:sld>{s}</p:sld>")));
    let slides: Vec<_> = slides.collect();
    let mut parts = vec![("_rels/.rels", &*main), ("ppt/_rels/main.xml.rels", &links), ("ppt/main.xml", &order)];
    parts.extend(names.iter().zip(&slides).map(|(name, slide)| (&**name, &**slide)));
    archive(&parts)
}

fn odp(styles: &str, slide: &str) -> Vec<u8> {
    let content = format!("{styles}<office:body><draw:page>{slide}</draw:page></office:body>");
    archive(&[("META-INF/manifest.xml", ""), ("mimetype", "presentation"), ("content.xml", &content)])
}

#[test]
fn powerpoint_keeps_exponents_and_symbols() {
    let run = |properties: &str, text: &str| format!("<a:r>{properties}<a:t>{text}</a:t></a:r>");
    let (raised, lowered) = (r#"<a:rPr baseline="30000"/>"#, r#"<a:rPr baseline="-25000"/>"#);
    let font = |kind, name| format!(r#"<a:rPr baseline="0"><a:{kind} typeface="{name}"/></a:rPr>"#);
    let slides = [
        [run("", "10"), run(raised, "-"), run(raised, "2.5 "), run("", "CO"), run(lowered, "2")].concat(),
        [run("", "50 "), run(&font("latin", "Symbol"), "m"), run(&font("sym", "Symbol"), "m \u{f0b1} 2")].concat(),
        run(&font("sym", "Wingdings"), "\u{f0e0} done \u{f0fc}"),
    ];
    assert_eq!(pages(pptx(&slides.each_ref().map(|s| &**s))), ["10^{-2.5} CO₂", "50 μm ± 2", "→ done ✓"]);
}

#[test]
fn word_keeps_exponents_symbols_and_equations() {
    let raised = r#"<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>"#;
    let part = |name: &str, text: &str| format!("<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>");
    let body = format!(
        r#"<w:p><w:pPr>{raised}</w:pPr><w:r><w:sym w:font="Symbol" w:char="F02D"/><w:t>10</w:t></w:r>
        <w:r>{raised}<w:noBreakHyphen/><w:t>13</w:t></w:r></w:p>
        <w:p><m:sSup>{}{}</m:sSup><m:f>{}{}</m:f><m:d>{}{}</m:d><m:rad><m:deg/>{}</m:rad></w:p>"#,
        part("e", "10"),
        part("sup", "53"),
        part("num", "1"),
        part("den", "𝑥+2"),
        part("e", "3"),
        part("e", "4"),
        part("e", "5"),
    );
    assert_eq!(pages(docx(&body)), ["−10⁻¹³\n10⁵³ 1/(x+2) (3, 4)√(5)"]);
}

#[test]
fn impress_keeps_exponents_and_footnote_marks() {
    let styles = r#"<style:style style:name="Up"><style:text-properties style:text-position="super 58%"/></style:style>
        <style:style style:name="T1" style:parent-style-name="Up"/>
        <style:style style:name="T2"><style:text-properties style:text-position="-33% 58%"/></style:style>"#;
    let slide = r#"<text:p>10<text:span text:style-name="T1">34</text:span> p<text:span text:style-name="T2">T</text:span>
        </text:p><text:p>25<text:note-citation>1</text:note-citation></text:p>"#;
    assert_eq!(pages(odp(styles, slide)), ["10³⁴ p_T\n\n25¹"]);
}

#[test]
fn a_slide_is_a_figure_by_the_size_of_its_pictures() {
    let picture =
        |cm: u32| format!(r#"<p:pic><a:blip/><a:ext cx="{0}" cy="{0}"/></p:pic><a:t>Hits</a:t>"#, cm * 360_000);
    let slides = text(pptx(&[&picture(12), &picture(3)]), "1-").pages;
    assert_eq!([slides[0].is_figure, slides[1].is_figure], [true, false]);
    let frame = r#"<draw:frame svg:width="12cm" svg:height="5in"><draw:image/></draw:frame><text:p>Hits</text:p>"#;
    assert!(text(odp("", frame), "1").pages[0].is_figure);
}

#[test]
fn a_damaged_slide_costs_only_itself() {
    let deck = text(pptx(&["<a:t>half", "<a:t>Whole</a:t>"]), "1-");
    assert_eq!((deck.pages.len(), &*deck.pages[0].text, deck.damaged_pages), (1, "Whole", vec![1]));
}

#[test]
fn a_notebook_is_read_by_cell_with_what_it_printed() {
    let notebook = serde_json::json!({"nbformat": 4, "cells": [
        {"source": ["# Fit\n", "![](data:image/png;base64,iVBOR+w0=)"]},
        {"source": []},
        {"source": "fit()", "outputs": [
            {"text": ["10%\r100%\n", "\u{1b}[1;32mdone\u{1b}[0m\n"]},
            {"data": {"image/png": "iVBORw0", "text/plain": "<Figure size 640x480>"}},
            {"data": {"text/html": "<p>10<sup>3</sup></p><script>x</script>", "text/plain": "<HTML object>"}},
            {"data": {"text/plain": ["0.973"]}},
            {"ename": "KeyError", "evalue": "pt"},
        ]},
    ]});
    let printed = "fit()\n\nOutput:\n100%\ndone\n[picture]\n10³\n0.973\nKeyError: pt";
    assert_eq!(pages(notebook.to_string().into()), ["# Fit\n![](data:image/png;base64,…)", printed]);
}

#[test]
fn a_web_page_is_read_as_what_it_shows() {
    let page = "<!-- saved --><!DOCTYPE html><style>p {}</style><h1>Run&nbsp;3</h1><script>let x</script>\
        <p>10<sup>&minus;13</sup>\n  and 9<b>7</b>.3<br>4</p><table><tr><td>1<td><p>2<tr><td><td>3</table>\
        <pre>a\n  b</pre><math><msup><mn>2</mn><mn>8</mn></msup><mfrac><mn>1</mn><mn>2</mn></mfrac></math>";
    assert_eq!(pages(page.into()), ["Run\u{a0}3\n10⁻¹³ and 97.3\n4\n1\t2\n\t3\na\n  b\n2⁸ 1/2"]);
    assert_eq!(pages(format!("<html>{}deep", "<span>".repeat(5000)).into()), ["deep"]);
}

#[test]
fn reveal_slides_are_pages_with_their_notes() {
    let deck = r#"<html><div class="reveal"><div class="slides"><section>One<aside class="notes">Smile</aside></section>
        <section><section><img src="data:image/png;base64,AAAA"></section><section>Three</section></section>"#;
    let slides = text(deck.into(), "1-").pages;
    let found: Vec<_> = slides.iter().map(|page| (&*page.text, &*page.notes)).collect();
    assert_eq!(found, [("One", "Smile"), ("", ""), ("Three", "")]);
}

#[test]
fn other_json_and_markdown_with_tags_stay_as_they_are() {
    for source in [r#"{"cells": [], "note": "nbformat"}"#, "<p align=center>Logo</p>\n\n# vector<int>"] {
        assert_eq!(pages(source.into()), [source]);
    }
}

#[test]
fn text_files_read_alike_in_any_usual_encoding() {
    let line = "Zoë Müller présente les résultats";
    let utf16 = format!("\u{feff}{line}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = line.chars().map(|letter| letter as u8).collect();
    for bytes in [line.into(), format!("\u{feff}{line}\n").into(), utf16, latin1] {
        assert_eq!(pages(bytes), [line]);
    }
}

#[test]
fn only_the_wanted_pages_come_back_in_order_and_once() {
    let lines: String = (1..=600).map(|line| format!("{line}\n")).collect();
    let found = text(lines.into(), "9-, 2 – 3;3");
    assert_eq!(found.page_count, 10);
    assert_eq!(found.pages.iter().map(|page| page.number).collect::<Vec<_>>(), [2, 3, 9, 10]);
    assert!(found.pages[0].text.starts_with("61\n"));
    for name in ["beamer.pdf", "slides.pptx", "slides.odp"] {
        assert!(text(sample(name), "2").pages[0].text.starts_with("Offline"));
        assert_eq!(read(sample(name), &"4-9".parse().unwrap()), Err(Error::NoSuchPage { page_count: 3 }));
    }
}

#[test]
fn malformed_page_ranges_are_refused() {
    for range in ["", "0", "5-2", "-3", "two", "1,,2", "1-2-3"] {
        assert!(range.parse::<PageSelection>().is_err(), "{range}");
    }
}

#[test]
fn a_scan_says_that_it_has_no_text() {
    assert_eq!(refusal(sample("scan.pdf")), Error::NoText { page_count: 1 });
}

#[test]
fn files_with_a_password_say_so() {
    let mut office = b"\xd0\xcf\x11\xe0".to_vec();
    office.extend("EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes));
    let odp = archive(&[("META-INF/manifest.xml", "<manifest:encryption-data/>")]);
    for bytes in [sample("password.pdf"), office, odp] {
        assert_eq!(refusal(bytes), Error::Encrypted);
    }
}

#[test]
fn files_cut_short_are_called_damaged() {
    let start = |mut bytes: Vec<u8>| {
        bytes.truncate(60);
        bytes
    };
    let png = encoded(RgbImage::new(99, 99).into(), ImageFormat::Png);
    for bytes in [start(sample("beamer.pdf")), start(sample("slides.pptx")), start(png), docx("<w:p><w:t>half")] {
        assert!(matches!(refusal(bytes), Error::Broken(_)));
    }
}

#[test]
fn other_formats_are_unsupported() {
    for bytes in [archive(&[("data.csv", "1")]), b"\xd0\xcf\x11\xe0\0".to_vec(), b"root\0\0\xf4\x01".to_vec()] {
        assert!(matches!(refusal(bytes), Error::Unsupported(_)));
    }
}

#[test]
fn oversized_files_and_bombs_are_refused() {
    let mut gif = encoded(RgbaImage::new(1, 1).into(), ImageFormat::Gif);
    gif[6..10].fill(0xff);
    for bytes in [vec![0; MAX_BYTES as usize + 1], docx(&" ".repeat(101 << 20)), gif] {
        assert!(matches!(refusal(bytes), Error::TooLarge(_)));
    }
}

fn encoded(image: image::DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    image.write_to(&mut Cursor::new(&mut bytes), format).unwrap();
    bytes
}

fn picture(bytes: Vec<u8>) -> Picture {
    match read(bytes, &PageSelection::default()).unwrap() {
        Document::Picture(picture) => picture,
        Document::Text(_) => panic!("read as text"),
    }
}

#[test]
fn a_wide_plot_is_scaled_down_and_put_on_white() {
    let plot = picture(encoded(RgbaImage::new(3136, 40).into(), ImageFormat::Png));
    assert_eq!((&*plot.mime_type, plot.width, plot.height), ("image/png", 1568, 20));
    assert_eq!(image::load_from_memory(&plot.bytes).unwrap().into_rgb8()[(0, 0)], Rgb([255; 3]));
}

#[test]
fn a_picture_too_heavy_as_png_becomes_a_jpeg() {
    let mut state = 1u32;
    let noise = RgbImage::from_fn(600, 500, |_, _| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let [red, green, blue, _] = state.to_be_bytes();
        Rgb([red, green, blue])
    });
    let photo = picture(encoded(noise.into(), ImageFormat::Png));
    assert_eq!((&*photo.mime_type, photo.width, photo.height), ("image/jpeg", 600, 500));
    assert!(photo.bytes.len() <= 700_000);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_gives_an_error_or_pages_that_it_has(
        name in prop::sample::select(&["impress.pdf", "beamer-lua.pdf", "slides.pptx", "slides.odp", "report.docx"]),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..20),
    ) {
        let mut bytes = sample(name);
        for (position, byte) in damage {
            *position.get_mut(&mut bytes) = byte;
        }
        if let Ok(Document::Text(text)) = read(bytes, &PageSelection::default()) {
            prop_assert!((1..=3).contains(&text.page_count));
            prop_assert_eq!(text.pages.len() + text.damaged_pages.len(), text.page_count);
        }
    }
}
