//! Modules, functions, graphs and annotations, and where an op may stand.

use std::collections::HashSet;

use irglot_ir::{Attr, Op, Type, Types};
use irglot_mlir::engine::{Hooks, OpInContext, OpView, SignatureAnnotation, ensure};
use irglot_mlir::{Lookup, Result, Verifier};

use crate::common::{function, verify_types};
use crate::spirv::structure::members;
use crate::spirv::types::{element, pointee, storage_class};

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ops_with("InModuleScope").verify_in_context(|op, verifier| {
        let is_table =
            |parent| verifier.definition(parent).is_none() || op.env().has_trait(parent, "symbol_table");
        ensure!(op, op.parent().is_none_or(is_table), "must stand directly in a module");
        Ok(())
    });
    hooks.ops_with("InFunctionScope").verify_in_context(|op, _| {
        ensure!(op, enclosing_function(op).is_some(), "must stand in a function");
        Ok(())
    });
    hooks.ops_with("InGraphScope").verify_in_context(|op, _| {
        let is_graph = |it: Op<'_>| it.is_opaque() || it.name() == "spirv.ARM.Graph";
        ensure!(op, enclosing_function(op).is_some_and(is_graph), "must stand in a graph");
        Ok(())
    });

    hooks.op("module").verify_regions(verify_module);
    hooks.ops(&["func", "ARM.Graph"]).verify_in_context(|op, verifier| match signature(op.op()) {
        Some((inputs, results)) => function::verify(op, verifier, inputs, results.len()),
        None => Ok(()),
    });
    hooks.op("func").verify_in_context(verify_function);
    hooks.op("ARM.Graph").verify_in_context(verify_graph);
    hooks.ops(&["Return", "ReturnValue"]).verify_in_context(verify_return);
    hooks.op("ARM.GraphOutputs").verify_in_context(function::verify_return);
    hooks.op("FunctionCall").verify_symbols(|op, verifier| function::verify_call(op, verifier, "spirv.func"));
    hooks.annotations(verify_annotation);
    hooks.signature_annotations(verify_signature_annotation);
}

fn signature(function: Op<'_>) -> Option<(Types<'_>, Types<'_>)> {
    function::type_of(function)?.as_function()
}

/// The nearest op that is, or could be, a function, unless a symbol table comes first.
fn enclosing_function<'m>(op: &OpInContext<'m>) -> Option<Op<'m>> {
    let is_function = |it: &Op<'m>| it.is_opaque() || op.env().has_trait(*it, "function");
    op.ancestors().find(|it| is_function(it) || op.env().has_trait(*it, "symbol_table")).filter(is_function)
}

fn verify_return<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    match enclosing_function(op).filter(|it| it.name() == "spirv.func").and_then(signature) {
        Some((_, results)) => {
            verify_types(op, "operand", op.operands().types(), "its function returns", results)
        }
        None => Ok(()),
    }
}

fn verify_module<'m>(module: &OpInContext<'m>, verifier: &Verifier<'m>) -> Result {
    let mut entry_points = HashSet::new();
    for op in module.body().into_iter().flat_map(|body| body.ops()) {
        let body = op.region(0).filter(|_| op.name() == "spirv.func");
        let inner = body.into_iter().flat_map(|body| body.blocks()).flat_map(|block| block.ops());
        if let Some(foreign) = std::iter::once(op).chain(inner).find(|it| it.dialect() != "spirv") {
            return Err(
                verifier.error(foreign, "cannot stand in a `spirv.module`, which holds only its own dialect")
            );
        }
        if body.is_some_and(|body| body.is_empty()) && linkage(module, op) != Some("Import") {
            return Err(verifier.error(op, "has no body, so it needs the linkage `Import`"));
        }
        if op.name() == "spirv.EntryPoint" {
            verify_entry_point(module.op(), op, verifier)?;
            if !entry_points.insert(["fn", "execution_model"].map(|name| op.attr(name).map(Attr::id))) {
                return Err(verifier.error(op, "repeats an earlier entry point"));
            }
        }
    }
    Ok(())
}

fn linkage<'m>(module: &OpView<'m>, function: Op<'m>) -> Option<&'m str> {
    let env = module.env();
    env.case(env.attr_parameter(function.attr("linkage_attributes")?, "linkage_type")?)
}

