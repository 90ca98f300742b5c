//! The `irglot` command.

#[cfg(target_os = "linux")]
mod allocator;

fn main() -> std::process::ExitCode {
    irglot_cli::run(std::env::args_os()).into()
}
