//! Chooses the types and attributes that are printed under an alias, and the aliases' names.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, AttrKind, Context, Op, TypeKind, TypeOrAttr};

use super::Printer;
use super::aliased_ops::AliasedOps;
use super::attributes::Typing;
use super::names::sanitized;
use crate::{Program, Registry, Release};

/// A tuple with more members gets an alias.
const LONGEST_PLAIN_TUPLE: usize = 16;

#[derive(Default)]
pub(super) struct Aliases {
    names: Arc<HashMap<TypeOrAttr, String>>,
    /// In the order they are defined, each with whether it stands below the module.
    definitions: Vec<(TypeOrAttr, bool)>,
    collection: Option<Collection>,
}

/// What the first pass has met.
#[derive(Default)]
struct Collection {
    aliased_ops: Option<AliasedOps>,
    indexes: HashMap<TypeOrAttr, usize>,
    met: Vec<Met>,
    /// The items being printed, innermost last.
    open: Vec<usize>,
    /// Whether this is an op's own location, whose alias may be defined after its use.
    is_deferrable: bool,
}

struct Met {
    item: TypeOrAttr,
    stem: Option<String>,
    /// 0 if neither it nor a part has an alias; else more than that of each part.
    depth: usize,
    is_deferrable: bool,
    parts: Vec<usize>,
}

impl Aliases {
    #[inline]
    pub fn is_collecting(&self) -> bool {
        self.collection.is_some()
    }

    /// Another printer's copy, once they are chosen.
    pub fn names(&self) -> Self {
        Self { names: Arc::clone(&self.names), ..Self::default() }
    }

    /// Without `aliased_ops`, any op may bring an alias about.
    pub fn start_collecting(&mut self, aliased_ops: Option<AliasedOps>) {
        self.collection = Some(Collection { aliased_ops, ..Collection::default() });
    }

    /// Whether the first pass need not look at `op`.
    #[inline]
    pub fn can_skip(&self, op: Op<'_>) -> bool {
        let aliased_ops = self.collection.as_ref().and_then(|collection| collection.aliased_ops.as_ref());
        aliased_ops.is_some_and(|aliased_ops| !aliased_ops.contains(op))
    }

    /// Whether the first pass has met every alias that `op` can bring about.
    pub fn has_met_all_of(&mut self, op: Op<'_>, registry: &Registry) -> bool {
        match &mut self.collection {
            Some(Collection { aliased_ops: Some(ops), indexes, .. }) => {
                !ops.may_add_to(indexes, op, registry)
            }
            _ => false,
        }
    }

    pub fn set_deferrable(&mut self, is_deferrable: bool) {
        if let Some(collection) = &mut self.collection {
            collection.is_deferrable = is_deferrable;
        }
    }

    /// Orders the aliases so that each follows those it uses, and numbers those with one stem.
    pub fn finish_collecting(&mut self) {
        let mut met = self.collection.take().unwrap_or_default().met;
        met.retain(|met| met.stem.is_some());
        met.sort_by(|left, right| left.order().cmp(&right.order()));
        let mut counts: HashMap<String, usize> = HashMap::default();
        let mut taken = HashSet::default();
        for Met { item, stem, is_deferrable, .. } in met {
            let stem = stem.unwrap_or_default();
            let joint = if stem.ends_with(|last: char| last.is_ascii_digit()) { "_" } else { "" };
            let count = counts.entry(stem.clone()).or_default();
            let name = loop {
                let name = if *count == 0 { stem.clone() } else { format!("{stem}{joint}{count}") };
                *count += 1;
                if taken.insert(name.clone()) {
                    break name;
                }
            };
            let sigil = if matches!(item, TypeOrAttr::Type(_)) { '!' } else { '#' };
            Arc::make_mut(&mut self.names).insert(item, format!("{sigil}{name}"));
            self.definitions.push((item, is_deferrable));
        }
    }
}

impl Met {
    fn order(&self) -> (usize, bool, Option<&str>) {
        (self.depth, matches!(self.item, TypeOrAttr::Attr(_)), self.stem.as_deref())
    }
}

impl Collection {
    fn forbid_deferring(&mut self, index: usize) {
        let mut pending = vec![index];
        while let Some(index) = pending.pop() {
            if std::mem::take(&mut self.met[index].is_deferrable) {
                pending.extend(&self.met[index].parts);
            }
        }
    }

    /// Records `part` as a part of the item being printed, if there is one.
    fn add_part(&mut self, part: usize) {
        let depth = self.met[part].depth;
        if let Some(&whole) = self.open.last().filter(|_| depth > 0) {
            let whole = &mut self.met[whole];
            whole.depth = whole.depth.max(depth + 1);
            whole.parts.push(part);
        }
    }
}

