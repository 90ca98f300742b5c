//! The types `!xegpu.tensor_desc` and `!xegpu.mem_desc`.

use irglot_ir::{Attr, Type};
use irglot_mlir::engine::{Hooks, OpView, Parameters, ensure};
use irglot_mlir::{Parser, Printer, Result};

use super::layouts;
use crate::gpu::memory::is_shared;

const BLOCK: &str = "xegpu.block_tdesc_attr";
const SCATTER: &str = "xegpu.scatter_tdesc_attr";
const SHARED_MEMORY: i64 = 3;

pub(super) fn register(hooks: &mut Hooks) {
    hooks.ty("tensor_desc").syntax(parse, print).verify(verify);
    hooks.ty("mem_desc").syntax(parse, print);
    hooks.attribute("mem_layout").syntax(parse_memory_layout, print_memory_layout);
    hooks.predicate("isSharedMemory", is_in_shared_memory);
}

pub(super) fn is_in_shared_memory(memref: Type<'_>) -> bool {
    let is_own = |space: Attr<'_>| space.is("xegpu.memory_space") || space.is("xevm.addr_space");
    let own = memref.memory_space().filter(|it| is_own(*it)).and_then(|it| it.parameter(0)?.as_i64());
    is_shared(memref) || own == Some(SHARED_MEMORY)
}

/// A tensor descriptor, taken apart.
pub(super) struct Descriptor<'c> {
    pub shape: &'c [i64],
    pub element: Type<'c>,
    encoding: Option<Attr<'c>>,
    pub layout: Option<Attr<'c>>,
}

impl<'c> Descriptor<'c> {
    pub fn of(ty: Type<'c>) -> Option<Self> {
        let shape = ty.parameter(0).filter(|_| ty.is("xegpu.tensor_desc"))?.as_i64s()?;
        Some(Self {
            shape,
            element: ty.parameter(1)?.as_type()?,
            encoding: ty.parameter(2),
            layout: ty.parameter(3),
        })
    }

    /// The descriptor of an operand or a result, which must be of the given sort.
    pub fn in_op(op: &OpView<'c>, name: &str, is_scattered: bool) -> Result<Self> {
        let sort = if is_scattered { "scattered elements" } else { "a block" };
        let descriptor = Self::of(op.ty(name)).filter(|it| it.is_scattered() == is_scattered);
        descriptor.ok_or_else(|| op.error(format_args!("needs a descriptor of {sort}")))
    }

    fn is_scattered(&self) -> bool {
        self.encoding.is_some_and(|it| it.is(SCATTER))
    }

    pub fn is_shared(&self) -> bool {
        self.encoding.and_then(|it| it.parameter(0)?.parameter(0)?.as_i64()) == Some(SHARED_MEMORY)
    }

    /// The `array_length` of a block, or the `chunk_size` of scattered elements.
    pub fn repetition(&self) -> i64 {
        self.encoding.and_then(|it| it.parameter(1)?.as_i64()).unwrap_or(1)
    }
}

/// descriptor ::= `<` (dimension `x`)* type (`,` attribute)* `>`
fn parse<'c>(parser: &mut Parser<'c>, ty: &mut Parameters<'c>) -> Result {
    parser.expect("<")?;
    ty.set("shape", ty.context().dense_array_attr(64, &parser.leading_dimensions()?));
    ty.parse(parser, "elementType")?;
    while parser.eat(",") {
        let attribute = parser.attr()?;
        let settings = ty.env().attr_parameters(attribute).filter(|_| attribute.is(BLOCK));
        let is_default = settings.is_some_and(|it| {
            !["memory_space", "array_length", "boundary_check"].into_iter().any(|name| it.has(name))
        });
        let name = match ty.name() {
            "xegpu.mem_desc" => "mem_layout",
            _ if attribute.is(BLOCK) || attribute.is(SCATTER) => "encoding",
            _ => "layout",
        };
        ty.set(name, Some(attribute).filter(|_| !is_default));
    }
    parser.expect(">")
}

fn print<'m>(printer: &mut Printer<'m>, ty: &Parameters<'m>) {
    printer.write("<");
    for &size in ty.get("shape").and_then(Attr::as_i64s).unwrap_or_default() {
        printer.size(size).write("x");
    }
    let attributes: &[&str] =
        if ty.name() == "xegpu.mem_desc" { &["mem_layout"] } else { &["encoding", "layout"] };
    let parts = ty.get("elementType").into_iter().chain(attributes.iter().filter_map(|&name| ty.get(name)));
    printer.commas(parts, Printer::attr).write(">");
}

fn verify(ty: &Parameters<'_>) -> Result {
    let (Some(shape), Some(element)) = (ty.get("shape").and_then(Attr::as_i64s), ty.ty("elementType")) else {
        return Ok(());
    };
    let descriptor = Descriptor { shape, element, encoding: ty.get("encoding"), layout: ty.get("layout") };
    let Some(&last) = shape.last() else { return Err(ty.error("needs a dimension")) };
    let Some(bits) = element.bit_width() else { return Err(ty.error("needs integers or floats")) };
    let (packed, chunk) = (i64::from((32 / bits.max(1)).max(1)), descriptor.repetition());
    if !descriptor.is_scattered() {
        ensure!(
            ty,
            shape.len() == 1 || !descriptor.is_shared(),
            "can have only one dimension in shared memory"
        );
    } else if chunk > 1 {
        ensure!(
            ty,
            shape.len() > 1 && last == chunk,
            "needs its chunk size as its last of several dimensions"
        );
        let lane = descriptor.layout.and_then(|it| layouts::sizes(it, layouts::LANE_DATA)?.last().copied());
        ensure!(
            ty,
            last % packed == 0 && lane.unwrap_or(0) % packed == 0,
            "needs chunks of whole 32-bit words"
        );
    }
    ensure!(
        ty,
        descriptor.layout.is_none_or(|it| layouts::distributes(it, shape)),
        "cannot be divided by its layout"
    );
    Ok(())
}

/// memory-layout ::= `<` name `=` attribute (`,` name `=` attribute)* `>`
fn parse_memory_layout<'c>(parser: &mut Parser<'c>, layout: &mut Parameters<'c>) -> Result {
    let entries = parser.list("<", ">", |parser| {
        let name = parser.keyword()?;
        parser.expect("=")?;
        Ok((name, parser.attr()?))
    })?;
    let dictionary = layout.context().dictionary_attr(entries.iter().copied());
    ensure!(
        layout,
        dictionary.as_dictionary().is_some_and(|it| it.len() == entries.len()),
        "has a name twice"
    );
    layout.set("attrs", dictionary);
    Ok(())
}

fn print_memory_layout<'m>(printer: &mut Printer<'m>, layout: &Parameters<'m>) {
    let entries = layout.get("attrs").and_then(Attr::as_dictionary).into_iter().flatten();
    printer
        .write("<")
        .commas(entries, |printer, (name, value)| printer.write(name).write(" = ").attr(value))
        .write(">");
}
