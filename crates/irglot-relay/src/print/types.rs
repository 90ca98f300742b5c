//! Types as text.

use std::fmt::Write;

use irglot_syntax::with_stack;

use crate::tree::{Dim, Module, NodeId, TensorType, Type, TypeId, TypeParamId, TypeTable};

/// A type for people to read: a symbolic extent appears by its name.
pub(crate) fn describe_type(types: &TypeTable, module: &Module, ty: TypeId) -> String {
    let mut text = String::new();
    write_type(
        types,
        module,
        ty,
        &mut |node| module.metadata.symbol_name(node).unwrap_or("…").to_owned(),
        &mut text,
    );
    text
}

/// `symbol` spells a symbolic extent.
pub(super) fn write_type(
    types: &TypeTable,
    module: &Module,
    ty: TypeId,
    symbol: &mut dyn FnMut(NodeId) -> String,
    out: &mut String,
) {
    let mut list = |open: &str, parts: &[TypeId], close: &str, out: &mut String| {
        out.push_str(open);
        for (index, &part) in parts.iter().enumerate() {
            out.push_str(if index == 0 { "" } else { ", " });
            with_stack(|| write_type(types, module, part, symbol, out));
        }
        out.push_str(close);
    };
    match types.get(ty) {
        Type::Tensor(tensor) => write_tensor(tensor, symbol, out),
        Type::Tuple(fields) => list("(", fields, if fields.len() == 1 { ",)" } else { ")" }, out),
        Type::Function(function) => {
            out.push_str("fn ");
            write_generics(types, &function.generics, out);
            list("(", &function.params, ")", out);
            list(" -> ", &[function.result], "", out);
        }
        Type::Ref(target) => list("ref(", &[*target], ")", out),
        Type::Data(id, args) => {
            out.push_str(&module.data_type(*id).name);
            list("[", args, "]", out);
        }
        Type::Param(param) => out.push_str(types.param_name(*param)),
        Type::Unknown => out.push('_'),
    }
}

fn write_tensor(tensor: &TensorType, symbol: &mut dyn FnMut(NodeId) -> String, out: &mut String) {
    if tensor.rank() == 0 {
        _ = write!(out, "{}", tensor.dtype);
        return;
    }
    for (index, dim) in tensor.shape.iter().enumerate() {
        out.push_str(if index == 0 { "Tensor[(" } else { ", " });
        match dim {
            Dim::Symbolic(node) => out.push_str(&symbol(*node)),
            _ => _ = write!(out, "{dim}"),
        }
    }
    _ = write!(out, "), {}]", tensor.dtype);
}

/// `[A, B]`, or nothing.
pub(super) fn write_generics(types: &TypeTable, generics: &[TypeParamId], out: &mut String) {
    if !generics.is_empty() {
        let names: Vec<&str> = generics.iter().map(|&param| types.param_name(param)).collect();
        _ = write!(out, "[{}]", names.join(", "));
    }
}
