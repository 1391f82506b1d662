//! The `dicecalc` command.

fn main() -> std::process::ExitCode {
    dicecalc::run_command_line()
}
