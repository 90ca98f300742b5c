//! An instruction's list of attributes. A dump spells few distinct lists, so each spelling is parsed once.

use std::fmt::Display;
use std::sync::Arc;

use irglot_syntax::{Diagnostic, Span};

use super::instruction::Draft;
use super::{Parsed, Parser, Syntax};
use crate::attribute::PlainMetadata;
use crate::codes::{DUPLICATE, INVALID_ATTRIBUTE, MISSING_ATTRIBUTE, UNEXPECTED, UNKNOWN_ATTRIBUTE};
use crate::grammar::{self, Field, Presence};
use crate::instruction::{PARAMETER_NUMBER, VALUE};
use crate::module::{AttributeList, ListId, ShapeId};
use crate::text::brief;
use crate::{Attribute, Attributes, ElementType, Opcode, Placement, Shape, Sharding};

pub(super) const METADATA: &str = ", metadata=";

/// A longer spelling is parsed each time.
const LONGEST: usize = 512;

/// All that a list's meaning depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Spelling<'s> {
    opcode: Opcode,
    result: Option<ShapeId>,
    first_operand: Option<ShapeId>,
    text: &'s [u8],
}

/// Whether the attributes depend on the shape of the first operand.
pub(super) fn reads_first_operand(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::Compare | Opcode::Conditional | Opcode::Map)
}

/// The rest of the line, up to `metadata`.
#[inline]
fn text_of_list(text: &[u8]) -> Option<&[u8]> {
    if text.starts_with(b"\n") || text.starts_with(METADATA.as_bytes()) {
        return Some(&[]);
    }
    let text = &text[..text.len().min(LONGEST)];
    // A list that calls a computation is seldom written twice.
    let end = memchr::memchr3_iter(b'\n', b'=', b'%', text)
        .find(|&at| text[at] != b'=' || text[..=at].ends_with(METADATA.as_bytes()))?;
    match text[end] {
        b'\n' => Some(&text[..end]),
        b'=' => Some(&text[..end + 1 - METADATA.len()]),
        _ => None,
    }
}

