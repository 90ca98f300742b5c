//! Attributes that are written as one optional keyword, such as a linkage or a calling convention.

use irglot_ir::Attr;
use irglot_mlir::engine::{OpBuilder, OpView};
use irglot_mlir::{Parser, Printer};

/// An enum, the op's attribute that holds it, and the dialect attribute that wraps it, if one does.
/// Without a keyword, the value is zero.
pub(super) struct Keyword {
    attribute: &'static str,
    cases: &'static str,
    wrapper: Option<&'static str>,
}

pub(super) const LINKAGE: Keyword =
    Keyword { attribute: "linkage", cases: "llvm.Linkage", wrapper: Some("llvm.linkage") };
pub(super) const CONVENTION: Keyword =
    Keyword { attribute: "CConv", cases: "llvm.CConv", wrapper: Some("llvm.cconv") };
pub(super) const TAIL_CALL: Keyword =
    Keyword { attribute: "TailCallKind", cases: "llvm.TailCallKind", wrapper: Some("llvm.tailcallkind") };
pub(super) const VISIBILITY: Keyword =
    Keyword { attribute: "visibility_", cases: "llvm.Visibility", wrapper: None };
pub(super) const UNNAMED_ADDRESS: Keyword =
    Keyword { attribute: "unnamed_addr", cases: "llvm.UnnamedAddr", wrapper: None };

impl Keyword {
    /// Reads the keyword if it is next, and sets the attribute either way.
    pub fn parse<'c>(&self, parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) {
        if parser.peek_keyword().is_none() && op.get(self.attribute).is_some() {
            // Its default says the same.
            return;
        }
        let (context, Some(cases)) = (op.context(), op.env().enumeration(self.cases)) else { return };
        let written = parser.peek_keyword().and_then(|word| cases.lookup(word));
        if written.is_some() {
            parser.optional_keyword();
        }
        let value = cases.attr(context, written.unwrap_or(0));
        op.set(self.attribute, self.wrapper.map_or(value, |name| context.dialect_attr(name, [Some(value)])));
    }

    /// Prints a space and the keyword, unless the value is zero.
    pub fn print<'m>(&self, printer: &mut Printer<'m>, op: &OpView<'m>) {
        let value = op.get(self.attribute).map(|it| it.parameter(0).unwrap_or(it)).and_then(Attr::as_i64);
        if value != Some(0)
            && let Some(case) = op.case(self.attribute)
        {
            printer.write(" ").write(case);
        }
    }
}
