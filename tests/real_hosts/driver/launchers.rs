//! How each host is pointed at a scripted model and run without a terminal, and what its tools are called.

use std::fs;
use std::path::Path;

use serde_json::json;

use super::{Step, Turn};

pub struct Launcher {
    /// Bearing's name for it, and its program's.
    pub name: &'static str,
    /// With `PROMPT` in the prompt's place.
    pub headless: &'static [&'static str],
    /// `URL` stands for the model's address.
    variables: &'static [(&'static str, &'static str)],
    /// Writes what cannot be said in a variable, given the home folder and the model's address.
    configure: fn(&Path, &str),
    tools: Tools,
}

enum Tools {
    /// Each tool's name, then the keys of its input.
    Named { shell: &'static str, write: [&'static str; 3], read: [&'static str; 2] },
    /// Codex's models call tools from a script.
    Scripted,
}

static LAUNCHERS: [Launcher; 8] = [
    Launcher {
        name: "claude",
        headless: &["-p", "PROMPT", "--allowedTools", "Bash,Read,Write,Edit"],
        variables: &[
            ("ANTHROPIC_BASE_URL", "URL"),
            ("ANTHROPIC_API_KEY", "scripted"),
            ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ],
        configure: |_, _| {},
        tools: Tools::Named { shell: "Bash", write: ["Write", "file_path", "content"], read: ["Read", "file_path"] },
    },
    Launcher {
        name: "codex",
        headless: &["exec", "--skip-git-repo-check", "PROMPT"],
        variables: &[("SCRIPTED_API_KEY", "scripted")],
        configure: configure_codex,
        tools: Tools::Scripted,
    },
    Launcher {
        name: "grok",
        headless: &["-p", "PROMPT", "--always-approve"],
        variables: &[
            ("GROK_MODELS_BASE_URL", "URL/v1"),
            ("XAI_API_KEY", "scripted"),
            ("GROK_DISABLE_AUTOUPDATER", "1"),
            ("GROK_TELEMETRY_ENABLED", "0"),
            // The summary's request offers tools, so it would take a turn.
            ("GROK_TURN_SUMMARY", "0"),
        ],
        configure: |_, _| {},
        tools: Tools::Named {
            shell: "run_terminal_command",
            write: ["write", "file_path", "content"],
            read: ["read_file", "target_file"],
        },
    },
    Launcher {
        name: "kimi",
        headless: &["-p", "PROMPT"],
        variables: &[
            ("KIMI_MODEL_NAME", "scripted"),
            ("KIMI_MODEL_PROVIDER_TYPE", "openai"),
            ("KIMI_MODEL_BASE_URL", "URL/v1"),
            ("KIMI_MODEL_API_KEY", "scripted"),
            ("KIMI_DISABLE_TELEMETRY", "1"),
            ("KIMI_CODE_NO_AUTO_UPDATE", "1"),
        ],
        configure: |_, _| {},
        tools: Tools::Named { shell: "Bash", write: ["Write", "path", "content"], read: ["Read", "path"] },
    },
    Launcher {
        name: "gemini",
        headless: &["--model", "scripted", "--approval-mode", "yolo", "-p", "PROMPT"],
        variables: &[
            ("GOOGLE_GEMINI_BASE_URL", "URL"),
            ("GEMINI_API_KEY", "scripted"),
            ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
        ],
        configure: configure_gemini,
        tools: Tools::Named {
            shell: "run_shell_command",
            write: ["write_file", "file_path", "content"],
            read: ["read_file", "file_path"],
        },
    },
    Launcher {
        name: "copilot",
        headless: &["-p", "PROMPT", "--allow-all-tools"],
        variables: &[
            ("COPILOT_PROVIDER_BASE_URL", "URL/v1"),
            ("COPILOT_PROVIDER_API_KEY", "scripted"),
            ("COPILOT_MODEL", "scripted"),
            ("COPILOT_OFFLINE", "true"),
            ("COPILOT_AUTO_UPDATE", "false"),
        ],
        configure: |_, _| {},
        tools: Tools::Named { shell: "bash", write: ["create", "path", "file_text"], read: ["view", "path"] },
    },
    Launcher {
        name: "pi",
        headless: &["--model", "scripted/scripted", "-p", "PROMPT"],
        variables: &[("PI_OFFLINE", "1")],
        configure: configure_pi,
        tools: Tools::Named { shell: "bash", write: ["write", "path", "content"], read: ["read", "path"] },
    },
    Launcher {
        name: "opencode",
        headless: &["run", "PROMPT"],
        variables: &[
            (
                "OPENCODE_CONFIG_CONTENT",
                r#"{"model": "scripted/scripted", "provider": {"scripted": {"npm": "@ai-sdk/openai-compatible",
                    "options": {"baseURL": "URL/v1", "apiKey": "scripted"}, "models": {"scripted": {}}}}}"#,
            ),
            ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
            ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
            ("OPENCODE_DISABLE_LSP_DOWNLOAD", "1"),
            // It installs its plugin library at start and waits for that, so this has to fail at once.
            ("npm_config_offline", "true"),
        ],
        configure: |_, _| {},
        tools: Tools::Named { shell: "bash", write: ["write", "filePath", "content"], read: ["read", "filePath"] },
    },
];

