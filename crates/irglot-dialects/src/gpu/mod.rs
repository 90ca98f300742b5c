//! The hooks of the `gpu` dialect.

mod attributions;
mod binaries;
mod collectives;
mod functions;
mod launch;
mod matrices;
pub(crate) mod memory;
pub(crate) mod releases;

use irglot_ir::{Attr, Op, Value};
use irglot_mlir::engine::{Hooks, OpBuilder, OpInContext, OpView, ensure};
use irglot_mlir::{Parser, Printer, Result, Verifier};

const INDEX_OPS: [&str; 9] = [
    "block_dim",
    "block_id",
    "cluster_block_id",
    "cluster_dim",
    "cluster_dim_blocks",
    "cluster_id",
    "global_id",
    "grid_dim",
    "thread_id",
];

pub(crate) fn register(hooks: &mut Hooks) {
    hooks.directive(
        "AsyncDependencies",
        |parser, op, _| parse_dependencies(parser, op),
        |printer, op, _| print_dependencies(printer, op),
    );
    hooks.ops(&INDEX_OPS).result_names(name_index);
    hooks.annotations(verify_annotation);
    binaries::register(hooks);
    collectives::register(hooks);
    functions::register(hooks);
    launch::register(hooks);
    matrices::register(hooks);
    memory::register(hooks);
}

fn verify_annotation<'m>(verifier: &Verifier<'m>, op: Op<'m>, name: &str, value: Attr<'m>) -> Result {
    match name {
        "gpu.known_block_size" | "gpu.known_grid_size" | "gpu.known_cluster_size"
            if value.as_i64s().is_none_or(|sizes| sizes.len() != 3) =>
        {
            Err(verifier.error(op, format_args!("needs an array of three sizes as its `{name}`")))
        }
        "gpu.container_module" if value.is_unit() && op.name() != "builtin.module" => {
            Err(verifier.error(op, "cannot be a `gpu.container_module`, as only a `builtin.module` can"))
        }
        _ => Ok(()),
    }
}

fn name_index<'m>(op: &OpInContext<'m>, name: &mut dyn FnMut(Value<'m>, &str)) {
    let (mnemonic, dimension) =
        (op.name().trim_start_matches("gpu."), op.case("dimension").unwrap_or_default());
    name(op.result(0), &format!("{mnemonic}_{dimension}"));
}

/// dependencies ::= `async`? (`[` operands `]`)?
fn parse_dependencies<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let token = parser.eat_keyword("async").then(|| op.context().dialect_type("gpu.async.token", []));
    ensure!(op, token.is_none() || op.named_results() > 0, "needs a name for its token to be `async`");
    op.add_types("asyncToken", token);
    op.add_operands("asyncDependencies", parser.optional_list("[", "]", Parser::operand)?);
    Ok(())
}

fn print_dependencies<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let is_async = op.has("asyncToken");
    if is_async {
        printer.write("async");
    }
    if op.has("asyncDependencies") {
        printer.write(if is_async { " [" } else { "[" }).values(op.values("asyncDependencies")).write("]");
    }
}
