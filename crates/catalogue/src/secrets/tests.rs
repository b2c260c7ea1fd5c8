use serde_json::{Value, json};

use super::*;

/// Made here, so that no file holds a token.
fn random(length: usize) -> String {
    "q7Rm2Kd9Xw4Lp8Tz3Vb6Nc5Hj1Gf".chars().cycle().take(length).collect()
}

fn key_block(line_break: &str) -> String {
    let armour = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
    [armour("BEGIN"), random(64), random(64), random(12), armour("END")].join(line_break)
}

#[test]
fn finds_and_masks_tokens_wherever_they_stand() {
    for (token, kind) in [
        (format!("ghp_{}", random(36)), "GitHub token"),
        (format!("ghs_40213_eyJ{}.eyJ{}.{}", random(33), random(380), random(86)), "GitHub token"),
        (format!("glagent-{}", random(50)), "GitLab token"),
        (format!("cfut_{}", random(48)), "Cloudflare token"),
        (format!("vcp_{}", random(56)), "Vercel token"),
        (format!("vck_{}-{}", random(20), random(35)), "Vercel token"),
        (format!("whsec_{}+{}/{}", random(9), random(9), random(12)), "webhook secret"),
        (format!("dp.ct.{}", random(43)), "Doppler token"),
        (format!("tskey-api-{}", random(20)), "Tailscale key"),
        (format!("xai-{}", random(84)), "xAI key"),
        (format!("ABSK{}==", random(126)), "Bedrock key"),
        (format!("fo1_{}", random(43)), "Fly.io token"),
        (format!("xoxe.xoxp-1-{}", random(164)), "Slack token"),
        (format!("AKIA{}", random(16).to_uppercase()), "AWS access key"),
        (format!("sk-ant-api03-{}", random(90)), "Anthropic key"),
        (format!("sk_live_{}", random(24)), "Stripe key"),
        (format!("SG.{}.{}", random(22), random(43)), "SendGrid key"),
    ] {
        for (before, after) in [("", ""), ("é = '", "';\r\n"), ("line\\n", "\\n"), ("It is ", ".")] {
            let text = format!("{before}{token}{after}");
            assert_eq!(find(&text), [Found { kind, range: before.len()..before.len() + token.len() }], "{text}");
            assert_eq!(mask(&text), format!("{before}[masked]{after}"));
        }
    }
}

#[test]
fn finds_key_blocks_and_url_passwords() {
    for line_break in ["\n", "\r\n", "\\n", "\\n\" +\n    \""] {
        assert_eq!(find(&key_block(line_break)).len(), 1);
        assert!(!mask(&key_block(line_break)).contains(&random(8)));
    }
    assert_eq!(find(&format!("postgres://app:{}@db.shop.io/app", random(12)))[0].range, 15..27);
}

#[test]
fn placeholders_are_not_found() {
    for text in [
        format!("ghp_{}", "x".repeat(36)),
        format!("AKIA{}", "IOSFODNN7EXAMPLE"),
        format!("sk-ant-{}", "your-key-goes-here-and-is-rather-long-indeed"),
        format!("task-{}", random(40)),
        format!("postgres://app:{}@localhost/app", random(12)),
        "postgres://user:password@db.shop.io/app mysql://app:${DB_PASS}@db.shop.io http://shop.io:8080/@me".into(),
        "if pem.starts_with('-----BEGIN PRIVATE KEY-----') { strip('-----END PRIVATE KEY-----') }".into(),
    ] {
        assert_eq!(find(&text), [], "{text}");
    }
}

#[test]
fn masks_values_by_their_surroundings() {
    for shape in [
        "API_KEY=% npm start",
        "export DB_PASSWORD=\"%\"; ls",
        "tool --token % --password='%'",
        "curl -H 'Authorization: Bearer %' -H \"X-Api-Key: %\" -u me:% https://a.test?access_token=%&b=1",
        "mysql -uroot -p% shop",
        "redis://:%@localhost",
        "password: %\nclientSecret = '%'",
        "sent {\"apiKey\": \"%\"}",
    ] {
        let text = shape.replace('%', "hunter22");
        assert_eq!(mask(&text), shape.replace('%', "[masked]"));
        let line = json!({ "command": text, "password": "a\"b", "next": "TOKEN=", "token": 7 }).to_string();
        let expected = json!({ "command": mask(&text), "password": "[masked]", "next": "TOKEN=", "token": 7 });
        assert_eq!(serde_json::from_str::<Value>(&mask(&line)).unwrap(), expected);
    }
}

#[test]
fn leaves_ordinary_text_alone() {
    for text in [
        "TOKEN=$(gh auth token) && curl -H \"Authorization: Bearer $TOKEN\" https://a.test",
        "secret.print: would print a secret: test that it is set",
        "mkdir -p build && docker login --password-stdin && let token = next();",
        "MAX_TOKENS=4096 CACHE_KEY=v1 PWD=/srv",
    ] {
        assert_eq!(mask(text), text);
    }
}

#[test]
fn knows_secret_variables() {
    for name in "GITHUB_TOKEN AWS_SECRET_ACCESS_KEY PGPASSWORD DB_PASS SECRET_KEY_BASE apiKey DATABASE_URL".split(' ') {
        assert!(is_secret_variable(name), "{name}");
    }
    for name in "PATH PWD OLDPWD key PASS SSH_AUTH_SOCK TOKEN_FILE MAX_TOKENS NEXT_PUBLIC_API_KEY BASE_URL".split(' ') {
        assert!(!is_secret_variable(name), "{name}");
    }
}
