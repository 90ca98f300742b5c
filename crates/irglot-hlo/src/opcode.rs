//! The table of opcodes: each one's name, number of operands and attributes.

use std::fmt;

use crate::grammar::{self, Field};

#[derive(Clone, Copy)]
pub(crate) enum Arity {
    Exactly(usize),
    AtLeast(usize),
}

macro_rules! opcodes {
    ($($variant:ident = $name:literal, $arity:expr, $fields:ident;)*) => {
        /// What an instruction does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Opcode {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
            /// Stands for an instruction with a syntax error.
            Invalid,
        }

        impl Opcode {
            /// Every opcode that can be written, with the three that only 2018 has.
            pub const ALL: &[Opcode] = &[$(Self::$variant),*];

            /// The opcode that HLO spells `name`.
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// HLO's spelling, such as `get-tuple-element`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Invalid => "invalid",
                }
            }

            pub(crate) fn arity(self) -> Arity {
                use Arity::*;
                match self {
                    $(Self::$variant => $arity,)*
                    Self::Invalid => AtLeast(0),
                }
            }

            /// The attributes that it has besides the common ones, in the order of printing.
            pub(crate) fn fields(self) -> &'static [Field] {
                match self {
                    $(Self::$variant => grammar::$fields,)*
                    Self::Invalid => grammar::NONE,
                }
            }
        }
    };
}

