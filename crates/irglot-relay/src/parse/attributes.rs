//! The attributes of calls, functions and variables, and references to the metadata.

use foldhash::HashMap;
use irglot_syntax::{Diagnostic, Span, counted};

use super::releases::Arguments;
use super::{Parser, Result, Section};
use crate::lexer::Kind;
use crate::metadata::DEVICE;
use crate::operators::Schema;
use crate::tree::{Attrs, AttrsId, ExprId, ExprKind, NodeId, Value};
use crate::{Operator, codes};

/// `name=value`
pub(super) struct Written<'s> {
    pub name: &'s str,
    pub span: Span,
    /// `None` after an error that has been reported.
    pub value: Option<Value>,
}

type Dictionary = Vec<(String, Value)>;

const TYPE_KEY: &str = "attrs_type_key";
const VIRTUAL_DEVICE: &str = "virtual_device";

fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::syntax(codes::ATTRIBUTE, span, message)
}

impl<'s> Parser<'s> {
    pub(super) fn at_attribute(&self) -> bool {
        self.token.kind == Kind::Word && self.lexer.at_equals()
    }

    /// attributes := (name `=` value `,`?)*
    fn attributes(&mut self) -> Result<Vec<Written<'s>>> {
        let mut written = Vec::new();
        while self.token.kind == Kind::Word {
            let (name, span) = self.take(Kind::Word, "")?;
            self.expect(b'=')?;
            written.push(Written { name, span, value: self.value()? });
            self.eat(b',');
        }
        Ok(written)
    }

    /// value := number | string | `True` | `False` | `None` | `nullptr` | `?` | meta
    ///        | `[` list(value) `]` | `(` value `)` | object | atom
    fn value(&mut self) -> Result<Option<Value>> {
        let kind = self.token.kind;
        Ok(Some(match kind {
            Kind::Number => Value::Number(self.number()?),
            Kind::String => self.string()?,
            Kind::Meta => return Ok(self.meta_value()),
            Kind::Mark(b'[') => {
                let items = self.nested(|parser| parser.list(*b"[]", Self::value))?;
                return Ok(items.into_iter().collect::<Option<_>>().map(Value::List));
            }
            _ if self.eat(b'(') => {
                let value = self.nested(Self::value)?;
                return self.expect(b')').map(|()| value);
            }
            _ if self.at_described_object() => self.described_object()?,
            _ if self.eat(b'?') => Value::Any,
            _ if self.eat_word("True") => 1.into(),
            _ if self.eat_word("False") => 0.into(),
            _ if self.eat_word("None") || self.eat_word("nullptr") => Value::None,
            _ => {
                let expr = self.nested(Self::atom)?;
                return Ok(self.expression_value(expr));
            }
        }))
    }

    /// Like TVM, keeps the names and constants in an attribute as metadata.
    fn expression_value(&mut self, expr: ExprId) -> Option<Value> {
        let module = &mut *self.module;
        Some(match *module.kind(module.resolve(expr)) {
            ExprKind::Error => return None,
            ExprKind::Var(var) => {
                Value::Meta(module.metadata.variable_node(&module.variables[var.index()].name))
            }
            ExprKind::Global(id) => {
                Value::Meta(module.metadata.global_node(&module.globals[id.index()].name))
            }
            ExprKind::Constant(node) => Value::Meta(node),
            ExprKind::Literal(literal) => Value::Meta(module.metadata.constant_node(literal.into())),
            _ => Value::Expr(expr),
        })
    }

    pub(super) fn operator_of(&self, callee: ExprId) -> Option<&'static Operator> {
        if let ExprKind::Operator(operator) = self.module.kind(self.module.resolve(callee)) {
            Some(operator)
        } else {
            None
        }
    }

    /// The attributes that end a call. An error in the inner result does not disturb the parse.
    pub(super) fn written_attributes(
        &mut self,
        callee: ExprId,
        args: &mut Arguments,
    ) -> Result<Result<Option<AttrsId>>> {
        let keyed = self.operator_of(callee).filter(|operator| operator.keyed && !self.at(b')'));
        let name = self.lexer.cursor.slice(self.module.span(self.module.resolve(callee)));
        let key = keyed.and_then(|_| Some((name, args.len(), self.spelling_until(b')')?)));
        if let Some(key) = key
            && let Some(&known) = self.spelled_attrs.get(&key)
        {
            self.bump_length(key.2.len());
            return Ok(Ok(Some(known)));
        }
        let (start, exprs) = (self.start(), self.module.exprs().len());
        let mut written = self.attributes()?;
        self.upgrade(callee, args, &mut written);
        let attrs = self.call_attributes(callee, written);
        // Only an expression's meaning depends on where it stands.
        if let (Some(key), Ok(Some(id))) = (key, &attrs)
            && self.start() == start + key.2.len()
            && self.module.exprs().len() == exprs
        {
            self.spelled_attrs.insert(key, *id);
        }
        Ok(attrs)
    }

    /// Checks written attributes against the type that the operator has, or that `attrs_type_key` names.
    fn call_attributes(&mut self, callee: ExprId, mut written: Vec<Written>) -> Result<Option<AttrsId>> {
        let (operator, callee_span) = (self.operator_of(callee), self.module.span(callee));
        let keyed = operator.filter(|operator| operator.keyed).and_then(|operator| operator.schema);
        let broken = matches!(self.module.kind(callee), ExprKind::Error)
            || written.iter().any(|one| one.value.is_none());
        if broken || (written.is_empty() && keyed.is_none()) {
            return Ok(None);
        }
        let schema = match (keyed, written.iter().position(|one| one.name == TYPE_KEY)) {
            (Some(schema), _) => schema,
            (None, Some(position)) => named_schema(&written.remove(position))?,
            (None, None) => match operator {
                Some(Operator { schema: Some(schema), .. }) => schema,
                Some(operator) => {
                    return Err(invalid(written[0].span, format!("`{operator:?}` has no attributes")));
                }
                None => {
                    return Err(invalid(
                        written[0].span,
                        format!("a function's attributes need an `{TYPE_KEY}`"),
                    ));
                }
            },
        };
        let (mut attrs, all_default) = (Attrs::new(schema), keyed.is_some() && written.is_empty());
        for Written { name, span, value } in written {
            attrs
                .set(name, value.unwrap_or(Value::None), &self.module.metadata)
                .map_err(|reason| explain(schema, name, invalid(span, reason)))?;
        }
        attrs.check_complete().map_err(|reason| invalid(callee_span, reason))?;
        Ok((!all_default).then(|| self.module.add_attrs(attrs)))
    }

    /// A last argument that names attributes in the metadata.
    pub(super) fn meta_attributes(&mut self, callee: ExprId) -> Option<Result<AttrsId>> {
        if self.token.kind != Kind::Meta || self.second() != Kind::Mark(b')') {
            return None;
        }
        let node = self.meta_node().ok()??;
        let key = &self.module.metadata.node(node).type_key;
        if !key.ends_with("Attrs") {
            return None;
        }
        let own =
            self.operator_of(callee).and_then(|operator| operator.schema).filter(|schema| schema.key == key);
        let schema =
            own.or_else(|| Schema::named(key)).ok_or_else(|| format!("there is no attribute type `{key}`"));
        let span = self.bump();
        if let Some(&known) = self.meta_attrs.get(&node) {
            return Some(Ok(known));
        }
        let attrs = match self.module.metadata.is_elided(node) {
            true => Ok(Attrs::elided(node)),
            false => {
                schema.and_then(|schema| self.module.metadata.attrs(node, schema, &mut self.expansion_budget))
            }
        };
        Some(attrs.map_err(|reason| invalid(span, reason)).map(|attrs| {
            let id = self.module.add_attrs(attrs);
            self.meta_attrs.insert(node, id);
            id
        }))
    }

    /// Any attributes, of which a later one replaces an earlier one, and apart from them the virtual device.
    pub(super) fn function_attributes(&mut self) -> Result<(Dictionary, Option<NodeId>)> {
        let (mut attrs, mut device) = (Dictionary::new(), None);
        let mut positions = HashMap::default();
        for Written { name, span, value } in self.attributes()? {
            match value {
                None => {}
                Some(Value::Meta(node))
                    if name == VIRTUAL_DEVICE && self.module.metadata.node(node).type_key == DEVICE =>
                {
                    device = Some(node);
                }
                Some(_) if name == VIRTUAL_DEVICE => {
                    self.report(invalid(span, format!("`{name}` must be a `meta[{DEVICE}][…]`")));
                }
                Some(value) => match *positions.entry(name).or_insert(attrs.len()) {
                    position if position < attrs.len() => attrs[position].1 = value,
                    _ => attrs.push((name.to_owned(), value)),
                },
            }
        }
        Ok((attrs, device))
    }

    /// `{` attributes `}`, of which only the virtual device means anything.
    pub(super) fn variable_device(&mut self) -> Result<Option<NodeId>> {
        let start = self.bump().start();
        let (others, device) = self.function_attributes()?;
        self.expect(b'}')?;
        if let Some((name, _)) = others.first() {
            let message = format!("`{name}` is ignored: a variable's only attribute is `{VIRTUAL_DEVICE}`");
            self.report(invalid(self.span_from(start), message).into_warning());
        }
        Ok(device)
    }

    /// The node that the next token names; `None` if the metadata is damaged, which has been reported.
    fn meta_node(&mut self) -> Result<Option<NodeId>> {
        self.read_metadata();
        let inside = self.text().trim_start_matches("meta[").trim_end_matches(']');
        let (key, index) = inside.split_once("][").unwrap_or_default();
        let tables = match &self.section {
            Section::Read(tables) => tables,
            Section::Absent => return Ok(Some(self.module.metadata.elided_node(key, self.text()))),
            _ => return Ok(None),
        };
        let error = |message: String| Diagnostic::syntax(codes::METADATA, self.token.span, message);
        let Some(entries) = tables.get(key) else {
            let error = error(format!("the metadata has no `{key}`"));
            return Err(error.with_suggestion(key, tables.keys().map(String::as_str)));
        };
        match index.parse().ok().and_then(|index: usize| entries.get(index)) {
            Some(&node) => Ok(Some(node)),
            None => {
                Err(error(format!("the metadata has only {} of `{key}`", counted(entries.len(), "object"))))
            }
        }
    }

    /// meta, as a value. `None` after an error, which it reports.
    pub(super) fn meta_value(&mut self) -> Option<Value> {
        let node = self.meta_node();
        let span = self.bump();
        let value = node.transpose()?.and_then(|node| {
            let value = self.module.metadata.value(node, &mut self.expansion_budget);
            value.map_err(|reason| Diagnostic::syntax(codes::METADATA, span, reason))
        });
        value.map_err(|error| self.report(error)).ok()
    }

    /// meta, as an expression.
    pub(super) fn constant(&mut self) -> ExprId {
        let span = self.token.span;
        match self.meta_value() {
            Some(Value::Meta(node)) if self.module.constant(node).is_some() => {
                self.add_spanned(ExprKind::Constant(node), span)
            }
            Some(Value::Meta(node)) if self.module.metadata.is_elided_constant(node) => {
                let expr = self.add_spanned(ExprKind::Constant(node), span);
                self.ascribe(expr);
                expr
            }
            Some(_) => self.poisoned(Diagnostic::syntax(
                codes::METADATA,
                span,
                "this entry of the metadata is not a constant",
            )),
            None => self.add_spanned(ExprKind::Error, span),
        }
    }
}

fn named_schema(written: &Written) -> Result<&'static Schema> {
    let key = written.value.as_ref().and_then(Value::as_str).unwrap_or_default();
    Schema::named(key).ok_or_else(|| {
        let error = invalid(written.span, format!("there is no attribute type {key:?}"));
        error.with_suggestion(key, Schema::all().map(|schema| schema.key))
    })
}

/// Adds what the user may have meant to an error about the attribute `name`.
fn explain(schema: &Schema, name: &str, error: Diagnostic) -> Diagnostic {
    let names: Vec<&str> = schema.fields.iter().map(|field| field.name).collect();
    if names.is_empty() || names.contains(&name) {
        return error;
    }
    error.with_help(format!("its attributes are {}", names.join(", "))).with_suggestion(name, names)
}
