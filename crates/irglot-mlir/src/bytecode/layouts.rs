//! How an op stores its properties: without their names, in an order that follows from its definition.

use std::any::Any;

use irglot_ir::{Attr, NameId, Signedness};
use irglot_notation::{AttributeField, Expr, OpDefinition};

use super::Entry;
use super::file::version;
use crate::engine::{DefinedDialect, Enum, Env};
use crate::{NamedAttrs, Registry, Release, Result};

/// How one property is stored.
#[derive(Clone)]
enum Form<'c> {
    Attr,
    OptionalAttr,
    /// The sizes of this many groups of operands or results.
    Segments(usize),
    // The rest are native properties.
    Flag,
    Bool,
    Integer(u32, Signedness),
    Enum(&'c Enum),
    String,
    List(Box<Form<'c>>),
    Optional(Box<Form<'c>>),
}

/// The properties of one op in one release, in the order that they are stored.
pub(super) struct Layout<'c>(Vec<(NameId, Form<'c>)>);

/// Finds the layouts of one op.
pub(super) struct Finder<'a, 'c> {
    pub env: Env<'c>,
    /// The dialects of today.
    pub registry: &'c Registry,
    pub tables: &'a [&'a str],
    /// The op's full name in the file.
    pub name: &'c str,
}

impl<'c> Finder<'_, 'c> {
    /// Every layout that the op has had in this version of the format, the likeliest for `release` first.
    pub fn layouts(&self, release: Release, format_version: u64) -> Vec<Layout<'c>> {
        let layouts = self.of_newest_version(release).into_iter();
        if format_version >= version::SPARSE_SEGMENT_SIZES {
            return layouts.collect();
        }
        // Only LLVM 17 wrote segments last in that version too.
        let both = layouts.map(|layout| [self.with_segments_as_attributes(&layout), layout]);
        both.flat_map(|[sorted, last]| if release.number() == 17 { [last, sorted] } else { [sorted, last] })
            .collect()
    }

    fn with_segments_as_attributes(&self, layout: &Layout<'c>) -> Layout<'c> {
        let (segments, mut fields): (Vec<_>, Vec<_>) =
            layout.0.iter().cloned().partition(|(_, form)| matches!(form, Form::Segments(_)));
        let name = |id| self.env.context().name(id);
        for segment in segments {
            let is_before = |(id, form): &&(NameId, Form<'_>)| {
                matches!(form, Form::Attr | Form::OptionalAttr | Form::Segments(_))
                    && name(*id) < name(segment.0)
            };
            fields.insert(fields.iter().take_while(is_before).count(), segment);
        }
        Layout(fields)
    }

    fn of_newest_version(&self, release: Release) -> Vec<Layout<'c>> {
        let today = Release::TODAY.number();
        let wanted = release.number();
        let mut found = self.rows();
        let is_listed = found.iter().any(|(first, last, _)| (first..=last).contains(&&wanted));
        let mut add = |release: Release, first: u32, last: u32| {
            found.extend(self.definition(release).map(|op| (first, last, self.of_definition(&op))));
        };
        if release > Release::TODAY {
            add(release, wanted, wanted);
        }
        // A table lists only the releases that differ from today's.
        add(Release::TODAY, if is_listed || wanted == UNLISTED { today } else { wanted.min(today) }, today);
        if release < Release::TODAY {
            add(release, 0, 0);
        }
        // A build between two releases has the number of the later one.
        found.sort_by_key(|&(first, last, _)| match wanted {
            _ if wanted > last => 2 * (wanted - last) - 1,
            _ => 2 * first.saturating_sub(wanted),
        });
        found.into_iter().map(|(_, _, layout)| layout).collect()
    }

    fn definition(&self, release: Release) -> Option<OpDefinition> {
        let (dialect, op) = self.name.split_once('.')?;
        let dialect: &dyn Any = self.registry.at(release).dialect(dialect)?;
        dialect.downcast_ref::<DefinedDialect>()?.definition().op(op).ok()?
    }

    /// Attributes by name, then native properties as they are declared, then the sizes of segments.
    fn of_definition(&self, op: &OpDefinition) -> Layout<'c> {
        let mut fields: Vec<&AttributeField> = op.attributes.iter().collect();
        fields.sort_by_key(|field| (field.native, (!field.native).then_some(&field.name)));
        let declared = fields.into_iter().map(|field| (field.name.as_str(), self.form_of(field)));
        let has = |name: &str| op.traits.iter().any(|it| it.as_word() == Some(name));
        let segments = [
            has("operand_segments").then_some(("operandSegmentSizes", Form::Segments(op.operands.len()))),
            has("result_segments").then_some(("resultSegmentSizes", Form::Segments(op.results.len()))),
        ];
        let all = declared.chain(segments.into_iter().flatten());
        Layout(all.map(|(name, form)| (self.env.context().name_id(name), form)).collect())
    }

    fn form_of(&self, field: &AttributeField) -> Form<'c> {
        match (field.native, field.optional) {
            (true, true) => Form::Optional(Box::new(self.native_form(&field.constraint))),
            (true, false) => self.native_form(&field.constraint),
            _ if field.optional || field.default.is_some() => Form::OptionalAttr,
            _ => Form::Attr,
        }
    }

    fn native_form(&self, kind: &Expr) -> Form<'c> {
        let signedness = |name| if name == "uint" { Signedness::Unsigned } else { Signedness::Signless };
        match kind.as_call() {
            Some(("flag", _)) => Form::Flag,
            Some(("bool", _)) => Form::Bool,
            Some(("string", _)) => Form::String,
            Some((name @ ("int" | "uint"), &[Expr::Integer(width @ 2..=64)])) => {
                Form::Integer(width as u32, signedness(name))
            }
            Some((name @ ("int" | "uint"), _)) => Form::Integer(64, signedness(name)),
            Some(("enum" | "quoted_enum", [cases])) => {
                let dialect = self.name.split('.').next().unwrap_or_default();
                let name = format!("{dialect}.{}", cases.as_word().unwrap_or_default());
                self.env.enumeration(&name).map_or(Form::Integer(32, Signedness::Signless), Form::Enum)
            }
            Some(("list", [member])) => Form::List(Box::new(self.native_form(member))),
            Some(("tagged", [_, inner])) => self.native_form(inner),
            _ => Form::Attr,
        }
    }

    /// row ::= op (first (`-` last)? | `*`) (name (`?` | `!` | `[` count `]`)?)*
    fn rows(&self) -> Vec<(u32, u32, Layout<'c>)> {
        let start = format!("\n{} ", self.name);
        let rows = self.tables.iter().flat_map(|table| {
            let starts = memchr::memmem::find_iter(table.as_bytes(), &start);
            starts.filter_map(|at| table[at + start.len()..].lines().next())
        });
        let row = |row: &str| {
            let mut words = row.split(' ');
            let releases = words.next()?;
            let (first, last) = releases.split_once('-').unwrap_or((releases, releases));
            let layout = Layout(words.map(|word| self.listed_field(word)).collect::<Option<_>>()?);
            Some((first.parse().unwrap_or(1), last.parse().unwrap_or(1), layout))
        };
        rows.filter_map(row).collect()
    }

    fn listed_field(&self, word: &str) -> Option<(NameId, Form<'c>)> {
        let (name, mark) = word.split_at(word.find(['?', '!', '[']).unwrap_or(word.len()));
        let form = match mark {
            "" => Form::Attr,
            "?" => Form::OptionalAttr,
            "!" => {
                let op = self.definition(Release::TODAY)?;
                self.form_of(op.attributes.iter().find(|field| field.native && field.name == name)?)
            }
            _ => Form::Segments(mark.trim_matches(['[', ']']).parse().ok()?),
        };
        Some((self.env.context().name_id(name), form))
    }
}

