//! Names that say their value is a secret.

use crate::words::{self, among};

/// Whether the value of a variable of this name should stay out of a transcript.
pub fn is_secret_variable(name: &str) -> bool {
    names_secret(name) || names_connection(name)
}

/// The last word says what a value is: `TOKEN_FILE` is a path and `NPM_TOKEN` a token.
pub(super) fn names_secret(name: &str) -> bool {
    const SECRETS: &str = "secret secrets password passwords passwd passphrase apikey apitoken authtoken accesstoken \
        secretkey privatekey accesskey pgpassword sshpass credential credentials creds jwt bearer";
    const SUFFIXES: &str = "base base64 b64 value json pem hex raw prod production live staging dev test old new ro rw";
    const PLAIN_KEYS: &str = "public pub publishable anon site cache primary foreign sort partition hash range row \
        idempotency lookup object s3 storage redis map index group unique project issue jira translation i18n config \
        meta short hot host gpg registry state lock routing dedup the a my first last next current";
    const PLAIN_TOKENS: &str = "page next continuation pagination cancel cancellation sync eos bos pad unk max per";
    const PLAIN_PASSES: &str = "first second last next render test tests must should all num total n by multi single";
    const SWITCHES: &str = "has is use no skip require show ask enable disable allow with include public";

    let mut words: Vec<_> = words::split(name).collect();
    while words.len() > 1
        && words.last().is_some_and(|last| among(last, SUFFIXES) || last.bytes().all(|byte| byte.is_ascii_digit()))
    {
        words.pop();
    }
    let Some((last, before)) = words.split_last() else { return false };
    let follows = |list| before.last().is_some_and(|word| among(word, list));
    let is_secret = match last.to_ascii_lowercase().as_str() {
        "token" => !follows(PLAIN_TOKENS),
        "key" => !before.is_empty() && !follows(PLAIN_KEYS),
        "pass" => !before.is_empty() && !follows(PLAIN_PASSES),
        "pwd" | "pw" | "pat" => !before.is_empty() && !follows("old orig original init start saved prev"),
        "auth" => follows("basic npm config redis rediscli composer proxy registry"),
        "credentials" if follows("application") => false,
        last => among(last, SECRETS),
    };
    is_secret && !before.iter().any(|word| among(word, SWITCHES))
}

/// Connection strings usually carry a password.
fn names_connection(name: &str) -> bool {
    const STORES: &str = "database db postgres postgresql pg mysql mongo mongodb redis amqp rabbitmq broker webhook";
    let words: Vec<_> = words::split(name).collect();
    match words.as_slice() {
        [.., store, last] if among(last, "url uri dsn") => among(store, STORES),
        [.., first, last] => among(first, "connection conn") && among(last, "string str"),
        _ => false,
    }
}
