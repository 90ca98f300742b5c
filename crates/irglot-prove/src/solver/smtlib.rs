//! Terms as SMT-LIB, and models back. Names are generated, so no text of the user's reaches a solver.

use std::fmt::Write;

use num_bigint::BigUint;

use crate::program::FloatType;
use crate::term::{Bits, FloatOp, Model, Op, Term, Terms};

/// A question for a solver: do the free variables have values that make `formula` true for all of `universal`?
pub(crate) struct Query<'a> {
    terms: &'a Terms,
    formula: Term,
    universal: &'a [Term],
    /// The subterms that are not constant. Each is named by its place, so that like formulas have one script.
    named: Vec<Term>,
}

impl<'a> Query<'a> {
    pub fn new(terms: &'a Terms, formula: Term, universal: &'a [Term]) -> Self {
        let mut named = terms.subterms(&[&[formula], universal].concat());
        named.retain(|&term| terms.as_constant(term).is_none());
        Self { terms, formula, universal, named }
    }

    pub fn free_variables(&self) -> Vec<Term> {
        let mut variables = self.terms.variables(&[self.formula]);
        variables.retain(|variable| !self.universal.contains(variable));
        variables
    }

    /// The script, up to its `check-sat`.
    pub fn script(&self) -> String {
        let subterms = self.terms.subterms(&[self.formula]);
        let is_float = |term: Term| matches!(self.terms.node(term).op, Op::Float(..));
        let floats: Vec<Term> = subterms.iter().copied().filter(|&term| is_float(term)).collect();
        let logic = match (self.universal.is_empty(), floats.is_empty()) {
            (true, true) => "QF_BV",
            (true, false) => "QF_BVFP",
            (false, true) => "BV",
            (false, false) => "ALL",
        };
        let mut script = format!("(set-logic {logic})\n");
        for variable in self.free_variables() {
            _ = writeln!(script, "(declare-const {} {})", self.name(variable), self.sort(variable));
        }

        // SMT-LIB cannot take the bits of a float, so each float result is a variable with a constraint.
        let mut open = 1;
        if self.universal.is_empty() {
            for &result in &floats {
                _ = writeln!(script, "(declare-const {} {})", self.name(result), self.sort(result));
            }
            script += "(assert\n";
        } else {
            script += "(assert (forall (";
            for &variable in self.universal.iter().chain(&floats) {
                _ = write!(script, "({} {})", self.name(variable), self.sort(variable));
            }
            script += ")\n";
            open += 1;
        }
        for &term in &subterms {
            if let Some(definition) = self.definition(term) {
                _ = writeln!(script, "(let (({} {definition}))", self.name(term));
                open += 1;
            }
        }
        let body = self.name(self.formula);
        if floats.is_empty() {
            script += &body;
        } else {
            let constraints: Vec<String> =
                floats.iter().filter_map(|&result| self.float_constraint(result)).collect();
            let connective = if self.universal.is_empty() { "and" } else { "=>" };
            _ = write!(script, "({connective} (and true\n{})\n{body})", constraints.join("\n"));
        }
        script + &")".repeat(open) + "\n(check-sat)\n"
    }

    pub fn value_request(&self) -> String {
        let names: Vec<String> =
            self.free_variables().into_iter().map(|variable| self.name(variable)).collect();
        format!("(get-value ({}))\n", names.join(" "))
    }

    /// Reads the answer to [`Self::value_request`].
    pub fn parse_model(&self, answer: &str) -> Option<Model> {
        let mut words = answer.split(['(', ')', ' ', '\t', '\r', '\n']).filter(|word| !word.is_empty());
        let mut model = Model::default();
        for variable in self.free_variables() {
            if words.next()? != self.name(variable) {
                return None;
            }
            let value = match words.next()? {
                "true" => BigUint::from(1u8),
                "false" => BigUint::ZERO,
                "_" => {
                    let (digits, _width) = (words.next()?, words.next()?);
                    BigUint::parse_bytes(digits.strip_prefix("bv")?.as_bytes(), 10)?
                }
                word => match word.strip_prefix("#x") {
                    Some(digits) => BigUint::parse_bytes(digits.as_bytes(), 16)?,
                    None => BigUint::parse_bytes(word.strip_prefix("#b")?.as_bytes(), 2)?,
                },
            };
            model.insert(variable, Bits::from_unsigned(self.terms.width(variable), value));
        }
        Some(model)
    }