opcodes! {
    Abs = "abs", Exactly(1), NONE;
    Acos = "acos", Exactly(1), ACCURACY;
    Acosh = "acosh", Exactly(1), ACCURACY;
    Add = "add", Exactly(2), NONE;
    AddDependency = "add-dependency", Exactly(2), NONE;
    AfterAll = "after-all", AtLeast(0), NONE;
    AllGather = "all-gather", AtLeast(0), ALL_GATHER;
    AllGatherDone = "all-gather-done", Exactly(1), NONE;
    AllGatherStart = "all-gather-start", AtLeast(0), ALL_GATHER;
    AllReduce = "all-reduce", AtLeast(0), ALL_REDUCE;
    AllReduceDone = "all-reduce-done", Exactly(1), NONE;
    AllReduceStart = "all-reduce-start", AtLeast(0), ALL_REDUCE;
    AllToAll = "all-to-all", AtLeast(0), ALL_TO_ALL;
    And = "and", Exactly(2), NONE;
    Asin = "asin", Exactly(1), ACCURACY;
    Asinh = "asinh", Exactly(1), ACCURACY;
    AsyncDone = "async-done", Exactly(1), ASYNC_DONE;
    AsyncStart = "async-start", AtLeast(0), ASYNC_START;
    AsyncUpdate = "async-update", AtLeast(1), ASYNC_UPDATE;
    Atan2 = "atan2", Exactly(2), NONE;
    Atanh = "atanh", Exactly(1), ACCURACY;
    BatchNormGrad = "batch-norm-grad", Exactly(5), BATCH_NORM;
    BatchNormInference = "batch-norm-inference", Exactly(5), BATCH_NORM;
    BatchNormTraining = "batch-norm-training", Exactly(3), BATCH_NORM;
    Bitcast = "bitcast", Exactly(1), NONE;
    BitcastConvert = "bitcast-convert", Exactly(1), NONE;
    Broadcast = "broadcast", Exactly(1), BROADCAST;
    Call = "call", AtLeast(0), CALL;
    Cbrt = "cbrt", Exactly(1), ACCURACY;
    Ceil = "ceil", Exactly(1), NONE;
    Cholesky = "cholesky", Exactly(1), CHOLESKY;
    Clamp = "clamp", Exactly(3), NONE;
    CollectiveBroadcast = "collective-broadcast", AtLeast(0), COLLECTIVE_BROADCAST;
    CollectivePermute = "collective-permute", AtLeast(0), COLLECTIVE_PERMUTE;
    CollectivePermuteDone = "collective-permute-done", Exactly(1), NONE;
    CollectivePermuteStart = "collective-permute-start", AtLeast(1), COLLECTIVE_PERMUTE;
    CollectiveReduce = "collective-reduce", AtLeast(0), COLLECTIVE_REDUCE;
    Compare = "compare", Exactly(2), COMPARE;
    Complex = "complex", Exactly(2), NONE;
    Concatenate = "concatenate", AtLeast(1), DIMENSIONS;
    Conditional = "conditional", AtLeast(1), CONDITIONAL;
    Constant = "constant", Exactly(0), NONE;
    Convert = "convert", Exactly(1), NONE;
    Convolution = "convolution", AtLeast(2), CONVOLUTION;
    Copy = "copy", Exactly(1), NONE;
    CopyDone = "copy-done", Exactly(1), NONE;
    CopyStart = "copy-start", Exactly(1), COPY_START;
    Cosh = "cosh", Exactly(1), ACCURACY;
    Cosine = "cosine", Exactly(1), ACCURACY;
    CountLeadingZeros = "count-leading-zeros", Exactly(1), NONE;
    CustomCall = "custom-call", AtLeast(0), CUSTOM_CALL;
    Divide = "divide", Exactly(2), NONE;
    Domain = "domain", Exactly(1), DOMAIN;
    Dot = "dot", AtLeast(2), DOT;
    DotGeneral = "dot-general", AtLeast(2), DOT;
    DynamicReshape = "dynamic-reshape", AtLeast(1), NONE;
    DynamicSlice = "dynamic-slice", AtLeast(1), DYNAMIC_SLICE;
    DynamicUpdateSlice = "dynamic-update-slice", AtLeast(2), NONE;
    Erf = "erf", Exactly(1), ACCURACY;
    Exp2 = "exp2", Exactly(1), ACCURACY;
    Exponential = "exponential", Exactly(1), ACCURACY;
    ExponentialMinusOne = "exponential-minus-one", Exactly(1), ACCURACY;
    Fft = "fft", Exactly(1), FFT;
    Floor = "floor", Exactly(1), NONE;
    Fma = "fma", Exactly(3), NONE;
    Fusion = "fusion", AtLeast(0), FUSION;
    Gather = "gather", Exactly(2), GATHER;
    GetDimensionSize = "get-dimension-size", Exactly(1), DIMENSIONS;
    GetTupleElement = "get-tuple-element", Exactly(1), GET_TUPLE_ELEMENT;
    Imag = "imag", Exactly(1), NONE;
    Infeed = "infeed", Exactly(1), INFEED;
    Iota = "iota", Exactly(0), IOTA;
    IsFinite = "is-finite", Exactly(1), NONE;
    Log = "log", Exactly(1), ACCURACY;
    LogPlusOne = "log-plus-one", Exactly(1), ACCURACY;
    Log2 = "log2", Exactly(1), ACCURACY;
    Logistic = "logistic", Exactly(1), ACCURACY;
    Map = "map", AtLeast(1), MAP;
    Maximum = "maximum", Exactly(2), NONE;
    Minimum = "minimum", Exactly(2), NONE;
    Mulhi = "mulhi", Exactly(2), NONE;
    Multiply = "multiply", Exactly(2), NONE;
    Negate = "negate", Exactly(1), NONE;
    Not = "not", Exactly(1), NONE;
    OptBarrier = "opt-barrier", Exactly(1), NONE;
    Or = "or", Exactly(2), NONE;
    Outfeed = "outfeed", Exactly(2), OUTFEED;
    Pad = "pad", Exactly(2), PAD;
    Parameter = "parameter", Exactly(0), PARAMETER;
    PartitionId = "partition-id", Exactly(0), NONE;
    Popcnt = "popcnt", Exactly(1), NONE;
    Power = "power", Exactly(2), NONE;
    RaggedAllToAll = "ragged-all-to-all", AtLeast(0), RAGGED_ALL_TO_ALL;
    RaggedDot = "ragged-dot", Exactly(3), RAGGED_DOT;
    Real = "real", Exactly(1), NONE;
    Recv = "recv", Exactly(1), TRANSFER;
    RecvDone = "recv-done", Exactly(1), TRANSFER;
    Reduce = "reduce", AtLeast(2), REDUCE;
    ReducePrecision = "reduce-precision", Exactly(1), REDUCE_PRECISION;
    ReduceScatter = "reduce-scatter", AtLeast(0), REDUCE_SCATTER;
    ReduceWindow = "reduce-window", AtLeast(2), REDUCE_WINDOW;
    Remainder = "remainder", Exactly(2), NONE;
    ReplicaId = "replica-id", Exactly(0), NONE;
    Reshape = "reshape", Exactly(1), RESHAPE;
    Reverse = "reverse", Exactly(1), DIMENSIONS;
    Rng = "rng", AtLeast(0), RNG;
    RngBitGenerator = "rng-bit-generator", Exactly(1), RNG_BIT_GENERATOR;
    RngGetAndUpdateState = "rng-get-and-update-state", Exactly(0), RNG_STATE;
    RoundNearestAfz = "round-nearest-afz", Exactly(1), NONE;
    RoundNearestEven = "round-nearest-even", Exactly(1), NONE;
    Rsqrt = "rsqrt", Exactly(1), ACCURACY;
    ScaledDot = "scaled-dot", Exactly(4), SCALED_DOT;
    Scan = "scan", AtLeast(1), SCAN;
    Scatter = "scatter", AtLeast(3), SCATTER;
    Select = "select", Exactly(3), NONE;
    SelectAndScatter = "select-and-scatter", Exactly(3), SELECT_AND_SCATTER;
    Send = "send", Exactly(2), TRANSFER;
    SendDone = "send-done", Exactly(1), TRANSFER;
    SetDimensionSize = "set-dimension-size", Exactly(2), DIMENSIONS;
    ShiftLeft = "shift-left", Exactly(2), NONE;
    ShiftRightArithmetic = "shift-right-arithmetic", Exactly(2), NONE;
    ShiftRightLogical = "shift-right-logical", Exactly(2), NONE;
    Shuffle = "shuffle", Exactly(1), SHUFFLE;
    Sign = "sign", Exactly(1), NONE;
    Sine = "sine", Exactly(1), ACCURACY;
    Sinh = "sinh", Exactly(1), ACCURACY;
    Slice = "slice", Exactly(1), SLICE;
    Sort = "sort", AtLeast(1), SORT;
    Sqrt = "sqrt", Exactly(1), ACCURACY;
    StochasticConvert = "stochastic-convert", Exactly(2), NONE;
    Subtract = "subtract", Exactly(2), NONE;
    Tan = "tan", Exactly(1), ACCURACY;
    Tanh = "tanh", Exactly(1), ACCURACY;
    TopK = "topk", Exactly(1), TOPK;
    Trace = "trace", Exactly(1), NONE;
    Transpose = "transpose", Exactly(1), DIMENSIONS;
    TriangularSolve = "triangular-solve", Exactly(2), TRIANGULAR_SOLVE;
    Tuple = "tuple", AtLeast(0), NONE;
    TupleSelect = "tuple-select", Exactly(3), NONE;
    While = "while", Exactly(1), WHILE;
    Xor = "xor", Exactly(2), NONE;
}

