//! The top level of a file: ops, alias definitions and the metadata section.

use std::sync::Arc;

use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, AttrKind, Context, Location, Module, NewOp};
use irglot_syntax::{Diagnostic, Diagnostics, Source, Span, limits};

use super::Parser;
use super::attributes::attr_error;
use crate::program::{Extras, Resource};
use crate::{Alias, Config, Era, Result, codes};

#[derive(Default)]
pub(super) struct Aliases<'c> {
    by_name: HashMap<&'c str, Entry>,
    /// Each stand-in for a location alias that was used early, with that use.
    stand_ins: Vec<(AttrId, Span)>,
}

#[derive(Clone, Copy)]
enum Entry {
    Defined {
        value: AttrId,
        name: Span,
    },
    StandIn(AttrId),
    /// The definition has an error, which was reported.
    Faulty,
}

impl Aliases<'_> {
    pub fn is_defined(&self, name: &str) -> bool {
        matches!(self.by_name.get(name), Some(Entry::Defined { .. }))
    }
}

pub(crate) fn parse_file(
    source: &Arc<Source>,
    context: &Arc<Context>,
    config: &Config,
    diagnostics: &mut Diagnostics,
) -> (Module, Extras) {
    let mut parser = Parser::new(source, context, config);
    parser.module.reserve_for_source();
    parser.extras.is_in_post_order = true;
    parser.enter_region(false);
    if config.era == Era::V2018 {
        super::v2018::items(&mut parser)
    } else {
        parser.items()
    }
    parser.leave_region();
    if parser.has_given_up() {
        parser.extras.is_damaged = true;
    } else {
        parser.report_undefined_values();
    }
    parser.resolve_forward_uses();
    parser.resolve_location_aliases();
    parser.warn_of_opaque_ops();
    wrap_in_module(&mut parser.module);
    diagnostics.extend(parser.diagnostics.into_sorted());
    (parser.module, parser.extras)
}

/// Puts the top-level ops into a `builtin.module`, unless they are just one.
pub(crate) fn wrap_in_module(module: &mut Module) {
    let context = Arc::clone(module.context());
    let name = context.name_id("builtin.module");
    if module.body().first_op().is_some_and(|op| op.name_id() == name && op.next().is_none()) {
        return;
    }
    let path = context.name_id(module.source().name());
    let location =
        context.location_attr(Location::File { path, line: 0, column: 0, end_line: 0, end_column: 0 });
    let region = module.take_body();
    module.add_op(module.body().id(), NewOp::new(name).regions(&[region]).location(Some(location.id())));
}

impl<'c> Parser<'c> {
    /// file ::= (op | alias-definition | metadata)*
    fn items(&mut self) {
        let body = self.module.body().id();
        while !self.cursor.at_end() && !self.has_given_up() {
            let start = self.offset();
            let item = match self.peek() {
                b'#' | b'!' => self.alias_definition(),
                b'{' if self.at("{-#") => self.metadata(),
                _ => {
                    self.op_or_recover(body);
                    Ok(())
                }
            };
            if let Err(error) = item {
                self.recover(start, error);
            }
        }
    }

    /// alias-definition ::= `#` name `=` attribute | `!` name `=` type
    fn alias_definition(&mut self) -> Result {
        let sigil = self.peek();
        let name_span = self.sigil_name(sigil, "an alias's name")?;
        let name = self.text(name_span);
        if name.contains('.') {
            return Err(self.error(name_span, "an alias's name has no dot; such names belong to dialects"));
        }
        if let Some(Entry::Defined { name: first, .. }) = self.aliases.by_name.get(name) {
            let error = Diagnostic::syntax(codes::REDEFINED, name_span, format!("`{name}` is defined twice"));
            return Err(error.with_note(*first, "first defined here"));
        }
        let value = self.alias_value(sigil, name_span);
        let entry = value
            .as_ref()
            .map_or(Entry::Faulty, |value| Entry::Defined { value: value.id(), name: name_span });
        self.aliases.by_name.insert(name, entry);
        let alias = Alias { name: name_span, span: self.span_from(name_span.start()), value: value?.id() };
        self.extras.aliases.push(alias);
        Ok(())
    }

