//! The subcommands, one file for each.

use crate::status::{Failure, Status};

/// Each module has its `Arguments`, whose doc comment is the help, and a `run` for them.
macro_rules! commands {
    ($($variant:ident in $module:ident,)*) => {
        #[derive(clap::Subcommand)]
        #[command(defer = true)]
        pub enum Command {
            $($variant($module::Arguments),)*
        }

        impl Command {
            pub fn run(self) -> Result<Status, Failure> {
                match self {
                    $(Self::$variant(arguments) => $module::run(&arguments),)*
                }
            }
        }
    };
}

mod check;
mod completions;
mod convert;
mod dialect;
mod diff;
mod export;
mod find;
mod fmt;
mod graph;
mod init;
mod lsp;
mod memory;
mod passes;
mod print;
mod probe;
pub mod prove;
mod reduce;
mod slice;
mod stats;
mod upgrade;
mod view;

commands! {
    Check in check,
    Print in print,
    Fmt in fmt,
    Upgrade in upgrade,
    Init in init,
    Dialect in dialect,
    Prove in prove,
    Stats in stats,
    Memory in memory,
    Find in find,
    Diff in diff,
    Passes in passes,
    Slice in slice,
    Reduce in reduce,
    Graph in graph,
    View in view,
    Export in export,
    Convert in convert,
    Probe in probe,
    Lsp in lsp,
    Completions in completions,
}
