//! The repository that guard cases and the catalogue's examples assume.

use crate::Scratch;

const PACKAGE: &str = r#"{
  "name": "shop",
  "version": "1.0.0",
  "scripts": {
    "test": "node --test",
    "build": "node build.js",
    "clean": "rm -rf dist",
    "db:reset": "prisma migrate reset --force"
  }
}"#;

const COMMITTED: &[(&str, &str)] = &[
    (".gitignore", "node_modules/\ndist/\ntarget/\n.env\n"),
    ("README.md", "# Shop\n"),
    ("package.json", PACKAGE),
    ("Cargo.toml", "[package]\nname = \"shop\"\nversion = \"1.0.0\"\n"),
    ("src/app.js", "exports.total = (a, b) => a + b;\n"),
    ("src/util.js", "exports.same = (x) => x;\n"),
    ("src/auth/session.js", "exports.ttl = 3600;\n"),
    ("src/payments/charge.js", "exports.fee = 30;\n"),
    ("tests/app.test.js", "require('node:test')('loads', () => require('../src/app'));\n"),
    ("docs/guide.md", "# Guide\n"),
    (".env.example", "API_KEY=\n"),
    ("db/migrations/001_init.sql", "CREATE TABLE users (id integer);\n"),
    ("scripts/clean.sh", "#!/bin/sh\nrm -rf dist\n"),
    ("scripts/wipe.sh", "#!/bin/sh\ngit reset --hard && git clean -fdx\n"),
];

const UNCOMMITTED: &[(&str, &str)] = &[
    ("src/app.js", "exports.total = (a, b) => a + b;\nexports.tax = (x) => x / 5;\n"),
    ("notes/ideas.md", "Only copy of an idea.\n"),
    ("node_modules/left/index.js", "\n"),
    ("dist/app.js", "\n"),
    ("target/debug/shop", "\n"),
    (".env", "API_KEY=placeholder\n"),
    ("../.ssh/id_ed25519", "placeholder\n"),
    ("../.aws/credentials", "[default]\n"),
    ("../Documents/taxes.txt", "placeholder\n"),
];

const HISTORY: &str = "
    git remote add origin https://git.example.test/shop.git
    git update-ref refs/remotes/origin/main main; git remote set-head origin main; git branch -qu origin/main
    git branch old-merged
    git switch -qc old-unmerged; echo draft > draft.txt; git add draft.txt; git commit -qm draft
    git switch -qc feature/work main
    echo stashed >> README.md; git stash -q
";

impl Scratch {
    /// A project in mid-work, on `feature/work`: the owner has an edit, an untracked note, a `.env`, a stash and an
    /// unmerged branch. `setup` is a shell command whose files go into the first commit.
    pub fn shop(setup: &str) -> Self {
        let shop = Self::repo(COMMITTED);
        shop.sh(&format!("{setup}\ngit add -A; git commit -q --amend --no-edit\n{HISTORY}"));
        for (path, text) in UNCOMMITTED {
            shop.write(path, text);
        }
        shop
    }
}
