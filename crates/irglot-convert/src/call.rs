//! What a lowering sees of one call of an operator.

use irglot_ir::semantics::Cost;
use irglot_ir::{Attr, Op, Type};
use irglot_relay::Semantics;
use irglot_relay::parameters::Layout;
use irglot_shapes::{TensorOp, signed_axis};
use irglot_syntax::limits;

use crate::Result;
use crate::program::Item;
use crate::stablehlo::{Builder, Tensor};

pub(crate) struct Call<'a, 'b> {
    pub builder: &'b Builder<'b>,
    /// The types of the tensors in its result.
    pub results: &'a [Type<'b>],
    relay: &'b Semantics,
    op: Op<'b>,
    arguments: &'a [Item<'b>],
}

/// Arguments and results.
impl<'a, 'b> Call<'a, 'b> {
    pub fn new(
        relay: &'b Semantics,
        builder: &'b Builder<'b>,
        op: Op<'b>,
        arguments: &'a [Item<'b>],
        results: &'a [Type<'b>],
    ) -> Self {
        Self { builder, results, relay, op, arguments }
    }

    pub fn name(&self) -> &'b str {
        self.op.name()
    }

    pub fn arg(&self, index: usize) -> Result<Tensor<'b>> {
        match self.arguments.get(index) {
            Some(Item::Tensor(tensor)) => Ok(*tensor),
            _ => Err(format!("argument {} must be a tensor", index + 1)),
        }
    }

    /// The first `N` arguments.
    pub fn args<const N: usize>(&self) -> Result<[Tensor<'b>; N]> {
        let tensors: Vec<Tensor<'b>> = (0..N).map(|index| self.arg(index)).collect::<Result<_>>()?;
        Ok(std::array::from_fn(|index| tensors[index]))
    }

    /// An argument that is a tuple of one tensor or more.
    pub fn tuple(&self, index: usize) -> Result<Vec<Tensor<'b>>> {
        let tensor = |item: &Item<'b>| if let Item::Tensor(tensor) = item { Some(*tensor) } else { None };
        let tensors = match self.arguments.get(index) {
            Some(Item::Tuple(members)) if !members.is_empty() => members.iter().map(tensor).collect(),
            _ => None,
        };
        tensors.ok_or_else(|| format!("argument {} must be a tuple of tensors", index + 1))
    }

    /// The shape of the result, or of its first tensor.
    pub fn shape(&self) -> &'b [i64] {
        self.results.first().and_then(|ty| ty.shape()).unwrap_or_default()
    }

    /// The extent of the result along an axis.
    pub fn size(&self, axis: usize) -> i64 {
        self.shape().get(axis).copied().unwrap_or(1)
    }

    /// The element type of the result, or of its first tensor.
    pub fn element(&self) -> Type<'b> {
        self.results.first().map_or(self.builder.context().none_type(), |ty| ty.element_or_self())
    }

    /// The description that all languages share.
    pub fn described(&self) -> Result<TensorOp> {
        match self.relay.describe(self.op) {
            Some(TensorOp::Unknown(_)) | None => Err(TensorOp::INVALID.to_owned()),
            Some(described) => Ok(described),
        }
    }
}

/// Attributes.
impl<'b> Call<'_, 'b> {
    fn optional<T>(&self, name: &str, read: impl FnOnce(Attr<'b>) -> Option<T>) -> Result<Option<T>> {
        match self.op.attr(name) {
            Some(attr) if attr.is("relay.meta") => Err(format!("the attribute `{name}` is elided")),
            Some(attr) => {
                read(attr).map(Some).ok_or_else(|| format!("the attribute `{name}` has no usable value"))
            }
            None if self.op.attr("attrs").is_some() => Err("its attributes are elided".to_owned()),
            None => Ok(None),
        }
    }

    fn required<T>(&self, name: &str, read: impl FnOnce(Attr<'b>) -> Option<T>) -> Result<T> {
        self.optional(name, read)?.ok_or_else(|| format!("the attribute `{name}` is not set"))
    }

    pub fn has(&self, name: &str) -> Result<bool> {
        Ok(self.optional(name, Some)?.is_some())
    }

    pub fn int(&self, name: &str) -> Result<i64> {
        self.required(name, Attr::as_i64)
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.optional(name, Attr::as_i64)?.is_some_and(|value| value != 0))
    }

    pub fn float(&self, name: &str) -> Result<f64> {
        self.required(name, number)
    }

    pub fn string(&self, name: &str) -> Result<&'b str> {
        Ok(self.optional(name, Attr::as_str)?.unwrap_or_default())
    }

    /// An unset list is empty.
    pub fn ints(&self, name: &str) -> Result<Vec<i64>> {
        Ok(self.optional(name, |attr| attr.as_array()?.map(Attr::as_i64).collect())?.unwrap_or_default())
    }

    /// A list of sizes, steps or offsets, which are small enough to compute with.
    pub fn sizes(&self, name: &str) -> Result<Vec<i64>> {
        Ok(self.optional(name, sizes)?.unwrap_or_default())
    }

    pub fn floats(&self, name: &str) -> Result<Vec<f64>> {
        Ok(self.optional(name, |attr| attr.as_array()?.map(number).collect())?.unwrap_or_default())
    }

    /// A list of `[before, after]`.
    pub fn pairs(&self, name: &str) -> Result<Vec<[i64; 2]>> {
        self.required(name, |attr| attr.as_array()?.map(|pair| sizes(pair)?.try_into().ok()).collect())
    }

    pub fn layout(&self, name: &str) -> Result<Layout> {
        Ok(Layout::parse(self.string(name)?)?)
    }

    /// The position that an attribute names among `rank` axes.
    pub fn axis_named(&self, name: &str, rank: usize) -> Result<usize> {
        Ok(signed_axis(&format!("`{name}`"), self.int(name)?, rank)?)
    }

    /// The position that the attribute `axis` names in a tensor.
    pub fn axis(&self, tensor: Tensor<'_>) -> Result<usize> {
        self.axis_named("axis", tensor.rank())
    }

    /// The error for a string attribute that has none of the known values.
    pub fn unknown<T>(&self, name: &str) -> Result<T> {
        Err(format!("there is no lowering for `{name}={:?}`", self.string(name)?))
    }
}

fn number(attr: Attr<'_>) -> Option<f64> {
    attr.as_float().map(|float| float.to_f64()).or(attr.as_i64().map(|integer| integer as f64))
}

fn sizes(attr: Attr<'_>) -> Option<Vec<i64>> {
    let size = |item: Attr<'_>| item.as_i64().filter(|size| size.unsigned_abs() <= limits::EXPANSION as u64);
    attr.as_array()?.map(size).collect()
}