fn item_of(alias: &str, value: Attr<'_>) -> TypeOrAttr {
    match value.as_type() {
        Some(ty) if alias.starts_with('!') => TypeOrAttr::Type(ty.id()),
        _ => TypeOrAttr::Attr(value.id()),
    }
}

/// What the item's alias starts with, if it gets one.
pub(super) fn alias_stem(item: TypeOrAttr, context: &Context, registry: &Registry) -> Option<String> {
    let stem = match item {
        TypeOrAttr::Type(id) => match context.ty(id).kind() {
            TypeKind::Tuple(members) if members.len() > LONGEST_PLAIN_TUPLE => "tuple",
            _ => return registry.dialect_of(context.ty(id).name()?)?.type_alias(registry, context.ty(id)),
        },
        TypeOrAttr::Attr(id) => match context.attr(id).kind() {
            AttrKind::AffineMap(_) => "map",
            AttrKind::IntegerSet(_) => "set",
            AttrKind::Location(_) => "loc",
            AttrKind::Distinct { value, .. } if !context.attr(*value).is_unit() => "distinct",
            _ => {
                return registry.dialect_of(context.attr(id).name()?)?.attr_alias(registry, context.attr(id));
            }
        },
    };
    Some(stem.to_owned())
}

impl<'m> Printer<'m> {
    /// Prints the item's alias if it has one. The first pass instead meets the item and, through
    /// `print_in_full`, its parts.
    pub(super) fn alias(&mut self, item: TypeOrAttr, print_in_full: impl FnOnce(&mut Self)) -> bool {
        let Some(collection) = &mut self.aliases.collection else {
            return self
                .aliases
                .names
                .get(&item)
                .map(|name| self.out.extend_from_slice(name.as_bytes()))
                .is_some();
        };
        let (new_index, is_deferrable) = (collection.met.len(), collection.is_deferrable);
        let index = *collection.indexes.entry(item).or_insert(new_index);
        if index == new_index {
            let stem = alias_stem(item, self.context, self.registry)
                .map(|stem| sanitized(&stem, "$_-").into_owned());
            let collection = self.aliases.collection.get_or_insert_default();
            collection.met.push(Met {
                item,
                depth: usize::from(stem.is_some()),
                stem,
                is_deferrable,
                parts: Vec::new(),
            });
            collection.open.push(index);
            print_in_full(self);
            self.aliases.collection.get_or_insert_default().open.pop();
        }
        let collection = self.aliases.collection.get_or_insert_default();
        if !is_deferrable && collection.met[index].is_deferrable {
            collection.forbid_deferring(index);
        }
        collection.add_part(index);
        true
    }

    /// Prints the definitions that stand above the module, or those below it.
    pub(super) fn alias_definitions(&mut self, below: bool) {
        for index in 0..self.aliases.definitions.len() {
            let (item, is_deferred) = self.aliases.definitions[index];
            if is_deferred == below {
                self.alias(item, |_| {});
                self.write(" = ");
                match item {
                    TypeOrAttr::Type(id) => self.type_in_full(self.context.ty(id)),
                    TypeOrAttr::Attr(id) => self.attr_in_full(self.context.attr(id), Typing::Always),
                }
                self.end_line(irglot_syntax::Span::default());
            }
        }
    }

    /// Prints what follows the name in an alias's definition.
    pub(super) fn alias_value(&mut self, name: &str, value: Attr<'m>) {
        self.write(" = ");
        match item_of(name, value) {
            TypeOrAttr::Type(id) => self.type_in_full(self.context.ty(id)),
            TypeOrAttr::Attr(_) => self.attr_in_full(value, Typing::Always),
        }
    }

    /// Goes on with just these aliases.
    pub(super) fn use_aliases(&mut self, aliases: &[(&str, Attr<'m>)]) {
        if !(aliases.is_empty() && self.aliases.names.is_empty()) {
            let named = aliases.iter().map(|&(name, value)| (item_of(name, value), name.to_owned()));
            self.aliases.names = Arc::new(named.collect());
            self.type_texts = Default::default();
        }
    }

    /// Prints the source's own definitions, and goes on to use their names. Text that is kept as it
    /// is may refer to any of them.
    pub(super) fn keep_source_aliases(&mut self, program: &Program, keeps_locations: bool) {
        let source = program.module.source();
        for alias in program.aliases() {
            let (name, value) = (source.slice(alias.name), self.context.attr(alias.value));
            if value.as_location().is_some() && !keeps_locations {
                continue;
            }
            if program.release() < Release::TODAY && value.as_location().is_none() {
                self.write(name).alias_value(name, value);
            } else {
                self.write(source.slice(alias.span));
            }
            self.end_line(alias.name);
            let item = item_of(name, value);
            if alias_stem(item, self.context, self.registry).is_some() || value.has_unknown_part() {
                Arc::make_mut(&mut self.aliases.names).entry(item).or_insert_with(|| name.to_owned());
            }
        }
    }
}