fn verify_entry_point<'m>(module: Op<'m>, op: Op<'m>, verifier: &Verifier<'m>) -> Result {
    let variables = members(op.attr("interface")).map(|name| (name, "spirv.GlobalVariable"));
    for (name, kind) in op.attr("fn").map(|name| (name, "spirv.func")).into_iter().chain(variables) {
        let is_wrong = match verifier.lookup_symbol_in(module, name) {
            Lookup::Found(target) => target.name() != kind,
            Lookup::Missing => true,
            _ => false,
        };
        if is_wrong {
            return Err(
                verifier.error(op, format_args!("needs {} to be a `{kind}`", verifier.show_attr(name)))
            );
        }
    }
    Ok(())
}

/// Whether a type is a pointer to a physical buffer, or an array of those.
pub(super) fn holds_physical_pointer<'m>(op: &OpView<'m>, ty: Type<'m>) -> bool {
    let held = if ty.is("spirv.array") { element(op.env(), ty) } else { ty };
    storage_class(op.env(), held) == Some("PhysicalStorageBuffer")
}

fn verify_function<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some((inputs, results)) = signature(op.op()) else { return Ok(()) };
    ensure!(op, results.len() <= 1, "cannot have more than one result");
    let mut dictionaries = members(op.get("arg_attrs"));
    for input in inputs {
        let decoration =
            dictionaries.next().and_then(|it| op.env().case(it.as_dictionary()?.get("spirv.decoration")?));
        let allowed = match pointee(input) {
            Some(inner) if inner.is("spirv.ptr") && holds_physical_pointer(op, inner) => {
                ["AliasedPointer", "RestrictPointer"]
            }
            Some(inner) if inner.is("spirv.array") && holds_physical_pointer(op, inner) => {
                ["Aliased", "Restrict"]
            }
            Some(inner)
                if !inner.is("spirv.ptr")
                    && !inner.is("spirv.array")
                    && holds_physical_pointer(op, input) =>
            {
                ["Aliased", "Restrict"]
            }
            _ => continue,
        };
        let [first, second] = allowed;
        let is_decorated = decoration.is_some_and(|it| allowed.contains(&it));
        ensure!(op, is_decorated, "needs the decoration `{first}` or `{second}` on {}", op.show(input));
    }
    Ok(())
}

fn verify_graph<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some((inputs, results)) = signature(op.op()) else { return Ok(()) };
    ensure!(op, !results.is_empty(), "needs a result");
    match inputs.chain(results).find(|&ty| !ty.is("spirv.arm.tensor") && !op.env().doubts(ty)) {
        Some(ty) => {
            Err(op.error(format_args!("takes and gives only `!spirv.arm.tensor`, not {}", op.show(ty))))
        }
        None => Ok(()),
    }
}

fn verify_annotation<'m>(verifier: &Verifier<'m>, op: Op<'m>, name: &str, value: Attr<'m>) -> Result {
    match name {
        "spirv.entry_point_abi" | "spirv.target_env" if value.is(name) || value.is_unknown() => Ok(()),
        "spirv.entry_point_abi" | "spirv.target_env" => {
            Err(verifier.error(op, format_args!("needs its `{name}` to be a `#{name}`")))
        }
        _ => Err(verifier.error(op, format_args!("has the attribute `{name}`, which `spirv` does not know"))),
    }
}

fn verify_signature_annotation<'m>(
    op: &OpInContext<'m>,
    _: &Verifier<'m>,
    annotation: &SignatureAnnotation<'m>,
) -> Result {
    let SignatureAnnotation { name, value, is_on_result, ty } = *annotation;
    ensure!(op, !is_on_result || op.name() == "spirv.ARM.Graph", "cannot have `{name}` on a result");
    let is_known = matches!(name, "spirv.interface_var_abi" | "spirv.decoration");
    ensure!(op, is_known, "has the attribute `{name}` in its signature, which `spirv` does not know");
    ensure!(op, value.is(name) || value.is_unknown(), "needs its `{name}` to be a `#{name}`");
    let has_class = op.env().attr_parameter(value, "storage_class").is_some();
    let is_scalar = ty.is_none_or(|ty| ty.is_index() || ty.bit_width().is_some() || op.env().doubts(ty));
    ensure!(op, !has_class || is_scalar, "can give a storage class only to a scalar argument");
    Ok(())
}
