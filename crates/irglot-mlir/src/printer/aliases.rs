//! Chooses the types and attributes that are printed under an alias, and the aliases' names.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, AttrKind, Context, Op, TypeKind, TypeOrAttr};

use super::Printer;
use super::aliased_ops::AliasedOps;
use super::attributes::Typing;
use super::item_map::ItemMap;
use super::names::sanitized;
use crate::registry::Definitions;
use crate::{Program, Release};

/// A tuple with more members gets an alias.
const LONGEST_PLAIN_TUPLE: usize = 16;

/// How many definitions one thread prints at a time.
const RUN: usize = 1024;

#[derive(Default)]
pub(super) struct Aliases {
    names: Arc<AliasNames>,
    /// Those that stand above the module and those below it, in the order they are defined.
    definitions: [Vec<TypeOrAttr>; 2],
    collection: Option<Collection>,
}

#[derive(Clone, Default)]
struct AliasNames {
    names: ItemMap<AliasName>,
    /// Each with its sigil.
    stems: Vec<String>,
    /// The items whose names were [given](Self::insert).
    given: Vec<TypeOrAttr>,
}

#[derive(Clone, Copy)]
struct AliasName {
    stem: u32,
    /// It is not written if it is 0.
    number: u32,
}

impl AliasNames {
    /// Says whether the item has a name.
    #[inline]
    fn write(&self, item: TypeOrAttr, out: &mut Vec<u8>) -> bool {
        let Some(AliasName { stem, number }) = self.names.get(item) else { return false };
        let stem = self.stems[stem as usize].as_bytes();
        out.extend_from_slice(stem);
        if number > 0 {
            out.extend(stem.last().is_some_and(u8::is_ascii_digit).then_some(b'_'));
            out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        }
        true
    }

    fn without_sigil(&self, item: TypeOrAttr) -> Vec<u8> {
        let mut name = Vec::new();
        self.write(item, &mut name);
        name.split_off(1)
    }

    fn add_stem(&mut self, stem: String) -> u32 {
        self.stems.push(stem);
        self.stems.len() as u32 - 1
    }

    fn insert(&mut self, item: TypeOrAttr, name: &str) {
        let stem = self.add_stem(name.to_owned());
        self.names.insert(item, AliasName { stem, number: 0 });
        self.given.push(item);
    }

    /// Takes back the names that were given, in time that does not grow with the context.
    fn forget_given(&mut self) {
        self.given.drain(..).for_each(|item| self.names.remove(item));
        self.stems.clear();
    }
}

/// What the first pass has met.
#[derive(Default)]
struct Collection {
    aliased_ops: Option<AliasedOps>,
    indexes: ItemMap<u32>,
    met: Vec<Met>,
    /// Each stem, with the number that stands for it.
    stems: HashMap<String, u32>,
    /// The same by the address and the length of a text that outlives the pass.
    borrowed_stems: HashMap<(usize, usize), u32>,
    /// The items being printed, innermost last.
    open: Vec<usize>,
    /// Whether this is an op's own location, whose alias may be defined after its use.
    is_deferrable: bool,
}

