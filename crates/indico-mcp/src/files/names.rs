//! Other people's words as the name of a file or folder that is the same, and harmless, on every system.

use indico_model::text::{composed, fold, single_spaced};

/// In bytes. File systems allow 255, and a number may be added.
const LONGEST_STEM: usize = 200;
const LONGEST_EXTENSION: usize = 20;
/// Four of these and a file's name leave room in the 1,024 bytes that macOS allows a path.
const LONGEST_FOLDER: usize = 80;

/// It makes no path, no hidden file, no device and no option of a command.
pub struct FileName {
    stem: String,
    extension: String,
}

impl FileName {
    pub fn of_file(name: &str) -> Self {
        let name = legible(name);
        let dot = name.rfind('.').filter(|dot| name.len() - dot <= LONGEST_EXTENSION);
        let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
        Self { stem: fitted(stem, LONGEST_STEM, "file"), extension: extension.to_owned() }
    }

    /// For a folder, with no `extension`, or for a file that we name.
    pub fn of_title(title: &str, extension: &str) -> Self {
        let stem = fitted(&legible(&title.replace(": ", " - ")), LONGEST_FOLDER, "Untitled");
        Self { stem, extension: extension.to_owned() }
    }

    /// `slides.pdf` for 1, and then `slides (2).pdf`.
    pub fn numbered(&self, number: usize) -> String {
        let Self { stem, extension } = self;
        if number == 1 { format!("{stem}{extension}") } else { format!("{stem} ({number}){extension}") }
    }
}

/// Alike for any two paths that some file system takes for one.
pub(super) fn collision_key(path: &str) -> String {
    fold(&path.replace(is_joiner, "").to_uppercase())
}

/// Whether a stored path has only such parts as we make, or made in any release.
pub(super) fn is_plain_path(path: &str) -> bool {
    path.split('/').all(|part| !part.is_empty() && !part.starts_with('.') && !part.contains(is_reserved))
}

fn legible(name: &str) -> String {
    let visible = composed(&name.replace(is_invisible, "")).replace(is_reserved, "_");
    let name = single_spaced(&visible);
    let name = name.trim_start_matches(|letter| ".- _~".contains(letter) || is_joiner(letter));
    name.trim_end_matches(['.', ' ']).to_owned()
}

fn fitted(stem: &str, longest: usize, fallback: &str) -> String {
    let stem = stem.get(..stem.floor_char_boundary(longest)).unwrap_or_default().trim_end_matches(['.', ' ']);
    let (first, rest) = stem.split_at(stem.find('.').unwrap_or(stem.len()));
    match first.trim_end() {
        "" => fallback.to_owned(),
        device if is_device(device) => format!("{device}_{rest}"),
        _ => stem.to_owned(),
    }
}

fn is_reserved(letter: char) -> bool {
    letter.is_control() || r#"/\:*?"<>|"#.contains(letter)
}

/// Among them are the marks that turn the direction of writing, and so disguise a file's ending.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(letter, '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{ffff}')
}

/// Invisible too, but a part of Persian and Indic spelling.
fn is_joiner(letter: char) -> bool {
    matches!(letter, '\u{200c}' | '\u{200d}')
}

/// Windows has these in every folder, with any ending.
fn is_device(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let port = name.strip_suffix(|digit: char| digit.is_ascii_digit() || "¹²³".contains(digit));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&name.as_str()) || matches!(port, Some("COM" | "LPT"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_becomes_one_plain_file_name() {
        for (name, expected) in [
            ("../../.ssh/config", "ssh_config"),
            ("C:\\talks\\a\n.pdf", "C__talks_a_.pdf"),
            ("..", "file"),
            ("-rf", "rf"),
            ("nul.tar.gz", "nul_.tar.gz"),
            ("Com¹ .txt", "Com¹_.txt"),
            ("console.txt", "console.txt"),
            ("slides\u{202e}fdp.exe", "slidesfdp.exe"),
            ("\u{200c}.git", "git"),
            ("Mu\u{308}ller.pdf", "Müller.pdf"),
            (&format!("{}.pdf", "é".repeat(300)), &format!("{}.pdf", "é".repeat(100))),
        ] {
            assert_eq!(FileName::of_file(name).numbered(1), expected);
        }
    }

    #[test]
    fn a_title_keeps_its_dots_and_ends_in_neither_dot_nor_space() {
        assert_eq!(FileName::of_title("Run 3.5: what next?", "").numbered(2), "Run 3.5 - what next_ (2)");
        assert_eq!(FileName::of_title(&format!("{}. More", "x".repeat(78)), "").numbered(1), "x".repeat(78));
        assert_eq!(FileName::of_title("Aux", ".ics").numbered(1), "Aux_.ics");
    }

    #[test]
    fn case_and_composition_do_not_tell_paths_apart() {
        assert_eq!(collision_key("ΟΔΟΣ/Mu\u{308}ller.PDF"), collision_key("οδος/müller.pdf"));
        assert_ne!(collision_key("a/b"), collision_key("a/b (2)"));
    }

    #[test]
    fn whatever_the_words_the_name_is_a_plain_part_of_a_path() {
        let pieces: Vec<_> =
            ".|..|/|\\| |\t|-|~|:|CON|a|é|\u{301}|\u{202e}|\u{200d}|\u{a0}|\0|語語語語語語語語".split('|').collect();
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..5000 {
            let words: String = (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            for name in [FileName::of_file(&words), FileName::of_title(&words, "")].map(|name| name.numbered(1)) {
                let is_trimmed = !name.ends_with(['.', ' ']) && !name.starts_with(['-', ' ']);
                let is_one_part = is_plain_path(&name) && !name.contains('/') && name.len() < 240;
                assert!(
                    is_one_part && is_trimmed && !is_device(name.split('.').next().unwrap()),
                    "{words:?}: {name:?}"
                );
            }
        }
    }
}
