//! What a relation sees of one call, and how it answers.

use std::borrow::Cow;

use super::{Outcome, Stop, axis_index, bounded_count};
use crate::infer::{Form, Solver, Term};
use crate::parameters::Layout;
use crate::tree::{Attrs, DType, Dim, Module, Shape, TensorType, Value};

/// How many axes can be copied for one unit of the solver's budget.
const AXES_PER_WORK: usize = 8;

/// One call of an operator. There are as many `args` as the operator takes.
pub(crate) struct Call<'a> {
    pub solver: &'a mut Solver,
    pub module: &'a Module,
    pub args: &'a [Term],
    pub attrs: Option<&'a Attrs>,
}

/// Arguments.
impl Call<'_> {
    pub(super) fn tensor(&mut self, index: usize) -> Outcome<TensorType> {
        self.as_tensor(self.args[index], index)
    }

    fn as_tensor(&mut self, term: Term, index: usize) -> Outcome<TensorType> {
        match self.solver.form(term) {
            Form::Tensor(id) => {
                match self.solver.afford(self.solver.tensor_type(id).rank() / AXES_PER_WORK) {
                    true => Ok(self.solver.tensor_type(id).clone()),
                    false => Err(Stop::Poisoned),
                }
            }
            Form::Unknown => Err(Stop::Waiting),
            Form::Poison => Err(Stop::Poisoned),
            _ => {
                let found = self.solver.describe(term, self.module);
                Err(Stop::Undecided(format!("argument {} needs a tensor, and has `{found}`", index + 1)))
            }
        }
    }

    /// The tensor, if its type is known already.
    pub(super) fn known_tensor(&mut self, index: usize) -> Option<TensorType> {
        self.tensor(index).ok()
    }

    /// A tensor with exactly `N` axes.
    pub(super) fn ranked<const N: usize>(&mut self, index: usize) -> Outcome<([Dim; N], DType)> {
        let tensor = self.tensor(index)?;
        match tensor.shape.as_slice().try_into() {
            Ok(shape) => Ok((shape, tensor.dtype)),
            Err(_) => refuse!("argument {} must have rank {N}, not {}", index + 1, tensor.rank()),
        }
    }

    /// A tensor with `rank` axes or more.
    pub(super) fn at_least(&mut self, index: usize, rank: usize) -> Outcome<TensorType> {
        let tensor = self.tensor(index)?;
        ensure!(tensor.rank() >= rank, "argument {} must have rank {rank} or more", index + 1);
        Ok(tensor)
    }

    /// A tensor of integers.
    pub(super) fn indices(&mut self, index: usize) -> Outcome<TensorType> {
        let tensor = self.tensor(index)?;
        ensure!(tensor.dtype.is_integer(), "argument {} must hold integers, not {}", index + 1, tensor.dtype);
        Ok(tensor)
    }

    /// A tensor whose elements have one of the `allowed` types.
    pub(super) fn tensor_of(&mut self, index: usize, allowed: &[DType]) -> Outcome<TensorType> {
        let tensor = self.tensor(index)?;
        one_of(tensor.dtype, allowed, format_args!("argument {}", index + 1))?;
        Ok(tensor)
    }

    /// The length of a vector that holds a shape: the rank of what it describes.
    pub(super) fn static_length(&mut self, index: usize) -> Outcome<usize> {
        let ([length], _) = self.ranked(index)?;
        match length.value() {
            Some(length) => bounded_count(length, "the length of a shape"),
            None => refuse!("argument {} must have a known length", index + 1),
        }
    }

    pub(super) fn fields(&mut self, index: usize) -> Outcome<Vec<Term>> {
        match self.solver.form(self.args[index]) {
            Form::Tuple(fields) => Ok(self.solver.list(fields).to_vec()),
            Form::Unknown => Err(Stop::Waiting),
            Form::Poison => Err(Stop::Poisoned),
            _ => refuse!("argument {} must be a tuple", index + 1),
        }
    }

    /// A tuple of one tensor or more.
    pub(super) fn tensors(&mut self, index: usize) -> Outcome<Vec<TensorType>> {
        let fields = self.fields(index)?;
        ensure!(!fields.is_empty(), "argument {} must hold at least one tensor", index + 1);
        fields.into_iter().map(|field| self.as_tensor(field, index)).collect()
    }

    /// Requires an argument to have this type, and gives it the type if it has none.
    pub(super) fn expect(&mut self, index: usize, shape: &[Dim], dtype: DType) -> Outcome<()> {
        let expected = self.tensor_term(shape, dtype);
        self.expect_term(index, expected)
    }

    pub(super) fn expect_term(&mut self, index: usize, expected: Term) -> Outcome<()> {
        if self.solver.unify(self.args[index], expected).is_err() {
            let found = self.solver.describe(self.args[index], self.module);
            let expected = self.solver.describe(expected, self.module);
            refuse!("argument {} must be `{expected}`, not `{found}`", index + 1);
        }
        Ok(())
    }
}

