//! The `irglot` command, as a function for its binary and for the Python package to call.

mod changes;
mod commands;
mod input;
#[cfg(target_os = "linux")]
mod mapping;
mod ordered;
mod output;
mod report;
mod rewrite;
mod status;
mod tool;
mod units;

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

use crate::commands::Command;
use crate::status::{Failure, Status};

/// Room for recursion as deep as the nesting limit allows, as when a deep tree is dropped.
const STACK_BYTES: usize = 16 << 20;

/// Checks, prints and examines compiler IR: MLIR, XLA HLO, TVM Relay and Alive
#[derive(Parser)]
#[command(name = "irglot", version, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    /// The number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn execute(arguments: Arguments) -> Result<Status, Failure> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.map_or(0, usize::from))
        .use_current_thread()
        .stack_size(STACK_BYTES)
        .build_global()
        .map_err(|error| Failure::new(format!("cannot start threads: {error}")))?;
    arguments.command.run()
}

/// Exits on a mistake, and after help.
fn parse(words: Vec<OsString>) -> Arguments {
    let mut command = Arguments::command();
    // To describe all commands takes a tenth of the time of a small check, and only the overview needs that.
    if words.get(1).and_then(|word| command.find_subcommand(word)).is_none() {
        command.build();
    }
    let arguments = Arguments::from_arg_matches(&command.get_matches_from(words));
    arguments.unwrap_or_else(|error| error.exit())
}

/// Runs a command line, which starts with the program's name, and gives the exit status. It takes
/// over the process, so call it once, and exit afterwards.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = parse(arguments.into_iter().map(commands::prove::respelled).collect());
    execute(arguments).unwrap_or_else(Failure::report).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_shows_an_example_of_itself() {
        let mut root = Arguments::command().disable_help_subcommand(true);
        root.build();
        let mut commands: Vec<_> =
            root.get_subcommands().map(|command| ("irglot".to_owned(), command)).collect();
        while let Some((parent, command)) = commands.pop() {
            let name = format!("{parent} {}", command.get_name());
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples = help.split_once("Example").unwrap_or_default().1;
            assert!(examples.contains(&name), "`{name}` has no example");
            commands.extend(command.get_subcommands().map(|inner| (name.clone(), inner)));
        }
    }
}
