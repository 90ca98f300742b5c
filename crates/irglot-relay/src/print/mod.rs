//! Writes a module as TVM does, and so that it can be read again.
//!
//! The text is in graph normal form: an expression that is an operand, or has two users, is bound to the next
//! `%N` on a line of its own. TVM writes an operand's text when it reaches the operand, but numbers it only when
//! it writes the user. The printer keeps to that, since the numbers are part of the text.

mod attributes;
mod expressions;
mod literals;
mod names;
mod types;

use std::fmt::Write;
use std::sync::Arc;

use foldhash::HashMap;
use irglot_syntax::{Diagnostics, Source};
use names::Names;
pub(crate) use types::describe_type;

use crate::VERSION;
use crate::metadata::{self, CONSTANT, Entry};
use crate::tree::{DataType, ExprId, ExprKind, Module, TypeId};

// Text is nested before its depth is known, so it holds these marks until the end.
const INDENT: char = '\u{1}';
const DEDENT: char = '\u{2}';

impl Module {
    /// The module as text, with `/* ty=… */` comments if its types were inferred, and with the metadata
    /// that the text refers to.
    pub fn to_text(&self) -> String {
        let mut printer = Printer::new(self);
        let mut text = printer.program();
        if !printer.tables.is_empty() {
            text.push_str("\n#[metadata]\n");
            metadata::write(self, &printer.tables, &mut text);
        }
        text
    }

    /// The text with no metadata section, for people to read. It reads back with each `meta[…]` elided.
    pub fn to_text_without_metadata(&self) -> String {
        Printer::new(self).program()
    }

    /// A type as text, for a message. A symbolic extent appears by its name.
    pub fn type_to_text(&self, ty: TypeId) -> String {
        describe_type(&self.types, self, ty)
    }

    /// A copy in which every node has a span, made by printing the module and parsing that text.
    /// [`Module::source`] gives the text, under this `name`.
    pub fn with_spans(&self, name: &str, diagnostics: &mut Diagnostics) -> Module {
        crate::parse(&Arc::new(Source::new(name, self.to_text())), diagnostics)
    }
}

/// How far an expression has got.
#[derive(Clone, Default)]
enum Slot {
    #[default]
    Unvisited,
    /// Written, but not yet put anywhere.
    Text(String),
    /// Bound to `%N`.
    Bound(usize),
}

struct Printer<'m> {
    module: &'m Module,
    slots: Vec<Slot>,
    user_counts: Vec<u32>,
    /// The finished lines of each open block, innermost last.
    blocks: Vec<String>,
    next_number: usize,
    names: Names,
    type_texts: HashMap<TypeId, String>,
    tables: Vec<(&'m str, Vec<Entry>)>,
    table_positions: HashMap<&'m str, usize>,
    /// Each entry's index under its key. A typed constant has an entry for each function that uses it.
    indices: HashMap<(Entry, Option<ExprId>), usize>,
    root: Option<ExprId>,
}

impl<'m> Printer<'m> {
    fn new(module: &'m Module) -> Self {
        Self {
            module,
            slots: vec![Slot::Unvisited; module.exprs().len()],
            user_counts: vec![0; module.exprs().len()],
            blocks: vec![String::new()],
            next_number: 0,
            names: Names::new(module),
            type_texts: HashMap::default(),
            tables: Vec::new(),
            table_positions: HashMap::default(),
            indices: HashMap::default(),
            root: None,
        }
    }

    fn program(&mut self) -> String {
        let module = self.module;
        let mut data_types: Vec<_> = module.data_types().collect();
        data_types.sort_by_key(|data_type| &data_type.name);
        let mut functions: Vec<_> = module.functions().collect();
        functions.sort_unstable();

        let mut items: Vec<String> =
            data_types.into_iter().map(|data_type| self.data_type(data_type)).collect();
        for (name, expr) in functions {
            if let ExprKind::Function(function) = module.kind(expr) {
                let head = format!("def @{}", names::readable(name));
                items.push(self.with_root(expr, |printer| printer.function(head, expr, function)));
            }
        }
        if let Some(expr) = module.expression {
            items.push(self.with_root(expr, |printer| printer.block_contents(expr)));
        }

        let mut text = format!("#[version = \"{VERSION}\"]\n");
        for (index, item) in items.iter().enumerate() {
            text.push_str(if index == 0 { "" } else { "\n" });
            indent(item, &mut text);
            text.push('\n');
        }
        text
    }