    fn alias_value(&mut self, sigil: u8, name: Span) -> Result<Attr<'c>> {
        self.expect("=")?;
        if sigil == b'!' && self.config.era == Era::V2020 {
            self.expect_keyword("type")?;
        }
        let value = if sigil == b'!' { self.context.type_attr(self.ty()?) } else { self.attr()? };
        // Aliases of aliases get deeper and larger than their text.
        if value.depth() > limits::NESTING {
            return Err(limits::too_deep(name));
        }
        if value.expanded_size() > limits::EXPANSION.max(self.span_from(name.start()).len()) {
            return Err(limits::exceeded(
                name,
                "parts in an alias once it is written out",
                limits::EXPANSION,
            ));
        }
        Ok(value)
    }

    /// What the alias at `span` stands for.
    pub(super) fn alias(&mut self, span: Span) -> Result<Attr<'c>> {
        match self.aliases.by_name.get(self.text(span)) {
            Some(Entry::Defined { value, .. }) => Ok(self.context.attr(*value)),
            Some(Entry::Faulty) => Err(self.follow_on_error(span)),
            _ => Err(self.undefined_alias(span)),
        }
    }

    fn undefined_alias(&self, span: Span) -> Diagnostic {
        let name = self.text(span);
        let defined = self.extras.aliases.iter().map(|alias| self.text(alias.name));
        Diagnostic::syntax(codes::UNDEFINED, span, format!("the alias `{name}` is not defined"))
            .with_suggestion(
                name,
                defined.filter(|other| other.as_bytes().first() == name.as_bytes().first()),
            )
    }

    /// Reads an alias as a trailing location, if one is next. It may be defined further down.
    pub(super) fn optional_location_alias(&mut self) -> Result<Option<Attr<'c>>> {
        let Some(len) = self.sigil_name_len(b'#') else { return Ok(None) };
        let span = Span::new(self.offset(), self.offset() + len);
        let (name, context) = (self.text(span), self.context);
        let location = match self.aliases.by_name.get(name) {
            Some(Entry::StandIn(stand_in)) => context.attr(*stand_in),
            None if !name.contains('.') && self.cursor.peek_at(len) != b'<' => {
                let stand_in =
                    context.intern_attr(AttrKind::Text(irglot_syntax::Excerpt::new(self.source, span)));
                self.aliases.by_name.insert(name, Entry::StandIn(stand_in.id()));
                self.aliases.stand_ins.push((stand_in.id(), span));
                stand_in
            }
            _ => return Ok(None),
        };
        self.take(len);
        Ok(Some(location))
    }

    fn resolve_location_aliases(&mut self) {
        if self.aliases.stand_ins.is_empty() {
            return;
        }
        let unknown = self.context.location_attr(Location::Unknown).id();
        let mut resolved = HashMap::default();
        for (stand_in, span) in std::mem::take(&mut self.aliases.stand_ins) {
            let location = match self.aliases.by_name[self.text(span)] {
                Entry::Defined { value, .. } if self.is_location(self.context.attr(value)) => value,
                Entry::Defined { name, .. } => {
                    self.report(attr_error(span, "this is not a location").with_note(name, "defined here"));
                    unknown
                }
                Entry::StandIn(_) if !self.has_given_up() && !self.diagnostics.is_full() => {
                    self.report(self.undefined_alias(span));
                    unknown
                }
                _ => unknown,
            };
            resolved.insert(stand_in, location);
        }
        self.module.replace_locations(|location| resolved.get(&location).copied().unwrap_or(location));
    }

    /// metadata ::= `{-#` (section (`,` section)*)? `#-}`
    /// section ::= (`dialect_resources` | `external_resources`) `:` `{` (group (`,` group)*)? `}`
    fn metadata(&mut self) -> Result {
        let section = |parser: &mut Self| {
            let is_external = parser.keyword_of(&["dialect_resources", "external_resources"])? == 1;
            parser.expect(":")?;
            parser.list("{", "}", |parser| parser.resource_group(is_external)).map(drop)
        };
        self.list("{-#", "#-}", section).map(drop)
    }

    /// group ::= bare-id `:` `{` (key `:` (string | `true` | `false`)),* `}`
    fn resource_group(&mut self, is_external: bool) -> Result {
        let group_span = self.token_span();
        let group =
            self.optional_keyword().ok_or_else(|| self.mistaken("the name of a group of resources"))?;
        let is_builtin = !is_external && group == "builtin";
        if !is_external && !is_builtin && self.is_strict() {
            return Err(self.error(group_span, format!("no known dialect `{group}` has resources")));
        }
        self.expect(":")?;
        let entry = |parser: &mut Self| {
            let key = parser.keyword_or_string()?.into_owned();
            parser.expect(":")?;
            let start = parser.offset();
            // Any dialect's blob has this form, though only the dialect knows which keys are blobs.
            if is_builtin || (!is_external && parser.at("\"0x")) {
                parser.blob()?;
            } else if parser.optional_bool().is_none() {
                parser.string_bytes()?;
            }
            let value = parser.span_from(start);
            parser.extras.resources.push(Resource { is_external, group: group.to_owned(), key, value });
            Ok(())
        };
        self.list("{", "}", entry).map(drop)
    }

    /// A hex string whose first four bytes give the alignment of the rest.
    fn blob(&mut self) -> Result {
        let digits =
            self.optional_hex_string().ok_or_else(|| self.mistaken("a string of hex digits after `0x`"))?;
        let alignment = self.text(digits).get(..8).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        if !alignment.is_some_and(|alignment| alignment.count_ones() <= 1) {
            return Err(attr_error(digits, "a blob starts with its alignment, a power of two in four bytes"));
        }
        Ok(())
    }
}
