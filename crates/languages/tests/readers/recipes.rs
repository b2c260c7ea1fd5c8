use bearing_languages::recipes::{just, make, package_scripts};

const MAKEFILE: &str = "\
OUT ?= dist # where builds go
DIRS = $(OUT) $(addprefix tmp/,a b)
DIRS += $(shell ls)
.PHONY: all clean
all: app.bin test
app.bin: gen
\trm -f $@
gen: ; @echo gen
test: all
\t-@for f in a; do \\
\t  echo $$f; done

ifeq ($(OUT),dist)
clean:
\t$(RM) -r $(DIRS)
else
clean:
\trm -r ${OUT}
endif
deploy-%:
\t$(MAKE) push ENV=$*
";

#[test]
fn make_runs_prerequisites_first_and_skips_files_not_asked_for() {
    assert_eq!(make(MAKEFILE, &[], &[]).unwrap(), ["echo gen", "for f in a; do  echo $f; done"]);
    assert_eq!(make(MAKEFILE, &["app.bin"], &[]).unwrap(), ["echo gen", "rm -f app.bin"]);
    assert_eq!(make(MAKEFILE, &["missing"], &[]), None);
}

#[test]
fn make_substitutes() {
    let saved_on_windows = format!("\u{feff}{}", MAKEFILE.replace('\n', "\r\n"));
    assert_eq!(make(&saved_on_windows, &["clean"], &[]).unwrap(), ["rm -f -r dist tmp/a tmp/b ${UNKNOWN_VALUE}"]);
    assert_eq!(make(MAKEFILE, &["clean"], &[("OUT", "notes")]).unwrap(), ["rm -r notes"]);
    assert_eq!(make(MAKEFILE, &["deploy-prod"], &[]).unwrap(), ["make push ENV=prod"]);
    assert_eq!(make("A = $(A)\nx:\n\techo $(A)", &[], &[]).unwrap(), ["echo ${UNKNOWN_VALUE}"]);
}

#[test]
fn make_keeps_one_shell_together() {
    let makefile = ".ONESHELL:\n.DEFAULT_GOAL := b\na:\nb:\n\t@cd x\n\trm y\n";
    assert_eq!(make(makefile, &[], &[]).unwrap(), ["cd x\nrm y"]);
}

const JUSTFILE: &str = r#"
set shell := ["bash", "-c"]
export out := "build" / 'web'
alias c := clean

# Checks: all of them
[group('dev')]
@check: (clean "tmp") check && done
    -cargo test

clean dir=out *flags:
    @rm -r {{flags}} {{ dir }}

done:
    echo {{`date`}}

script $name:
    #!/usr/bin/env bash
    cd x

    rm "$name"
"#;

#[test]
fn just_follows_dependencies_and_parameters() {
    assert_eq!(just(JUSTFILE, &[]).unwrap(), ["rm -r  tmp", "cargo test", "echo ${UNKNOWN_VALUE}"]);
    assert_eq!(just(JUSTFILE, &["c"]).unwrap(), ["rm -r  build/web"]);
    assert_eq!(just(JUSTFILE, &["out=x", "clean"]).unwrap(), ["rm -r  x"]);
    assert_eq!(just(JUSTFILE, &["clean", "a", "-f", "-v"]).unwrap(), ["rm -r -f -v a"]);
    assert_eq!(just(JUSTFILE, &["script", "it's"]).unwrap(), ["export name='it'\\''s'; cd x\nrm \"$name\""]);
    assert_eq!(just(JUSTFILE, &["done", "missing"]), None);
}

#[test]
fn scripts_of_npm_composer_and_deno() {
    let script = |json| package_scripts(json).remove("a");
    assert_eq!(script("\u{feff}{\"scripts\": {\"a\": \"rm \\\"x//*\\\",}\"}}").unwrap(), "rm \"x//*\",}");
    assert_eq!(script(r#"{"scripts": {"a": ["@b", "@php x"]}}"#).unwrap(), "composer run-script b\nphp x");
    let deno = "{ // tasks\n\"tasks\": {\"a\": {\"command\": \"x\", /* first */ \"dependencies\": [\"b\"]},}}";
    assert_eq!(script(deno).unwrap(), "deno task 'b'\nx");
    assert_eq!(script("not json"), None);
}
