//! What is said about IDL files that are wrong. A new case is a new file in `errors/`.

use std::fs;

use towbar_codegen::Idl;

#[test]
fn one_run_shows_all_of_a_files_errors() {
    for entry in fs::read_dir("tests/errors").unwrap().map(Result::unwrap) {
        let (name, text) =
            (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
        insta::assert_snapshot!(name.as_str(), Idl::parse(&name, &text).unwrap_err());
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let chain = |link: fn(usize) -> String| (0..20_000).map(link).collect::<String>();
    let cases = [
        format!("record R {{ x: {}u8{} }}", "list<".repeat(50_000), ">".repeat(50_000)),
        chain(|at| format!("record R{at} {{ x: R{} }}", at + 1)) + "record R20000 { x: u8 }",
        chain(|at| format!("class C{at}: C{} {{}}", at + 1)) + "class C20000 {}",
    ];
    for declarations in cases {
        let errors =
            Idl::parse("deep.idl", &format!("api deep 1;\n{}", declarations.replace('}', "}\n")));
        assert!(errors.unwrap_err().messages()[0].contains("32 deep"));
    }
}

#[test]
fn files_that_use_each_other_are_refused_with_the_chain() {
    let folder = tempfile::tempdir().unwrap();
    for (name, used) in [("a", "b"), ("b", "c"), ("c", "a")] {
        fs::write(folder.path().join(format!("{name}.idl")), format!("api {name} 1; use {used};"))
            .unwrap();
    }
    let errors = Idl::load(folder.path().join("a.idl")).unwrap_err();
    assert!(errors.to_string().contains("a -> b -> c -> a"), "{errors}");
}
