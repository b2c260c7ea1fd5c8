//! Stores a verdict so that nobody reads it by accident. It keeps no secret from someone who sets out to read it.

use serde::{Deserialize, Deserializer, Serializer, de, ser};

use crate::Review;

pub fn serialize<S: Serializer>(review: &Review, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&hex::encode(serde_json::to_vec(review).map_err(ser::Error::custom)?))
}

pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Review, D::Error> {
    let json = hex::decode(String::deserialize(input)?).map_err(de::Error::custom)?;
    serde_json::from_slice(&json).map_err(de::Error::custom)
}
