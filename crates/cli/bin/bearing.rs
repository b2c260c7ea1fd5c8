fn main() -> std::process::ExitCode {
    bearing_commands::main()
}
