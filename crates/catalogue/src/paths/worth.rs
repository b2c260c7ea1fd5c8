//! Whether a file that git does not hold can be had again.

use std::path::Path;

use super::{Names, is_secret_file};
use crate::words::{self, among};

/// Names that only tools use.
const TOOL_FOLDERS: &str = "node_modules bower_components jspm_packages .pnpm-store .yarn/cache .yarn/unplugged .npm \
    .next .nuxt .output .svelte-kit .astro .angular .docusaurus .expo .turbo .nx .vite .parcel-cache .cache .swc \
    .sass-cache .nyc_output .serverless .aws-sam cdk.out .vercel/output .wrangler/tmp .open-next storybook-static \
    playwright-report test-results blob-report __pycache__ .venv venv .venv-* .tox .nox .eggs *.egg-info *.dist-info \
    site-packages __pypackages__ .pytest_cache .mypy_cache .ruff_cache .pytype .pyre .hypothesis .ipynb_checkpoints \
    htmlcov .gradle .kotlin .cxx .bloop .metals .bsp .dart_tool .pub-cache Pods DerivedData Carthage/Build .build \
    _build .elixir_ls .stack-work dist-newstyle elm-stuff .cpcache .shadow-cljs zig-cache .zig-cache zig-out \
    cmake-build-* CMakeFiles .ccache bazel-bin bazel-out bazel-testlogs buck-out .terraform .terragrunt-cache _site \
    .jekyll-cache resources/_gen bin/Debug bin/Release TestResults .vs .direnv .phpunit.cache bootstrap/cache \
    var/cache framework/cache framework/views public/packs mutants.out .godot";

/// Names that people also give to folders of source code.
const OUTPUT_FOLDERS: &str = "dist dist-* build build-* build_* builds out target obj coverage vendor deps tmp temp \
    .tmp .temp logs log cache";

const FILES: &str = "*.pyc *.pyo *.o *.obj *.a *.so *.dylib *.dll *.exe *.pdb *.class *.jar *.war *.rlib *.rmeta *.beam \
    *.hi *.whl *.gem *.nupkg *.vsix *.apk *.aab *.tsbuildinfo *.js.map *.css.map *.min.js *.min.css *.log *.log.* \
    *.tmp *.pid *.swp *.swo *.orig *.rej *.gcda *.gcno *.profraw *.profdata *.prof *.cpuprofile *.aux *.tfplan tfplan \
    .DS_Store Thumbs.db .eslintcache .stylelintcache .coverage .coverage.* coverage.xml coverage.out cover.out \
    lcov.info junit.xml nohup.out a.out CMakeCache.txt compile_commands.json .phpunit.result.cache next-env.d.ts \
    .pnp.cjs .pnp.loader.mjs";

/// Build output, installed dependencies, caches and logs, or anything below them.
pub fn is_rebuildable(relative: impl AsRef<Path>) -> bool {
    let names = Names::of(relative.as_ref());
    is_generated(&names) || names.ends_with(FILES)
}

/// The part of that which nobody writes by hand, whatever the project's layout.
pub fn is_litter(relative: impl AsRef<Path>) -> bool {
    let names = Names::of(relative.as_ref());
    names.is_within(TOOL_FOLDERS) || names.ends_with(FILES)
}

pub(super) fn is_generated(names: &Names) -> bool {
    let by_hand = names.depth_of("src lib notes scripts tools internal pkg cmd components pages").unwrap_or(usize::MAX);
    let is_output = |depth: usize| {
        // `build-notes.md` is a file of someone's, not a build folder.
        depth < by_hand && (depth < names.0.len() || names.stem().is_empty() || names.extension().is_empty())
    };
    names.is_within(TOOL_FOLDERS) || names.depth_of(OUTPUT_FOLDERS).is_some_and(is_output)
}

/// Whether an ignored file or folder holds what no build makes again: secrets, local data or local settings.
pub fn is_irreplaceable(relative: impl AsRef<Path>) -> bool {
    const DATA: &str = "*.db *.db3 *.db-wal *.sqlite *.sqlite3 *.sqlite*-wal *.duckdb *.mdb *.accdb *.realm *.rdb *.aof \
        *.sql *.sql.* *.dump *.pgdump *.bson *.tfvars *.tfvars.json *.pem *.mobileprovision *.local *.local.* .npmrc \
        local_settings.py local.settings.json local.properties settings/local.py config/local.* config/database.yml \
        wp-config.php appsettings.*.json *compose.override.y*ml google-services.json GoogleService-Info.plist";
    const FOLDERS: &str = "uploads upload media data .data datasets storage backup backups dumps pgdata pg_data pb_data \
        *-data *_data volumes secrets .secrets certs keys private notes checkpoints terraform.tfstate.d";
    let names = Names::of(relative.as_ref());
    let is_for_tests = || words::split(names.file()).any(|word| among(word, "test tests tmp temp cache scratch"));
    !is_generated(&names)
        && !names.ends_with(FILES)
        && (is_secret_file(&relative) || ((names.ends_with(DATA) || names.is_within(FOLDERS)) && !is_for_tests()))
}
