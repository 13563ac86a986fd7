//! APIs that put each awkward word in each place where a name can stand.

use std::collections::HashSet;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

/// Every way to end, open or splice a comment.
pub const DOCS: &str = "/// */ /* /** //! ??/ \\u{0} `*/` \"quoted\" <!-- é 日本\t\u{202e}x\n/// ends in a backslash \\\n\
                        /// ends in a trigraph ??/\n///     indented\n/// ```\n/// never closed\n";

pub const DEPRECATED: &str = "@deprecated(\"\\\"no\\\" \\\\ ??/ */ é %s {}\")";

pub fn words() -> Vec<&'static str> {
    include_str!("awkward_words.txt").split_whitespace().collect()
}

/// The names of one scope, which must differ in every case.
#[derive(Default)]
pub struct Scope(HashSet<String>);

impl Scope {
    pub fn admits(&mut self, word: &str) -> bool {
        let spellings =
            [word.to_snake_case(), word.to_upper_camel_case(), word.to_shouty_snake_case()];
        let is_new = spellings.iter().all(|spelling| !self.0.contains(spelling));
        self.0.extend(spellings);
        is_new
    }
}

/// Each API's name, and its text.
pub fn apis() -> Vec<(String, String)> {
    let mut scope = Scope::default();
    let words: Vec<&str> = words().into_iter().filter(|word| scope.admits(word)).collect();
    let each = |write: &dyn Fn(&str) -> String| {
        words.iter().map(|word| write(word) + "\n").collect::<String>()
    };
    // Only these could be mistaken for a type of some language's.
    let types: Vec<&str> = self::words()
        .into_iter()
        .filter(|word| word.contains('_') && word.len() < 9 || word.starts_with(char::is_uppercase))
        .collect();
    let each_type = |write: &dyn Fn(&str) -> String| {
        let mut scope = Scope::default();
        types
            .iter()
            .filter(|word| scope.admits(word))
            .map(|word| write(word) + "\n")
            .collect::<String>()
    };
    let lists: Vec<String> = words
        .chunks(12)
        .map(|chunk| chunk.iter().map(|word| format!("{word}: option<string>, ")).collect())
        .collect();
    let each_list = |write: &dyn Fn(usize, &str) -> String| {
        lists.iter().enumerate().map(|(at, list)| write(at, list) + "\n").collect::<String>()
    };
    let with_params =
        each_list(&|at, list| format!("fn p{at}({list} zz: fn({list}) -> u8) -> list<u8>;"));

    let members = format!(
        "record Flat {{ {} }}\nrecord Deep {{ {} }}\nenum Choice {{ {} }}\nflags Bits {{ {} }}\n",
        each(&|word| format!("{word}: u16,")),
        each(&|word| format!("{word}: string,")),
        each(&|word| format!("{word},")),
        each(&|word| format!("{word} = 1,")),
    );
    let members = members
        + &format!(
            "variant Held {{ {} }}\nvariant Bare {{ {} }}\nmodule optional {{ {} }}\nclass Sender {{ {} }}\n{}",
            each(&|word| format!("{word}: u16,")),
            each(&|word| format!("{word},")),
            each_list(&|at, list| format!("fn p{at}({});", list.replace('>', "> = none"))),
            each_list(&|at, list| format!("event s{at}({list});")),
            each_list(&|at, list| format!("event e{at}(mut {list});")),
        );
    let functions = format!(
        "class Top {{ {0} }}\nclass Below: Top {{ fn as(top: fn()); fn from(top: fn()); }}\nresource Counted {{ {0} }}\n\
         module plain {{ {1} {with_params} }}\nhooks {{ {2} {3} }}\n",
        each(&|word| format!("fn {word}({word}: u8);")),
        each(&|word| format!("@infallible fn {word}({word}: f32) -> f32;")),
        each(&|word| format!("fn {word}({word}: u8);")),
        each_list(&|at, list| format!("fn p{at}({list}) -> string;")),
    );
    let handles = |kind: &str| {
        each_type(&|word| format!("{kind} {word} {{ fn get(one: {word}) -> list<{word}>; }}"))
    };
    let bodies = [
        ("std", members),
        ("tb", functions),
        ("detail", each(&|word| format!("module {word} {{ fn run({word}: Vec3) -> string; }}"))),
        ("self", each(&|word| format!("const {word}: u8 = 1;")) + &format!("module uses_them {{ {with_params} }}")),
        ("lib", each_type(&|word| format!("record {word} {{ one: string, other: option<list<u8>> }}"))),
        ("glue", each_type(&|word| format!("enum {word} {{ one }}")) + "module m { fn f(run: fn()) -> option<string>; }"),
        ("variant", each_type(&|word| format!("variant {word} {{ one: string, {word}: list<{word}> }}"))),
        ("map", each_type(&|word| format!("type {word} = map<u8, string>;")) + "module m { fn f(a: T) -> option<any>; }"),
        ("info", handles("class")),
        ("mod", handles("resource")),
        ("math", "use info; use mod;\nclass Some_: info.Some { fn both(a: info.T, b: mod.T) -> info.Vec; }\nconst t: u8 = 1;".into()),
        ("_9", corner_cases()),
    ];
    let api = |(name, body): (&str, String)| {
        (name.into(), format!("{DOCS}api {name} 1;\nuse core;\n{body}"))
    };
    bodies.into_iter().map(api).collect()
}

fn corner_cases() -> String {
    let about = format!("{DOCS}{DEPRECATED}");
    format!(
        "{about} const text: string = \"\\\"\\\\ ??/ */ é\\n'1\";
        const empty: string = \"\"; const least: i32 = -2147483648; const tiny: f32 = 1e-45;
        const huge: f64 = 1e308; const whole: f32 = 3; const widest: u32 = 4294967295;
        {about} enum Old {{ {about} least = -2147483648, same = -2147483648, most = 2147483647 }}
        {about} flags Older {{ {about} none = 0, all = 4294967295 }}
        {about} record Oldest {{ {about} old: Old, older: Older }}
        {about} class Gone {{ {about} property old: Oldest; }}
        class Heir: Gone {{}}
        {about} resource Spent {{ {about} static fn old(run: fn(old: Oldest) -> Old) -> Spent; }}
        {about} module past {{ fn old(); }}
        module static {{ fn cast(); }}
        module a_b {{ fn c(); }}
        module a {{ fn b_c(); fn _1(); }}
        module is {{ fn heir(); }}
        module none {{}}
        hooks {{ {about} fn old(old: Oldest) -> Old; }}"
    )
}
