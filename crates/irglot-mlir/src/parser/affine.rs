//! Affine maps, integer sets, and affine expressions over values.

use foldhash::HashMap;
use irglot_ir::{AffineExpr, AffineMap, AffineOp, Constraint, IntegerSet};
use irglot_syntax::{Diagnostic, Span, limits};
use smallvec::SmallVec;

use super::attributes::attr_error;
use super::shortcuts::Event;
use super::{Operand, Parser};
use crate::{Result, codes};

/// A name, with the number of a value's result.
type Name<'c> = (&'c str, u32);

const SEARCHED: usize = 8;

/// What the names in an expression stand for.
#[derive(Default)]
pub(super) struct Inputs<'c> {
    /// The first few names are searched, which is quicker than hashing.
    first: SmallVec<[(Name<'c>, AffineExpr); SEARCHED]>,
    later: HashMap<Name<'c>, AffineExpr>,
    dimension_count: usize,
    symbol_count: usize,
    /// The values used as dimensions and as symbols, where values are the names.
    values: Option<(Vec<Operand>, Vec<Operand>)>,
}

impl<'c> Inputs<'c> {
    fn of_values() -> Self {
        Self { values: Some(Default::default()), ..Self::default() }
    }

    pub fn into_map(self, results: Vec<AffineExpr>) -> AffineMap {
        AffineMap::new(self.dimension_count, self.symbol_count, results)
    }

    fn add(&mut self, name: Name<'c>, is_symbol: bool) -> AffineExpr {
        let count = if is_symbol { &mut self.symbol_count } else { &mut self.dimension_count };
        let expr = if is_symbol { AffineExpr::symbol(*count) } else { AffineExpr::dimension(*count) };
        *count += 1;
        self.insert(name, expr.clone());
        expr
    }

    fn insert(&mut self, name: Name<'c>, expr: AffineExpr) {
        if self.first.len() < SEARCHED {
            self.first.push((name, expr))
        } else {
            _ = self.later.insert(name, expr)
        }
    }

    fn get(&self, name: Name<'c>) -> Option<&AffineExpr> {
        self.later
            .get(&name)
            .or_else(|| self.first.iter().rfind(|(own, _)| *own == name).map(|(_, expr)| expr))
    }

    fn names(&self) -> impl Iterator<Item = &'c str> {
        self.first.iter().map(|(name, _)| name).chain(self.later.keys()).map(|&(text, _)| text)
    }
}

impl<'c> Parser<'c> {
    /// affine-map ::= inputs `->` `(` (expression (`,` expression)*)? `)`
    pub fn affine_map(&mut self) -> Result<AffineMap> {
        let mut inputs = self.affine_inputs()?;
        self.expect("->")?;
        let results = self.list("(", ")", |parser| parser.affine_sum(&mut inputs))?;
        Ok(inputs.into_map(results))
    }

    /// integer-set ::= inputs `:` `(` (constraint (`,` constraint)*)? `)`
    pub fn integer_set(&mut self) -> Result<IntegerSet> {
        let mut inputs = self.affine_inputs()?;
        self.expect(":")?;
        let constraints = self.list("(", ")", |parser| parser.affine_constraint(&mut inputs))?;
        Ok(IntegerSet::new(inputs.dimension_count, inputs.symbol_count, constraints))
    }

    /// Reads a list such as `[%i + 1, symbol(%n)]`. Gives its map, and the values: dimensions first.
    pub fn affine_map_of_values(&mut self, open: &str, close: &str) -> Result<(AffineMap, Vec<Operand>)> {
        let mut inputs = Inputs::of_values();
        let results = self.list(open, close, |parser| parser.affine_sum(&mut inputs))?;
        let (mut values, symbols) = inputs.values.take().unwrap_or_default();
        values.extend(symbols);
        Ok((inputs.into_map(results), values))
    }

    /// Reads an expression such as `%i + symbol(%n)`. Gives it with its dimensions and its symbols.
    pub fn affine_expr_of_values(&mut self) -> Result<(AffineExpr, Vec<Operand>, Vec<Operand>)> {
        let mut inputs = Inputs::of_values();
        let expr = self.affine_sum(&mut inputs)?;
        let (dimensions, symbols) = inputs.values.unwrap_or_default();
        Ok((expr, dimensions, symbols))
    }