struct Met {
    item: TypeOrAttr,
    stem: Option<u32>,
    /// 0 if neither it nor a part has an alias; else more than that of each part.
    depth: u32,
    is_deferrable: bool,
    /// Those with an alias in them, while it is deferrable.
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
    pub fn has_met_all_of<'m>(&mut self, op: Op<'m>, definitions: &Definitions<'m>) -> bool {
        match &mut self.collection {
            Some(Collection { aliased_ops: Some(ops), indexes, .. }) => {
                !ops.may_add_to(indexes, op, definitions)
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
        let Collection { met, stems, .. } = self.collection.take().unwrap_or_default();
        let mut stems: Vec<_> = stems.into_iter().collect();
        stems.sort_unstable();
        let mut ranks = vec![0; stems.len()];
        stems.iter().enumerate().for_each(|(rank, &(_, number))| ranks[number as usize] = rank);
        let mut groups: HashMap<_, Vec<_>> = HashMap::default();
        for Met { item, stem, depth, is_deferrable, .. } in met {
            if let Some(stem) = stem {
                let order = (depth, matches!(item, TypeOrAttr::Attr(_)), ranks[stem as usize]);
                groups.entry(order).or_default().push((item, is_deferrable));
            }
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_unstable_by_key(|&(order, _)| order);

        let may_clash = stems.iter().any(|(stem, _)| stem.ends_with(|last: char| last.is_ascii_digit()));
        let (mut counts, mut taken) = (vec![0; stems.len()], HashSet::default());
        let names = Arc::make_mut(&mut self.names);
        let with_sigils =
            |(stem, _): &(String, u32)| ['!', '#'].map(|it| names.add_stem(format!("{it}{stem}")));
        let stems: Vec<_> = stems.iter().map(with_sigils).collect();
        for ((_, is_attr, rank), items) in groups {
            for (item, is_deferrable) in items {
                loop {
                    names.names.insert(
                        item,
                        AliasName { stem: stems[rank][usize::from(is_attr)], number: counts[rank] },
                    );
                    counts[rank] += 1;
                    if !may_clash || taken.insert(names.without_sigil(item)) {
                        break;
                    }
                }
                self.definitions[usize::from(is_deferrable)].push(item);
            }
        }
    }
}

impl Collection {
    /// Starts to meet an item for the first time.
    fn open(&mut self, item: TypeOrAttr, stem: Option<Cow<'_, str>>) -> usize {
        let stem = stem.map(|stem| self.number_of(stem));
        let (index, depth) = (self.met.len(), u32::from(stem.is_some()));
        self.met.push(Met { item, stem, depth, is_deferrable: self.is_deferrable, parts: Vec::new() });
        self.indexes.insert(item, index as u32);
        self.open.push(index);
        index
    }

    fn number_of(&mut self, stem: Cow<'_, str>) -> u32 {
        let next = self.stems.len() as u32;
        let mut by_text = || *self.stems.entry(sanitized(&stem, "$_-").into_owned()).or_insert(next);
        match stem {
            Cow::Borrowed(text) => {
                *self.borrowed_stems.entry((text.as_ptr().addr(), text.len())).or_insert_with(by_text)
            }
            Cow::Owned(_) => by_text(),
        }
    }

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
            if whole.is_deferrable {
                whole.parts.push(part);
            }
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
pub(super) fn alias_stem<'m>(
    item: TypeOrAttr,
    context: &'m Context,
    definitions: &Definitions<'m>,
) -> Option<Cow<'m, str>> {
    let registry = definitions.registry();
    let stem = match item {
        TypeOrAttr::Type(id) => match context.ty(id).kind() {
            TypeKind::Tuple(members) if members.len() > LONGEST_PLAIN_TUPLE => "tuple",
            &TypeKind::Dialect { name, .. } => {
                return definitions.dialect(name)?.type_alias(registry, context.ty(id));
            }
            _ => return None,
        },
        TypeOrAttr::Attr(id) => match context.attr(id).kind() {
            AttrKind::AffineMap(_) => "map",
            AttrKind::IntegerSet(_) => "set",
            AttrKind::Location(_) => "loc",
            AttrKind::Distinct { value, .. } if !context.attr(*value).is_unit() => "distinct",
            &AttrKind::Dialect { name, .. } => {
                return definitions.dialect(name)?.attr_alias(registry, context.attr(id));
            }
            _ => return None,
        },
    };
    Some(stem.into())
}

/// Whether it is one of the attributes that plainly have no alias and no part with one.
fn is_plain(item: TypeOrAttr, context: &Context) -> bool {
    let TypeOrAttr::Attr(id) = item else { return false };
    match *context.attr(id).kind() {
        AttrKind::Unit | AttrKind::String { ty: None, .. } | AttrKind::SymbolRef(_) => true,
        AttrKind::Distinct { value, .. } => value == context.unit_attr().id(),
        AttrKind::Integer { ty, .. } => context.ty(ty).is_integer(),
        _ => false,
    }
}

impl<'m> Printer<'m> {
    /// Whether this is the pass that only looks for aliases, whose text is dropped.
    #[inline]
    pub(crate) fn is_seeking_aliases(&self) -> bool {
        self.aliases.is_collecting()
    }

    /// Prints the item's alias if it has one. The first pass instead meets the item and, through
    /// `print_in_full`, its parts.
    pub(super) fn alias(&mut self, item: TypeOrAttr, print_in_full: impl FnOnce(&mut Self)) -> bool {
        let Some(collection) = &mut self.aliases.collection else {
            return self.aliases.names.write(item, &mut self.out);
        };
        let index = match collection.indexes.get(item) {
            Some(index) => index as usize,
            None if is_plain(item, self.context) => return true,
            None => {
                let index = collection.open(item, alias_stem(item, self.context, &self.definitions));
                print_in_full(self);
                self.aliases.collection.get_or_insert_default().open.pop();
                index
            }
        };
        let collection = self.aliases.collection.get_or_insert_default();
        if !collection.is_deferrable && collection.met[index].is_deferrable {
            collection.forbid_deferring(index);
        }
        collection.add_part(index);
        true
    }

    /// Prints the definitions that stand above the module, or those below it.
    pub(super) fn alias_definitions(&mut self, below: bool) {
        let items = std::mem::take(&mut self.aliases.definitions[usize::from(below)]);
        if self.may_share && items.len() > 4 * RUN {
            self.in_parallel(items.chunks(RUN).map(|run| (run, true)), Self::definitions_of);
        } else {
            self.definitions_of(&items);
        }
    }

    fn definitions_of(&mut self, items: &[TypeOrAttr]) {
        for &item in items {
            self.alias(item, |_| {});
            self.write(" = ");
            match item {
                TypeOrAttr::Type(id) => self.type_in_full(self.context.ty(id)),
                TypeOrAttr::Attr(id) => self.attr_in_full(self.context.attr(id), Typing::Always),
            }
            self.end_line(irglot_syntax::Span::default());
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
        if !(aliases.is_empty() && self.aliases.names.stems.is_empty()) {
            let names = Arc::make_mut(&mut self.aliases.names);
            names.forget_given();
            aliases.iter().for_each(|&(name, value)| names.insert(item_of(name, value), name));
            self.type_texts = Default::default();
        }
    }

    /// Prints the source's own definitions, and goes on to use their names. Text that is kept as it
    /// is may refer to any of them.
    pub(super) fn keep_source_aliases(&mut self, program: &Program, keeps_locations: bool) {
        let source = program.module.source();
        for alias in program.aliases() {
            let (name, value) = (source.slice(alias.name(source)), self.context.attr(alias.value));
            if value.as_location().is_some() && !keeps_locations {
                continue;
            }
            if program.release() < Release::TODAY && value.as_location().is_none() {
                self.write(name).alias_value(name, value);
            } else {
                self.write(source.slice(alias.span));
            }
            self.end_line(alias.name(source));
            let item = item_of(name, value);
            let gets_alias =
                alias_stem(item, self.context, &self.definitions).is_some() || value.has_unknown_part();
            if gets_alias && self.aliases.names.names.get(item).is_none() {
                Arc::make_mut(&mut self.aliases.names).insert(item, name);
            }
        }
    }
}
