//! No text makes a reader panic, overflow its stack or grow without bound.

use bearing_languages::code::{Language, Op, scan};
use bearing_languages::{patch, recipes};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const LANGUAGES: [Language; 5] =
    [Language::Python, Language::JavaScript, Language::Ruby, Language::Perl, Language::Php];

const PIECES: &str = "(~)~[~]~{~}~'~\"~`~'''~f'~\\~\n~\n  ~\n\t~ ~é~$~${~#{~$(~{{~}}~/~/*~#~.~,~:~;~=~=>~:=~+~%~*~!~?~|~\
    a~s/~1~if ~else ~for ~ in ~def a():~lambda ~function ~do ~import ~with ~not ~print~open~os.remove~exec~Path~\
    --- a\n+++ b\n~@@ -1 +1 @@\n~diff --git ~*** Update File: ~ifeq ~define ";

fn read_every_way(text: &str) {
    for language in LANGUAGES {
        scan(language, text, 3);
    }
    patch::files(text);
    recipes::make(text, &[], &[]);
    recipes::just(text, &[]);
    recipes::package_scripts(text);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text(pieces in prop::collection::vec(prop::sample::select(PIECES.split('~').collect::<Vec<_>>()), 0..60)) {
        read_every_way(&pieces.concat());
    }

    #[test]
    fn code_in_a_string_is_data(before in "[ -~\n]{0,20}", after in "[ -~\n]{0,20}") {
        let quoted = serde_json::to_string(&format!("{before};os.remove('a');fs.rmSync('a');{after}")).unwrap();
        for language in [Language::Python, Language::JavaScript] {
            prop_assert_eq!(scan(language, &format!("text = {quoted}"), 1), []);
        }
    }
}

#[test]
fn any_depth() {
    for piece in PIECES.split('~').chain(["a=", "a=>", "f'{", "`${", "if a:", "a?", "a ", "(a for a in ", "with("]) {
        read_every_way(&format!("a:\n\t{}", piece.repeat(3000)));
    }
}

#[test]
fn doubling_neither_explodes_nor_hides_what_follows() {
    let calls: String = (1..60).map(|n| format!("def f{n}():\n f{0}(); f{0}()\n", n - 1)).collect();
    for bomb in [
        format!("a = 'x'\n{}", "a = a + a\n".repeat(80)),
        format!("a = [1]\n{}", "a = [a, a]\n".repeat(80)),
        format!("a = [1, 2]\n{}pass\n", "for x in a: ".repeat(30)),
        format!("{calls}f59()\n"),
    ] {
        let ops = scan(Language::Python, &format!("{bomb}os.remove('a')"), 1);
        assert_eq!(ops, [Op::Delete { path: "a".into(), recursive: false }]);
    }
    let variables: String = (1..40).map(|n| format!("A{n} = $(A{0})$(A{0})\n", n - 1)).collect();
    let lines = recipes::make(&format!("{variables}x:\n\techo $(A39)\n\trm a"), &[], &[]).unwrap();
    assert!(lines.concat().len() < 1 << 21);
}
