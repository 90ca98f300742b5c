//! The top level of a file: ops, alias definitions and the metadata section.

use std::sync::Arc;

use irglot_ir::{Context, Location, Module, NewOp};
use irglot_syntax::{Diagnostics, Source};

use super::Parser;
use super::attributes::attr_error;
use crate::program::{Extras, Resource};
use crate::{Config, Result};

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
    if config.is_of_2018 {
        super::v2018::items(&mut parser);
    } else {
        parser.items_while(|parser| matches!(parser.peek(), b'#' | b'!'));
        parser.with_helpers(|parser| parser.items_while(|_| true));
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
    parser.warn_of_retired_ops();
    if parser.recovery.lacks_brace {
        parser.locate_missing_brace();
    }
    parser.extras.aliases = parser.aliases.defined;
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
    fn items_while(&mut self, goes_on: impl Fn(&Self) -> bool) {
        let body = self.module.body().id();
        while !self.cursor.at_end() && !self.has_given_up() && goes_on(self) {
            let start = self.offset();
            let item = match self.peek() {
                b'#' | b'!' if self.aliases_by_shortcut().is_some() => Ok(()),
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
            parser.extras.resources.push(Resource {
                is_external,
                group: group.to_owned(),
                key,
                value,
                binary: None,
            });
            Ok(())
        };
        self.list("{", "}", entry).map(drop)
    }

    /// A hex string whose first four bytes give the alignment of the rest.
    fn blob(&mut self) -> Result {
        let digits =
            self.optional_hex_string().ok_or_else(|| self.mistaken("a string of hex digits after `0x`"))?;
        let alignment = self.text(digits).get(..8).and_then(|digits| u32::from_str_radix(digits, 16).ok());
        if alignment.is_none_or(|alignment| alignment.count_ones() > 1) {
            return Err(attr_error(digits, "a blob starts with its alignment, a power of two in four bytes"));
        }
        Ok(())
    }
}
