//! The printer, whose text is XLA's.

mod instruction;
mod order;
mod probe;

use std::fmt::{self, Write};
use std::io;
use std::ops::Range;

use irglot_ir::ValueId;

use self::order::Order;
use crate::grammar::HEADER;
use crate::module::ShapeId;
use crate::names::{Name, UniqueNames};
use crate::text::quoted;
use crate::{Attribute, Computation, Instruction, Module, Opcode};

/// How to print a module. The default leaves nothing out.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PrintOptions {
    elide_constants: bool,
}

impl PrintOptions {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Prints `{...}` for tuple constants and those of over 10 elements, as XLA does.
    pub fn elide_constants(self, elide_constants: bool) -> Self {
        Self { elide_constants }
    }
}

impl Module {
    /// Writes the module in today's syntax, in large pieces.
    pub fn print(&self, options: &PrintOptions, out: &mut dyn io::Write) -> io::Result<()> {
        let mut printer = Printer::new(self, options, out);
        let _failure_is_in_the_output = printer.module().and_then(|()| printer.out.flush());
        printer.out.error.map_or(Ok(()), Err)
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.print(&PrintOptions::new(), &mut text).map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&text))
    }
}

struct Output<'o> {
    buffer: String,
    sink: &'o mut dyn io::Write,
    error: Option<io::Error>,
}

impl Output<'_> {
    fn flush(&mut self) -> fmt::Result {
        self.error = self.sink.write_all(self.buffer.as_bytes()).err();
        self.buffer.clear();
        if self.error.is_some() { Err(fmt::Error) } else { Ok(()) }
    }
}

impl Write for Output<'_> {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        const PIECE: usize = 64 << 10;
        self.buffer.push_str(text);
        if self.buffer.len() >= PIECE { self.flush() } else { Ok(()) }
    }

    #[inline]
    fn write_char(&mut self, character: char) -> fmt::Result {
        self.buffer.push(character);
        Ok(())
    }
}

struct Printer<'m, 'o> {
    module: &'m Module,
    options: &'m PrintOptions,
    out: Output<'o>,
    unique: UniqueNames<'m>,
    /// By instruction.
    names: Vec<Name<'m>>,
    /// By shape: where in `shape_texts` it stands without layouts, and with them. Empty until it is printed.
    shapes: Vec<[Range<usize>; 2]>,
    shape_texts: String,
    /// By attribute list: its text before `metadata`.
    lists: Vec<Option<Box<str>>>,
    order: Order<'m>,
    /// The computation that was made up for each `sort` of 2018.
    comparators: foldhash::HashMap<ValueId, String>,
    free_comparator_number: usize,
}

impl<'m, 'o> Printer<'m, 'o> {
    fn new(module: &'m Module, options: &'m PrintOptions, out: &'o mut dyn io::Write) -> Self {
        Self {
            module,
            options,
            out: Output { buffer: String::new(), sink: out, error: None },
            unique: UniqueNames::default(),
            names: vec![Name::default(); module.instructions.len()],
            shapes: vec![[0..0, 0..0]; module.shapes.len()],
            shape_texts: String::new(),
            lists: vec![None; module.lists.len()],
            order: Order::new(module),
            comparators: foldhash::HashMap::default(),
            free_comparator_number: 0,
        }
    }

    fn module(&mut self) -> fmt::Result {
        self.header()?;
        self.frame_tables()?;
        let is_folded = self.module.folded_computations(self.module.instructions());
        for computation in self.module.computations() {
            self.name_instructions(computation);
            if !is_folded[computation.id().index()] {
                self.comparators(computation)?;
                self.computation(computation)?;
            }
        }
        self.out.write_char('\n')
    }

    fn header(&mut self) -> fmt::Result {
        write!(self.out, "HloModule {}", self.module.name())?;
        for field in HEADER {
            let implied =
                (field.name == "entry_computation_layout").then(|| self.module.implied_layout()).flatten();
            if let Some(value) = self.module.header().get(field.name).or(implied.as_ref()) {
                let separator = if field.name == "debug_attributes" { ",\n" } else { ", " };
                write!(self.out, "{separator}{}={value}", field.name)?;
            }
        }
        self.out.write_char('\n')
    }

    fn frame_tables(&mut self) -> fmt::Result {
        let tables = &self.module.frames;
        if tables.file_names.is_empty() && tables.frames.is_empty() {
            return Ok(());
        }
        for (title, rows) in [("FileNames", &tables.file_names), ("FunctionNames", &tables.function_names)] {
            writeln!(self.out, "\n{title}")?;
            rows.iter().try_for_each(|(id, name)| writeln!(self.out, "{id} {}", quoted(name)))?;
        }
        for (title, rows) in [("FileLocations", &tables.locations), ("StackFrames", &tables.frames)] {
            writeln!(self.out, "\n{title}")?;
            for (id, fields) in rows {
                writeln!(self.out, "{id} {}", Attribute::Fields(fields.clone(), " "))?;
            }
        }
        self.out.write_char('\n')
    }

