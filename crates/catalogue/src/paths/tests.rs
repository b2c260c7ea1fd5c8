use super::*;

#[track_caller]
fn check(is: impl Fn(&'static str) -> bool, yes: &'static str, no: &'static str) {
    let wrong: Vec<_> =
        yes.split_whitespace().filter(|path| !is(path)).chain(no.split_whitespace().filter(|path| is(path))).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn areas_name_what_made_them() {
    for (path, name, root) in [
        ("db/migrations/001_add_auth_test.sql", "migrations", "db/migrations"),
        ("db/migrate/2024_add_payments.rb", "migrations", "db/migrate"),
        ("prisma/schema.prisma", "schema", "prisma/schema.prisma"),
        ("src/Auth/roles.js", "auth", "src/Auth"),
        ("src/auth", "auth", "src/auth"),
        ("api/OAuthController.java", "auth", "api/OAuthController.java"),
        ("app/policies/post_policy.rb", "permissions", "app/policies"),
        ("./src/payments/auth.js", "payments", "src/payments"),
        ("infra/prod/main.tf", "infrastructure", "infra"),
    ] {
        assert_eq!(area_of(path), Some(Area { name, root: root.into() }), "{path}");
    }
}

#[test]
fn lookalikes_are_no_area() {
    check(
        |path| area_of(path).is_some(),
        "src/db/schema.ts middleware/auth.py k8s/app.yaml src/stripe.ts",
        "src/author.js AUTHORS.md docs/migration-guide.md src/auth/README.md tests/auth/session.js src/forms/schema.ts \
         src/auth/session.test.js config/schema.json src/schemas/user.ts src/infrastructure/logger.ts src/auth/a.css \
         node_modules/auth/index.js dist/auth.js src/oracle.js src/striped.js src/components/charts/Bar.tsx",
    );
    check(is_hot, "src/upload.js lib/api-client.ts src/auth/a.js", "src/app.js tests/upload.js docs/uploads.md");
}

#[test]
fn tests_prose_and_hooks() {
    check(
        is_test,
        "tests/a.rs a_test.go src/a.spec.ts test_a.py src/UserTest.java",
        "src/latest.js contest.py Attest.cs",
    );
    check(is_prose, "README.md LICENSE docs/a.txt A.RST", "requirements.txt docs/conf.py CMakeLists.txt Makefile");
    check(
        is_check_config,
        ".husky .husky/pre-commit lefthook.yml .pre-commit-config.yaml",
        "src/hooks/useA.js husky.md",
    );
}

#[test]
fn secret_files() {
    check(
        is_secret_file,
        ".env .ENV api/.env.production .env.local prod.env /h/.ssh/id_ed25519 /h/.ssh/work /h/.aws/credentials \
         certs/server.key privkey.pem aws.pem /proc/self/environ terraform.tfstate /home/a/.npmrc /h/.kube/config \
         /h/.codex/auth.json config/master.key",
        ".env.example .env.local.sample example.env .env.d.ts src/env.js /h/.ssh/id_ed25519.pub /h/.ssh/config \
         /h/.ssh/known_hosts /h/.aws/config fullchain.pem public.key shop/.npmrc src/secrets.js credentials.yml.enc \
         chart/templates/secrets.yaml locales/auth.json",
    );
    check(is_secret_dir, "/h/.ssh /h/.config/gcloud/", "/h /h/.config src/ssh");
}

#[test]
fn what_can_be_had_again() {
    check(
        is_rebuildable,
        "dist web/node_modules/a/b.js target/debug/x src/__pycache__/a.pyc .tmp debug.log Api/bin/Debug/a.dll",
        "src/build/plan.js bin/deploy notes/ideas.md build-notes.md .env distance.py",
    );
    check(
        is_irreplaceable,
        ".env prisma/dev.db backup.sql.gz uploads/a.png data terraform.tfstate .claude/settings.local.json",
        "node_modules/a/.env .mypy_cache/cache.db dist/data/a.json test.db storage/logs/app.log .env.example",
    );
}

#[test]
fn places_on_the_machine() {
    check(
        is_cache,
        ".cache/pip .npm/_cacache .cargo/registry .m2/repository/org",
        ".cargo .m2 .npmrc Documents/.cache",
    );
    check(is_system_root, "/ /usr /etc/ /Users /var/lib", "usr /tmp /usr/local/bin/tool /var/tmp");
    check(is_raw_device, "/dev/sda1 /dev/nvme0n1 /dev/disk/by-id/a", "/dev/null /dev/stdout /dev/shm/a dev/sda");
}
