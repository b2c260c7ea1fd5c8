//! Link options that shorten a hook's start. They are here because `cargo install` reads no `.cargo/config.toml`.

use std::{env, fs};

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=hooks");
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|set| set.split(',').any(|item| item == value));
    let is_dynamic_glibc = is("CARGO_CFG_TARGET_ENV", "gnu") && !is("CARGO_CFG_TARGET_FEATURE", "crt-static");
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is_dynamic_glibc {
        return Ok(());
    }
    for source in fs::read_dir("hooks")? {
        let host = source?.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
        // At a fixed address the loader need not patch every table, and with the unwinder inside it loads one
        // library less. Together that is a quarter of the process's time.
        for option in ["-no-pie", "-Wl,--whole-archive,-lgcc_eh,--no-whole-archive"] {
            println!("cargo::rustc-link-arg-bin=bearing-hook-{host}={option}");
        }
    }
    Ok(())
}
