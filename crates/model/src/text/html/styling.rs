//! What an element's name, attributes and styles do to its looks.

use scraper::node::Element;

use super::is_among;
use crate::text::document::{Alignment, Losses, Mark, Style};

/// `(property, value)` in lower case.
fn declarations(element: &Element) -> impl Iterator<Item = (String, String)> {
    let all = element.attr("style").unwrap_or_default().split(';').filter_map(|pair| pair.split_once(':'));
    all.map(|(property, value)| (property.trim().to_ascii_lowercase(), value.trim().to_ascii_lowercase()))
}

pub(super) fn is_hidden(element: &Element) -> bool {
    declarations(element).any(|(property, value)| {
        matches!((property.as_str(), value.as_str()), ("display", "none") | ("visibility", "hidden"))
    })
}

pub(super) fn alignment(element: &Element) -> Alignment {
    let by_style = declarations(element).find(|(property, _)| property == "text-align").map(|(_, value)| value);
    match by_style.or_else(|| element.attr("align").map(str::to_ascii_lowercase)).as_deref() {
        Some("center") => Alignment::Centre,
        Some("right") => Alignment::Right,
        _ => Alignment::None,
    }
}

/// Whether a box, or an item that an editor draws with one, is ticked.
pub(super) fn tick(element: &Element, parent: Option<&Element>) -> Option<bool> {
    let has_class = |element: &Element, class: &str| element.classes().any(|name| name == class);
    match element.name() {
        "input" => Some(element.attr("checked").is_some()),
        "li" if parent.is_some_and(|list| has_class(list, "tox-checklist")) => {
            Some(has_class(element, "tox-checklist--checked"))
        }
        "li" => element.attr("aria-checked").or(element.attr("data-checked")).map(|state| state == "true"),
        _ => None,
    }
}

pub(super) fn mark_of_tag(name: &str) -> Option<Mark> {
    Some(match name {
        "b" | "strong" => Mark::Bold,
        "i" | "em" | "var" | "cite" | "dfn" | "address" => Mark::Italic,
        "s" | "del" | "strike" => Mark::Struck,
        "code" | "tt" | "kbd" | "samp" => Mark::Code,
        "sub" => Mark::Subscript,
        "sup" => Mark::Superscript,
        "mark" => Mark::Highlighted,
        _ => return None,
    })
}

/// Adds the marks that an element's `style` gives to its content.
pub(super) fn add_styled_marks(element: &Element, style: &mut Style) {
    for (property, value) in declarations(element) {
        match property.as_str() {
            "font-weight" => {
                style
                    .set(Mark::Bold, value.starts_with("bold") || value.parse().is_ok_and(|weight: u16| weight >= 600));
            }
            "font-style" => style.set(Mark::Italic, value != "normal"),
            "text-decoration" | "text-decoration-line" if value.contains("line-through") => {
                style.set(Mark::Struck, true);
            }
            "vertical-align" if value == "sub" => style.set(Mark::Subscript, true),
            "vertical-align" if value == "super" => style.set(Mark::Superscript, true),
            _ => {}
        }
    }
}

pub(super) fn loss_of_tag(name: &str) -> Option<&'static str> {
    Some(match name {
        "u" | "ins" => "underlining",
        "big" | "small" => "font sizes",
        "center" => "alignment",
        "abbr" | "acronym" => "tooltips",
        "dl" | "dt" | "dd" => "definition lists",
        "caption" => "table captions",
        "figure" | "fieldset" => "frames",
        "q" => "quotation marks",
        "input" => "tick boxes",
        "map" => "image maps",
        _ => return None,
    })
}

/// Notes the attributes and styles that show on Indico's page and that Markdown has no spelling for.
pub(super) fn note_losses(element: &Element, losses: &mut Losses) {
    let name = element.name();
    losses.extend(element.attrs().filter_map(|(attribute, value)| loss_of_attribute(name, attribute, value.trim())));
    losses.extend(declarations(element).filter_map(|(property, value)| loss_of_style(name, &property, &value)));
}

fn layout_of(tag: &str) -> &'static str {
    match tag {
        "img" => "picture sizes and positions",
        _ if is_among(tag, "table thead tbody tfoot tr td th col colgroup") => "table borders and widths",
        _ => "indents and spacing",
    }
}

fn loss_of_attribute(tag: &str, attribute: &str, value: &str) -> Option<&'static str> {
    Some(match (tag, attribute) {
        _ if value.is_empty() => return None,
        (_, "color" | "bgcolor") => "colours",
        (_, "face") => "fonts",
        ("font", "size") => "font sizes",
        (_, "align") if tag != "img" => return loss_of_style(tag, "text-align", &value.to_ascii_lowercase()),
        (_, "colspan" | "rowspan") if value != "1" => "merged cells",
        ("ol" | "ul" | "li", "type") | ("li", "value") => "list markers",
        ("a", "target") => "link targets",
        ("a", "name") | (_, "id") => "anchors",
        (_, "title") if tag != "a" && tag != "img" => "tooltips",
        (_, "dir") if value == "rtl" => "writing direction",
        (_, "class") if value.contains("image-style") => layout_of("img"),
        _ if is_among(
            attribute,
            "align valign width height border cellpadding cellspacing hspace vspace rules nowrap",
        ) =>
        {
            layout_of(tag)
        }
        _ => return None,
    })
}

fn loss_of_style(tag: &str, property: &str, value: &str) -> Option<&'static str> {
    if is_among(value, "inherit initial normal transparent baseline") {
        return None;
    }
    Some(match property {
        "color" | "background-color" => "colours",
        "font-size" => "font sizes",
        "font" | "font-family" | "font-variant" | "text-transform" | "text-shadow" | "letter-spacing" => "fonts",
        "text-decoration" if value.contains("underline") || value.contains("overline") => "underlining",
        // Whether a cell is aligned like its column is for the table to say.
        "text-align" if is_among(value, "left start") || is_among(tag, "td th") => return None,
        "text-align" => "alignment",
        "list-style-type" => "list markers",
        "direction" if value == "rtl" => "writing direction",
        "vertical-align" if is_among(value, "sub super") => return None,
        _ => {
            let layout =
                "margin padding border outline width height max min line float position display vertical white";
            let family = property.split('-').next().unwrap_or_default();
            return (is_among(family, layout) || property == "text-indent").then(|| layout_of(tag));
        }
    })
}