/// Attributes.
impl<'a> Call<'a> {
    pub(super) fn has(&self, name: &str) -> bool {
        self.attrs.is_some_and(|attrs| attrs.schema.position(name).is_some())
    }

    pub(super) fn value(&self, name: &str) -> Outcome<Cow<'a, Value>> {
        match self.attrs.and_then(|attrs| attrs.get(name)) {
            Some(value) => Ok(value),
            None => refuse!("the attribute `{name}` is missing"),
        }
    }

    fn as_dim(&self, value: &Value) -> Option<Dim> {
        value.as_dim(&self.module.metadata)
    }

    /// Reads an attribute that may be `None`.
    fn optional<T>(&self, name: &str, read: impl FnOnce(&Value) -> Option<T>) -> Outcome<Option<T>> {
        match &*self.value(name)? {
            Value::None => Ok(None),
            value => match read(value) {
                None => refuse!("the attribute `{name}` has a value of the wrong kind"),
                read => Ok(read),
            },
        }
    }

    pub(super) fn optional_int(&self, name: &str) -> Outcome<Option<i64>> {
        self.optional(name, Value::as_int)
    }

    pub(super) fn optional_dim(&self, name: &str) -> Outcome<Option<Dim>> {
        self.optional(name, |value| self.as_dim(value))
    }

    pub(super) fn optional_ints(&self, name: &str) -> Outcome<Option<Vec<i64>>> {
        self.optional(name, |value| value.as_list()?.iter().map(Value::as_int).collect())
    }

    pub(super) fn optional_dims(&self, name: &str) -> Outcome<Option<Shape>> {
        self.optional(name, |value| value.as_list()?.iter().map(|item| self.as_dim(item)).collect())
    }

    pub(super) fn int(&self, name: &str) -> Outcome<i64> {
        present(name, self.optional_int(name)?)
    }

    pub(super) fn positive(&self, name: &str) -> Outcome<i64> {
        let value = self.int(name)?;
        ensure!(value > 0, "`{name}` must be positive, not {value}");
        Ok(value)
    }

    pub(super) fn flag(&self, name: &str) -> Outcome<bool> {
        Ok(self.optional_int(name)?.is_some_and(|value| value != 0))
    }

    pub(super) fn float(&self, name: &str) -> Outcome<f64> {
        present(name, self.optional(name, Value::as_float)?)
    }

    pub(super) fn dim(&self, name: &str) -> Outcome<Dim> {
        present(name, self.optional_dim(name)?)
    }

    pub(super) fn ints(&self, name: &str) -> Outcome<Vec<i64>> {
        present(name, self.optional_ints(name)?)
    }

    pub(super) fn dims(&self, name: &str) -> Outcome<Shape> {
        present(name, self.optional_dims(name)?)
    }

    /// A list with one entry for each of `count` axes.
    pub(super) fn dims_for(&self, name: &str, count: usize) -> Outcome<Shape> {
        let dims = self.dims(name)?;
        ensure!(dims.len() == count, "`{name}` needs {count} entries, not {}", dims.len());
        Ok(dims)
    }

    /// A list of `[before, after]` pairs.
    pub(super) fn pairs(&self, name: &str) -> Outcome<Vec<(Dim, Dim)>> {
        let pair = |value: &Value| match value.as_list()? {
            [before, after] => self.as_dim(before).zip(self.as_dim(after)),
            _ => None,
        };
        let value = self.value(name)?;
        match value.as_list().and_then(|list| list.iter().map(pair).collect()) {
            Some(pairs) => Ok(pairs),
            None => refuse!("`{name}` must be a list of [before, after] pairs"),
        }
    }

    pub(super) fn list_length(&self, name: &str) -> Outcome<usize> {
        Ok(self.value(name)?.as_list().map_or(0, <[Value]>::len))
    }

    pub(super) fn string(&self, name: &str) -> Outcome<String> {
        Ok(self.optional(name, |value| value.as_str().map(str::to_owned))?.unwrap_or_default())
    }

    pub(super) fn dtype(&self, name: &str) -> Outcome<DType> {
        let read = |value: &Value| match value {
            Value::DType(dtype) => Some(*dtype),
            _ => DType::from_name(value.as_str()?),
        };
        present(name, self.optional(name, read)?)
    }

    pub(super) fn layout(&self, name: &str) -> Outcome<Layout> {
        Ok(Layout::parse(&self.string(name)?)?)
    }

    /// The position that the attribute `axis` names in `tensor`.
    pub(super) fn axis_of(&self, tensor: &TensorType) -> Outcome<usize> {
        axis_index(self.int("axis")?, tensor.rank())
    }
}

