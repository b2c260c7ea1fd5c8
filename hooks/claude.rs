fn main() -> std::process::ExitCode {
    bearing_hook::run(&bearing_hosts::CLAUDE)
}
