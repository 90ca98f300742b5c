//! Builds StableHLO.
//!
//! Nothing here refuses its arguments, so that lowerings read as formulas. What does not fit is noted as a fault, or
//! is left to the verifier.

mod arithmetic;
mod copy;
mod movement;
mod regions;

use std::cell::{Cell, RefCell};

use foldhash::HashMap;
use irglot_ir::{
    Attr, BlockId, Context, Elements, Location, Module, NewArgument, NewOp, RegionId, Signedness, Type,
    ValueId,
};
use irglot_mlir::engine::Env;
use irglot_shapes::{Dim, known};
use irglot_syntax::{Float, FloatFormat, Span, limits};
pub(crate) use movement::concatenate;

use crate::Result;

/// Up to this many elements, MLIR prints a constant as numbers and not in hex.
const LISTED_ELEMENTS: u64 = 100;

pub(crate) struct Builder<'b> {
    env: Env<'b>,
    module: RefCell<Module>,
    block: Cell<BlockId>,
    /// What new ops come from, as a span of the source and as a location.
    place: Cell<(Span, Option<Attr<'b>>)>,
    /// The elements of all tables of indices and weights.
    table_size: Cell<usize>,
    fault: Cell<Option<String>>,
}

/// A value of the new program. One that comes from Relay always has a static shape.
#[derive(Clone, Copy)]
pub(crate) struct Tensor<'b> {
    builder: &'b Builder<'b>,
    id: ValueId,
    ty: Type<'b>,
}

/// The parameters of a function with their locations, its results, and where it comes from.
#[derive(Default)]
pub(crate) struct Signature<'b> {
    pub parameters: Vec<(Tensor<'b>, Attr<'b>)>,
    pub results: Vec<Tensor<'b>>,
    pub span: Span,
}

/// Ops and functions.
impl<'b> Builder<'b> {
    /// Starts in the module's body.
    pub fn new(env: Env<'b>, module: Module) -> Self {
        Self {
            env,
            block: Cell::new(module.body().id()),
            module: RefCell::new(module),
            place: Cell::default(),
            table_size: Cell::new(0),
            fault: Cell::new(None),
        }
    }

    pub fn finish(&self) -> Module {
        let mut module = self.module.borrow_mut();
        let empty = Module::new(module.context().clone(), module.source().clone());
        std::mem::replace(&mut module, empty)
    }

