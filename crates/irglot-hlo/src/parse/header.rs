//! What stands before the computations: the `HloModule` line and the stack frame tables.

use std::fmt::Write;
use std::sync::Arc;

use irglot_syntax::{Diagnostics, Source};

use super::attributes::complete;
use super::lexer::Reader;
use super::values::invalid;
use super::{Parsed, Parser, Syntax, parse_text};
use crate::grammar::{DEBUG_ENTRY, FILE_LOCATION, HEADER, STACK_FRAME};
use crate::text::joined;
use crate::{Attribute, Attributes, PrintOptions};

impl Parser<'_, '_> {
    /// header ::= ('HloModule' name (',' attribute)*)? tables?
    pub(super) fn header(&mut self) -> bool {
        let start = self.lexer.start();
        let has_header = self.lexer.eat_keyword("HloModule");
        if has_header && let Err(error) = self.module_line(start) {
            self.diagnostics.push(error);
            self.lexer.cursor.seek(start);
            self.skip_header();
        }
        let mut after = self.lexer;
        let has_tables = after.eat_keyword("FileNames") && !matches!(after.peek(), b'{' | b'(' | b'=');
        if has_tables && let Err(error) = self.frame_tables() {
            self.diagnostics.push(error);
            self.skip_header();
        }
        has_header || has_tables
    }

    fn module_line(&mut self, start: usize) -> Parsed<()> {
        self.module.name = self.lexer.name("the module's name")?.0.to_owned();
        self.lexer.cursor.eat(b':');
        self.module.header_span = self.lexer.span_from(start);
        let mut found = Attributes::default();
        while self.lexer.eat(b',') {
            let key = self.lexer.key()?;
            self.field(&[HEADER], key, &mut found, "`HloModule`")?;
        }
        self.module.header_end = self.lexer.span_from(start).end();
        self.module.header = complete(&[HEADER], found, self.module.header_span, "`HloModule`")?;
        Ok(())
    }

    /// tables ::= 'FileNames' (integer string)* 'FunctionNames' (integer string)*
    ///            'FileLocations' (integer fields)* 'StackFrames' (integer fields)*
    fn frame_tables(&mut self) -> Parsed<()> {
        let start = self.lexer.start();
        self.module.frames.file_names = self.table("FileNames", |parser| parser.lexer.string())?;
        self.module.frames.function_names = self.table("FunctionNames", |parser| parser.lexer.string())?;
        self.module.frames.locations = self.table("FileLocations", |parser| parser.fields(FILE_LOCATION))?;
        self.module.frames.frames = self.table("StackFrames", |parser| parser.fields(STACK_FRAME))?;
        self.module.frames.span = self.lexer.span_from(start);
        Ok(())
    }

    fn table<T>(&mut self, title: &str, row: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<(i64, T)>> {
        self.lexer.expect_str(title)?;
        let mut rows = Vec::new();
        while self.lexer.peek().is_ascii_digit() {
            rows.push((self.lexer.integer()?, row(self)?));
        }
        Ok(rows)
    }

    /// recovery-table ::= '{' (origin-value ':' origin-value (',' string)?)* '}'
    pub(super) fn recovery_table(&mut self) -> Parsed<String> {
        let mut entries = Vec::new();
        self.lexer.expect(b'{')?;
        while !self.lexer.eat(b'}') {
            let mut entry = format!("  {}", self.lexer.origin_value()?);
            self.lexer.expect(b':')?;
            let _ = write!(entry, " : {}", self.lexer.origin_value()?);
            if self.lexer.eat(b',') {
                let _ = write!(entry, ",\n  \"\n{}\n  \"", self.recovery_module()?);
            }
            entries.push(entry + "\n");
        }
        entries.sort();
        Ok(if entries.is_empty() { String::new() } else { format!("{{\n{}}}\n", entries.concat()) })
    }

    /// The module in a string, as XLA prints it there.
    fn recovery_module(&mut self) -> Parsed<String> {
        let (start, bytes) = (self.lexer.start(), self.lexer.string()?);
        let span = self.lexer.span_from(start);
        if self.is_embedded {
            return Err(invalid(span, "a module in a recovery table cannot have such a table itself"));
        }
        let source = Arc::new(Source::new("", String::from_utf8_lossy(&bytes)));
        let mut diagnostics = Diagnostics::new();
        let module = parse_text(crate::Module::new(source), Syntax::Current, true, &mut diagnostics);
        if let Some(error) = diagnostics.iter().next() {
            return Err(invalid(span, format!("in this module: {}", error.message())));
        }
        let mut text = Vec::new();
        module.print(&PrintOptions::new(), &mut text).map_err(|error| invalid(span, error.to_string()))?;
        let text = String::from_utf8_lossy(&text).replace('\\', "\\\\").replace('"', "\\\"");
        let indented = |line: &str| if line.is_empty() { String::new() } else { format!("    {line}") };
        Ok(joined(text.split('\n').map(indented), "\n").to_string())
    }

    /// debug-attributes ::= '{' (origin-value ':' '(' fields,* ')'),* '}'
    pub(super) fn debug_attributes(&mut self) -> Parsed<String> {
        let mut entries = self.list(b"{}", |parser| {
            let value = parser.lexer.origin_value()?;
            parser.lexer.expect(b':')?;
            let logs =
                parser.list(b"()", |parser| Ok(Attribute::Fields(parser.fields(DEBUG_ENTRY)?, ",")))?;
            Ok(format!("  {value}:({})", joined(&logs, ",")))
        })?;
        entries.sort();
        Ok(if entries.is_empty() { String::new() } else { format!("{{\n{}\n}}", entries.join(",\n")) })
    }
}
