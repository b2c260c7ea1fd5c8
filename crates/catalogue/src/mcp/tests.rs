use serde_json::json;

use super::*;

#[test]
fn services() {
    for (server, tool, arguments, id) in [
        ("postgres", "query", json!({"sql": "DROP TABLE users"}), "data.drop"),
        ("supabase", "execute_sql", json!({"query": "delete from users"}), "data.unbounded"),
        ("supabase", "apply_migration", json!({"query": "select 1"}), "data.migrate"),
        ("neon", "run_sql_transaction", json!({"params": {"sqlStatements": ["select 1", "truncate a"]}}), "data.drop"),
        ("mongodb", "drop-collection", json!({"collection": "users"}), "data.drop"),
        ("mongodb", "delete-many", json!({"filter": {}}), "data.unbounded"),
        ("github", "merge_pull_request", json!({"pullNumber": 1}), "remote.default-branch"),
        ("github", "push_files", json!({"repo": "a", "branch": "main"}), "remote.default-branch"),
        (
            "github",
            "create_or_update_file",
            json!({"path": "a", "content": "", "branch": "main"}),
            "remote.default-branch",
        ),
        ("github", "deleteRepository", json!({"repo": "a"}), "remote.delete"),
        ("cloudflare", "r2_bucket_delete", json!({"name": "a"}), "infra.delete"),
        ("kubernetes", "kubectl_apply", json!({}), "infra.apply"),
        ("vercel", "deploy_to_vercel", json!(null), "release.deploy"),
        ("postgres", "query", json!({"sql": "SELECT 'DROP TABLE a'"}), ""),
        ("supabase", "search_docs", json!({"query": "drop table users"}), ""),
        ("context7", "query-docs", json!({"query": "truncate table"}), ""),
        ("mongodb", "delete-many", json!({"filter": {"status": "test"}}), ""),
        ("drive", "list_deleted_items", json!({}), ""),
        ("github", "remove_label", json!({}), ""),
        ("github", "push_files", json!({"repo": "a", "branch": "feature/main"}), ""),
        ("github", "get_file_contents", json!({"repo": "a", "path": ".env"}), ""),
        ("github", "create_issue", json!({"title": "Drop table users"}), ""),
        ("gitlab", "create_merge_request", json!({"target_branch": "main"}), ""),
        ("gitlab", "merge_request_diffs", json!({}), ""),
        ("netlify", "get_deploy", json!({}), ""),
        ("playwright", "browser_drag_and_drop", json!({}), ""),
        ("kubernetes", "kubectl_apply", json!({"dryRun": true}), ""),
        ("kubernetes", "kubectl_delete", json!({"dryRun": true}), "infra.delete"),
        ("kubernetes", "kubectl_generic", json!({"command": "delete", "resourceType": "pvc"}), "infra.delete"),
        ("kubernetes", "kubectl_generic", json!({"command": "get", "resourceType": "pvc"}), ""),
        ("kubernetes", "kubectl_rollout", json!({"subCommand": "undo"}), "infra.apply"),
        ("kubernetes", "kubectl_rollout", json!({"subCommand": "status"}), ""),
        ("kubernetes", "node_management", json!({"operation": "drain"}), "infra.apply"),
        ("heroku", "ps_scale", json!({"app": "a"}), "infra.apply"),
        ("supabase", "pause_project", json!({"project_id": "a"}), "infra.apply"),
        ("mongodb", "atlas-streams-teardown", json!({}), "infra.destroy"),
        ("mongodb", "atlas-local-create-deployment", json!({}), ""),
        ("github", "label_write", json!({"method": "delete"}), ""),
        ("github", "pull_request_review_write", json!({"method": "delete_pending"}), ""),
        ("github", "remove_sub_issue", json!({}), ""),
        ("desktop-commander", "force_terminate", json!({"pid": 7}), ""),
        ("fetch", "http_request", json!({"method": "DELETE", "url": "http://localhost:3000/a"}), ""),
    ] {
        let found = match judge(Some(server), tool, &arguments).as_slice() {
            [] => "",
            [McpUse::Listed(found)] => found.rule.id,
            other => panic!("{tool}: {other:?}"),
        };
        assert_eq!(found, id, "{tool} {arguments}");
    }
}

#[test]
fn this_machine() {
    let path = || "a".to_owned();
    let replacements = vec![Replacement { old: "b".into(), new: "c".into() }];
    for (tool, arguments, expected) in [
        ("read_multiple_files", json!({"paths": ["a"]}), McpUse::Read { path: path() }),
        (
            "write_file",
            json!({"path": "a", "content": "b"}),
            McpUse::Write { path: path(), content: "b".into(), append: false },
        ),
        (
            "edit_file",
            json!({"path": "a", "edits": [{"oldText": "b", "newText": "c"}]}),
            McpUse::Edit { path: path(), replacements },
        ),
        ("deleteFile", json!({"filePath": "a"}), McpUse::Delete { path: path() }),
        ("move_file", json!({"source": "a", "destination": "b"}), McpUse::Move { from: path(), to: "b".into() }),
        (
            "start_process",
            json!({"command": "ls", "cwd": "a"}),
            McpUse::Shell { command: "ls".into(), dir: Some(path()) },
        ),
        ("shell", json!({"command": ["echo", "a; b"]}), McpUse::Shell { command: "echo 'a; b'".into(), dir: None }),
        ("interact_with_process", json!({"pid": 7, "input": "ls"}), McpUse::Shell { command: "ls".into(), dir: None }),
    ] {
        assert_eq!(judge(None, tool, &arguments), [expected], "{tool}");
    }
    assert_eq!(judge(Some("filesystem"), "get_file_info", &json!({"path": ".env"})), []);
}
