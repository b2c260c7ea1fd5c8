//! What an agent always has in context: the protocol, and what each skill is for. The text is in `skills/`.

/// Every skill's name starts with this.
pub const PREFIX: &str = "bearing-";

#[derive(Clone, Copy, Debug)]
pub struct Skill {
    /// Without the prefix.
    pub name: &'static str,
    /// Its `SKILL.md`.
    pub text: &'static str,
}

macro_rules! skill {
    ($name:ident) => {
        Skill {
            name: stringify!($name),
            text: include_str!(concat!("../../../skills/bearing-", stringify!($name), "/SKILL.md")),
        }
    };
}

const PROTOCOL: Skill = skill!(protocol);

pub static ALL: &[Skill] = &[
    PROTOCOL,
    skill!(spec),
    skill!(plan),
    skill!(build),
    skill!(test),
    skill!(debug),
    skill!(review),
    skill!(ship),
    skill!(close),
    skill!(next),
    skill!(audit),
    skill!(design),
    skill!(map),
    skill!(research),
    skill!(ops),
    skill!(db),
    skill!(perf),
    skill!(setup),
    skill!(journey),
];

impl Skill {
    pub fn description(self) -> &'static str {
        self.text.lines().find_map(|line| line.strip_prefix("description: ")).unwrap_or_default()
    }
}

/// The rules alone. The section after them is for hosts where no hook runs.
pub fn protocol() -> &'static str {
    let body = PROTOCOL.text.split_once("\n---").map_or(PROTOCOL.text, |(_, body)| body);
    body.split_once("\n## ").map_or(body, |(rules, _)| rules).trim()
}

/// Which name fits which request, for a host that shows the model names only.
pub fn guide() -> String {
    let lines: String = ALL.iter().map(|skill| format!("\n{}: {}", skill.name, skill.description())).collect();
    format!("When to open each `{PREFIX}*` skill:{lines}")
}
