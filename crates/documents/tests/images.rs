#![cfg(test)]

use image::{Rgb, RgbImage};
use indico_documents::{Error, Images, Mismatch, PageImages, PageSelection, Picture, Source, images};
use proptest::{prelude::*, test_runner::RngSeed};

const BLACK: Rgb<u8> = Rgb([0; 3]);
const WHITE: Rgb<u8> = Rgb([255; 3]);
const RED: Rgb<u8> = Rgb([255, 0, 0]);
/// The slides of `plots.pptx`, of which the second is hidden.
const TITLES: [&str; 4] =
    ["Peat growth by year", "Spare slide on ferns", "Depth of the bog is 97.3 metres", "Moss in a chart"];

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Each page has further entries for its dictionary, and a content stream. The font `/F` is not embedded.
fn pdf(pages: &[(&str, &str)]) -> Vec<u8> {
    let kids: String = (0..pages.len()).map(|place| format!("{} 0 R ", 3 + 2 * place)).collect();
    let mut pdf = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[{kids}]/MediaBox[0 0 400 40]\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>>>>> endobj\n"
    );
    for (id, (entries, content)) in (3..).step_by(2).zip(pages) {
        let (next, length) = (id + 1, content.len());
        pdf += &format!("{id} 0 obj <</Type/Page/Parent 2 0 R{entries}/Contents {next} 0 R>> endobj\n");
        pdf += &format!("{next} 0 obj <</Length {length}>> stream\n{content}\nendstream endobj\n");
    }
    (pdf + "trailer <</Root 1 0 R>>").into()
}

fn pdf_saying(texts: &[&str]) -> Vec<u8> {
    let contents: Vec<_> = texts.iter().map(|text| format!("BT /F 20 Tf 5 10 Td ({text}) Tj ET")).collect();
    pdf(&contents.iter().map(|content| ("", content.as_str())).collect::<Vec<_>>())
}

fn show(bytes: Vec<u8>, pdf_beside: Option<Vec<u8>>, pages: &str) -> Result<Images, Error> {
    let pages: PageSelection = pages.parse().unwrap();
    images(bytes, pdf_beside, |page| pages.contains(page), 4)
}

fn one_page(bytes: Vec<u8>, pdf_beside: Option<Vec<u8>>, page: &str) -> PageImages {
    show(bytes, pdf_beside, page).unwrap().pages.remove(0)
}

fn pixels(picture: &Picture) -> RgbImage {
    image::load_from_memory(&picture.bytes).unwrap().into_rgb8()
}

/// The colours near the top left and the bottom right.
fn corners(picture: &Picture) -> [Rgb<u8>; 2] {
    let image = pixels(picture);
    [1, 7].map(|eighths| image[(image.width() * eighths / 8, image.height() * eighths / 8)])
}

#[test]
fn scans_are_drawn_in_each_compression() {
    let pages = show(sample("scans.pdf"), None, "1-").unwrap().pages;
    assert_eq!(pages.iter().map(|page| corners(&page.pictures[0])).collect::<Vec<_>>(), [[BLACK, WHITE]; 4]);
}

#[test]
fn a_standard_font_is_drawn_though_it_is_not_embedded() {
    let page = one_page(pdf_saying(&["Peat"]), None, "1");
    assert!(pixels(&page.pictures[0]).pixels().filter(|pixel| **pixel == BLACK).count() > 500);
    assert!(page.not_shown.is_empty());
}

#[test]
fn a_page_is_turned_and_cropped_as_it_says() {
    let page = one_page(pdf(&[("/Rotate 90/CropBox[200 0 400 20]", "1 0 0 rg 0 0 300 40 re f")]), None, "1");
    let picture = &page.pictures[0];
    assert_eq!((picture.width, picture.height, corners(picture)), (157, 1568, [RED, WHITE]));
}

#[test]
fn a_page_of_any_size_gets_the_same_pixels() {
    for (size, height) in [("2000000000 200000000", 157), ("10 1", 157), ("900000 1", 1)] {
        let page = one_page(pdf(&[(&format!("/MediaBox[0 0 {size}]"), "")]), None, "1");
        assert_eq!((page.pictures[0].width, page.pictures[0].height), (1568, height), "{size}");
    }
}

#[test]
fn what_cannot_be_drawn_is_named() {
    let japanese = "/Resources<</Font<</J<</Subtype/Type0/Encoding/UniJIS-UCS2-H/DescendantFonts[<</Subtype/CIDFontType0\
        /BaseFont/Mincho/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>/FontDescriptor<<>>>>]>>>>>>";
    for (page, named) in [
        (("", "BI /W 9 /H 9 /BPC 8 /CS /G /F /DCT ID rubbish EI"), "picture"),
        ((japanese, "BT /J 20 Tf <65e5> Tj ET"), "Japanese"),
        (("/Contents 99 0 R", ""), "damaged"),
    ] {
        let not_shown = one_page(pdf(&[page]), None, "1").not_shown;
        assert!(matches!(&not_shown[..], [only] if only.contains(named)), "{not_shown:?}");
    }
}

#[test]
fn pages_beyond_the_count_are_left_for_later() {
    let shown = show(pdf(&[("", ""); 9]), None, "2,4-").unwrap();
    assert_eq!(shown.pages.iter().map(|page| page.number).collect::<Vec<_>>(), [2, 4, 5, 6]);
    assert_eq!((shown.page_count, shown.rest), (9, vec![7, 8, 9]));
    assert_eq!(show(pdf(&[("", "")]), None, "2"), Err(Error::NoSuchPage { page_count: 1 }));
}

