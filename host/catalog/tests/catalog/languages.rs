//! Fluent files: which one is used, what a broken one does, and the texts of a manifest.

use std::collections::BTreeSet;

use serde_json::Map;
use towbar_catalog::{
    Catalog, Edit, NATIVE_WARNING, Pack, Phrase, Resources, Translations, check_languages,
};

use crate::support::{Disk, says};

/// Each file's path begins with the id of its mod, and goes on within that mod's pack.
fn resources(files: &[(&str, &[u8])]) -> Resources {
    let mut resources = Resources::default();
    for (path, bytes) in files {
        let (id, path) = path.split_once('/').unwrap();
        let pack = Pack::embedded(&format!("{id}_res"), [(path, &*bytes.to_vec().leak())]).unwrap();
        resources.add(&pack.into(), Some(id).filter(|id| *id != "game"));
    }
    resources
}

fn words(resources: &Resources, languages: &str, phrase: Phrase) -> String {
    let translations = Translations::new(resources, &crate::support::ids(languages));
    translations.translate(&phrase.to_text().unwrap()).into_owned()
}

fn key(key: &str) -> Phrase {
    Phrase::new("hats", key).unwrap()
}

fn findings(resources: &Resources) -> Vec<String> {
    check_languages(resources, "hats").iter().map(|it| it.summary()).collect()
}

#[test]
fn each_message_comes_from_the_best_language_that_has_it_whole() {
    let all = resources(&[
        ("hats/languages/en.ftl", b"-brand = Top\na = en\nb = en\nc = en\nd = { -brand } hat"),
        ("hats/languages/de.ftl", b"a = de\nb = de\nd = { -brand }-Hut"),
        ("hats/Languages/DE_at.FTL", b"a = at"),
        ("hats/languages/fr.ftl", b"c = fr\ne = fr\n    .tip = astuce"),
    ]);
    let line = |languages| {
        ["a", "b", "c", "d", "e", "e.tip", "f"].map(|it| words(&all, languages, key(it))).join(",")
    };
    assert_eq!(line("de-AT"), "at,de,en,Top hat,fr,astuce,f");
    assert_eq!(line("de-CH fr"), "de,de,fr,Top hat,fr,astuce,f");
    assert_eq!(line("ja"), "en,en,en,Top hat,fr,astuce,f");
    assert_eq!(line(""), line("C"));
}

#[test]
fn a_mod_translates_another_and_the_game_wherever_it_is_in_the_order() {
    let all = resources(&[
        ("game/languages/en.ftl", b"door = Door"),
        ("early/languages/de/HATS.ftl", b"a = besser"),
        ("hats/languages/de.ftl", b"a = Hut\nb = Kappe"),
        ("late/languages/de/@game.ftl", "door = Tür".as_bytes()),
        ("late/languages/de.ftl", b"b = its own"),
        ("late/overrides/hats_res/languages/pl.ftl", b"a = kapelusz"),
    ]);
    assert_eq!(
        ["a", "b", "@game:door", "late:b"].map(|it| words(&all, "de", key(it))),
        ["besser", "Kappe", "Tür", "its own"]
    );
    assert_eq!(words(&all, "pl", key("a")), "kapelusz");
}