impl<'s> Parser<'s, '_> {
    /// Reads all that follows the operands, with the parentheses of a parameter or constant.
    #[inline]
    pub(super) fn attributes(&mut self, draft: &mut Draft) -> Parsed<()> {
        let (start, spelling) = (self.lexer.cursor.offset(), self.spelling(draft));
        if let Some(spelling) = &spelling
            && let Some(&list) = self.lists.get(spelling)
        {
            self.lexer.cursor.advance(spelling.text.len());
            if self.lexer.cursor.eat_str(METADATA) {
                draft.metadata = self.metadata_span()?;
            }
            if !matches!({ self.lexer }.peek(), b',' | b'{') {
                draft.list = list;
                return Ok(());
            }
            draft.metadata = Span::default();
            self.lexer.cursor.seek(start);
        }
        let end = self.new_attributes(draft)?;
        let attributes = &self.module.list(draft.list).attributes;
        let depends_on_names = attributes.get("control-predecessors").is_some() || attributes.has_undefined();
        if let Some(spelling) =
            spelling.filter(|spelling| start + spelling.text.len() == end && !depends_on_names)
        {
            self.lists.insert(spelling, draft.list);
        }
        Ok(())
    }

    /// Whether the reading of an instruction can depend on more than its text and its first operand's shape.
    #[inline]
    pub(super) fn depends_on_context(&self, opcode: Opcode) -> bool {
        use Opcode::*;
        matches!(opcode, AsyncStart | AsyncUpdate | AsyncDone)
            || opcode.overrides_its_shape()
            || (opcode == GetTupleElement && self.has_origins)
    }

    #[inline]
    fn spelling(&self, draft: &Draft) -> Option<Spelling<'s>> {
        let (opcode, shape) = (draft.operation.opcode, draft.shape?);
        if self.depends_on_context(opcode) || draft.direction.is_some() || draft.is_nested {
            return None;
        }
        let text = text_of_list(self.lexer.cursor.rest())?;
        let reads_result =
            opcode == Opcode::Constant || (!text.is_empty() && self.module.shape(shape).members().is_some());
        let first_operand = reads_first_operand(opcode)
            .then(|| self.module.instruction(self.operands[draft.first_operand]).data().shape);
        Some(Spelling { opcode, result: reads_result.then_some(shape), first_operand, text })
    }

    /// Gives the end of the last attribute that is not `metadata`.
    fn new_attributes(&mut self, draft: &mut Draft) -> Parsed<usize> {
        let mut found = Attributes::default();
        self.parenthesized(draft, &mut found)?;
        found.0.extend(draft.direction.map(|direction| ("direction", Attribute::Word(direction))));
        let (operation, mut end) = (draft.operation, self.lexer.cursor.offset());
        let lists = grammar::fields_of(operation);
        while !draft.is_nested && self.lexer.eat(b',') {
            let (name, span) = self.lexer.key()?;
            if name == "metadata" {
                if !draft.metadata.is_empty() {
                    return Err(twice(name, span));
                }
                draft.metadata = self.metadata_span()?;
                continue;
            }
            let old_fields = grammar::old_fields(operation.opcode);
            if old_fields.iter().any(|field| field.name == name) {
                self.old_syntax(span, &format!("`{name}`"))?;
                self.field(&[old_fields], (name, span), &mut found, operation)?;
            } else {
                self.field(&lists, (name, span), &mut found, format_args!("`{operation}`"))?;
            }
            end = self.lexer.cursor.offset();
        }
        self.normalize(draft, &mut found)?;
        let mut attributes = complete(&lists, found, draft.head_span(), format_args!("`{operation}`"))?;
        if operation.opcode.async_suffix().is_some() {
            self.normalize_async(draft, &mut attributes)?;
        }
        let shape = match draft.shape {
            Some(written) if operation.opcode.overrides_its_shape() => {
                self.overridden_shape(draft, written, &attributes)
            }
            Some(shape) => shape,
            None => self.infer_shape(draft, &attributes)?,
        };
        self.has_origins |= attributes.get("origin").is_some();
        spread_sharding(&mut attributes, self.module.shape(shape));
        (draft.shape, draft.list) = (Some(shape), self.add_list(attributes));
        Ok(end)
    }

    fn parenthesized(&mut self, draft: &Draft, found: &mut Attributes) -> Parsed<()> {
        match (draft.operation.opcode, draft.shape) {
            (Opcode::Parameter, _) => {
                self.lexer.expect(b'(')?;
                if self.lexer.peek() == b'-' {
                    return Err(self.lexer.expected("a parameter number from 0"));
                }
                found.0.push((PARAMETER_NUMBER, Attribute::Integer(self.lexer.integer()?)));
            }
            (Opcode::Constant, Some(shape)) => {
                self.lexer.expect(b'(')?;
                let shape = self.module.shape(shape).clone();
                found.0.push((VALUE, Attribute::Literal(Box::new(self.literal(&shape)?))));
            }
            (Opcode::Constant, None) => {
                return Err(Diagnostic::syntax(
                    UNEXPECTED,
                    draft.opcode_span,
                    "a constant needs its shape written",
                ));
            }
            _ => return Ok(()),
        }
        self.lexer.expect(b')')
    }

    #[inline]
    fn metadata_span(&mut self) -> Parsed<Span> {
        let start = self.lexer.start();
        match PlainMetadata::of(self.lexer.cursor.rest()) {
            Some(plain) => self.lexer.cursor.advance(plain.length),
            None => drop(self.lexer.metadata()?),
        }
        Ok(self.lexer.span_from(start))
    }

    pub(super) fn add_list(&mut self, attributes: Attributes) -> ListId {
        if attributes.0.is_empty() {
            return ListId::EMPTY;
        }
        let has_calls = attributes.computations().next().is_some();
        self.module.lists.push(AttributeList { attributes, has_calls });
        ListId(self.module.lists.len() as u32 - 1)
    }

    /// attribute ::= key value
    pub(super) fn field(
        &mut self,
        lists: &[&'static [Field]],
        (name, span): (&str, Span),
        found: &mut Attributes,
        owner: impl Display,
    ) -> Parsed<()> {
        let fields = || lists.iter().copied().flatten();
        let Some(field) = fields().find(|field| field.name == name) else {
            let error = Diagnostic::syntax(
                UNKNOWN_ATTRIBUTE,
                span,
                format!("{owner} has no attribute `{}`", brief(name)),
            );
            return Err(error.with_suggestion(name, fields().map(|field| field.name)));
        };
        if found.get(name).is_some() {
            return Err(twice(name, span));
        }
        found.0.push((field.name, self.value(field.kind)?));
        Ok(())
    }

    /// fields ::= '{' (','? attribute)* '}'
    pub(super) fn fields(&mut self, fields: &'static [Field]) -> Parsed<Attributes> {
        let (start, mut found) = (self.lexer.start(), Attributes::default());
        self.lexer.expect(b'{')?;
        while !self.lexer.eat(b'}') {
            self.lexer.eat(b',');
            let key = self.lexer.key()?;
            self.field(&[fields], key, &mut found, "this")?;
        }
        complete(&[fields], found, self.lexer.span_from(start), "this")
    }

    /// Applies what the table cannot say: defaults that depend on operands, and other spellings.
    fn normalize(&mut self, draft: &Draft, found: &mut Attributes) -> Parsed<()> {
        let (span, opcode) = (draft.head_span(), draft.operation.wrapped.unwrap_or(draft.operation.opcode));
        if matches!(draft.operation.opcode, Opcode::AsyncUpdate | Opcode::AsyncDone) {
            return Ok(());
        }
        let first =
            self.operands.get(draft.first_operand).map(|&id| self.module.instruction(id).shape().clone());
        match opcode {
            Opcode::Compare => {
                normalize_comparison(found, first.and_then(|shape| shape.element_type()), span)?
            }
            Opcode::Conditional => check_branches(found, first.and_then(|shape| shape.element_type()), span)?,
            Opcode::CustomCall => {
                if !found.has_undefined()
                    && let Some(callee) = found.remove("to_apply")
                {
                    let mut callees = callee.computations().to_vec();
                    callees.extend(found.get("called_computations").map_or(&[][..], Attribute::computations));
                    found.set("called_computations", Attribute::Computations(callees));
                }
            }
            Opcode::Map if draft.shape.is_some() && found.integers("dimensions").is_empty() => {
                let rank = first.as_ref().and_then(Shape::dims).map_or(0, <[_]>::len);
                found.set("dimensions", Attribute::Integers((0..rank as i64).collect()));
            }
            Opcode::GetTupleElement if found.get("origin").is_none() => {
                // A member that is taken straight back out of its tuple keeps its origin.
                let operand = self.operands.get(draft.first_operand).map(|&id| self.module.instruction(id));
                let tuple = operand.filter(|operand| operand.opcode() == Opcode::Tuple);
                let member = tuple.and_then(|tuple| tuple.operand(found.integer("index")?.try_into().ok()?));
                found.0.extend(
                    member.and_then(|member| Some(("origin", member.attributes().get("origin")?.clone()))),
                );
            }
            Opcode::Outfeed if found.get("outfeed_shape").is_none() => {
                found.0.extend(first.map(|shape| ("outfeed_shape", Attribute::Shape(shape))));
            }
            Opcode::Sort if found.get("to_apply").is_none() => {
                let missing = || missing(span, "`sort`", "to_apply");
                self.old_syntax(span, "`sort` without `to_apply`").map_err(|_| missing())?;
            }
            Opcode::Send | Opcode::Recv
                if self.syntax == Syntax::Of2018 && found.get("channel_id").is_none() =>
            {
                return Err(missing(span, format_args!("`{opcode}`"), "channel_id"));
            }
            _ => {}
        }
        if !grammar::old_fields(opcode).is_empty() {
            upgrade(found);
        }
        Ok(())
    }
}