/// What the asynchronous opcodes add to the name of the one they wrap, as in `dot-start`.
const ASYNC_SUFFIXES: [(Opcode, &str); 3] =
    [(Opcode::AsyncStart, "-start"), (Opcode::AsyncUpdate, "-update"), (Opcode::AsyncDone, "-done")];

impl Opcode {
    /// Whether XLA has dropped it since 2018, with nothing in its place.
    pub fn is_obsolete(self) -> bool {
        matches!(self, Self::Domain | Self::Trace | Self::TupleSelect)
    }

    /// Whether XLA's parser gives it the shape that it must have, whatever is written.
    pub(crate) fn overrides_its_shape(self) -> bool {
        use Opcode::*;
        matches!(self, AddDependency | AfterAll | Infeed | Outfeed | Recv | RecvDone | Send | SendDone)
    }

    pub(crate) fn async_suffix(self) -> Option<&'static str> {
        ASYNC_SUFFIXES.iter().find(|(opcode, _)| *opcode == self).map(|(_, suffix)| *suffix)
    }

    /// Whether its name with `-start` means an `async-start` of it. `copy-start` is an opcode of its own.
    pub(crate) fn has_async_spelling(self) -> bool {
        use Opcode::*;
        !matches!(self, AllGather | AllReduce | CollectivePermute | Copy | Send | Recv | Constant)
            && self.async_suffix().is_none()
    }

    /// Whether it begins something that a later instruction must end.
    pub(crate) fn is_pending(self) -> bool {
        use Opcode::*;
        matches!(self, AllGatherStart | AllReduceStart | CollectivePermuteStart | CopyStart)
            || matches!(self, AsyncStart | AsyncUpdate | Send | Recv)
    }

    /// The opcode that ends this one, for those that are asynchronous by themselves.
    pub(crate) fn done(self) -> Option<Self> {
        match self {
            Self::AllGatherStart => Some(Self::AllGatherDone),
            Self::AllReduceStart => Some(Self::AllReduceDone),
            Self::CollectivePermuteStart => Some(Self::CollectivePermuteDone),
            Self::CopyStart => Some(Self::CopyDone),
            _ => None,
        }
    }
}

/// An opcode as it is written: `dot-start` is an `async-start` that wraps a `dot`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Operation {
    pub opcode: Opcode,
    pub wrapped: Option<Opcode>,
}

impl Operation {
    pub fn from_name(name: &str) -> Option<Self> {
        if let Some(opcode) = Opcode::from_name(name) {
            return Some(opcode.into());
        }
        ASYNC_SUFFIXES.iter().find_map(|&(opcode, suffix)| {
            let wrapped = Opcode::from_name(name.strip_suffix(suffix)?)?;
            wrapped.has_async_spelling().then_some(Self { opcode, wrapped: Some(wrapped) })
        })
    }
}

impl From<Opcode> for Operation {
    fn from(opcode: Opcode) -> Self {
        Self { opcode, wrapped: None }
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // There is no `copy-update`.
        let is_spelled =
            |wrapped: &Opcode| self.opcode != Opcode::AsyncUpdate || wrapped.has_async_spelling();
        match self.wrapped.filter(is_spelled).zip(self.opcode.async_suffix()) {
            Some((wrapped, suffix)) => write!(f, "{wrapped}{suffix}"),
            None => self.opcode.fmt(f),
        }
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