    fn sort(&self, term: Term) -> String {
        match self.terms.width(term) {
            1 => "Bool".to_owned(),
            width => format!("(_ BitVec {width})"),
        }
    }

    fn name(&self, term: Term) -> String {
        match self.terms.as_constant(term) {
            Some(bits) if bits.width() == 1 => (!bits.is_zero()).to_string(),
            Some(bits) => format!("(_ bv{} {})", bits.unsigned(), bits.width()),
            None => format!("t{}", self.named.partition_point(|&other| other < term)),
        }
    }

    /// The term as a bit vector, even if it is a single bit.
    fn vector(&self, term: Term) -> String {
        if self.terms.width(term) == 1 {
            format!("(ite {} #b1 #b0)", self.name(term))
        } else {
            self.name(term)
        }
    }

    fn definition(&self, term: Term) -> Option<String> {
        let node = self.terms.node(term);
        let arguments = node.arguments();
        let is_boolean = node.width == 1;
        let function = match node.op {
            Op::Constant(_) | Op::Variable | Op::Float(..) => return None,
            Op::Not if is_boolean => "not",
            Op::And if is_boolean => "and",
            Op::Or if is_boolean => "or",
            Op::Xor if is_boolean => "xor",
            Op::Not => "bvnot",
            Op::Neg => "bvneg",
            Op::And => "bvand",
            Op::Or => "bvor",
            Op::Xor => "bvxor",
            Op::Add => "bvadd",
            Op::Mul => "bvmul",
            Op::UDiv => "bvudiv",
            Op::URem => "bvurem",
            Op::Shl => "bvshl",
            Op::LShr => "bvlshr",
            Op::AShr => "bvashr",
            Op::Eq => "=",
            Op::ULt => "bvult",
            Op::SLt => "bvslt",
            Op::Ite => "ite",
            Op::Concat => {
                return Some(format!("(concat {} {})", self.vector(arguments[0]), self.vector(arguments[1])));
            }
            Op::SignExtend => {
                let added = node.width - self.terms.width(arguments[0]);
                return Some(format!("((_ sign_extend {added}) {})", self.vector(arguments[0])));
            }
            Op::Extract(lowest) => {
                let slice =
                    format!("((_ extract {} {lowest}) {})", lowest + node.width - 1, self.name(arguments[0]));
                return Some(if is_boolean { format!("(= {slice} #b1)") } else { slice });
            }
        };
        let names: Vec<String> = arguments.iter().map(|&argument| self.name(argument)).collect();
        Some(format!("({function} {})", names.join(" ")))
    }

    /// Ties the variable that stands for a float operation to its result.
    fn float_constraint(&self, result: Term) -> Option<String> {
        let node = self.terms.node(result);
        let Op::Float(op, format) = node.op else { return None };
        let indices =
            |format: FloatType| format!("{} {}", format.exponent_bits(), format.fraction_bits() + 1);
        let float = |format, term| format!("((_ to_fp {}) {})", indices(format), self.name(term));
        let arguments = node.arguments();
        let operands =
            || arguments.iter().map(|&argument| float(format, argument)).collect::<Vec<_>>().join(" ");
        let value = match op {
            FloatOp::Add => format!("(fp.add RNE {})", operands()),
            FloatOp::Mul => format!("(fp.mul RNE {})", operands()),
            FloatOp::Div => format!("(fp.div RNE {})", operands()),
            FloatOp::Remainder => format!("(fp.rem {})", operands()),
            FloatOp::MulAdd => format!("(fp.fma RNE {})", operands()),
            FloatOp::Sqrt => format!("(fp.sqrt RNE {})", operands()),
            FloatOp::Convert(from) => {
                format!("((_ to_fp {}) RNE {})", indices(format), float(from, arguments[0]))
            }
            FloatOp::FromUnsigned => {
                format!("((_ to_fp_unsigned {}) RNE {})", indices(format), self.vector(arguments[0]))
            }
        };
        let nan = format!("#b0{}{}", "1".repeat(format.exponent_bits() as usize + 1), {
            "0".repeat(format.fraction_bits() as usize - 1)
        });
        let (name, read) = (self.name(result), float(format, result));
        Some(format!("(= {read} {value}) (=> (fp.isNaN {read}) (= {name} {nan}))"))
    }
}