    pub fn context(&self) -> &'b Context {
        self.env.context()
    }

    /// The ops and the entries of tables so far.
    pub fn size(&self) -> usize {
        self.module.borrow().op_count() + self.table_size.get()
    }

    /// Says which part of the Relay text the next ops come from.
    pub fn move_to(&self, span: Span) {
        self.place.set((span, Some(self.location(span))));
    }

    fn location(&self, span: Span) -> Attr<'b> {
        let module = self.module.borrow();
        let (path, at) =
            (self.context().name_id(module.source().name()), module.source().position(span.start()));
        let (line, column) = (at.line as u32, at.column as u32);
        self.context().location_attr(Location::File {
            path,
            line,
            column,
            end_line: line,
            end_column: column,
        })
    }

    pub fn named_location(&self, name: &str, span: Span) -> Attr<'b> {
        self.context().location_attr(Location::Name {
            name: self.context().name_id(name),
            child: self.location(span).id(),
        })
    }

    /// The value, or `fallback` and a fault.
    fn checked<T>(&self, outcome: Result<T, impl Into<String>>, fallback: impl FnOnce() -> T) -> T {
        outcome.unwrap_or_else(|error| {
            self.fault.set(self.fault.take().or(Some(error.into())));
            fallback()
        })
    }

    /// The first thing that did not fit since the last call.
    pub fn take_fault(&self) -> Result<()> {
        self.fault.take().map_or(Ok(()), Err)
    }

    pub fn add(
        &'b self,
        name: &str,
        operands: &[Tensor<'b>],
        types: &[Type<'b>],
        properties: &[(&str, Attr<'b>)],
        regions: &[RegionId],
    ) -> Vec<Tensor<'b>> {
        let context = self.context();
        let properties =
            (!properties.is_empty()).then(|| context.dictionary_attr(properties.iter().copied()).id());
        self.insert(NewOp::new(context.name_id(name)).properties(properties), operands, types, regions)
    }

    fn insert(
        &'b self,
        new: NewOp<'_>,
        operands: &[Tensor<'b>],
        types: &[Type<'b>],
        regions: &[RegionId],
    ) -> Vec<Tensor<'b>> {
        let (span, location) = self.place.get();
        let operands: Vec<ValueId> = operands.iter().map(|operand| operand.id).collect();
        let results: Vec<_> = types.iter().map(|ty| ty.id()).collect();
        let new = new.operands(&operands).results(&results).regions(regions).location(location.map(Attr::id));
        let mut module = self.module.borrow_mut();
        let op = module.add_op(self.block.get(), new.spans(span, span));
        module
            .op(op)
            .results()
            .zip(types)
            .map(|(value, &ty)| Tensor { builder: self, id: value.id(), ty })
            .collect()
    }

    /// An op with one result and no region. A name without a dialect is StableHLO's.
    pub fn op(
        &'b self,
        name: &str,
        operands: &[Tensor<'b>],
        ty: Type<'b>,
        properties: &[(&str, Attr<'b>)],
    ) -> Tensor<'b> {
        let dialect = if name.contains('.') { "" } else { "stablehlo." };
        self.add(&format!("{dialect}{name}"), operands, &[ty], properties, &[])[0]
    }

    /// A region whose block has arguments of these types and locations, and the ops that `body` adds.
    pub fn block(
        &'b self,
        arguments: &[(Type<'b>, Option<Attr<'b>>)],
        body: impl FnOnce(&[Tensor<'b>]),
    ) -> RegionId {
        let (place, mut module) = (self.place.get(), self.module.borrow_mut());
        let region = module.add_region();
        let block = module.add_block(region);
        let argument = |&(ty, location): &(Type<'b>, Option<Attr<'b>>)| {
            // An argument's span is its name, and this one has none.
            NewArgument::new(ty.id(), Span::at(place.0.start())).location(location.or(place.1).map(Attr::id))
        };
        module.set_arguments(block, arguments.iter().map(argument));
        let values = module.block(block).arguments().zip(arguments);
        let tensors: Vec<Tensor<'b>> =
            values.map(|(value, &(ty, _))| Tensor { builder: self, id: value.id(), ty }).collect();
        drop(module);

        let outer = self.block.replace(block);
        body(&tensors);
        self.place.set(place);
        self.block.set(outer);
        region
    }

    /// A region whose block takes tensors of these types, and returns what `body` gives.
    pub fn region(
        &'b self,
        types: &[Type<'b>],
        body: impl FnOnce(&[Tensor<'b>]) -> Vec<Tensor<'b>>,
    ) -> RegionId {
        self.block(&types.iter().map(|&ty| (ty, None)).collect::<Vec<_>>(), |arguments| {
            let (place, results) = (self.place.get(), body(arguments));
            self.place.set(place);
            self.add("stablehlo.return", &results, &[], &[], &[]);
        })
    }

    /// Stands for a parameter until [`add_main`](Self::add_main) has them all.
    pub fn parameter(&'b self, ty: Type<'b>) -> Tensor<'b> {
        Tensor { builder: self, id: self.module.borrow_mut().add_placeholder(ty.id(), Span::default()), ty }
    }

    /// Adds a public `@main`, whose parameters are known only once `body` has run.
    pub fn add_main(&'b self, body: impl FnOnce() -> Signature<'b>) {
        let (context, mut signature) = (self.context(), Signature::default());
        let region = self.block(&[], |_| {
            signature = body();
            self.add("func.return", &signature.results, &[], &[], &[]);
        });
        let Signature { parameters, results, span } = signature;
        self.move_to(span);
        let mut module = self.module.borrow_mut();
        let block = module.region(region).entry().expect("the region was given a block").id();
        let argument = |(tensor, location): &(Tensor<'b>, Attr<'b>)| {
            NewArgument::new(tensor.ty.id(), Span::default()).location(Some(location.id()))
        };
        module.set_arguments(block, parameters.iter().map(argument));
        let arguments = module.block(block).arguments().map(|argument| argument.id());
        let arguments: HashMap<ValueId, ValueId> =
            parameters.iter().map(|(tensor, _)| tensor.id).zip(arguments).collect();
        module.replace_operands(|value| arguments.get(&value).copied().unwrap_or(value));
        drop(module);

        let ty = context
            .function_type(parameters.iter().map(|(tensor, _)| tensor.ty), results.iter().map(|it| it.ty));
        let properties = [
            ("sym_name", context.string_attr("main")),
            ("sym_visibility", context.string_attr("public")),
            ("function_type", context.type_attr(ty)),
        ];
        self.add("func.func", &[], &[], &properties, &[region]);
    }
}

/// Types, attributes and constants.
impl<'b> Builder<'b> {
    pub fn int(&self, width: u32) -> Type<'b> {
        self.context().integer_type(width)
    }

    pub fn float(&self, format: FloatFormat) -> Type<'b> {
        self.context().float_type(format)
    }

    fn list(&self, values: &[i64]) -> Attr<'b> {
        self.context().dense_array_attr(64, values)
    }

    fn axes(&self, axes: &[usize]) -> Attr<'b> {
        self.list(&axes.iter().map(|&axis| axis as i64).collect::<Vec<_>>())
    }

    /// StableHLO's attribute of this name.
    fn attr(&self, name: &str, parameters: &[(&str, Attr<'b>)]) -> Attr<'b> {
        self.env.attr_with(&format!("stablehlo.{name}"), parameters).expect("StableHLO is built in")
    }

    fn case(&self, name: &str, case: &str) -> Attr<'b> {
        self.env.enum_attr(&format!("stablehlo.{name}"), case).expect("StableHLO is built in")
    }

    /// The tensor type that a shape rule gives.
    fn shaped(&self, dims: irglot_shapes::Result<Vec<Dim>>, like: Tensor<'b>, element: Type<'b>) -> Type<'b> {
        let sizes = dims.map(|dims| dims.iter().map(|dim| dim.size().unwrap_or(0)).collect());
        self.context().tensor_type(&self.checked(sizes, || like.shape().to_vec()), element)
    }

    /// A constant with the value of a dense attribute.
    pub fn constant(&'b self, value: Attr<'b>) -> Tensor<'b> {
        let ty = value.ty().unwrap_or(self.context().unknown_type());
        // Releases of MLIR disagree on whether hex has a bit or a byte for each Boolean.
        let dense = value.as_dense().filter(|dense| dense.count() > LISTED_ELEMENTS && !dense.is_splat());
        if let Some(dense) = dense.filter(|_| ty.element_or_self().is_signless(1)) {
            let bytes = self
                .context()
                .dense_attr(ty.with_element(self.int(8)), Elements::Bytes(dense.bytes().into()));
            return self.constant(bytes).cast(self.int(1));
        }
        self.op("constant", &[], ty, &[("value", value)])
    }

    /// A constant of `count` numbers. Integers are cut to their type's range.
    pub fn table(&'b self, element: Type<'b>, count: i64, entry: impl FnMut(i64) -> f64) -> Tensor<'b> {
        let ty = self.context().tensor_type(&[count], element);
        self.table_size.set(self.table_size.get().saturating_add(count as usize));
        if self.table_size.get() > limits::EXPANSION {
            return self.checked(Err("its table of indices or weights is too large"), || self.parameter(ty));
        }
        self.numbers(ty, (0..count).map(entry))
    }

    pub fn scalar(&'b self, element: Type<'b>, value: f64) -> Tensor<'b> {
        self.numbers(self.context().tensor_type(&[], element), [value])
    }

    fn numbers(&'b self, ty: Type<'b>, values: impl IntoIterator<Item = f64>) -> Tensor<'b> {
        let element = ty.element_or_self();
        let (size, (least, most)) = (element.storage_bytes().unwrap_or(0), integer_range(element));
        let bits = |value: f64| match element.as_float() {
            Some(format) => Float::from_f64(format, within(format, value)).bits(),
            None if element.is_signless(1) => (value != 0.0).into(),
            None => (value as i128).clamp(least, most) as u128,
        };
        let bytes = values.into_iter().flat_map(|value| bits(value).to_le_bytes().into_iter().take(size));
        self.constant(self.context().dense_attr(ty, Elements::Bytes(bytes.collect())))
    }

    /// The index of each element along `axis`.
    pub fn iota(&'b self, element: Type<'b>, shape: &[i64], axis: usize) -> Tensor<'b> {
        let dimension = self.context().i64_attr(axis as i64);
        self.op("iota", &[], self.context().tensor_type(shape, element), &[("iota_dimension", dimension)])
    }
}

/// An infinity becomes the largest number of a format that has none.
fn within(format: FloatFormat, value: f64) -> f64 {
    if value.is_finite() || value.is_nan() || format.has_infinity() {
        return value;
    }
    let below_nan = (1 << (format.width() - 1)) - 1 - u128::from(format.has_nan());
    Float::from_bits(format, below_nan).to_f64().copysign(value)
}

fn integer_range(element: Type<'_>) -> (i128, i128) {
    match element.as_integer() {
        Some((width, Signedness::Unsigned) | (width @ 1, _)) => (0, (1 << width) - 1),
        Some((width, _)) => (-1 << (width - 1), (1 << (width - 1)) - 1),
        None => (0, 0),
    }
}

impl<'b> Tensor<'b> {
    pub fn builder(self) -> &'b Builder<'b> {
        self.builder
    }

    pub fn ty(self) -> Type<'b> {
        self.ty
    }

    pub fn element(self) -> Type<'b> {
        self.ty.element_or_self()
    }

    pub fn shape(self) -> &'b [i64] {
        self.ty.shape().unwrap_or_default()
    }

    fn dims(self) -> Vec<Dim> {
        known(self.shape())
    }

    pub fn rank(self) -> usize {
        self.shape().len()
    }

    /// The extent of an axis. An axis that is missing has 1, as in a broadcast.
    pub fn size(self, axis: usize) -> i64 {
        self.shape().get(axis).copied().unwrap_or(1)
    }

    /// The number of elements.
    pub fn count(self) -> i64 {
        product(self.shape())
    }

    pub fn is_float(self) -> bool {
        self.element().is_float()
    }

    /// Whether it holds Booleans or unsigned integers.
    pub fn is_unsigned(self) -> bool {
        self.element().is_unsigned() || self.element().is_signless(1)
    }

    /// Its elements, if it is a constant of floats.
    pub fn known_floats(self) -> Option<Vec<f64>> {
        let value = self.builder.module.borrow().value(self.id).defining_op()?.attr("value")?.id();
        let dense = self.builder.context().attr(value).as_dense()?;
        let floats = dense.floats().filter(|floats| floats.len() <= limits::EXPANSION)?;
        Some(floats.map(|float| float.to_f64()).collect())
    }
}

/// The product of sizes, which stops at the largest integer.
pub(crate) fn product<'s>(sizes: impl IntoIterator<Item = &'s i64>) -> i64 {
    sizes.into_iter().fold(1, |product, &size| product.saturating_mul(size))
}
