//! The closed sets of words: opcodes, conditions, flags, operators and functions.

macro_rules! keywords {
    ($($(#[$doc:meta])* $set:ident { $($variant:ident = $word:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $set { $($variant,)* }

        impl $set {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }
    )*};
}

keywords! {
    /// Two integers to an integer, all of one type.
    BinaryOp {
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        SDiv = "sdiv",
        UDiv = "udiv",
        SRem = "srem",
        URem = "urem",
        Shl = "shl",
        LShr = "lshr",
        AShr = "ashr",
        And = "and",
        Or = "or",
        Xor = "xor",
        SAddSat = "sadd_sat",
        UAddSat = "uadd_sat",
        SSubSat = "ssub_sat",
        USubSat = "usub_sat",
        SShlSat = "sshl_sat",
        UShlSat = "ushl_sat",
        SMin = "smin",
        SMax = "smax",
        UMin = "umin",
        UMax = "umax",
    }
    /// Two integers to the wrapped result and an overflow bit.
    OverflowOp {
        SAdd = "sadd_overflow",
        UAdd = "uadd_overflow",
        SSub = "ssub_overflow",
        USub = "usub_overflow",
        SMul = "smul_overflow",
        UMul = "umul_overflow",
    }
    /// An integer, and a bit that makes its edge case poison.
    EdgeOp {
        Abs = "abs",
        Ctlz = "ctlz",
        Cttz = "cttz",
    }
    UnaryOp {
        BitReverse = "bitreverse",
        BSwap = "bswap",
        Ctpop = "ctpop",
        Ffs = "ffs",
    }
    FunnelOp {
        Left = "fshl",
        Right = "fshr",
    }
    /// Two integers and a scale.
    FixedPointOp {
        SMul = "smul_fix",
        UMul = "umul_fix",
        SMulSat = "smul_fix_sat",
        UMulSat = "umul_fix_sat",
    }
    ThreeWayOp {
        Signed = "scmp",
        Unsigned = "ucmp",
    }
    /// Floats to a float, all of one type.
    FloatOp {
        Neg = "fneg",
        Abs = "fabs",
        Add = "fadd",
        Sub = "fsub",
        Mul = "fmul",
        Div = "fdiv",
        Rem = "frem",
        Min = "fmin",
        Max = "fmax",
        Minimum = "fminimum",
        Maximum = "fmaximum",
        MinimumNum = "fminimumnum",
        MaximumNum = "fmaximumnum",
        MulAdd = "fma",
    }
    CastOp {
        Bitcast = "bitcast",
        SExt = "sext",
        ZExt = "zext",
        Trunc = "trunc",
        ZExtOrTrunc = "ZExtOrTrunc",
        PtrToInt = "ptrtoint",
        SIToFP = "sitofp",
        UIToFP = "uitofp",
        FPToSI = "fptosi",
        FPToUI = "fptoui",
        FPExt = "fpext",
        FPTrunc = "fptrunc",
    }
    ReduceOp {
        Add = "reduce_add",
        Mul = "reduce_mul",
        And = "reduce_and",
        Or = "reduce_or",
        Xor = "reduce_xor",
        SMin = "reduce_smin",
        SMax = "reduce_smax",
        UMin = "reduce_umin",
        UMax = "reduce_umax",
    }
    FloatReduceOp {
        Min = "reduce_fmin",
        Max = "reduce_fmax",
        Minimum = "reduce_fminimum",
        Maximum = "reduce_fmaximum",
    }
    IntCondition {
        Eq = "eq",
        Ne = "ne",
        Slt = "slt",
        Sle = "sle",
        Sgt = "sgt",
        Sge = "sge",
        Ult = "ult",
        Ule = "ule",
        Ugt = "ugt",
        Uge = "uge",
    }
    /// In LLVM's order, where the bits of the index stand for equal, greater, less and unordered.
    FloatCondition {
        False = "false",
        Oeq = "oeq",
        Ogt = "ogt",
        Oge = "oge",
        Olt = "olt",
        Ole = "ole",
        One = "one",
        Ord = "ord",
        Uno = "uno",
        Ueq = "ueq",
        Ugt = "ugt",
        Uge = "uge",
        Ult = "ult",
        Ule = "ule",
        Une = "une",
        True = "true",
    }
    Flag {
        Nsw = "nsw",
        Nuw = "nuw",
        Exact = "exact",
        Disjoint = "disjoint",
        NNeg = "nneg",
        SameSign = "samesign",
        NNan = "nnan",
        NInf = "ninf",
        Nsz = "nsz",
        NoReturn = "noreturn",
        WillReturn = "willreturn",
    }
    /// What a call may do to memory.
    Memory {
        None = "none",
        Read = "read",
        Write = "write",
        ReadWrite = "readwrite",
    }
    FloatType {
        Half = "half",
        BFloat = "bfloat",
        Float = "float",
        Double = "double",
        Quad = "fp128",
    }
    /// The prefix operators of constant expressions and preconditions.
    Prefix {
        Neg = "-",
        Complement = "~",
        Not = "!",
    }
    /// The infix operators of constant expressions and preconditions.
    Infix {
        LogicalOr = "||",
        LogicalAnd = "&&",
        Eq = "==",
        Ne = "!=",
        Slt = "<",
        Sle = "<=",
        Sgt = ">",
        Sge = ">=",
        Ult = "u<",
        Ule = "u<=",
        Ugt = "u>",
        Uge = "u>=",
        Or = "|",
        Xor = "^",
        And = "&",
        Shl = "<<",
        AShr = ">>",
        LShr = "u>>",
        Add = "+",
        Sub = "-",
        Mul = "*",
        SDiv = "/",
        UDiv = "/u",
        SRem = "%",
        URem = "%u",
    }
    /// The functions of constant expressions.
    Function {
        Abs = "abs",
        Log2 = "log2",
        Width = "width",
        SMin = "min",
        SMax = "max",
        UMin = "umin",
        UMax = "umax",
        LShr = "lshr",
        AShr = "ashr",
        SExt = "sext",
        ZExt = "zext",
        Trunc = "trunc",
        LeadingZeros = "countLeadingZeros",
        TrailingZeros = "countTrailingZeros",
        SignBits = "ComputeNumSignBits",
        KnownZeros = "computeKnownZeroBits",
        KnownOnes = "computeKnownOneBits",
    }
    /// The predicates of preconditions.
    Predicate {
        IsPowerOf2 = "isPowerOf2",
        IsPowerOf2OrZero = "isPowerOf2OrZero",
        IsShiftedMask = "isShiftedMask",
        IsSignBit = "isSignBit",
        HasOneUse = "hasOneUse",
        MaskedValueIsZero = "MaskedValueIsZero",
        SignedAddFits = "WillNotOverflowSignedAdd",
        UnsignedAddFits = "WillNotOverflowUnsignedAdd",
        SignedSubFits = "WillNotOverflowSignedSub",
        UnsignedSubFits = "WillNotOverflowUnsignedSub",
        SignedMulFits = "WillNotOverflowSignedMul",
        UnsignedMulFits = "WillNotOverflowUnsignedMul",
        SignedShlFits = "WillNotOverflowSignedShl",
        UnsignedShlFits = "WillNotOverflowUnsignedShl",
    }
}

/// A set of [`Flag`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(u16);

impl Flags {
    pub fn has(self, flag: Flag) -> bool {
        self.0 & 1 << flag as u16 != 0
    }

    pub fn with(self, flag: Flag) -> Self {
        Self(self.0 | 1 << flag as u16)
    }

    pub fn iter(self) -> impl Iterator<Item = Flag> {
        Flag::ALL.iter().copied().filter(move |&flag| self.has(flag))
    }
}

impl Memory {
    pub fn reads(self) -> bool {
        matches!(self, Memory::Read | Memory::ReadWrite)
    }

    pub fn writes(self) -> bool {
        matches!(self, Memory::Write | Memory::ReadWrite)
    }
}

impl FloatType {
    /// What an omitted float type ranges over.
    pub const INFERRED: [Self; 4] = [Self::Half, Self::Float, Self::Double, Self::Quad];

    pub fn exponent_bits(self) -> u32 {
        match self {
            Self::Half => 5,
            Self::BFloat | Self::Float => 8,
            Self::Double => 11,
            Self::Quad => 15,
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::Quad => 128,
        }
    }

    pub fn fraction_bits(self) -> u32 {
        self.width() - self.exponent_bits() - 1
    }

    pub fn bias(self) -> u32 {
        (1 << (self.exponent_bits() - 1)) - 1
    }
}

impl Infix {
    /// The loosest operator that makes a number.
    pub const ARITHMETIC: u8 = 4;

    /// As in C, except that comparisons bind more loosely than the bitwise operators.
    pub fn precedence(self) -> u8 {
        match self {
            Self::LogicalOr => 1,
            Self::LogicalAnd => 2,
            Self::Eq | Self::Ne | Self::Slt | Self::Sle | Self::Sgt | Self::Sge => 3,
            Self::Ult | Self::Ule | Self::Ugt | Self::Uge => 3,
            Self::Or => 4,
            Self::Xor => 5,
            Self::And => 6,
            Self::Shl | Self::AShr | Self::LShr => 7,
            Self::Add | Self::Sub => 8,
            Self::Mul | Self::SDiv | Self::UDiv | Self::SRem | Self::URem => 9,
        }
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::LogicalOr | Self::LogicalAnd)
    }

    pub fn condition(self) -> Option<IntCondition> {
        Some(match self {
            Self::Eq => IntCondition::Eq,
            Self::Ne => IntCondition::Ne,
            Self::Slt => IntCondition::Slt,
            Self::Sle => IntCondition::Sle,
            Self::Sgt => IntCondition::Sgt,
            Self::Sge => IntCondition::Sge,
            Self::Ult => IntCondition::Ult,
            Self::Ule => IntCondition::Ule,
            Self::Ugt => IntCondition::Ugt,
            Self::Uge => IntCondition::Uge,
            _ => return None,
        })
    }
}

impl Function {
    pub fn arity(self) -> usize {
        match self {
            Self::SMin | Self::SMax | Self::UMin | Self::UMax | Self::LShr | Self::AShr => 2,
            _ => 1,
        }
    }

    /// Whether a compiler can evaluate it on a value that is only known at run time.
    pub fn takes_registers(self) -> bool {
        matches!(self, Self::Width | Self::SignBits | Self::KnownZeros | Self::KnownOnes)
    }
}

impl Predicate {
    pub fn arity(self) -> usize {
        match self {
            Self::IsPowerOf2
            | Self::IsPowerOf2OrZero
            | Self::IsShiftedMask
            | Self::IsSignBit
            | Self::HasOneUse => 1,
            _ => 2,
        }
    }
}
