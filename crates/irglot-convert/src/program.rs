//! Follows a Relay program from its entry. Tuples and functions exist only here: tuples are flattened, and calls inlined.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, Block, Op, Type, Value, ValueId};
use irglot_relay::Semantics;
use irglot_syntax::{Diagnostic, Diagnostics, Span, counted, limits, with_stack};

use crate::call::Call;
use crate::stablehlo::{Builder, Signature, Tensor};
use crate::{Result, codes, lower};

/// What a Relay value has become.
#[derive(Clone)]
pub(crate) enum Item<'b> {
    Tensor(Tensor<'b>),
    Tuple(Rc<[Item<'b>]>),
    /// A `def` or a `fn`, with the scope whose values it sees.
    Function(Op<'b>, usize),
    /// Its error has been reported.
    Failed,
}

impl<'b> Item<'b> {
    pub fn tuple(tensors: impl IntoIterator<Item = Tensor<'b>>) -> Self {
        Self::Tuple(tensors.into_iter().map(Self::Tensor).collect())
    }

    /// Adds its tensors, from left to right. False if a part has failed.
    fn flatten(&self, tensors: &mut Vec<Tensor<'b>>) -> Result<bool> {
        match self {
            _ if tensors.len() > limits::EXPANSION => return Err("it has too many tensors".to_owned()),
            Self::Tensor(tensor) => tensors.push(*tensor),
            Self::Tuple(members) => {
                return members
                    .iter()
                    .try_fold(true, |is_whole, it| Ok(is_whole && with_stack(|| it.flatten(tensors))?));
            }
            Self::Function(..) => {
                return Err("a function as a result has no counterpart in StableHLO".to_owned());
            }
            Self::Failed => return Ok(false),
        }
        Ok(true)
    }

    fn has_failed(&self) -> bool {
        match self {
            Self::Tuple(members) => members.iter().any(|member| matches!(member, Self::Failed)),
            other => matches!(other, Self::Failed),
        }
    }

    /// The same nesting of tuples around other tensors.
    fn refilled(&self, tensors: &mut impl Iterator<Item = Tensor<'b>>) -> Self {
        match self {
            Self::Tuple(members) => {
                Self::Tuple(members.iter().map(|it| with_stack(|| it.refilled(tensors))).collect())
            }
            _ => tensors.next().map_or(Self::Failed, Self::Tensor),
        }
    }
}

/// The values of one call of a function.
#[derive(Default)]
struct Scope<'b> {
    values: HashMap<ValueId, Item<'b>>,
    outer: Option<usize>,
}

struct Converter<'b, 'd> {
    relay: &'b Semantics,
    builder: &'b Builder<'b>,
    diagnostics: &'d mut Diagnostics,
    globals: HashMap<&'b str, Op<'b>>,
    /// The first is that of the module.
    scopes: Vec<Scope<'b>>,
    /// The functions that are being inlined.
    active: HashSet<(Op<'b>, usize)>,
    reported: HashSet<Span>,
    parameters: Vec<(Tensor<'b>, Attr<'b>)>,
    /// Each elided constant by how it is written, with its first use.
    elided: HashMap<&'b str, (Tensor<'b>, Span)>,
    /// The Relay ops that have been converted, each once for every time that it is inlined.
    steps: usize,
}

/// Adds `@main` to the builder's module.
pub(crate) fn convert<'b>(relay: &'b Semantics, builder: &'b Builder<'b>, diagnostics: &mut Diagnostics) {
    let definitions = relay.0.body().ops().filter(|op| op.name() == "def");
    let mut converter = Converter {
        relay,
        builder,
        diagnostics,
        globals: definitions.filter_map(|op| Some((op.symbol_name()?, op))).collect(),
        scopes: vec![Scope::default()],
        active: HashSet::default(),
        reported: HashSet::default(),
        parameters: Vec::new(),
        elided: HashMap::default(),
        steps: 0,
    };
    builder.add_main(|| converter.main());
}

impl<'b> Converter<'b, '_> {
    fn main(&mut self) -> Signature<'b> {
        let (entry, span) = self.entry();
        let result = match entry {
            Item::Function(function, scope) => {
                let arguments = function.body().into_iter().flat_map(Block::arguments);
                let arguments: Vec<Item<'b>> = arguments.map(|value| self.parameter(value)).collect();
                self.inline(function, scope, arguments).unwrap_or_else(|reason| self.fail(span, &reason))
            }
            result => result,
        };
        let mut results = Vec::new();
        if let Err(reason) = result.flatten(&mut results) {
            self.fail(span, &reason);
        }
        self.add_elided_parameters();
        self.builder.move_to(span);
        Signature { parameters: std::mem::take(&mut self.parameters), results, span }
    }

    /// `@main`, the only function, or the value of a text that is one expression.
    fn entry(&mut self) -> (Item<'b>, Span) {
        let body = self.relay.0.body();
        let only = self.globals.values().next().filter(|_| self.globals.len() == 1);
        match (self.globals.get("main").or(only), body.last_op()) {
            (Some(&main), _) => (Item::Function(main, 0), main.name_span()),
            (None, Some(last)) if last.name() == "return" => (self.block(body, 0), last.span()),
            _ => (self.fail(Span::at(0), "the module has no `@main`"), Span::at(0)),
        }
    }

    fn fail(&mut self, span: Span, reason: &str) -> Item<'b> {
        if self.reported.insert(span) {
            self.diagnostics.push(Diagnostic::verify(
                codes::UNSUPPORTED,
                span,
                format!("this cannot be converted: {reason}"),
            ));
        }
        Item::Failed
    }

    fn parameter(&mut self, value: Value<'b>) -> Item<'b> {
        let location = self.builder.named_location(value.name().trim_start_matches('%'), value.span());
        self.parameters_of(value.ty(), location).unwrap_or_else(|reason| self.fail(value.span(), &reason))
    }

    fn parameters_of(&mut self, ty: Type<'b>, location: Attr<'b>) -> Result<Item<'b>> {
        if let Some(members) = ty.as_tuple() {
            let members = members.map(|member| with_stack(|| self.parameters_of(member, location)));
            return members.collect::<Result<_>>().map(Item::Tuple);
        }
        let tensor = self.builder.parameter(supported(ty)?);
        self.parameters.push((tensor, location));
        Ok(Item::Tensor(tensor))
    }

    fn add_elided_parameters(&mut self) {
        let mut elided: Vec<_> = std::mem::take(&mut self.elided).into_iter().collect();
        // By index, of which a shorter one is smaller.
        elided.sort_by_key(|&(entry, _)| (entry.len(), entry));
        let Some(&(_, (_, span))) = elided.first() else { return };
        let (count, own) =
            (counted(elided.len(), "elided constant"), counted(self.parameters.len(), "parameter"));
        let message = format!("after its own {own}, `@main` takes {count}, in the order of the metadata");
        let help = "to keep the values, let TVM write the module with `astext(show_meta_data=True)`";
        self.diagnostics
            .push(Diagnostic::verify(codes::ELIDED, span, message).with_help(help).into_warning());
        for (entry, (tensor, span)) in elided {
            self.parameters.push((tensor, self.builder.named_location(entry, span)));
        }
    }

    fn lookup(&self, value: Value<'b>, scope: usize) -> Item<'b> {
        let mut scopes = std::iter::successors(Some(scope), |&inner| self.scopes[inner].outer);
        scopes.find_map(|scope| self.scopes[scope].values.get(&value.id())).cloned().unwrap_or(Item::Failed)
    }

    /// The value that a block returns.
    fn block(&mut self, block: Block<'b>, scope: usize) -> Item<'b> {
        for op in block.ops() {
            let operands: Vec<Item<'b>> = op.operands().map(|operand| self.lookup(operand, scope)).collect();
            self.steps += 1;
            if op.name() == "return" {
                return operands.into_iter().next().unwrap_or(Item::Failed);
            } else if self.steps.max(self.builder.size()) > limits::EXPANSION {
                if !self.diagnostics.has_errors() {
                    self.diagnostics.push(limits::exceeded(
                        op.name_span(),
                        "ops and indices in the result",
                        limits::EXPANSION,
                    ));
                }
                return Item::Failed;
            }
            let Some(result) = op.results().next() else { continue };
            let place = if op.name_span().is_empty() { op.span() } else { op.name_span() };
            self.builder.move_to(place);
            let item = with_stack(|| self.op(op, operands, scope))
                .unwrap_or_else(|reason| self.fail(place, &reason));
            self.scopes[scope].values.insert(result.id(), item);
        }
        Item::Failed
    }

    fn op(&mut self, op: Op<'b>, mut operands: Vec<Item<'b>>, scope: usize) -> Result<Item<'b>> {
        let missing = |what: &str| Err(format!("{what} no counterpart in StableHLO"));
        Ok(match op.name() {
            "free_var" => self.parameter(op.result(0)),
            "constant" => Item::Tensor(self.constant(op)?),
            "let" => operands.remove(0),
            "tuple" => Item::Tuple(operands.into()),
            "field" => match (&operands[0], op.attr("index").and_then(Attr::as_i64)) {
                (Item::Tuple(members), Some(index)) => {
                    members.get(index as usize).cloned().unwrap_or(Item::Failed)
                }
                _ => Item::Failed,
            },
            "fn" => Item::Function(op, scope),
            "global" => self.global(op)?,
            "call" | "call_lowered" => {
                let callee = if op.attr("callee").is_some() { self.global(op)? } else { operands.remove(0) };
                if let ("call_lowered", [Item::Tuple(packed)]) = (op.name(), &operands[..]) {
                    operands = packed.to_vec();
                }
                match callee {
                    Item::Function(function, outer) => self.inline(function, outer, operands)?,
                    _ => Item::Failed,
                }
            }
            "if" => self.branch(op, &operands[0], scope)?,
            "ref" | "ref_read" | "ref_write" => return missing("references have"),
            "construct" | "constructor" | "match" => return missing("data types have"),
            "operator" => return missing("an operator as a value has"),
            name if lower::is_annotation(name) && !operands.is_empty() => operands.remove(0),
            _ => self.operator(op, &operands)?,
        })
    }

    fn global(&self, op: Op<'b>) -> Result<Item<'b>> {
        let name = op.attr("callee").and_then(Attr::as_symbol).unwrap_or_default();
        let function =
            self.globals.get(name).ok_or_else(|| format!("`@{name}` is not defined in the module"))?;
        Ok(Item::Function(*function, 0))
    }

    fn constant(&mut self, op: Op<'b>) -> Result<Tensor<'b>> {
        let ty = supported(op.result(0).ty())?;
        match (op.attr("entry").and_then(Attr::as_str), op.attr("value")) {
            (Some(entry), _) => {
                let (tensor, _) =
                    *self.elided.entry(entry).or_insert_with(|| (self.builder.parameter(ty), op.name_span()));
                if tensor.ty() == ty { Ok(tensor) } else { Err("it has another type elsewhere".to_owned()) }
            }
            (None, value) => Ok(self.builder.constant(value.ok_or("it has no value")?)),
        }
    }

    fn inline(&mut self, function: Op<'b>, outer: usize, arguments: Vec<Item<'b>>) -> Result<Item<'b>> {
        let Some(body) = function.body() else { return Ok(Item::Failed) };
        if self.active.len() >= limits::NESTING || !self.active.insert((function, outer)) {
            return Err("recursion has no counterpart in StableHLO".to_owned());
        }
        let values = body.arguments().map(|argument| argument.id()).zip(arguments).collect();
        self.scopes.push(Scope { values, outer: Some(outer) });
        let result = self.block(body, self.scopes.len() - 1);
        self.active.remove(&(function, outer));
        Ok(result)
    }

    fn branch(&mut self, op: Op<'b>, condition: &Item<'b>, scope: usize) -> Result<Item<'b>> {
        let builder = self.builder;
        let (mut regions, mut result, mut tensors) = (Vec::new(), Ok(Item::Failed), Vec::new());
        let mut is_whole = true;
        for body in op.regions().filter_map(|region| region.entry()) {
            regions.push(builder.region(&[], |_| {
                let item = self.block(body, scope);
                tensors.clear();
                let flattened = item.flatten(&mut tensors);
                is_whole &= flattened == Ok(true);
                result = std::mem::replace(&mut result, Ok(Item::Failed)).and(flattened).map(|_| item);
                tensors.clone()
            }));
        }
        let result = result?;
        let (&Item::Tensor(condition), true) = (condition, is_whole) else { return Ok(Item::Failed) };
        let types: Vec<Type<'b>> = tensors.iter().map(|tensor| tensor.ty()).collect();
        Ok(result.refilled(&mut builder.add("stablehlo.if", &[condition], &types, &[], &regions).into_iter()))
    }

    fn operator(&mut self, op: Op<'b>, operands: &[Item<'b>]) -> Result<Item<'b>> {
        let lowering =
            lower::lowering(op.name()).ok_or_else(|| format!("`{}` has no lowering", op.name()))?;
        let ty = op.result(0).ty();
        let types: Vec<Type<'b>> = ty.as_tuple().map_or(vec![ty], Iterator::collect);
        // A dynamic shape is reported where it starts, and not again for all that inherits it.
        if operands.iter().any(Item::has_failed) {
            return Ok(Item::Failed);
        }
        types.iter().try_for_each(|&ty| supported(ty).map(drop))?;
        let result = lowering.apply(&Call::new(self.relay, self.builder, op, operands, &types));
        self.builder.take_fault()?;
        let (result, mut tensors) = (result?, Vec::new());
        result.flatten(&mut tensors)?;
        match tensors.iter().map(|tensor| tensor.ty()).eq(types) {
            true => Ok(result),
            false => Err("its arguments and attributes do not give the type of its result".to_owned()),
        }
    }
}

/// The type, if it is a tensor that StableHLO has too.
fn supported(ty: Type<'_>) -> Result<Type<'_>> {
    let element = ty.element_or_self();
    let is_integer = matches!(element.as_integer(), Some((1 | 2 | 4 | 8 | 16 | 32 | 64, _)));
    let reason = match ty.shape() {
        _ if ty.has_unknown_part() => "its type is not known",
        None => "only tensors and tuples of them have a counterpart in StableHLO",
        Some(_) if !ty.has_static_shape() => "its shape is not static",
        Some(_) if !is_integer && !element.is_float() => "its element type has no counterpart in StableHLO",
        // The room that is left lets lowerings multiply sizes without overflow.
        Some(shape)
            if shape.iter().map(|&size| size.max(1) as f64).product::<f64>()
                > limits::CONVERTED_ELEMENTS as f64 =>
        {
            "it has too many elements"
        }
        Some(_) => return Ok(ty),
    };
    Err(reason.to_owned())
}