/// Results.
impl Call<'_> {
    pub(super) fn tensor_term(&mut self, shape: &[Dim], dtype: DType) -> Term {
        // Once the budget is spent inference fails, whatever this gives.
        let affordable = self.solver.afford(1 + shape.len() / AXES_PER_WORK);
        self.solver.tensor(TensorType::new(if affordable { shape } else { &[] }, dtype))
    }

    pub(super) fn returns(&mut self, shape: &[Dim], dtype: DType) -> Outcome {
        Ok(self.tensor_term(shape, dtype))
    }

    pub(super) fn returns_tuple(&mut self, fields: &[(&[Dim], DType)]) -> Outcome {
        let fields: Vec<Term> = fields.iter().map(|&(shape, dtype)| self.tensor_term(shape, dtype)).collect();
        Ok(self.solver.tuple(&fields))
    }

    /// A tensor like argument `index`, which later changes to that argument's type leave alone.
    pub(super) fn returns_like(&mut self, index: usize) -> Outcome {
        match self.solver.form(self.args[index]) {
            tensor @ Form::Tensor(_) => Ok(self.solver.add(tensor)),
            _ => self.tensor(index).map(|tensor| self.solver.tensor(tensor)),
        }
    }
}

fn present<T>(name: &str, value: Option<T>) -> Outcome<T> {
    value.ok_or_else(|| Stop::Invalid(format!("the attribute `{name}` must be set")))
}

pub(super) fn one_of(dtype: DType, allowed: &[DType], what: impl std::fmt::Display) -> Outcome<()> {
    let names = || allowed.iter().map(DType::to_string).collect::<Vec<_>>().join(" or ");
    ensure!(allowed.contains(&dtype), "{what} must hold {}, not {dtype}", names());
    Ok(())
}

/// Requires two extents to agree, as far as they are known.
pub(super) fn agree(left: Dim, right: impl Into<Dim>, what: &str) -> Outcome<()> {
    let right = right.into();
    ensure!(left.may_equal(right), "{what} differ: {left} and {right}");
    Ok(())
}
