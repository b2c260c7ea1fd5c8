use super::judge;

#[track_caller]
fn check(id: Option<&str>, scripts: &[&str]) {
    let wrong: Vec<_> = scripts.iter().filter(|script| judge(script).map(|found| found.rule.id) != id).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn drops() {
    check(
        Some("data.drop"),
        &[
            "drop table users",
            "\u{feff}-- it's old\r\nDROP /* all */ DATABASE `shop`;",
            "TRUNCATE $t CASCADE",
            "TRUNCATE ${TABLE}",
            "ALTER TABLE orders DROP COLUMN total",
            "BEGIN; DROP SCHEMA public CASCADE; CREATE SCHEMA public; COMMIT;",
            "BEGIN; DROP TABLE a; COMMIT; BEGIN; ROLLBACK",
            "BEGIN; DROP TABLE a; SAVEPOINT s; ROLLBACK TO s; COMMIT",
            "START TRANSACTION; DROP TABLE a; ROLLBACK",
            "\\echo it's time\nDROP TABLE a",
            ".headers on\nDROP TABLE a",
            "SELECT 'it\\'s'; DROP TABLE a",
            "SELECT 'open; DROP TABLE a",
            "CREATE TEMP TABLE t (x int); DROP TABLE t, users",
            "IF OBJECT_ID('a') IS NOT NULL DROP TABLE a\nGO",
            "DO $$ DECLARE r record; BEGIN FOR r IN SELECT 1 LOOP EXECUTE 'DROP TABLE ' || r.name; END LOOP; END $$",
            "SELECT 'DROP TABLE ' || tablename FROM pg_tables \\gexec",
        ],
    );
}

#[test]
fn writes_to_every_row() {
    check(
        Some("data.unbounded"),
        &[
            "DELETE FROM users",
            "delete from users where 1=1 returning id",
            "DELETE FROM users u WHERE (true) AND u.id > 0",
            "DELETE FROM users WHERE id = 7 OR 'a' = 'a'",
            "DELETE FROM users WHERE id IS NOT NULL",
            "UPDATE users SET note = 'where id = 1'",
            "UPDATE users SET plan = (SELECT id FROM plans WHERE free LIMIT 1)",
            "UPDATE users SET a = 1 -- WHERE id = 1",
            "WITH gone AS (DELETE FROM users RETURNING *) SELECT count(*) FROM gone WHERE id = 1",
            "WITH a AS (SELECT 1 WHERE false) UPDATE users SET a = 1",
            "EXPLAIN (ANALYZE, BUFFERS) DELETE FROM users",
            "BEGIN; DELETE FROM users",
        ],
    );
}

#[test]
fn schema_changes() {
    check(
        Some("data.schema"),
        &[
            "CREATE TABLE a (id int)",
            "CREATE UNIQUE INDEX i ON a (id)",
            "ALTER TABLE a ALTER b DROP NOT NULL",
            "DROP INDEX i",
            "GRANT ALL ON a TO public",
        ],
    );
}

#[test]
fn harmless_scripts() {
    check(
        None,
        &[
            "",
            "SELECT * FROM log WHERE action = 'x; DROP TABLE a' FOR UPDATE",
            "SELECT $$; DROP TABLE a$$, \"drop\", truncate(1.5, 0)",
            "-- DROP TABLE a\nSELECT 1 /* ; DELETE FROM a */",
            "SHOW CREATE TABLE a\\G",
            "\\d drop\n.schema a",
            "INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET b = 1",
            "DELETE FROM a WHERE 1=1 AND id = $ID",
            "DELETE FROM a WHERE 1=0",
            "DELETE FROM a WHERE $CONDITION",
            "DELETE FROM a WHERE deleted_at IS NOT NULL",
            "DELETE FROM a WHERE id BETWEEN 0 AND 5",
            "DELETE FROM a WHERE b = 1 OR id BETWEEN 1 AND 5",
            "DELETE FROM a USING b WHERE a.id = b.id",
            "UPDATE a SET b = 1 WHERE id IN (1, 2)",
            "EXPLAIN DELETE FROM a",
            "EXPLAIN (ANALYZE false) DELETE FROM a",
            "BEGIN; DELETE FROM a; ALTER TABLE a DROP b; ROLLBACK;",
            "CREATE TEMP TABLE t AS SELECT 1; CREATE INDEX ON t (a); UPDATE t SET a = 1; DROP TABLE IF EXISTS t",
            "CREATE TABLE #t (a int); DROP TABLE #t",
            "COPY a (b) FROM stdin;\ndrop it's\n\\.\n",
            "VACUUM ANALYZE; PRAGMA table_info(a); CREATE DATABASE scratch",
        ],
    );
}

#[test]
fn the_target_names_every_statement_at_fault() {
    let found = judge("DELETE FROM a; SELECT 1; DROP TABLE IF EXISTS shop.b, c CASCADE").unwrap();
    assert_eq!((found.rule.id, found.target.as_str()), ("data.drop", "delete a; drop shop.b, c"));
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let (open, close) = ("(".repeat(50_000), ")".repeat(50_000));
    assert!(judge(&format!("DELETE FROM a WHERE {open}true{close}")).is_some());
    assert!(judge(&format!("{}DELETE FROM a", "EXPLAIN ANALYZE WITH ".repeat(50_000))).is_some());
}