    fn name_instructions(&mut self, computation: Computation<'m>) {
        // XLA's hidden computations take their names first.
        for start in computation.instructions().filter(|start| start.opcode() == Opcode::AsyncStart) {
            if let Some(wrapped) = start.wrapped_opcode().filter(|_| start.wrapper().is_none()) {
                start.operands().for_each(|_| _ = self.unique.claim("async_param"));
                self.unique.claim(wrapped.name());
            }
        }
        for instruction in computation.instructions() {
            let made_up = self.module.made_up_names.get(&instruction.id()).map(String::as_str);
            let name = made_up.unwrap_or(instruction.name());
            let granted = self.unique.claim(name);
            self.names[instruction.id().index()] =
                if self.module.is_of_protobuf { Name::as_written(name) } else { granted };
        }
    }

    fn computation(&mut self, computation: Computation<'m>) -> fmt::Result {
        self.out.write_str(if computation.is_entry() { "\nENTRY %" } else { "\n%" })?;
        self.out.write_str(computation.name())?;
        self.out.write_str(" (")?;
        for (index, parameter) in computation.parameters().enumerate() {
            self.out.write_str(if index == 0 { "" } else { ", " })?;
            self.names[parameter.id().index()].write(&mut self.out)?;
            self.out.write_str(": ")?;
            self.shape(parameter.data().shape, false)?;
        }
        self.out.write_str(") -> ")?;
        let root = computation.root();
        root.map_or(Ok(()), |root| self.shape(root.data().shape, false))?;
        self.out.write_str(" {\n")?;
        self.order.begin(computation);
        while let Some(instruction) = self.order.next() {
            self.instruction(instruction, Some(instruction) == root)?;
        }
        match computation.execution_thread() {
            Some(thread) => writeln!(self.out, "}}, execution_thread={}", quoted(thread)),
            None => self.out.write_str("}\n"),
        }
    }

    #[inline]
    fn shape(&mut self, id: ShapeId, with_layouts: bool) -> fmt::Result {
        let (index, form) = (id.0 as usize, usize::from(with_layouts));
        if self.shapes[index][form].is_empty() {
            self.spell_shape(id, with_layouts)?;
        }
        self.out.write_str(&self.shape_texts[self.shapes[index][form].clone()])
    }

    fn spell_shape(&mut self, id: ShapeId, with_layouts: bool) -> fmt::Result {
        let (shape, texts) = (self.module.shape(id), &mut self.shape_texts);
        let (start, [bare, full]) = (texts.len(), &mut self.shapes[id.0 as usize]);
        if shape.as_array().is_none() && !with_layouts {
            write!(texts, "{shape:#}")?;
            *bare = start..texts.len();
            return Ok(());
        }
        write!(texts, "{shape}")?;
        *full = start..texts.len();
        // An array's layout only follows its dimensions.
        if let Some(last) = shape.as_array().and_then(|_| texts[start..].find(']')) {
            *bare = start..start + last + 1;
        }
        Ok(())
    }

    /// A `sort` of 2018 puts its first operand in ascending order. Today that takes a computation.
    fn comparators(&mut self, computation: Computation<'m>) -> fmt::Result {
        let lacks_comparator = |sort: &Instruction<'m>| {
            sort.opcode() == Opcode::Sort && sort.attributes().get("to_apply").is_none()
        };
        if !self.module.uses_2018_syntax() {
            return Ok(());
        }
        for sort in computation.instructions().filter(lacks_comparator) {
            let name = self.comparator_name();
            let mut parameters = Vec::new();
            for element in sort.operands().filter_map(|operand| operand.shape().element_type()) {
                parameters.extend(["lhs", "rhs"].map(|stem| (self.unique.claim(stem), element)));
            }
            let signature: Vec<String> =
                parameters.iter().map(|(name, element)| format!("{name}: {element}[]")).collect();
            writeln!(self.out, "\n%{name} ({}) -> pred[] {{", signature.join(", "))?;
            for (number, (name, element)) in parameters.iter().enumerate() {
                writeln!(self.out, "  %{name} = {element}[] parameter({number})")?;
            }
            if let [(lhs, element), (rhs, _), ..] = parameters[..] {
                let (root, order) =
                    (self.unique.claim("less"), if element.is_float() { ", order=TOTAL" } else { "" });
                writeln!(self.out, "  ROOT %{root} = pred[] compare(%{lhs}, %{rhs}), direction=LT{order}")?;
            }
            self.out.write_str("}\n")?;
            self.comparators.insert(sort.id(), name);
        }
        Ok(())
    }

    fn comparator_name(&mut self) -> String {
        const STEM: &str = "ascending.";
        if self.comparators.is_empty() {
            let numbers = self
                .module
                .computations()
                .filter_map(|taken| taken.name().strip_prefix(STEM)?.parse::<u32>().ok());
            self.free_comparator_number = numbers.max().unwrap_or(0) as usize;
        }
        self.free_comparator_number += 1;
        format!("{STEM}{}", self.free_comparator_number)
    }
}
