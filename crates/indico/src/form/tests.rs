//! The form reader sends what a browser would, whatever the values hold.

use indico_model::time::LocalTime;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::Fields;

#[derive(Debug, Clone)]
enum Control {
    Input(String),
    /// WTForms breaks the line after the opening tag; Indico's own templates do not.
    TextArea {
        text: String,
        breaks_line: bool,
    },
    Checkbox {
        value: String,
        ticked: bool,
    },
    Select {
        options: Vec<String>,
        selected: Option<usize>,
    },
    Repeated(Vec<String>),
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&#34;").replace('\'', "&#39;")
}

impl Control {
    fn markup(&self, attributes: &str) -> String {
        let input = |kind: &str, value: &str, more: &str| {
            format!("<input type={kind} {attributes}\r\n value=\"{}\" {more}>", escape(value))
        };
        match self {
            Self::Input(value) => input("text", value, ""),
            Self::TextArea { text, breaks_line } => {
                format!("<textarea {attributes}>{}{}</textarea>", if *breaks_line { "\r\n" } else { "" }, escape(text))
            }
            Self::Checkbox { value, ticked } => input("checkbox", value, if *ticked { "checked" } else { "" }),
            Self::Repeated(values) => values.iter().map(|value| input("hidden", value, "")).collect(),
            Self::Select { options, selected } => {
                let option = |(index, value): (usize, &String)| {
                    format!(
                        "<option value=\"{}\" {}>x",
                        escape(value),
                        if *selected == Some(index) { "selected" } else { "" }
                    )
                };
                format!("<select {attributes}>{}</select>", options.iter().enumerate().map(option).collect::<String>())
            }
        }
    }

    fn sent(&self) -> Vec<String> {
        match self.clone() {
            Self::Input(value) | Self::TextArea { text: value, .. } => vec![value],
            Self::Checkbox { value, ticked } => Vec::from_iter(ticked.then_some(value)),
            Self::Repeated(values) => values,
            Self::Select { options, selected } => {
                Vec::from_iter(selected.and_then(|index| options.get(index)).or(options.first()).cloned())
            }
        }
    }
}

/// Indico strips the values that it shows, so none starts with a line break.
fn text() -> impl Strategy<Value = String> {
    let pieces = [
        "a",
        "ü",
        "γ",
        " ",
        "\n",
        "\r\n",
        "\"",
        "'",
        "&",
        "&amp;",
        "&lt",
        "<",
        "</textarea>",
        "<input name=x>",
        "<!--",
        "{\"k\": 1}",
    ];
    prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..8)
        .prop_map(|pieces| pieces.concat().trim_start().to_owned())
}

fn control() -> impl Strategy<Value = Control> {
    let texts = || prop::collection::vec(text(), 1..4);
    prop_oneof![
        text().prop_map(Control::Input),
        (text(), any::<bool>()).prop_map(|(text, breaks_line)| Control::TextArea { text, breaks_line }),
        (text(), any::<bool>()).prop_map(|(value, ticked)| Control::Checkbox { value, ticked }),
        (texts(), prop::option::of(0..3usize)).prop_map(|(options, selected)| Control::Select { options, selected }),
        texts().prop_map(Control::Repeated),
    ]
}

/// The page, and what a browser would send from it.
fn page(controls: &[(Control, bool)]) -> (String, Vec<(String, String)>) {
    let mut markup =
        "<form><input name=search></form><form><script>'<input name=fake>'</script><input type=submit name=save>"
            .to_owned();
    let mut sent = Vec::new();
    for (index, (control, is_disabled)) in controls.iter().enumerate() {
        let attributes = format!("name=f{index} {}", if *is_disabled { "disabled" } else { "" });
        markup += &format!("<div class=form-group>{}</div>", control.markup(&attributes));
        sent.extend(control.sent().into_iter().filter(|_| !is_disabled).map(|value| (format!("f{index}"), value)));
    }
    (markup + "</form>", sent)
}

fn controls() -> impl Strategy<Value = Vec<(Control, bool)>> {
    prop::collection::vec((control(), prop::bool::weighted(0.2)), 1..8)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_untouched_form_goes_back_as_it_came(controls in controls()) {
        let (markup, sent) = page(&controls);
        prop_assert_eq!(Fields::read(&markup).submission(), sent);
    }

    #[test]
    fn setting_one_field_changes_that_field_alone(mut controls in controls()) {
        controls.insert(0, (Control::Input("old".to_owned()), false));
        let (markup, mut sent) = page(&controls);
        let mut fields = Fields::read(&markup);
        fields.set("f0", "new").unwrap();
        sent[0].1 = "new".to_owned();
        prop_assert_eq!(fields.submission(), sent);
    }
}

#[test]
fn a_field_is_sent_only_while_its_condition_holds() {
    let mut fields = Fields::read(
        r#"<form><input type=checkbox name=on value=y>
        <select name=mode data-hidden-unless='{"field": "on", "values": []}'><option>a<option>b</select>
        <input name=detail value=x data-hidden-unless='{"field": "mode", "values": ["b"]}'></form>"#,
    );
    let names = |fields: &Fields| fields.submission().into_iter().map(|(name, _)| name).collect::<Vec<_>>();
    fields.set("mode", "b").unwrap();
    assert_eq!(names(&fields), [""; 0]);
    fields.tick("on", true).unwrap();
    assert_eq!(names(&fields), ["on", "mode", "detail"]);
    fields.set("mode", "a").unwrap();
    assert_eq!(names(&fields), ["on", "mode"]);
}

#[test]
fn of_two_boxes_that_exclude_each_other_the_ticked_one_is_sent() {
    let fields = Fields::read(
        r#"<input type=checkbox name=shown value=y checked data-hidden-unless='{"field": "hidden", "values": [false]}'>
        <input type=checkbox name=hidden value=y data-hidden-unless='{"field": "shown", "values": [false]}'>"#,
    );
    assert_eq!(fields.submission(), [("shown".to_owned(), "y".to_owned())]);
}

#[test]
fn dates_are_read_in_both_of_indicos_formats_and_written_so_that_none_can_swap_them() {
    let may_third: LocalTime = "2027-05-03T08:00".parse().unwrap();
    for (date, time) in [("2027-05-03", "08:00:00"), ("03/05/2027", "08:00")] {
        let mut fields = Fields::read(&format!("<input name=start value={date}><input name=start value={time}>"));
        assert_eq!(fields.time("start"), Some(may_third));
        fields.set_time("start", "2027-03-05T09:30".parse().unwrap()).unwrap();
        assert_eq!(fields.values("start"), ["5 March 2027", "09:30"]);
        assert_eq!(fields.time("start"), "2027-03-05T09:30".parse().ok());
    }
}
