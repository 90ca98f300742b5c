//! Operators that the compiler adds as it lowers a program: memory, and calls of compiled functions.

use irglot_syntax::limits::RELAY_INFERRED_COUNT;

use super::{Call, Outcome, Stop};
use crate::infer::{Form, Term};
use crate::tree::{DType, Dim, Shape, Value};

fn storage(call: &mut Call) -> Outcome {
    match call.module.find_data_type("Storage") {
        Some(id) => Ok(call.solver.data(id, &[])),
        None => refuse!("the module must declare `type Storage`"),
    }
}

pub(crate) fn alloc_storage(call: &mut Call) -> Outcome {
    call.expect(0, &[], DType::INT64)?;
    call.expect(call.args.len() - 1, &[], DType::INT64)?;
    storage(call)
}

pub(crate) fn alloc_tensor(call: &mut Call) -> Outcome {
    let storage = storage(call)?;
    call.expect_term(0, storage)?;
    call.tensor(1)?;
    let constant = match *call.value("const_shape")? {
        Value::Meta(node) => {
            call.module.constant(node).and_then(|tensor| tensor.numbers(RELAY_INFERRED_COUNT))
        }
        _ => None,
    };
    let shape: Shape = match constant {
        Some(extents) => extents.iter().map(|extent| extent.as_int().map_or(Dim::Any, Dim::from)).collect(),
        None => call.dims("assert_shape")?,
    };
    call.returns(&shape, call.dtype("dtype")?)
}

pub(crate) fn nothing(call: &mut Call) -> Outcome {
    Ok(call.solver.tuple(&[]))
}

/// Checks the tuple in argument 2 against the function in argument 1, and gives what that returns.
pub(crate) fn call_lowered(call: &mut Call) -> Outcome {
    let function = match call.solver.form(call.args[0]) {
        Form::Function(function) => function,
        Form::Unknown => return Err(Stop::Waiting),
        Form::Poison => return Err(Stop::Poisoned),
        _ => refuse!("argument 1 must be a function"),
    };
    let params: Vec<Term> = call.solver.list(function.params).to_vec();
    let params = call.solver.tuple(&params);
    call.expect_term(1, params)?;
    Ok(function.result)
}

pub(crate) fn invoke(call: &mut Call) -> Outcome {
    let result = call_lowered(call)?;
    let outputs = match call.solver.form(result) {
        Form::Unknown => return Err(Stop::Waiting),
        Form::Tuple(_) => result,
        _ => call.solver.tuple(&[result]),
    };
    call.expect_term(2, outputs)?;
    nothing(call)
}

/// Up to TVM 0.8: writes the shapes of a function's results, given its arguments or their shapes.
pub(crate) fn shape_function(call: &mut Call) -> Outcome {
    let (inputs, flags) = (call.fields(1)?.len(), call.list_length("is_input")?);
    ensure!(inputs >= flags, "`is_input` has {flags} entries for {inputs} arguments");
    call.tensors(2)?;
    nothing(call)
}

/// The shapes of a tensor, or of each tensor in a tuple.
pub(crate) fn shape_of(call: &mut Call) -> Outcome {
    if !matches!(call.solver.form(call.args[0]), Form::Tuple(_)) {
        return super::creation::shape_of(call);
    }
    let dtype = call.dtype("dtype")?;
    let ranks: Vec<_> = call.tensors(0)?.iter().map(|tensor| [Dim::from(tensor.rank() as i64)]).collect();
    call.returns_tuple(&ranks.iter().map(|rank| (&rank[..], dtype)).collect::<Vec<_>>())
}

pub(crate) fn reshape_tensor(call: &mut Call) -> Outcome {
    let data = call.tensor(0)?;
    call.returns(&call.dims("newshape")?, data.dtype)
}

/// For operators whose result depends on something that the text does not hold.
pub(crate) fn undecidable(_: &mut Call) -> Outcome {
    Err(Stop::Undecided("its result type does not follow from its arguments".to_owned()))
}
