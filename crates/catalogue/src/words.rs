//! Names as lists of words, and lists of words as one string.

/// The words of a name in any case style: `deleteDBCluster` and `delete-db_cluster` have the same three.
pub(crate) fn split(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let (word, after) = rest.split_at_checked(first_hump(rest.as_bytes()))?;
            rest = after;
            (!word.is_empty()).then_some(word)
        })
    })
}

fn first_hump(name: &[u8]) -> usize {
    let is = |at: usize, class: fn(&u8) -> bool| name.get(at).is_some_and(class);
    let starts_word = |&at: &usize| {
        is(at, u8::is_ascii_uppercase) && (is(at - 1, u8::is_ascii_lowercase) || is(at + 1, u8::is_ascii_lowercase))
    };
    (1..name.len()).find(starts_word).unwrap_or(name.len())
}

/// Whether a space-separated list holds the word, in any letter case.
///
/// One string needs no relocation when the program loads, where a slice of strings needs one for each.
pub(crate) fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}
