//! Closed sets of words that people type in any letter case, with spaces, dashes or underscores.

pub trait Keyword: Copy + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    fn named(text: &str) -> Option<Self> {
        let wanted = squeezed(text);
        Self::ALL.iter().copied().find(|word| squeezed(word.name()) == wanted)
    }

    fn choices() -> String {
        Self::ALL.iter().map(|word| word.name()).collect::<Vec<_>>().join(", ")
    }
}

/// Letters and digits alone, in lower case.
pub(crate) fn squeezed(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The first few items and how many more there are, for a message.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    bearing_model::proof::first_of(5, items)
}

/// Declares an enum that is spelled the same in plans, on the command line and in JSON.
macro_rules! keywords {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$each:meta])* $word:ident = $text:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $vis enum $name {
            $($(#[$each])* #[serde(rename = $text)] $word,)+
        }

        impl $crate::Keyword for $name {
            const ALL: &'static [Self] = &[$(Self::$word),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$word => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                out.pad($crate::Keyword::name(*self))
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                use $crate::Keyword;
                Self::named(text).ok_or_else(|| format!("use one of: {}", Self::choices()))
            }
        }
    };
}

pub(crate) use keywords;