#[test]
fn heavy_pages_keep_their_size_and_wait_for_the_next_result() {
    let mut state = 1u32;
    let noise = (0..1568 * 400).map(|_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        format!("{:02x}", state >> 24)
    });
    let content =
        format!("1568 0 0 400 0 0 cm BI /W 1568 /H 400 /BPC 8 /CS /G /F /AHx ID {}> EI", String::from_iter(noise));
    let shown = show(pdf(&[("/MediaBox[0 0 1568 400]", content.as_str()); 3]), None, "1-").unwrap();
    assert_eq!((shown.pages.len(), shown.rest), (1, vec![2, 3]));
    let picture = &shown.pages[0].pictures[0];
    assert_eq!((picture.width, picture.bytes.len() <= 700_000), (1568, true));
}

#[test]
fn a_slide_comes_from_its_pdf_whether_or_not_that_has_the_hidden_slides() {
    let from_page = |number| Source::PdfPage { number, lacking: Vec::new() };
    for name in ["plots.pptx", "plots.odp"] {
        let shown = show(sample(name), Some(sample("plots.pdf")), "2-3").unwrap().pages;
        assert_eq!(shown[0].source, Source::SlidePictures(Some(Mismatch::Hidden)), "{name}");
        assert_eq!(shown[1].source, from_page(2), "{name}");
        assert_eq!(shown[1].pictures, one_page(sample("plots.pdf"), None, "2").pictures, "{name}");
        assert_eq!(one_page(sample(name), Some(pdf_saying(&TITLES)), "3").source, from_page(3), "{name}");
    }
}

#[test]
fn a_pdf_of_other_slides_is_not_used() {
    let [first, spare, depth, moss] = TITLES;
    for (pdf, mismatch) in [
        (pdf_saying(&[first, depth]), Mismatch::PageCount(2)),
        (pdf_saying(&[first, moss, depth]), Mismatch::OtherText),
        (pdf_saying(&[first, spare, moss, depth]), Mismatch::OtherOrder),
        (pdf_saying(&[first, spare, moss, "Thanks"]), Mismatch::OtherOrder),
        (sample("scans.pdf"), Mismatch::OtherText),
        (sample("password.pdf"), Mismatch::Unreadable),
    ] {
        assert_eq!(one_page(sample("plots.pptx"), Some(pdf), "3").source, Source::SlidePictures(Some(mismatch)));
    }
}

#[test]
fn a_number_that_differs_in_the_pdf_is_named() {
    let pdf = pdf_saying(&[TITLES[0], "Depth of the bog is 95.1 metres", TITLES[3]]);
    let source = one_page(sample("plots.pptx"), Some(pdf), "3").source;
    assert_eq!(source, Source::PdfPage { number: 2, lacking: vec!["97.3".to_owned()] });
}

#[test]
fn a_title_that_the_export_made_a_picture_of_does_not_cost_its_page() {
    let source = one_page(sample("plots.pptx"), Some(pdf_saying(&[TITLES[0], TITLES[2], "Wet Dry"])), "4").source;
    assert_eq!(source, Source::PdfPage { number: 3, lacking: ["Moss", "in", "chart"].map(String::from).into() });
}

#[test]
fn without_a_pdf_a_slide_gives_its_pictures_as_placed_and_names_the_rest() {
    let slides = show(sample("plots.pptx"), None, "1-").unwrap().pages;
    let found: Vec<Vec<_>> = slides.iter().map(|slide| slide.pictures.iter().map(corners).collect()).collect();
    assert_eq!(found, [vec![], vec![[Rgb([0, 255, 0]); 2]], vec![[RED; 2], [BLACK, WHITE]], vec![]]);
    assert_eq!((slides[2].pictures[1].width, slides[2].pictures[1].height), (16, 160));
    let not_shown: Vec<_> = slides.iter().map(|slide| slide.not_shown.join(", ")).collect();
    assert_eq!(not_shown, ["", "", "1 WMF picture, 1 shape", "1 chart"]);
}

#[test]
fn an_odp_gives_its_pictures_but_not_the_stand_in_for_a_chart() {
    let slides = show(sample("plots.odp"), None, "3-").unwrap().pages;
    assert_eq!(corners(&slides[0].pictures[0])[1], RED);
    assert!(slides[1].pictures.is_empty() && slides[1].not_shown.contains(&"1 embedded object".to_owned()));
}

#[test]
fn reports_and_plain_text_have_no_images() {
    for bytes in [sample("report.docx"), sample("report.odt"), b"Peat".to_vec()] {
        assert_eq!(show(bytes, None, "1"), Err(Error::NoImages));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_gives_an_error_or_the_page_asked_for(
        name in prop::sample::select(&["plots.pdf", "scans.pdf", "plots.pptx", "plots.odp"]),
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..10),
    ) {
        let mut bytes = sample(name);
        for (position, byte) in damage {
            *position.get_mut(&mut bytes) = byte;
        }
        if let Ok(shown) = show(bytes, None, "3") {
            prop_assert_eq!(shown.pages.iter().map(|page| page.number).collect::<Vec<_>>(), [3]);
        }
    }
}