    /// Counts the users of everything under `root` for `print`, and then forgets it all.
    fn with_root(&mut self, root: ExprId, print: impl FnOnce(&mut Self) -> String) -> String {
        let root = self.module.resolve(root);
        self.root = Some(root);
        let (mut reached, mut next) = (vec![root], 0);
        while let Some(&expr) = reached.get(next) {
            self.module.each_part(expr, |part| {
                self.user_counts[part.index()] += 1;
                reached.extend((self.user_counts[part.index()] == 1).then_some(part));
            });
            next += 1;
        }
        let text = print(self);
        for expr in reached {
            (self.slots[expr.index()], self.user_counts[expr.index()]) = (Slot::Unvisited, 0);
        }
        // Only a function's attributes can put lines before it.
        let before = std::mem::take(self.lines());
        if before.is_empty() { text } else { before + &text }
    }

    fn lines(&mut self) -> &mut String {
        self.blocks.last_mut().expect("the outermost block is never closed")
    }

    fn data_type(&mut self, data_type: &DataType) -> String {
        let mut text = format!("type {}", data_type.name);
        types::write_generics(&self.module.types, &data_type.generics, &mut text);
        let mut constructors = Vec::new();
        for &id in &data_type.constructors {
            let constructor = self.module.constructor(id);
            let fields: Vec<String> =
                constructor.fields.iter().map(|&field| self.type_text(field).to_owned()).collect();
            constructors.push(applied(&constructor.name, &fields) + ",");
        }
        text + " " + &braced(&constructors.join("\n"))
    }

    fn type_text(&mut self, ty: TypeId) -> &str {
        if !self.type_texts.contains_key(&ty) {
            let (module, mut text) = (self.module, String::new());
            types::write_type(
                &module.types,
                module,
                ty,
                &mut |node| self.meta(Entry::Node(node), false),
                &mut text,
            );
            self.type_texts.insert(ty, text);
        }
        &self.type_texts[&ty]
    }

    fn type_comment(&mut self, ty: Option<TypeId>, text: &mut String) {
        if let Some(ty) = ty {
            text.extend([" /* ty=", self.type_text(ty), " */"]);
        }
    }

    /// A text that had no metadata gets none, so that what it leaves out keeps its place.
    fn without_metadata(&self, entry: Entry) -> Option<String> {
        let metadata = &self.module.metadata;
        let (Entry::Node(node), true) = (entry, metadata.has_elided()) else { return None };
        let literal = || Some(literals::constant(self.module.constant(node)?.to_literal()?));
        metadata.elided_text(node).map(str::to_owned).or_else(|| metadata.device_text(node)).or_else(literal)
    }

    /// `meta[key][index]`, numbered by first use.
    fn meta(&mut self, entry: Entry, typed: bool) -> String {
        if let Some(text) = self.without_metadata(entry) {
            return text;
        }
        let key = match entry {
            Entry::Node(node) => &self.module.metadata.node(node).type_key,
            Entry::Attrs(attrs) => self.module.attrs(attrs).type_key(),
        };
        let key = if key.is_empty() || names::readable(key) != key { "Object" } else { key };
        let table = *self.table_positions.entry(key).or_insert_with(|| {
            self.tables.push((key, Vec::new()));
            self.tables.len() - 1
        });
        let entries = &mut self.tables[table].1;
        let owner = self.root.filter(|_| typed && key == CONSTANT);
        let index = *self.indices.entry((entry, owner)).or_insert_with(|| {
            entries.push(entry);
            entries.len() - 1
        });
        format!("meta[{key}][{index}]")
    }
}

/// `name`, or `name(a, b)`.
fn applied(name: &str, args: &[String]) -> String {
    if args.is_empty() { name.to_owned() } else { format!("{name}({})", args.join(", ")) }
}

fn braced(lines: &str) -> String {
    enclosed('{', lines, '}')
}

fn enclosed(open: char, lines: &str, close: char) -> String {
    let mut text = String::with_capacity(lines.len() + 6);
    _ = write!(text, "{open}{INDENT}\n{lines}{DEDENT}\n{close}");
    text
}

/// Turns the marks into spaces.
fn indent(mut marked: &str, out: &mut String) {
    let mut margin = String::new();
    while let Some(at) = memchr::memchr3(b'\n', INDENT as u8, DEDENT as u8, marked.as_bytes()) {
        out.push_str(&marked[..at]);
        match marked.as_bytes()[at] as char {
            INDENT => margin.push_str("  "),
            DEDENT => margin.truncate(margin.len().saturating_sub(2)),
            _ => out.extend(["\n", &margin]),
        }
        marked = &marked[at + 1..];
    }
    out.push_str(marked);
}
