//! The readers, which turn Alive, LLVM IR and MLIR into programs.

pub(crate) mod alive;
mod attributes;
mod intrinsics;
pub(crate) mod llvm;
pub(crate) mod mlir;
pub(crate) mod transcript;

use irglot_syntax::{Diagnostic, Span};

use crate::codes::{ill_typed, unsupported};
use crate::program::{Function, Input, Operation, Program, Read, Side, Type, scalars};
use attributes::FunctionAttributes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Language {
    Llvm,
    Mlir,
}

/// A function of LLVM IR or MLIR.
pub(crate) struct Defined {
    pub name: Box<str>,
    /// Its heading.
    pub span: Span,
    pub body: Read<Body>,
}

pub(crate) struct Body {
    parameters: Vec<Input>,
    result: Type,
    attributes: FunctionAttributes,
    function: Function,
}

impl Body {
    fn new(
        parameters: Vec<Input>,
        result: Type,
        attributes: FunctionAttributes,
        function: Function,
    ) -> Read<Self> {
        let is_float = |ty: &Type| scalars(ty).iter().any(|scalar| matches!(scalar, Type::Float(_)));
        if let Some(mode) = attributes.float_mode()
            && function.types().any(is_float)
        {
            return Err(unsupported(function.span, format!("irglot does not model floats under `{mode}`")));
        }
        Ok(Self { parameters, result, attributes, function })
    }

    fn signature(&self, spell: fn(&Type) -> String) -> String {
        let parameters: Vec<String> = self.parameters.iter().map(|parameter| spell(&parameter.ty)).collect();
        format!("({}) -> {}", parameters.join(", "), spell(&self.result))
    }

    fn makes_calls(&self) -> bool {
        let mut operations = self.function.instructions().map(|(_, instruction)| &instruction.operation);
        operations.any(|operation| matches!(operation, Operation::Call(callee) if !callee.is_speculatable))
    }
}

/// The claim that `target` refines `source`, or what is wrong and on which side.
pub(crate) fn paired(
    source: &Defined,
    target: &Defined,
    language: Language,
) -> Result<Program, (Side, Diagnostic)> {
    let spell = if language == Language::Mlir { mlir::spell } else { llvm::spell };
    let (before, after) = match (&source.body, &target.body) {
        (Ok(before), Ok(after)) => (before, after),
        // A mistake matters more than what irglot cannot do.
        (Err(first), Err(second)) if second.is_error() && !first.is_error() => {
            return Err((Side::Target, second.clone()));
        }
        (Err(error), _) => return Err((Side::Source, error.clone())),
        (_, Err(error)) => return Err((Side::Target, error.clone())),
    };
    let (expected, found) = (before.signature(spell), after.signature(spell));
    if expected != found {
        let message = format!("expected `{expected}` as in the source, found `{found}`");
        return Err((Side::Target, ill_typed(target.span, message)));
    }
    // Without calls, memory or loops, a function keeps all promises but these. `noreturn` is part of its body.
    let needs_proof = |promise: &&str| match *promise {
        "speculatable" | "nocreateundeforpoison" => true,
        "noreturn" => false,
        _ => after.makes_calls(),
    };
    let is_new = |promise: &&str| before.attributes.promises().all(|old| old != *promise);
    if let Some(promise) = after.attributes.promises().filter(is_new).find(needs_proof) {
        let why = format!("only the target is `{promise}`, which irglot does not check");
        return Err((Side::Target, unsupported(target.span, why)));
    }
    let mut function = before.function.clone();
    let limits_calls = |promise: &&str| {
        promise.starts_with("memory") || matches!(*promise, "willreturn" | "readnone" | "readonly")
    };
    if let Some(promise) = before.attributes.promises().find(limits_calls).filter(|_| before.makes_calls()) {
        function
            .doubt
            .get_or_insert((source.span, format!("irglot does not apply `{promise}` to the calls")));
    }
    let inputs = before.parameters.clone();
    Ok(Program { inputs, source: function, target: after.function.clone(), compared: Vec::new(), spell })
}
