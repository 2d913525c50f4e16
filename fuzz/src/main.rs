//! Feeds libFuzzer's inputs to the parser that `PARSER` names.

#![no_main]

static CHOSEN: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| std::env::var("PARSER").unwrap_or_default());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for (_, parser) in fuzz::PARSERS.iter().filter(|(name, _)| *name == *CHOSEN) {
        parser(&String::from_utf8_lossy(input));
    }
});
