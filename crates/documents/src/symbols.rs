//! Fonts that put signs in the places of letters: an "m" in Symbol is a μ.

/// Windows moves the codes of such fonts to here, among the characters for private use.
const PRIVATE_CODES: u32 = 0xf000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SymbolFont {
    Symbol,
    Wingdings,
    /// Those that serve only for bullets.
    Ornaments,
}

impl SymbolFont {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.rsplit('+').next()?.to_ascii_lowercase().replace([' ', '\''], "");
        match name.split(['-', ',']).next()? {
            "symbol" | "symbolmt" | "standardsyml" | "standardsymbolsps" => Some(Self::Symbol),
            "wingdings" => Some(Self::Wingdings),
            "wingdings2" | "wingdings3" | "webdings" | "marlett" | "monotypesorts" => Some(Self::Ornaments),
            _ => None,
        }
    }

    /// What the font shows for `letter`, which is a code or a private character.
    pub fn shown(self, letter: char) -> char {
        let code = u32::from(letter);
        let Ok(code @ 0x21..) = u8::try_from(code.checked_sub(PRIVATE_CODES).unwrap_or(code)) else {
            return if code == PRIVATE_CODES + 0x20 { ' ' } else { letter };
        };
        match self {
            // Its signs may have been given their true meaning, but it has no Latin letters.
            Self::Symbol if !is_private(letter) && !letter.is_ascii_alphabetic() => letter,
            Self::Symbol => symbol(code).unwrap_or(letter),
            Self::Wingdings => wingding(code).unwrap_or('•'),
            Self::Ornaments => '•',
        }
    }
}

pub(crate) fn is_private(letter: char) -> bool {
    ('\u{e000}'..='\u{f8ff}').contains(&letter)
}

fn symbol(code: u8) -> Option<char> {
    const LOW: &str = "!∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
    const HIGH: &str = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭";
    nth_from(0xa1, HIGH, code).or_else(|| nth_from(0x21, LOW, code))
}

fn wingding(code: u8) -> Option<char> {
    let rows = [(0x4a, "☺😐☹"), (0x81, "①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"), (0xdf, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇐⇒⇑⇓⇔⇕"), (0xfb, "✗✓☒☑")];
    rows.into_iter().find_map(|(first, signs)| nth_from(first, signs, code))
}

fn nth_from(first: u8, signs: &str, code: u8) -> Option<char> {
    signs.chars().nth(code.checked_sub(first)?.into())
}
