//! The equations of Word and PowerPoint, on one line.

use quick_xml::events::BytesStart;

use super::xml::prefixed_attribute;
use crate::scripts::{Level, Writer, fraction};

/// A part of an equation that is written once it is complete.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FormulaPart {
    Script(Level),
    Fraction,
    Brackets,
    Root,
    /// A sum or an integral.
    Operator,
    /// A matrix, a row of one, or equations below each other.
    List,
    /// Holds terms, and adds nothing to them.
    Group,
    Term,
}

impl FormulaPart {
    pub fn of(element: &BytesStart<'_>) -> Option<Self> {
        Some(match element.name().into_inner().strip_prefix("m:")? {
            "sup" | "deg" => Self::Script(Level::Raised),
            "sub" | "lim" => Self::Script(Level::Lowered),
            "f" => Self::Fraction,
            "d" => Self::Brackets,
            "rad" => Self::Root,
            "nary" => Self::Operator,
            "m" | "mr" | "eqArr" => Self::List,
            "sSup" | "sSub" | "sSubSup" | "sPre" | "acc" | "bar" | "func" | "limLow" | "limUpp" | "groupChr"
            | "box" | "borderBox" | "phant" => Self::Group,
            "e" | "num" | "den" => Self::Term,
            _ => return None,
        })
    }
}

pub(super) struct OpenPart {
    part: FormulaPart,
    pub writer: Writer,
    terms: Vec<String>,
    /// Its brackets, or its operator.
    signs: [String; 2],
}

impl OpenPart {
    pub fn new(part: FormulaPart) -> Self {
        let signs = if part == FormulaPart::Operator { ["∫", ""] } else { ["(", ")"] };
        Self { part, writer: Writer::default(), terms: Vec::new(), signs: signs.map(str::to_owned) }
    }

    /// Takes in what `element` says, if it is one of this part's properties.
    pub fn note(&mut self, element: &BytesStart<'_>) {
        let [first, second] = &mut self.signs;
        let sign = match element.local_name().into_inner() {
            "begChr" | "chr" => first,
            "endChr" => second,
            _ => return,
        };
        *sign = prefixed_attribute(element, "val").unwrap_or_default();
    }

    /// Writes it into the `outer` part, or else into the `text`.
    pub fn close(self, outer: Option<&mut Self>, text: &mut Writer) {
        let (own, [first, second]) = (self.writer.finish(), self.signs);
        let (level, written) = match (self.part, self.terms.as_slice()) {
            (FormulaPart::Script(level), _) => (level, own),
            (FormulaPart::Fraction, [above, below]) => (Level::Base, fraction(above, below)),
            (FormulaPart::Brackets, terms) => (Level::Base, format!("{first}{}{second}", terms.join(", "))),
            (FormulaPart::Root, terms) => (Level::Base, format!("{own}√({})", terms.concat())),
            (FormulaPart::Operator, terms) => (Level::Base, format!("{first}{own} {}", terms.concat())),
            (_, terms) => (Level::Base, own + &terms.join(", ")),
        };
        match outer {
            Some(outer)
                if level == Level::Base
                    && !matches!(outer.part, FormulaPart::Script(_) | FormulaPart::Group | FormulaPart::Term) =>
            {
                outer.terms.push(written);
            }
            Some(outer) => outer.writer.push(level, &written),
            None => text.push(level, &written),
        }
    }
}
