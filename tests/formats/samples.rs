//! Files that released binaries wrote, named `FORMAT.vVERSION`, with the extension that they had.

use std::fs;
use std::path::{Path, PathBuf};

use bearing_journey::records::{self, Authority, Implementation, Sealed, Seit};
use bearing_workspace::{Error, config, store};
use serde_json::Value;

/// Stands for the home folder in which a sample was made.
pub const HOME: &str = "/home/owner";

pub struct Sample {
    pub name: String,
    pub version: u32,
    pub path: PathBuf,
    pub text: String,
}

pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/samples")
}

pub fn all() -> Vec<Sample> {
    let sample = |path: PathBuf| {
        let (name, rest) = path.file_name().unwrap().to_str().unwrap().split_once(".v").unwrap();
        let (name, version) = (name.to_owned(), rest.split('.').next().unwrap().parse().unwrap());
        Sample { name, version, text: fs::read_to_string(&path).unwrap(), path }
    };
    store::children(&folder()).into_iter().map(sample).collect()
}

impl Sample {
    /// The stored objects: the file, its lines, or a note's comment.
    pub fn objects(&self) -> Vec<Value> {
        let json = self.text.split_once("<!-- bearing ").map_or(&*self.text, |(_, it)| it.split("-->").next().unwrap());
        serde_json::Deserializer::from_str(json).into_iter().map(Result::unwrap).collect()
    }

    fn reopen(&self, object: &Value) -> Value {
        let bytes = object.to_string();
        match self.name.as_str() {
            "seit" => serde_json::to_value(serde_json::from_str::<Sealed<Seit>>(&bytes).unwrap()),
            "implementation" => serde_json::to_value(serde_json::from_str::<Sealed<Implementation>>(&bytes).unwrap()),
            "authority" => serde_json::to_value(serde_json::from_str::<Sealed<Authority>>(&bytes).unwrap()),
            name => {
                let kind = bearing_app::formats::all().find(|kind| kind.name == name).expect(name);
                serde_json::from_slice(&(kind.reopen)(&self.path, bytes.as_bytes()).unwrap())
            }
        }
        .unwrap()
    }
}

/// Whether everything in `old` is still in `new`, which may have more fields. Sets are stored in any order.
fn is_kept(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => old.iter().all(|(key, value)| key == "version" || is_kept(value, &new[key])),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().all(|old| new.iter().any(|new| is_kept(old, new)))
        }
        _ => old == new,
    }
}

#[test]
fn every_sample_opens_with_nothing_lost() {
    for sample in all() {
        if sample.name == "config" {
            let read = serde_json::to_value(config::parse(&sample.path, &sample.text).unwrap()).unwrap();
            assert!(is_kept(&toml::from_str(&sample.text).unwrap(), &read), "{read}");
            continue;
        }
        assert!(!sample.objects().is_empty(), "{} is empty", sample.name);
        for object in sample.objects() {
            let reopened = sample.reopen(&object);
            assert_eq!(object["version"], sample.version, "{}", sample.name);
            assert!(is_kept(&object, &reopened), "{} lost something:\n{object}\n{reopened}", sample.name);
            assert!(object.get("seal").is_none() || records::is_sealed(sample.text.as_bytes()), "{}", sample.name);
        }
    }
}

#[test]
fn every_loader_tells_a_newer_file_from_a_damaged_one() {
    for kind in bearing_app::formats::all() {
        let open = |text: String| (kind.reopen)(Path::new(kind.name), text.as_bytes());
        assert!(matches!(open(format!(r#"{{"version":{}}}"#, kind.version + 1)), Err(Error::Newer { .. })));
        assert!(matches!(open(format!(r#"{{"version":{},"#, kind.version)), Err(Error::Corrupt { .. })));
    }
}
