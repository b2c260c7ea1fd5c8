fn main() {
    // The folder is embedded, and the compiler does not notice a file that is added to it.
    println!("cargo::rerun-if-changed=page");
}
