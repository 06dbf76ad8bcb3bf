//! The `paledot` command.

fn main() -> std::process::ExitCode {
    paledot::run()
}
