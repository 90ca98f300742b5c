//! Operators that make tensors: constants, ranges, shapes and random numbers.

use super::{Call, Outcome, axis_index};
use crate::infer::Term;
use crate::tree::{DType, Dim, Shape, Value};

pub(crate) fn filled(call: &mut Call) -> Outcome {
    call.returns(&call.dims("shape")?, call.dtype("dtype")?)
}

pub(crate) fn full(call: &mut Call) -> Outcome {
    let ([], dtype) = call.ranked(0)?;
    call.returns(&call.dims("shape")?, call.dtype("dtype")?.or(dtype))
}

pub(crate) fn full_like(call: &mut Call) -> Outcome {
    call.ranked::<0>(1)?;
    call.returns_like(0)
}

pub(crate) fn arange(call: &mut Call) -> Outcome {
    let dtype = call.dtype("dtype")?;
    for index in 0..3 {
        call.expect(index, &[], dtype)?;
    }
    let number = |value: &Value| match *value {
        Value::Meta(node) => Some(call.module.constant(node)?.numbers(1)?.pop()?.to_f64()),
        _ => None,
    };
    let bound = |name| call.value(name).map(|value| number(&value));
    let (Some(start), Some(stop), Some(step)) = (bound("start")?, bound("stop")?, bound("step")?) else {
        ensure!(
            !call.attrs.is_some_and(|attrs| attrs.lacks_a_value(&call.module.metadata)),
            "its bounds are elided"
        );
        return call.returns(&[Dim::Any], dtype);
    };
    let count = ((stop - start) / step).ceil();
    ensure!(count > 0.0 && count.is_finite(), "the range from {start} to {stop} by {step} is empty");
    call.returns(&[(count as i64).into()], dtype)
}

pub(crate) fn one_hot(call: &mut Call) -> Outcome {
    one_hot_of_depth(call, call.positive("depth")?.into())
}

pub(super) fn one_hot_of_depth(call: &mut Call, depth: Dim) -> Outcome {
    let mut shape = call.tensor(0)?.shape;
    shape.insert(axis_index(call.int("axis")?, shape.len() + 1)?, depth);
    call.returns(&shape, call.dtype("dtype")?)
}

pub(crate) fn meshgrid(call: &mut Call) -> Outcome {
    let inputs = call.tensors(0)?;
    let mut shape = Shape::new();
    for input in &inputs {
        ensure!(input.rank() <= 1, "every input must be a scalar or a vector");
        ensure!(input.dtype == inputs[0].dtype, "all inputs must have one element type");
        shape.push(input.shape.first().copied().unwrap_or(Dim::ONE));
    }
    if call.string("indexing")? == "xy" && shape.len() >= 2 {
        shape.swap(0, 1);
    }
    let grid = call.tensor_term(&shape, inputs[0].dtype);
    Ok(call.solver.tuple(&vec![grid; inputs.len()]))
}

pub(crate) fn shape_of(call: &mut Call) -> Outcome {
    let rank = call.tensor(0)?.rank() as i64;
    let shape = [Dim::from(rank)];
    call.returns(if rank == 0 { &[] } else { &shape }, call.dtype("dtype")?)
}

pub(crate) fn size_of(call: &mut Call) -> Outcome {
    call.tensor(0)?;
    call.returns(&[], call.dtype("dtype")?)
}

/// Checks the generator's key in argument 1, and gives the type of the next key.
fn next_key(call: &mut Call) -> Outcome<Term> {
    let shape = [Dim::from(10)];
    call.expect(0, &shape, DType::UINT64)?;
    call.returns(&shape, DType::UINT64)
}

fn with_next_key(call: &mut Call, shape: &[Dim], dtype: DType) -> Outcome {
    let fields = [next_key(call)?, call.tensor_term(shape, dtype)];
    Ok(call.solver.tuple(&fields))
}

pub(crate) fn split_key(call: &mut Call) -> Outcome {
    let key = next_key(call)?;
    Ok(call.solver.tuple(&[key, key]))
}

pub(crate) fn random_bits(call: &mut Call) -> Outcome {
    with_next_key(call, &call.dims("out_shape")?, DType::UINT64)
}

/// A distribution with two scalar parameters.
pub(crate) fn random_floats(call: &mut Call) -> Outcome {
    let dtype = call.dtype("out_dtype")?;
    super::call::one_of(dtype, &[DType::FLOAT32, DType::FLOAT64], "the result")?;
    call.expect(1, &[], dtype)?;
    call.expect(2, &[], dtype)?;
    with_next_key(call, &call.dims("out_shape")?, dtype)
}

pub(crate) fn multinomial(call: &mut Call) -> Outcome {
    let mut shape = call.at_least(1, 1)?.shape;
    shape.pop();
    shape.push(call.dim("num_samples")?);
    with_next_key(call, &shape, DType::INT32)
}
