//! The shape that an instruction must have, given its operands and attributes.

use irglot_shapes::{Dim, Result, ShapeError, require};
use irglot_syntax::{Diagnostic, Span};

use crate::codes::{INVALID_INSTRUCTION, SHAPE_MISMATCH};
use crate::shape::Array;
use crate::{Attributes, ElementType, Module, Opcode, Shape};

/// An instruction, as far as its shape depends on it. The number of operands fits the opcode's table.
#[derive(Clone, Copy)]
pub(crate) struct Rule<'a> {
    pub module: &'a Module,
    pub opcode: Opcode,
    pub attributes: &'a Attributes,
    pub operands: &'a [&'a Shape],
    /// The result's shape, unless the text leaves it out.
    pub written: Option<&'a Shape>,
}

pub(super) fn fail<T>(message: impl Into<String>) -> Result<T> {
    Err(ShapeError::new(message))
}

impl<'a> Rule<'a> {
    /// Whether no syntax error hides something that the rule needs.
    pub fn has_all_facts(&self) -> bool {
        !self.operands.iter().any(|shape| shape.is_unknown())
            && !self.attributes.has_undefined()
            && !self.attributes.computations().any(|id| self.module.computation(id).data().is_damaged)
    }

    /// Checks the instruction, and that its shape is the written one.
    pub fn check(&self, span: Span) -> std::result::Result<(), Diagnostic> {
        let expected = self.infer().map_err(|error| self.diagnostic(error, span))?;
        let agrees = if self.keeps_precision() { Shape::is_compatible } else { Shape::is_like };
        match self.written {
            Some(written) if !agrees(written, &expected) => {
                let (expected, written) = (expected.brief(), written.brief());
                let message =
                    format!("this `{}` has the shape {expected}, but {written} is written", self.opcode);
                Err(Diagnostic::verify(SHAPE_MISMATCH, span, message))
            }
            _ => Ok(()),
        }
    }

    pub fn diagnostic(&self, error: ShapeError, span: Span) -> Diagnostic {
        Diagnostic::verify(INVALID_INSTRUCTION, span, format!("in this `{}`, {error}", self.opcode))
    }

    /// Whether the opcode only hands buffers on, and so cannot change their precision.
    fn keeps_precision(&self) -> bool {
        use Opcode::*;
        let is_structural =
            matches!(self.opcode, Call | Conditional | Fusion | While | Tuple | GetTupleElement | OptBarrier);
        is_structural
            || matches!(
                self.opcode,
                CopyStart | CopyDone | Infeed | Send | Recv | RecvDone | TupleSelect | DynamicUpdateSlice
            )
    }

