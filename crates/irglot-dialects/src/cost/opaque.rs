//! What can be learnt of an op whose dialect has no definition, such as `mhlo` or Triton's.

use std::sync::LazyLock;

use irglot_ir::semantics::dims;
use irglot_ir::{Attr, AttrKind, Op};
use irglot_mlir::Config;
use irglot_mlir::engine::Env;
use irglot_shapes::{Dim, TensorOp};

pub(super) const UNREAD: TensorOp = TensorOp::Unknown("it was read without a definition");

/// The dimensions of an op's shaped operands and results.
pub(super) struct Signature {
    pub operands: Vec<Vec<Dim>>,
    pub results: Vec<Vec<Dim>>,
}

impl Signature {
    pub fn factors(&self) -> Option<(Vec<Dim>, Vec<Dim>)> {
        Some((self.operands.first()?.clone(), self.operands.get(1)?.clone()))
    }

    pub fn matmul(&self) -> Option<TensorOp> {
        self.factors().map(|(lhs, rhs)| TensorOp::matmul(lhs, rhs))
    }
}

/// `None` if a shape is not known.
pub(super) fn signature(op: Op<'_>) -> Option<Signature> {
    if !op.is_opaque() {
        let of = |ty: irglot_ir::Type<'_>| dims(ty).or_else(|| (!ty.is_shaped()).then(Vec::new));
        let operands = op.operands().types().map(of).collect::<Option<_>>()?;
        return Some(Signature { operands, results: op.results().types().map(of).collect::<Option<_>>()? });
    }
    let types = trailing_types(op.text())?;
    let (operands, results) = types.rsplit_once("->").unwrap_or((types, ""));
    Some(Signature { operands: written_shapes(operands)?, results: written_shapes(results)? })
}

/// What follows the last colon outside brackets and strings.
fn trailing_types(text: &str) -> Option<&str> {
    let (mut depth, mut is_quoted, mut start, mut previous) = (0, false, None, b' ');
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'"' if previous != b'\\' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' if previous != b'-' => depth -= 1,
            b':' if depth == 0 => start = Some(offset + 1),
            _ => {}
        }
        previous = byte;
    }
    Some(&text[start?..])
}

/// shape ::= (`tensor` | `vector` | `memdesc`) `<` ((integer | `?`) `x`)*
fn written_shapes(types: &str) -> Option<Vec<Vec<Dim>>> {
    let is_shaped = |&(at, _): &(usize, &str)| {
        ["tensor", "vector", "memdesc"].iter().any(|kind| types[..at].ends_with(kind))
    };
    let shape = |(at, _): (usize, &str)| {
        let size =
            |size: &str| if size == "?" { Some(Dim::Unknown) } else { size.parse().ok().map(Dim::Known) };
        let rest = &types[at + 1..];
        (!rest.starts_with('*')).then(|| rest.split('x').map_while(size).collect())
    };
    types.match_indices('<').filter(is_shaped).map(shape).collect()
}

/// An attribute of an op in `mhlo` or StableHLO, as StableHLO has it. Their syntax is the same.
pub(super) fn attribute<'m>(op: Op<'m>, name: &str, env: Env<'m>) -> Option<Attr<'m>> {
    let attr = match op.is_opaque() {
        true => attribute_after(op.text(), name, env)?,
        false => op.attr(name)?,
    };
    match attr.kind() {
        AttrKind::Opaque { body, .. } => env
            .parse_attribute(&format!("#stablehlo.{body}"))
            .or_else(|| env.parse_attribute(&format!("#stablehlo<{body}>"))),
        _ => Some(attr),
    }
}

/// What follows `name =` in the text of an op.
pub(super) fn text_after<'t>(text: &'t str, name: &str) -> Option<&'t str> {
    let is_whole = |&(at, _): &(usize, &str)| text[..at].ends_with([' ', '{', ',', '\n']);
    let mut rests = text.match_indices(name).filter(is_whole).map(|(at, _)| &text[at + name.len()..]);
    rests.find_map(|rest| rest.trim_start().strip_prefix('=')).map(str::trim_start)
}

fn attribute_after<'m>(text: &str, name: &str, env: Env<'m>) -> Option<Attr<'m>> {
    leading_attribute(text_after(text, name)?, env)
}

pub(super) fn leading_attribute<'m>(text: &str, env: Env<'m>) -> Option<Attr<'m>> {
    static CONFIG: LazyLock<Config> = LazyLock::new(|| Config::new(crate::registry()));
    irglot_mlir::parse_attribute(text, env.context(), &CONFIG).ok().map(|(attr, _)| attr)
}
