//! Opcodes that work on each element by itself.

use irglot_shapes::{Dim, Result, axis, require, same_shape};

use super::rule::{Rule, common_element, fail};
use crate::shape::Array;
use crate::{ElementType, Opcode, Shape};

/// The element types that an opcode takes, and how a message names them.
fn domain(opcode: Opcode) -> (fn(ElementType) -> bool, &'static str) {
    use Opcode::*;
    match opcode {
        Cbrt | Ceil | Erf | Floor | IsFinite | RoundNearestAfz | RoundNearestEven | Fma | ReducePrecision => {
            (ElementType::is_float, "floating-point")
        }
        Complex => (|element| element.complex().is_some(), "f32 or f64"),
        Acos | Acosh | Asin | Asinh | Atan2 | Atanh | Cosh | Cosine | Exp2 | Exponential
        | ExponentialMinusOne | Imag | Log | Log2 | LogPlusOne | Logistic | Real | Rsqrt | Sine | Sinh
        | Sqrt | Tan | Tanh => (|element| element.real_part().is_float(), "floating-point or complex"),
        Abs | Sign => (|element| element.is_signed() || element.real_part().is_float(), "signed"),
        CountLeadingZeros | Mulhi | Popcnt => (ElementType::is_integer, "integer"),
        And | Not | Or | Xor => {
            (|element| element.is_integer() || element == ElementType::Pred, "integer or pred")
        }
        Divide | Negate | Power | Remainder | ShiftLeft | ShiftRightArithmetic | ShiftRightLogical
        | Subtract => (|element| element != ElementType::Pred, "numeric"),
        _ => (|_| true, ""),
    }
}

impl Rule<'_> {
    pub(super) fn elementwise(&self) -> Result<Shape> {
        let mut result = self.array(0)?.clone();
        for other in self.arrays(1..self.operands.len())? {
            result.element = common_element(result.element, other.element)?;
            result.dims = same_shape(&result.dims, &other.dims)?;
        }
        let (element, (accepts, wanted)) = (result.element, domain(self.opcode));
        require!(accepts(element), "the elements must be {wanted}, but are {element}");
        result.element = match self.opcode {
            Opcode::Abs | Opcode::Real | Opcode::Imag => element.real_part(),
            Opcode::Complex => {
                require!(
                    self.array(0)?.element == self.array(1)?.element,
                    "the two parts differ in precision"
                );
                element.complex().unwrap_or(element)
            }
            Opcode::IsFinite => ElementType::Pred,
            Opcode::Compare => {
                let order = self.attributes.word("order").filter(|_| !element.real_part().is_float());
                require!(order.is_none(), "the order of {element} is always TOTAL");
                ElementType::Pred
            }
            Opcode::ReducePrecision => {
                require!(self.integer("exponent_bits") >= 1, "`exponent_bits` must be at least 1");
                require!(self.integer("mantissa_bits") >= 0, "`mantissa_bits` cannot be negative");
                element
            }
            _ => element,
        };
        Ok(result.into())
    }

    pub(super) fn clamp(&self) -> Result<Shape> {
        let value = self.array(1)?;
        for bound in [self.array(0)?, self.array(2)?] {
            common_element(value.element, bound.element)?;
            scalar_or_same(bound, value)?;
        }
        Ok(self.operands[1].clone())
    }

    pub(super) fn select(&self) -> Result<Shape> {
        let (predicate, on_true, on_false) = (self.array(0)?, self.array(1)?, self.array(2)?);
        require!(
            predicate.element == ElementType::Pred,
            "operand 0 must hold pred, but holds {}",
            predicate.element
        );
        let element = common_element(on_true.element, on_false.element)?;
        same_shape(&on_true.dims, &on_false.dims)?;
        scalar_or_same(predicate, on_true)?;
        Ok(on_true.of(element))
    }

    pub(super) fn convert(&self) -> Result<Shape> {
        Ok(self.array(0)?.of(self.written_array()?.element))
    }

    /// A wider element becomes a last dimension of narrower ones, and the other way round.
    pub(super) fn bitcast_convert(&self) -> Result<Shape> {
        let (operand, to) = (self.array(0)?, self.written_array()?.element);
        let from = operand.element;
        require!(from.is_complex() == to.is_complex(), "only one of {from} and {to} is complex");
        let width =
            |element: ElementType| i64::from(if element == ElementType::Pred { 8 } else { element.bits() });
        let (narrow, wide) = (width(from).min(width(to)), width(from).max(width(to)));
        require!(wide % narrow == 0, "the width of neither {from} nor {to} divides that of the other");
        let (mut dims, ratio) = (operand.dims.clone(), wide / narrow);
        if width(from) > width(to) {
            dims.push(Dim::Known(ratio));
        } else if ratio > 1 {
            let fits = dims.pop().is_some_and(|last| last.may(|size| size == ratio));
            require!(
                fits,
                "{ratio} of {from} make one {to}, so the operand's last dimension must be {ratio}"
            );
        }
        Ok(Shape::array(to, dims))
    }

    pub(super) fn stochastic_convert(&self) -> Result<Shape> {
        let (operand, random) = (self.array(0)?, self.array(1)?);
        require!(
            operand.element.is_float(),
            "operand 0 must be floating-point, but holds {}",
            operand.element
        );
        let bits = operand.element.bits();
        require!(
            random.element.is_integer() && !random.element.is_signed() && random.element.bits() == bits,
            "the random numbers must be u{bits}, but are {}",
            random.element
        );
        same_shape(&operand.dims, &random.dims)?;
        self.convert()
    }

    pub(super) fn iota(&self) -> Result<Shape> {
        let result = self.written_array()?;
        axis("`iota_dimension`", self.integer("iota_dimension"), result.rank())?;
        require!(result.element != ElementType::Pred, "the elements must be numeric, but are pred");
        self.written().cloned()
    }

    pub(super) fn rng(&self) -> Result<Shape> {
        let element = self.written_array()?.element;
        require!(self.operands.len() == 2, "there must be 2 operands, not {}", self.operands.len());
        for (index, bound) in self.arrays(0..2)?.into_iter().enumerate() {
            require!(bound.dims.is_empty(), "operand {index} must be a scalar, but is {bound:#}");
            common_element(bound.element, element)?;
        }
        let is_normal = self.attributes.word("distribution") == Some("rng_normal");
        require!(
            if is_normal { element.is_float() } else { !element.is_complex() },
            "the distribution has no {element}"
        );
        self.written().cloned()
    }

    pub(super) fn rng_bit_generator(&self) -> Result<Shape> {
        match self.written()?.members() {
            None => self.written().cloned(),
            Some([_, bits]) => Ok(Shape::tuple([self.operands[0].clone(), bits.clone()])),
            Some(_) => fail("the result must be a pair of the new state and the bits"),
        }
    }
}

fn scalar_or_same(array: &Array, other: &Array) -> Result<()> {
    if array.dims.is_empty() { Ok(()) } else { same_shape(&array.dims, &other.dims).map(drop) }
}