    pub fn infer(&self) -> Result<Shape> {
        use Opcode::*;
        match self.opcode {
            Parameter | Constant | Bitcast | Invalid => self.written().cloned(),
            RngGetAndUpdateState => Ok(Shape::array(ElementType::U64, vec![Dim::Known(2)])),
            AsyncStart | AsyncUpdate | AsyncDone | Trace => self.written().cloned(),
            Copy | OptBarrier | Domain => Ok(self.operands[0].clone()),
            ReplicaId | PartitionId => Ok(Shape::scalar(ElementType::U32)),

            Abs | Acos | Acosh | Asin | Asinh | Atanh | Cbrt | Ceil | Cosh | Cosine | CountLeadingZeros
            | Erf | Exp2 | Exponential | ExponentialMinusOne | Floor | Imag | IsFinite | Log | Log2
            | LogPlusOne | Logistic | Negate | Not | Popcnt | Real | RoundNearestAfz | RoundNearestEven
            | Rsqrt | Sign | Sine | Sinh | Sqrt | Tan | Tanh | Add | And | Atan2 | Compare | Complex
            | Divide | Maximum | Minimum | Mulhi | Multiply | Or | Power | Remainder | ShiftLeft
            | ShiftRightArithmetic | ShiftRightLogical | Subtract | Xor | Fma | ReducePrecision => {
                self.elementwise()
            }
            Clamp => self.clamp(),
            Select => self.select(),
            Convert => self.convert(),
            BitcastConvert => self.bitcast_convert(),
            StochasticConvert => self.stochastic_convert(),
            Iota => self.iota(),
            Rng => self.rng(),
            RngBitGenerator => self.rng_bit_generator(),

            Broadcast => self.broadcast(),
            Reshape | DynamicReshape => self.reshape(),
            Transpose => self.transpose(),
            Reverse | Shuffle => self.reorder(),
            Concatenate => self.concatenate(),
            Pad => self.pad(),
            Slice => self.slice(),
            DynamicSlice => self.dynamic_slice(),
            DynamicUpdateSlice => self.dynamic_update_slice(),
            Gather => self.gather(),
            GetDimensionSize | SetDimensionSize => self.dimension_size(),
            Tuple => Ok(Shape::tuple(self.operands.iter().copied().cloned())),
            GetTupleElement => self.tuple_element(),
            TupleSelect => self.tuple_select(),
            TopK => self.top_k(),

            Dot | DotGeneral => self.dot(),
            ScaledDot => self.scaled_dot(),
            RaggedDot => self.ragged_dot(),
            Convolution => self.convolution(),
            Fft => self.fft(),
            Cholesky => self.cholesky(),
            TriangularSolve => self.triangular_solve(),
            BatchNormGrad | BatchNormInference | BatchNormTraining => self.batch_norm(),

            Call | Fusion => self.call(),
            Conditional => self.conditional(),
            While => self.while_loop(),
            Map => self.map(),
            Reduce | ReduceWindow => self.reduce(),
            SelectAndScatter => self.select_and_scatter(),
            Scatter => self.scatter(),
            Scan => self.scan(),
            Sort => self.sort(),
            CustomCall => self.custom_call(),

            AllGather | AllGatherStart | ReduceScatter => self.gather_or_scatter_across_devices(),
            AllReduce | AllReduceStart | CollectiveReduce | CollectiveBroadcast => {
                self.shape_keeping_collective()
            }
            AllToAll => self.all_to_all(),
            RaggedAllToAll => self.ragged_all_to_all(),
            CollectivePermute | CollectivePermuteStart => self.collective_permute(),
            AllGatherDone | AllReduceDone | CollectivePermuteDone | CopyDone => self.done(),
            CopyStart => Ok(Shape::tuple([
                self.operands[0].clone(),
                self.operands[0].clone(),
                Shape::scalar(ElementType::U32),
            ])),
            AddDependency | AfterAll | Infeed | Outfeed | Send | SendDone | Recv | RecvDone => {
                self.ordered_by_tokens()
            }
        }
    }

    pub(super) fn written(&self) -> Result<&'a Shape> {
        self.written.ok_or_else(|| ShapeError::new("the result's shape must be written"))
    }

    pub(super) fn written_array(&self) -> Result<&'a Array> {
        let written = self.written()?;
        written.as_array().ok_or_else(|| {
            ShapeError::new(format!("the result must be an array, but is {}", written.brief()))
        })
    }

    /// The operand at `index`, which must be an array.
    pub(super) fn array(&self, index: usize) -> Result<&'a Array> {
        let Some(shape) = self.operands.get(index) else {
            return fail(format!("operand {index} is missing"));
        };
        shape.as_array().ok_or_else(|| {
            ShapeError::new(format!("operand {index} must be an array, but is {}", shape.brief()))
        })
    }

    pub(super) fn arrays(&self, indices: std::ops::Range<usize>) -> Result<Vec<&'a Array>> {
        indices.map(|index| self.array(index)).collect()
    }

    /// The operand at `index`, which must be an array of integers.
    pub(super) fn indices(&self, index: usize) -> Result<&'a Array> {
        let array = self.array(index)?;
        require!(
            array.element.is_integer(),
            "operand {index} must hold integers, but holds {}",
            array.element
        );
        Ok(array)
    }

    pub(super) fn require_operand(&self, index: usize, expected: &Shape) -> Result<()> {
        let actual = self.operands[index];
        require!(
            actual.is_compatible(expected),
            "operand {index} must be {}, but is {}",
            expected.brief(),
            actual.brief()
        );
        Ok(())
    }

    /// An attribute that the grammar requires.
    pub(super) fn integer(&self, name: &str) -> i64 {
        self.attributes.integer(name).unwrap_or_default()
    }

    pub(super) fn integers(&self, name: &str) -> &'a [i64] {
        self.attributes.integers(name)
    }

    /// The only number in `dimensions`.
    pub(super) fn dimension(&self) -> Result<i64> {
        match self.integers("dimensions") {
            [one] => Ok(*one),
            other => fail(format!("`dimensions` must have one entry, but has {}", other.len())),
        }
    }
}

/// The element type of a result that is computed from both, which may differ only in precision.
pub(super) fn common_element(a: ElementType, b: ElementType) -> Result<ElementType> {
    require!(a.is_like(b), "the element types {a} and {b} differ");
    Ok(a.wider(b))
}
