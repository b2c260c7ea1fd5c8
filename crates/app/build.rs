fn main() {
    // These folders are embedded, and the compiler does not notice a file that is added to one.
    println!("cargo::rerun-if-changed=../../plugin-manifests");
    println!("cargo::rerun-if-changed=../../skills");
}