impl Launcher {
    pub fn named(name: &str) -> &'static Self {
        LAUNCHERS.iter().find(|launcher| launcher.name == name).unwrap()
    }

    /// The variables that point this host at a model. Codex's and Pi's address is written into `home` instead.
    pub fn environment(&self, home: &Path, url: &str) -> Vec<(&'static str, String)> {
        (self.configure)(home, url);
        let filled = |value: &str| if value == "URL" { url.into() } else { value.replace("URL/", &format!("{url}/")) };
        self.variables.iter().map(|(name, value)| (*name, filled(value))).collect()
    }

    /// The option that makes a headless run load a project's own hooks and settings, where it needs one.
    pub fn trust_flag(&self) -> Option<&'static str> {
        match self.name {
            "grok" => Some("--trust"),
            "copilot" => Some("--trust-folder"),
            "pi" => Some("--approve"),
            _ => None,
        }
    }

    pub fn turn(&self, step: &Step, cwd: &Path) -> Turn {
        let script = |tool: &str, input| Turn::call("exec", format!("text(await tools.{tool}({input}))").into());
        match (step, &self.tools) {
            (Step::Turn(turn), _) => turn.clone(),
            (Step::Shell(command), Tools::Named { shell, .. }) => {
                let described = !["kimi", "pi"].contains(&self.name);
                let fields = [("command", command.as_str())].into_iter();
                Turn::call(shell, fields.chain(described.then_some(("description", "Run a command"))).collect())
            }
            (Step::Write { path, content }, Tools::Named { write: [tool, path_key, content_key], .. }) => {
                Turn::call(tool, json!({ *path_key: cwd.join(path), *content_key: content }))
            }
            (Step::Read(path), Tools::Named { read: [tool, key], .. }) => {
                Turn::call(tool, json!({ *key: cwd.join(path) }))
            }
            (Step::Shell(command), Tools::Scripted) => script("exec_command", json!({ "cmd": command })),
            (Step::Write { path, content }, Tools::Scripted) => {
                let lines: String = content.lines().map(|line| format!("+{line}\n")).collect();
                script("apply_patch", format!("*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n").into())
            }
            (Step::Read(path), Tools::Scripted) => script("exec_command", json!({ "cmd": format!("cat '{path}'") })),
        }
    }
}

fn save(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

/// Trust is kept in the same file, so an existing one only gets the new address.
fn configure_codex(home: &Path, url: &str) {
    const FRESH: &str = "model_provider = \"scripted\"\nsandbox_mode = \"workspace-write\"\n\n\
        [model_providers.scripted]\nname = \"scripted\"\nenv_key = \"SCRIPTED_API_KEY\"\nbase_url = \"\"\n";
    let path = home.join(".codex/config.toml");
    let old = fs::read_to_string(&path).unwrap_or_else(|_| FRESH.into());
    let line =
        |line: &str| if line.starts_with("base_url") { format!("base_url = \"{url}/v1\"\n") } else { line.into() };
    save(&path, &old.split_inclusive('\n').map(line).collect::<String>());
}

fn configure_gemini(home: &Path, _url: &str) {
    let path = home.join(".gemini/settings.json");
    let settings = json!({
        "security": { "auth": { "selectedType": "gemini-api-key" } },
        "privacy": { "usageStatisticsEnabled": false },
    });
    if !path.exists() {
        save(&path, &settings.to_string());
    }
}

fn configure_pi(home: &Path, url: &str) {
    let provider = json!({
        "baseUrl": format!("{url}/v1"), "api": "openai-completions", "apiKey": "scripted",
        "models": [{ "id": "scripted" }],
    });
    save(&home.join(".pi/agent/models.json"), &json!({ "providers": { "scripted": provider } }).to_string());
}