/// The release that the tables lack. Its ops are tried as its neighbours have them.
const UNLISTED: u32 = 18;

impl<'c> Layout<'c> {
    pub fn read(&self, entry: &mut Entry<'_, 'c>, properties: &mut NamedAttrs<'c>) -> Result {
        for (name, form) in &self.0 {
            let value = match form {
                Form::OptionalAttr => entry.optional_attr()?,
                _ => Some(form.read(entry)?),
            };
            value.inspect(|&value| properties.push_id(*name, value));
        }
        Ok(())
    }
}

impl<'c> Form<'c> {
    fn read(&self, entry: &mut Entry<'_, 'c>) -> Result<Attr<'c>> {
        let context = entry.context();
        Ok(match self {
            &Self::Segments(count) if entry.entries.file.version >= version::SPARSE_SEGMENT_SIZES => {
                context.dense_array_attr(32, &segment_sizes(entry, count)?)
            }
            Self::Attr | Self::OptionalAttr | Self::Segments(_) => entry.attr()?,
            Self::Flag if entry.boolean()? => context.unit_attr(),
            Self::Flag => context.bool_attr(false),
            Self::Bool => context.bool_attr(entry.boolean()?),
            &Self::Integer(width, signedness) => {
                context.integer_attr(entry.unsigned()? as i64, context.integer_type_with(width, signedness))
            }
            Self::Enum(cases) => cases.attr(context, entry.unsigned()? as i64),
            Self::String => context.string_attr(entry.string()?),
            Self::List(member) => context.array_attr(entry.list(|entry| member.read(entry))?),
            Self::Optional(value) => {
                context.array_attr(entry.boolean()?.then(|| value.read(entry)).transpose()?)
            }
        })
    }
}

/// segment-sizes ::= flagged-varint (varint* | varint varint*)
///
/// The sparse form has only the sizes that are not zero, each with its position in so many low bits.
fn segment_sizes(entry: &mut Entry<'_, '_>, count: usize) -> Result<Vec<i64>> {
    let mut sizes = vec![0; count];
    let (stored, is_sparse) = entry.cursor.flagged()?;
    let position_bits = if is_sparse && stored > 0 { entry.cursor.index(9, "width")? } else { 0 };
    if !is_sparse && stored != count as u64 {
        return Err(entry.error("the op has another number of segments"));
    }
    for index in 0..stored {
        let word = entry.unsigned()?;
        let position = if is_sparse { word & ((1 << position_bits) - 1) } else { index };
        sizes[entry.cursor.checked_index(position, count, "segment")?] =
            ((word >> position_bits) as i32).into();
    }
    Ok(sizes)
}
