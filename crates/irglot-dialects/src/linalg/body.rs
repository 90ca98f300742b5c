//! The regions that the custom syntax hides.

use std::cmp::Ordering;

use irglot_ir::{Attr, BlockId, RegionId, Type, ValueId};
use irglot_mlir::{Parser, Result};
use irglot_syntax::{Float, FloatFormat, Span};

use super::named::Computation;

/// A value in a hidden region.
#[derive(Clone, Copy)]
pub(super) struct Scalar<'c> {
    id: ValueId,
    ty: Type<'c>,
}

/// A hidden region under construction.
pub(super) struct Body<'p, 'c> {
    parser: &'p mut Parser<'c>,
    span: Span,
    region: RegionId,
    block: BlockId,
    pub arguments: Vec<Scalar<'c>>,
}

impl<'p, 'c> Body<'p, 'c> {
    /// Its ops and its errors will stand at `span`.
    pub fn new(parser: &'p mut Parser<'c>, span: Span, types: &[Type<'c>]) -> Self {
        let (region, block, arguments) = parser.hidden_region(types);
        let arguments = arguments.into_iter().zip(types).map(|(id, &ty)| Scalar { id, ty }).collect();
        Self { parser, span, region, block, arguments }
    }

    /// Adds an op with one result.
    pub fn add_with<'n>(
        &mut self,
        name: &str,
        operands: &[Scalar<'c>],
        attributes: impl IntoIterator<Item = (&'n str, Attr<'c>)>,
        ty: Type<'c>,
    ) -> Result<Scalar<'c>> {
        let result = self.parser.build_with(self.block, name, self.span, |state| {
            operands.iter().for_each(|operand| state.add_operand(operand.id, operand.ty));
            attributes.into_iter().for_each(|(name, value)| state.attributes.set(name, value));
            state.results.push(ty);
        })?;
        Ok(Scalar { id: result.expect("the op was given a result"), ty })
    }

    fn add(&mut self, name: &str, operands: &[Scalar<'c>], ty: Type<'c>) -> Result<Scalar<'c>> {
        self.add_with(name, operands, [], ty)
    }

    /// Ends the region by yielding `value`.
    pub fn finish(self, value: Scalar<'c>) -> Result<RegionId> {
        self.parser
            .build_with(self.block, "linalg.yield", self.span, |end| end.add_operand(value.id, value.ty))?;
        Ok(self.region)
    }

