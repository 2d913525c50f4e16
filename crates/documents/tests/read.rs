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
             ▶ Resolution of 12 μm for pT above 5 GeV",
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
