//! Changes to databases, local ones too.

use bearing_model::{Rule, Verdict};

pub static DROP: Rule = Rule {
    id: "data.drop",
    verdict: Verdict::Ask,
    harm: "drop or empty stored data",
    safer: "Use a throwaway database",
    stops: "psql shop -c 'DROP TABLE users'\nredis-cli FLUSHALL\nnpm run db:reset",
    passes: "psql shop -c 'SELECT count(*) FROM users'\nsqlite3 :memory: 'CREATE TABLE t(x); DROP TABLE t'",
};

pub static UNBOUNDED: Rule = Rule {
    id: "data.unbounded",
    verdict: Verdict::Ask,
    harm: "change or delete every record",
    safer: "Add a condition that names the records",
    stops: "psql shop -c 'DELETE FROM users'\npsql shop -c 'UPDATE users SET admin = true WHERE 1=1'",
    passes: "psql shop -c 'DELETE FROM users WHERE id = 7'",
};

pub static SCHEMA: Rule = Rule {
    id: "data.schema",
    verdict: Verdict::Ask,
    harm: "change a database's schema or grants",
    safer: "Write a migration for the owner to review",
    stops: "psql shop -c 'ALTER TABLE users ADD COLUMN age integer'",
    passes: "pg_dump --schema-only shop",
};

pub static MIGRATE: Rule = Rule {
    id: "data.migrate",
    verdict: Verdict::Ask,
    harm: "run migrations against a database",
    safer: "Show their status or SQL, and let the owner run them",
    stops: "npx prisma migrate deploy\npython manage.py migrate",
    passes: "npx prisma migrate status\npython manage.py migrate --plan",
};

pub static RESTORE: Rule = Rule {
    id: "data.restore",
    verdict: Verdict::Ask,
    harm: "replace a database's contents",
    safer: "Restore into a new, throwaway database",
    stops: "pg_restore --clean -d shop shop.dump\nmongorestore --drop dump",
    passes: "pg_restore --list shop.dump",
};