    fn float(&mut self, format: FloatFormat, value: f64) -> Result<Scalar<'c>> {
        let context = self.parser.context();
        let value = context.float_attr(Float::from_f64(format, value));
        self.add_with("arith.constant", &[], [("value", value)], context.float_type(format))
    }

    fn integer(&mut self, value: i64, ty: Type<'c>) -> Result<Scalar<'c>> {
        let context = self.parser.context();
        let attributes = [("value", context.i64_attr(value))];
        let constant = self.add_with("arith.constant", &[], attributes, context.integer_type(64))?;
        self.convert(constant, ty, false)
    }

    /// A value for which there is no conversion stays as it is.
    fn convert(&mut self, value: Scalar<'c>, to: Type<'c>, is_unsigned: bool) -> Result<Scalar<'c>> {
        let from = value.ty;
        if let Some(part) = to.as_complex().filter(|_| from != to) {
            return self.convert_to_complex(value, to, part, is_unsigned);
        }
        let by_sign = |signed, unsigned| if is_unsigned { unsigned } else { signed };
        let name = match to.bit_width().cmp(&from.bit_width()) {
            _ if from.is_index() && to.is_integer() => "arith.index_cast",
            _ if from.is_float() && to.is_integer() => by_sign("arith.fptosi", "arith.fptoui"),
            _ if from.is_integer() && to.is_float() => by_sign("arith.sitofp", "arith.uitofp"),
            Ordering::Greater if from.is_integer() && to.is_integer() => {
                by_sign("arith.extsi", "arith.extui")
            }
            Ordering::Less if from.is_integer() && to.is_integer() => "arith.trunci",
            Ordering::Greater if from.is_float() && to.is_float() => "arith.extf",
            Ordering::Less if from.is_float() && to.is_float() => "arith.truncf",
            _ => return Ok(value),
        };
        self.add(name, &[value], to)
    }

    fn convert_to_complex(
        &mut self,
        value: Scalar<'c>,
        to: Type<'c>,
        part: Type<'c>,
        is_unsigned: bool,
    ) -> Result<Scalar<'c>> {
        let Some(format) = part.as_float() else { return Ok(value) };
        let parts = if let Some(old) = value.ty.as_complex().filter(|it| it.is_float()) {
            let real = self.add("complex.re", &[value], old)?;
            let imaginary = self.add("complex.im", &[value], old)?;
            [self.convert(real, part, false)?, self.convert(imaginary, part, false)?]
        } else if value.ty.is_float() || value.ty.is_integer() {
            [self.convert(value, part, is_unsigned)?, self.float(format, 0.0)?]
        } else {
            return Ok(value);
        };
        self.add("complex.create", &parts, to)
    }

    fn apply(&mut self, function: &str, operands: &[Scalar<'c>]) -> Result<Scalar<'c>> {
        match *operands {
            [value] => self.unary(function, value),
            [left, right] => self.binary(function, left, right),
            [_, chosen, _] => self.add("arith.select", operands, chosen.ty),
            _ => self.unsupported(function, operands),
        }
    }

    fn unsupported(&self, function: &str, operands: &[Scalar<'c>]) -> Result<Scalar<'c>> {
        if let Some(&unknown) = operands.iter().find(|it| it.ty.is_unknown() && !self.parser.is_strict()) {
            return Ok(unknown);
        }
        let types: Vec<_> = operands.iter().map(|it| self.parser.show_type(it.ty)).collect();
        Err(self.parser.error(self.span, format!("cannot compute `{function}` of {}", types.join(" and "))))
    }

    fn unary(&mut self, function: &str, value: Scalar<'c>) -> Result<Scalar<'c>> {
        let Some(format) = value.ty.as_float() else { return self.unsupported(function, &[value]) };
        match function {
            "abs" => self.add("math.absf", &[value], value.ty),
            "negf" => self.add("arith.negf", &[value], value.ty),
            "square" => self.binary("mul", value, value),
            "reciprocal" => {
                let one = self.float(format, 1.0)?;
                self.binary("div", one, value)
            }
            _ => self.add(&format!("math.{function}"), &[value], value.ty),
        }
    }

    fn binary(&mut self, function: &str, left: Scalar<'c>, right: Scalar<'c>) -> Result<Scalar<'c>> {
        let both = |test: fn(Type<'c>) -> bool| test(left.ty) && test(right.ty);
        let (is_float, is_integer) = (both(Type::is_float), both(Type::is_integer));
        let is_complex = both(|ty| ty.as_complex().is_some());
        let is_boolean = is_integer && both(|ty| ty.bit_width() == Some(1));
        let name = match function.strip_suffix("_signed").unwrap_or(function) {
            "add" if is_complex => "complex.add",
            "sub" if is_complex => "complex.sub",
            "mul" if is_complex => "complex.mul",
            "div" if is_complex => "complex.div",
            "add" if is_float => "arith.addf",
            "sub" if is_float => "arith.subf",
            "mul" if is_float => "arith.mulf",
            "div" if is_float => "arith.divf",
            "max" if is_float => "arith.maximumf",
            "min" if is_float => "arith.minimumf",
            "powf" if is_float => "math.powf",
            "add" if is_boolean => "arith.ori",
            "mul" if is_boolean => "arith.andi",
            "max" if is_integer => "arith.maxsi",
            "min" if is_integer => "arith.minsi",
            _ if is_boolean || !is_integer => return self.unsupported(function, &[left, right]),
            "add" => "arith.addi",
            "sub" => "arith.subi",
            "mul" => "arith.muli",
            "div" => "arith.divsi",
            "div_unsigned" => "arith.divui",
            "max_unsigned" => "arith.maxui",
            "min_unsigned" => "arith.minui",
            _ => return self.unsupported(function, &[left, right]),
        };
        self.add(name, &[left, right], left.ty)
    }

    /// Builds the whole region. It must have an argument for each input of the computation, and one more.
    pub fn compute(mut self, computation: Computation<'_>, is_unsigned: bool) -> Result<RegionId> {
        let arguments = std::mem::take(&mut self.arguments);
        let (inputs, output) =
            (&arguments[..computation.input_count()], arguments[computation.input_count()]);
        let value = match computation {
            Computation::Convert => self.convert(inputs[0], output.ty, is_unsigned)?,
            Computation::Apply(function) => self.apply(function, inputs)?,
            Computation::MultiplyAdd | Computation::QuantizedMultiplyAdd => {
                let left = self.factor(inputs[0], inputs.get(2), output.ty, is_unsigned)?;
                let right = self.factor(inputs[1], inputs.get(3), output.ty, is_unsigned)?;
                let product = self.binary("mul", left, right)?;
                self.binary("add", output, product)?
            }
            Computation::Pool(function) => {
                let value = self.convert(inputs[0], output.ty, function.ends_with("_unsigned"))?;
                self.binary(function, output, value)?
            }
            Computation::Random => {
                let value = self.random(inputs[0], inputs[1], inputs[2])?;
                self.convert(value, output.ty, false)?
            }
        };
        self.finish(value)
    }

    /// Likewise for a function of all inputs, which are first converted to the type of the output.
    pub fn convert_and_apply(mut self, function: &str, is_unsigned: bool) -> Result<RegionId> {
        let mut inputs = std::mem::take(&mut self.arguments);
        let Some(output) = inputs.pop() else { return Ok(self.region) };
        for input in &mut inputs {
            *input = self.convert(*input, output.ty, is_unsigned)?;
        }
        let value = self.apply(function, &inputs)?;
        self.finish(value)
    }

    fn factor(
        &mut self,
        value: Scalar<'c>,
        zero_point: Option<&Scalar<'c>>,
        ty: Type<'c>,
        is_unsigned: bool,
    ) -> Result<Scalar<'c>> {
        let value = self.convert(value, ty, is_unsigned)?;
        let Some(&zero_point) = zero_point else { return Ok(value) };
        let zero_point = self.convert(zero_point, ty, is_unsigned)?;
        self.binary("sub", value, zero_point)
    }

    /// A linear congruential generator, stepped once for the row and once for the column.
    fn random(&mut self, low: Scalar<'c>, high: Scalar<'c>, seed: Scalar<'c>) -> Result<Scalar<'c>> {
        let context = self.parser.context();
        let (word, double) = (context.integer_type(32), context.float_type(FloatFormat::F64));
        let offset = self.integer(i32::MAX.into(), double)?;
        let mut position = |axis| {
            let attributes = [("dim", context.i64_attr(axis))];
            let index = self.add_with("linalg.index", &[], attributes, context.index_type())?;
            self.convert(index, word, false)
        };
        let (column, row) = (position(1)?, position(0)?);
        let mut state = seed;
        for index in [row, column] {
            state = self.binary("add", index, state)?;
            for (function, constant) in [("mul", 1_103_515_245), ("add", 12_345)] {
                let constant = self.integer(constant, word)?;
                state = self.binary(function, state, constant)?;
            }
        }
        let drawn = self.convert(state, double, false)?;
        let drawn = self.binary("add", offset, drawn)?;
        let range = self.binary("sub", high, low)?;
        let unit = self.float(FloatFormat::F64, 2.328_306_4e-10)?;
        let scale = self.binary("mul", range, unit)?;
        let scaled = self.binary("mul", drawn, scale)?;
        self.binary("add", scaled, low)
    }
}