pub(super) fn twice(name: &str, span: Span) -> Diagnostic {
    Diagnostic::syntax(DUPLICATE, span, format!("`{}` is given twice", brief(name)))
}

fn missing(span: Span, owner: impl Display, name: &str) -> Diagnostic {
    Diagnostic::syntax(MISSING_ATTRIBUTE, span, format!("{owner} needs the attribute `{name}`"))
}

/// Puts what was found in the order of printing, with defaults added and dropped as XLA does.
pub(super) fn complete(
    lists: &[&'static [Field]],
    mut found: Attributes,
    span: Span,
    owner: impl Display,
) -> Parsed<Attributes> {
    let mut ordered = Vec::with_capacity(found.0.len());
    for field in lists.iter().copied().flatten() {
        let value = match (found.remove(field.name), field.presence) {
            (None, Presence::Required) => return Err(missing(span, owner, field.name)),
            (None, Presence::Or(usual)) => usual.value(field.kind),
            (None, _) | (_, Presence::Ignored) => continue,
            (Some(value), Presence::Unless(usual)) if usual.matches(&value) => continue,
            (Some(value), _) => value,
        };
        ordered.push((field.name, value));
    }
    ordered.append(&mut found.0);
    Ok(Attributes(ordered))
}

/// Moves the attributes of 2018 to their places today. Those without one become frontend attributes.
fn upgrade(found: &mut Attributes) {
    if let Some(id) = found.remove("all_reduce_id") {
        found.set("channel_id", id);
    }
    if found.get("backend_config").is_none()
        && let Some(Attribute::String(bytes)) = found.remove("opaque")
    {
        found.set("backend_config", Attribute::Config(bytes));
    }
    for name in ["barrier", "opaque"] {
        if let Some(Attribute::String(bytes)) = found.remove(name) {
            let mut entries = found.strings("frontend_attributes").unwrap_or_default().to_vec();
            entries.push((name.to_owned(), bytes));
            found.set("frontend_attributes", Attribute::strings(entries));
        }
    }
}

/// `type` is an older way to say `order`, which prints only if the elements do not imply it.
fn normalize_comparison(found: &mut Attributes, element: Option<ElementType>, span: Span) -> Parsed<()> {
    let order = match (found.remove("order"), found.remove("type")) {
        (Some(_), Some(_)) => {
            return Err(Diagnostic::syntax(
                INVALID_ATTRIBUTE,
                span,
                "`compare` takes `order` or `type`, not both",
            ));
        }
        (Some(Attribute::Word(order)), _) => order,
        (_, Some(Attribute::Word("FLOAT"))) => "PARTIAL",
        (_, Some(_)) => "TOTAL",
        _ => return Ok(()),
    };
    let is_inexact = element.is_some_and(|element| element.real_part().is_float());
    if order != if is_inexact { "PARTIAL" } else { "TOTAL" } {
        found.set("order", Attribute::Word(order));
    }
    Ok(())
}

/// A predicate chooses between two named branches, and an index from a list.
fn check_branches(found: &Attributes, selector: Option<ElementType>, span: Span) -> Parsed<()> {
    const PAIR: &[&str] = &["true_computation", "false_computation"];
    const LIST: &[&str] = &["branch_computations"];
    let is_listed = selector.map_or(found.get(LIST[0]).is_some(), |selector| selector != ElementType::Pred);
    let (wanted, unwanted, chooser) =
        if is_listed { (LIST, PAIR, "an index") } else { (PAIR, LIST, "a predicate") };
    if selector.is_some_and(|selector| !matches!(selector, ElementType::Pred | ElementType::S32)) {
        // The verifier says what is wrong with the selector.
        return Ok(());
    }
    if let Some(name) = unwanted.iter().find(|name| found.get(name).is_some()) {
        let message = format!("a `conditional` on {chooser} has no attribute `{name}`");
        return Err(Diagnostic::syntax(UNKNOWN_ATTRIBUTE, span, message));
    }
    match wanted.iter().find(|name| found.get(name).is_none()) {
        Some(name) => Err(missing(span, format_args!("a `conditional` on {chooser}"), name)),
        None => Ok(()),
    }
}

/// One sharding on a tuple stands for the same on each leaf.
fn spread_sharding(attributes: &mut Attributes, shape: &Shape) {
    if shape.members().is_some()
        && let Some(Attribute::Sharding(one)) = attributes.get("sharding")
        && !matches!(one.placement, Placement::Tuple(_))
    {
        let leaves = Placement::Tuple(vec![Arc::clone(one); shape.leaf_count().max(1)]);
        attributes.set("sharding", Attribute::Sharding(Arc::new(Sharding::new(leaves))));
    }
}