    /// Reads an expression in which each of `names` stands for the expression beside it.
    pub fn affine_expr(&mut self, names: &[(&'c str, AffineExpr)]) -> Result<AffineExpr> {
        let mut inputs = Inputs::default();
        names.iter().for_each(|(name, expr)| inputs.insert((name, 0), expr.clone()));
        self.affine_sum(&mut inputs)
    }

    /// inputs ::= `(` names? `)` (`[` names? `]`)?
    pub(super) fn affine_inputs(&mut self) -> Result<Inputs<'c>> {
        let mut inputs = Inputs::default();
        let mut declare = |parser: &mut Self, is_symbol| {
            let span = parser.token_span();
            let is_name = |word: &&str| !parser.config.is_of_2018 || super::v2018::is_identifier(word);
            let name = parser.peek_keyword().filter(is_name).ok_or_else(|| parser.expected("a name"))?;
            parser.take(name.len());
            if inputs.get((name, 0)).is_some() {
                return Err(Diagnostic::syntax(
                    codes::REDEFINED,
                    span,
                    format!("`{name}` is declared twice"),
                ));
            }
            Ok(inputs.add((name, 0), is_symbol))
        };
        self.list("(", ")", |parser| declare(parser, false))?;
        self.optional_list("[", "]", |parser| declare(parser, true))?;
        Ok(inputs)
    }

    /// constraint ::= expression (`>=` | `<=` | `==`) expression
    fn affine_constraint(&mut self, inputs: &mut Inputs<'c>) -> Result<Constraint> {
        let left = self.affine_sum(inputs)?;
        let relation = self.peek();
        if !matches!(relation, b'>' | b'<' | b'=') {
            return Err(self.expected("`>=`, `<=` or `==`"));
        }
        self.take(1);
        self.expect("=")?;
        let right = self.affine_sum(inputs)?;
        Ok(match relation {
            b'>' => Constraint::NonNegative(left - right),
            b'<' => Constraint::NonNegative(right - left),
            _ => Constraint::Zero(left - right),
        })
    }

    /// expression ::= product ((`+` | `-`) product)*
    pub(super) fn affine_sum(&mut self, inputs: &mut Inputs<'c>) -> Result<AffineExpr> {
        let start = self.offset();
        let mut sum = self.affine_product(inputs)?;
        loop {
            if self.eat("+") {
                sum = sum + self.affine_product(inputs)?;
            } else if self.eat("-") {
                sum = sum - self.affine_product(inputs)?;
            } else {
                return Ok(sum);
            }
            check_depth(&sum, self.span_from(start))?;
        }
    }

    /// product ::= operand ((`*` | `floordiv` | `ceildiv` | `mod`) operand)*
    fn affine_product(&mut self, inputs: &mut Inputs<'c>) -> Result<AffineExpr> {
        let start = self.offset();
        let mut product = self.affine_operand(inputs)?;
        loop {
            let operator_start = self.offset();
            let op = match self.optional_keyword_of(&["floordiv", "ceildiv", "mod"]) {
                Some(index) => [AffineOp::FloorDiv, AffineOp::CeilDiv, AffineOp::Mod][index],
                None if self.eat("*") => AffineOp::Mul,
                None => return Ok(product),
            };
            let operator = self.span_from(operator_start);
            let right = self.affine_operand(inputs)?;
            if !(right.is_symbolic() || (op == AffineOp::Mul && product.is_symbolic())) {
                let side = if op == AffineOp::Mul { "one side" } else { "the right side" };
                let message =
                    format!("not affine: {side} of `{}` must be free of dimensions", self.text(operator));
                return Err(attr_error(operator, message));
            }
            product = AffineExpr::binary(op, product, right);
            check_depth(&product, self.span_from(start))?;
        }
    }

    /// operand ::= integer | name | value | `symbol` `(` value `)` | `-` operand | `(` expression `)`
    fn affine_operand(&mut self, inputs: &mut Inputs<'c>) -> Result<AffineExpr> {
        match self.peek() {
            b'(' => self.nested(|parser| parser.enclosed("(", ")", |parser| parser.affine_sum(inputs))),
            b'0'..=b'9' => Ok(self.integer()?.into()),
            b'%' if inputs.values.is_some() => self.affine_value(inputs, false),
            _ if self.eat("-") => Ok(-self.nested(|parser| parser.affine_operand(inputs))?),
            _ if inputs.values.is_some() && self.eat_keyword("symbol") => {
                self.enclosed("(", ")", |parser| parser.affine_value(inputs, true))
            }
            _ => {
                let name = self.peek_keyword().ok_or_else(|| self.expected("an affine expression"))?;
                let span = self.take(name.len());
                inputs.get((name, 0)).cloned().ok_or_else(|| {
                    Diagnostic::syntax(
                        codes::UNDEFINED,
                        span,
                        format!("`{name}` is no dimension or symbol here"),
                    )
                    .with_suggestion(name, inputs.names())
                })
            }
        }
    }

    fn affine_value(&mut self, inputs: &mut Inputs<'c>, is_symbol: bool) -> Result<AffineExpr> {
        // The same value twice is one input, so the map depends on which names are equal.
        self.note(Event::ComparedNames);
        let operand = self.operand()?;
        let name = (self.text(operand.name), operand.result);
        if let Some(known) = inputs.get(name) {
            self.depends_on_context();
            return Ok(known.clone());
        }
        if let Some((dimensions, symbols)) = &mut inputs.values {
            if is_symbol { symbols.push(operand) } else { dimensions.push(operand) }
        }
        Ok(inputs.add(name, is_symbol))
    }
}

/// A long sum is a deep tree, though its text is flat.
fn check_depth(expr: &AffineExpr, span: Span) -> Result {
    if expr.depth() > limits::NESTING { Err(limits::too_deep(span)) } else { Ok(()) }
}
