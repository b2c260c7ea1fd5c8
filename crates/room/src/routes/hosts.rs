use anyhow::Result;
use bearing_app::doctor;
use serde_json::{Value, json};

use super::Desk;

pub fn show(desk: &Desk) -> Value {
    json!(desk.diagnosis.known(diagnosis(desk)))
}

pub fn check(desk: &Desk) {
    desk.diagnosis.renew(diagnosis(desk));
}

fn diagnosis(desk: &Desk) -> impl FnOnce() -> Result<Value> + use<> {
    let cx = desk.cx.clone();
    move || Ok(json!(doctor::diagnose(&cx, &[])?))
}