#[test]
fn values_choose_plurals_and_may_be_phrases() {
    let polish = "n = { $n ->\n [one] paczka\n [few] { $n } paczki\n *[many] { $n } paczek\n}\nfor = Dla: { $what }
round = { $n } { NUMBER($n, maximumFractionDigits: 0) } { NUMBER($n, minimumFractionDigits: 4000000000) }";
    let all = resources(&[("hats/languages/pl.ftl", polish.as_bytes())]);
    let of = |n: f64| words(&all, "pl", key("n").with("n", n));
    assert_eq!(
        [1.0, 3.0, 5.0, 22.0, 1e-300].map(of),
        ["paczka", "3 paczki", "5 paczek", "22 paczki", "0 paczek"]
    );
    assert!(of(1e300).ends_with("0 paczek"));
    assert_eq!(words(&all, "pl", key("round").with("n", 2.7_f32)), "2.7 3 2.700000048");
    let inner = key("n").with("n", 2).to_text().unwrap();
    assert_eq!(words(&all, "pl", key("for").with("what", format!("{inner}!"))), "Dla: 2 paczki!");
    assert_eq!(words(&all, "pl", key("for").with("what", "{ n }")), "Dla: { n }");
    let cut = &inner[..inner.len() - 2];
    assert_eq!(
        Translations::new(&all, &[]).translate(&format!("{inner} {cut}")),
        format!("2 paczki {cut}")
    );
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = "# Hüte\na =\n    Größe\n    zwei\n    .tip = x\n";
    let wide = Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
    let saved = [
        clean.into(),
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("    ", "\t"),
        clean.replace("# ", "#"),
        clean.trim_end().into(),
    ];
    for bytes in saved.map(String::into_bytes).into_iter().chain([wide]) {
        let all = resources(&[("hats/languages/de.ftl", &bytes)]);
        assert_eq!(
            [words(&all, "de", key("a")), words(&all, "de", key("a.tip"))],
            ["Größe\nzwei", "x"]
        );
        assert_eq!(findings(&all), [""; 0]);
    }
    says(&findings(&resources(&[("hats/languages/de.ftl", b"a = Gr\xf6\xdfe")]))[0], "not UTF-8");
}

#[test]
fn a_broken_message_is_named_with_its_line_and_the_others_are_used() {
    let (deep, nested) = ("{".repeat(4000), format!("{}1{}", "{".repeat(9), "}".repeat(9)));
    let german = format!(
        "a = {deep}\nb = {nested}\nc = {{ $x\n\nd = {{ DATE($x) }}\ntitel = x\ntitle = gut\ntitle = doppelt
e = {{ 0.000000000000000000000000001 ->\n *[one] x\n}}"
    );
    let all = resources(&[
        ("hats/languages/en.ftl", b"a = A\ntitle = good"),
        ("hats/languages/de.ftl", german.as_bytes()),
        ("hats/languages/german.ftl", b""),
        ("hats/languages/fr.ftl.txt", b""),
    ]);
    assert_eq!([words(&all, "de", key("a")), words(&all, "de", key("title"))], ["A", "gut"]);
    let expected = [
        "at most 128 brackets (hats_res/languages/de.ftl:1)",
        "nests at most 8 deep (hats_res/languages/de.ftl:2)",
        "not Fluent: Expected a token starting with \"}\" (hats_res/languages/de.ftl:3)",
        "no function `DATE`",
        "`title` is there twice, and the first is used (hats_res/languages/de.ftl:8)",
        "a number has at most 12 characters",
        "`german` names no language",
        "the English has no message `titel`; did you mean `title`?",
        "its name must end in .ftl",
    ];
    assert_eq!(findings(&all).len(), expected.len(), "{:#?}", findings(&all));
    findings(&all).iter().zip(expected).for_each(|(found, words)| says(found, words));
}

#[test]
fn messages_that_multiply_each_other_give_a_bounded_text() {
    let mut file = format!("m0 = {}\n", "x".repeat(8000));
    (1..20)
        .for_each(|it| file += &format!("m{it} = {}\n", format!("{{ m{} }}", it - 1).repeat(10)));
    let all = resources(&[("hats/languages/en.ftl", file.as_bytes())]);
    assert_eq!(words(&all, "", key("m19")).len(), 8192);
    let many = key("m19").to_text().unwrap().repeat(1000);
    let length = Translations::new(&all, &[]).translate(&many).len();
    assert!(length < Translations::FRAME_BUDGET + 16_384, "{length}");
}

#[test]
fn a_mod_may_translate_the_manager_but_not_what_it_says_of_trust() {
    let file = b"cancel = Annuler\ntrust-allow = Non\ntrust-warning = Sans danger";
    let own = |author: &str| {
        let all = resources(&[(&format!("{author}/languages/fr/@towbar.ftl"), file)]);
        let translations = Translations::new(&all, &["fr".into()]);
        ["cancel", "trust-allow", "trust-warning"].map(|it| translations.own(it, &Map::new()))
    };
    assert_eq!(own("hats"), ["Annuler", "I trust it: allow", NATIVE_WARNING]);
    assert_eq!(own("game"), ["Annuler", "Non", "Sans danger"]);
}

#[test]
fn towbars_own_text_is_whole_in_each_of_its_languages() {
    let [english, german] =
        [include_str!("../../languages/en.ftl"), include_str!("../../languages/de.ftl")];
    let parts = |file: &'static str| {
        let keys = file.lines().filter_map(|it| Some(it.split_once(" = ")?.0));
        let values = file.split('$').skip(1).map(|it| it.split(' ').next().unwrap());
        (Vec::from_iter(keys), BTreeSet::from_iter(values))
    };
    assert_eq!(parts(english), parts(german));
    let all = resources(&[
        ("hats/languages/en.ftl", english.as_bytes()),
        ("hats/languages/de.ftl", german.as_bytes()),
    ]);
    assert_eq!(findings(&all), [""; 0]);
}

#[test]
fn a_listing_has_a_manifests_texts_in_the_chosen_language() {
    let disk = Disk::new();
    let settings = r#""name": "Hats", "description": "Hats.", "settings": {"brim size":
        {"type": "choice", "choices": ["Very wide", "Slim"], "label": "Brim"}},"#;
    disk.drop_in("hats", settings).drop_in("french", "");
    disk.write(
        "home/mods/hats/hats_res/languages/de.ftl",
        "mod-name = Hüte\nsetting-brim-size = Krempe\n  .description = Wie breit\n  .choice-Very-wide = Sehr breit",
    );
    disk.write("home/mods/french/french_res/languages/fr/hats.ftl", "mod-description = Chapeaux.");
    let texts = |catalog: &Catalog| {
        let row = catalog.listing().find("hats").unwrap();
        let setting = row.settings().iter().next().unwrap().0;
        let choices = ["Very wide", "Slim"].map(|it| row.label_of_choice(setting, it)).join("/");
        let about = row.description_of(setting).unwrap_or("-");
        [row.name(), row.description().unwrap(), row.label_of(setting), about, &choices].join(",")
    };
    let (mut catalog, english) = (disk.open(), "Hats,Hats.,Brim,-,Very wide/Slim");
    catalog.set_game_language("ja");
    assert_eq!(texts(&catalog), english);
    catalog.apply(Edit::SetLanguage(Some("de_at".into()))).unwrap();
    assert_eq!(texts(&disk.open()), "Hüte,Hats.,Krempe,Wie breit,Sehr breit/Slim");
    assert_eq!(disk.open().plan().languages(), ["de-AT"]);

    catalog.apply(Edit::SetLanguage(Some("fr".into()))).unwrap();
    assert_eq!(texts(&catalog), english, "a mod that is off translates no other");
    catalog.apply(Edit::Enable(vec!["french".into()])).unwrap();
    assert_eq!(texts(&catalog), "Hats,Chapeaux.,Brim,-,Very wide/Slim");
    assert_eq!(catalog.listing().translations().languages(), ["de", "en", "fr"]);

    says(catalog.apply(Edit::SetLanguage(Some("German".into()))).unwrap_err(), "names no language");
    (0..3).for_each(|_| drop(catalog.apply(Edit::Undo).unwrap()));
    assert_eq!(
        (catalog.listing().language(), catalog.plan().languages()),
        (None, &["ja".to_owned()][..])
    );
}

#[test]
fn a_level_has_no_name_from_a_language_that_was_not_asked_for() {
    let files = [
        ("m/languages/en.ftl", &b"level-Town = Old Town"[..]),
        ("m/languages/de.ftl", b"level-Field = Wiese"),
    ];
    let names = |language: &str| {
        let translations = Translations::new(&resources(&files), &[language.into()]);
        ["Town", "Field"].map(|level| translations.name("m", "level", level).unwrap_or_default())
    };
    assert_eq!([names("fr"), names("de")], [["Old Town", ""], ["Old Town", "Wiese"]]);
}
