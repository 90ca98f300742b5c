//! What a type or an attribute is made of, in terms that are equal across modules however it is spelled.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, AttrKind, Elements, Op, Type, TypeId, TypeKind, TypeOrAttr};
use irglot_syntax::Span;

use crate::index::Index;
use crate::scan::{Token, own_tokens, tokens, without_locations};
use crate::weights;

/// A polynomial hash of tokens, so that an alias can stand for its own without their being written out, which may
/// take exponential time. The keys are random, so no text is likelier than another to collide.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Words {
    hash: u64,
    /// The base to the power of their number.
    shift: u64,
}

impl Words {
    const PRIME: u64 = (1 << 61) - 1;

    fn of<'s>(tokens: impl Iterator<Item = Token<'s>>, aliases: &HashMap<&str, Words>) -> Self {
        static KEYS: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        let base = KEYS.hash_one(()) % Self::PRIME;
        let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(Self::PRIME)) as u64;
        without_locations(tokens).fold(Self { hash: 0, shift: 1 }, |before, token| {
            let alias =
                token.text.starts_with(['#', '!']).then(|| aliases.get(token.text).copied()).flatten();
            let next = alias.unwrap_or_else(|| {
                let word = if token.is_local_name() { "%" } else { token.text };
                Self { hash: KEYS.hash_one(word) % Self::PRIME, shift: base }
            });
            let hash = (times(before.hash, next.shift) + next.hash) % Self::PRIME;
            Self { hash, shift: times(before.shift, next.shift) }
        })
    }
}

/// Takes the types and attributes of one program apart.
pub(crate) struct Contents<'i, 'm> {
    pub index: &'i Index<'m>,
    /// The words of each alias, once something opaque asks for them.
    aliases: OnceLock<HashMap<&'m str, Words>>,
}

/// Where the description of one type or attribute goes.
struct Sink<'s, H> {
    own: &'s mut H,
    parts: Vec<TypeOrAttr>,
}

impl<H: Hasher> Sink<'_, H> {
    fn own(&mut self, data: impl Hash) -> &mut Self {
        data.hash(self.own);
        self
    }

    fn types(&mut self, types: &[TypeId]) -> &mut Self {
        self.parts.extend(types.iter().copied().map(TypeOrAttr::Type));
        self.own(types.len())
    }

    fn attrs(&mut self, attrs: impl IntoIterator<Item = Option<AttrId>>) -> &mut Self {
        for attr in attrs {
            self.own(attr.is_some()).parts.extend(attr.map(TypeOrAttr::Attr));
        }
        self
    }
}

impl<'i, 'm> Contents<'i, 'm> {
    pub fn new(index: &'i Index<'m>) -> Self {
        Self { index, aliases: OnceLock::new() }
    }

    /// Writes what is particular to `item` into `own`, and gives its parts. The ids of distinct attributes and the
    /// arbitrary names of symbols are left out, as they only mean something within one program. The numbers of a
    /// dense constant and the data of a resource are there only as a hash.
    pub fn describe(&self, item: TypeOrAttr, own: &mut impl Hasher) -> Vec<TypeOrAttr> {
        let (context, mut sink) = (self.index.module().context(), Sink { own, parts: Vec::new() });
        match item {
            TypeOrAttr::Type(id) => self.describe_type(context.ty(id), &mut sink),
            TypeOrAttr::Attr(id) => self.describe_attr(context.attr(id), &mut sink),
        }
        sink.parts
    }

    fn describe_type(&self, ty: Type<'_>, sink: &mut Sink<'_, impl Hasher>) {
        let name = |id| ty.context().name(id);
        sink.own(std::mem::discriminant(ty.kind()));
        match ty.kind() {
            TypeKind::Complex(part) => sink.types(&[*part]),
            TypeKind::Tuple(members) => sink.types(members),
            TypeKind::Function { inputs, results } => sink.types(inputs).types(results),
            TypeKind::Tensor { shape, element, encoding } => {
                sink.own(shape).types(&[*element]).attrs([*encoding])
            }
            TypeKind::MemRef { shape, element, layout, memory_space } => {
                sink.own(shape).types(&[*element]).attrs([*layout, *memory_space])
            }
            TypeKind::Vector { shape, scalable, element } => sink.own((shape, scalable)).types(&[*element]),
            TypeKind::Dialect { name: id, parameters } => {
                sink.own(name(*id)).attrs(parameters.iter().copied())
            }
            TypeKind::Opaque { dialect, body } => sink.own((name(*dialect), self.words(body))),
            without_ids => sink.own(without_ids),
        };
    }

    fn describe_attr(&self, attr: Attr<'_>, sink: &mut Sink<'_, impl Hasher>) {
        let name = |id| attr.context().name(id);
        sink.types(attr.ty().map(Type::id).as_slice());
        if let Some(bytes) = attr.as_bytes().or(attr.as_str().map(str::as_bytes)) {
            sink.own(("string", bytes));
            return;
        }
        sink.own(std::mem::discriminant(attr.kind()));
        match attr.kind() {
            AttrKind::Integer { value, .. } => sink.own(value),
            AttrKind::Float { value, .. } => sink.own(value),
            AttrKind::Type(ty) => sink.types(&[*ty]),
            AttrKind::Array(items) => sink.attrs(items.iter().copied().map(Some)),
            AttrKind::Dictionary(entries) => {
                entries.iter().fold(sink, |sink, &(key, value)| sink.own(name(key)).attrs([Some(value)]))
            }
            AttrKind::SymbolRef(path) => path.iter().fold(sink, |sink, &part| {
                sink.own(Some(name(part)).filter(|name| !self.index.is_arbitrary_name(name)))
            }),
            AttrKind::DenseArray { element, words } => sink.own(words).types(&[*element]),
            AttrKind::Dense { elements: Elements::Strings(strings), .. } => sink.own(strings),
            AttrKind::Dense { .. } => sink.own(attr.as_dense().map(weights::hash_numbers)),
            AttrKind::Sparse { indices, values, .. } => sink.attrs([Some(*indices), Some(*values)]),
            AttrKind::Resource { key, .. } => match self.index.resource(name(*key)) {
                Some(digits) => sink.own(weights::hash_digits(digits)),
                None => sink.own(name(*key)),
            },
            AttrKind::Retyped { value, .. } | AttrKind::Distinct { value, .. } => sink.attrs([Some(*value)]),
            AttrKind::Location(_) => sink,
            // Sums that are grouped differently print alike.
            AttrKind::AffineMap(_) | AttrKind::IntegerSet(_) => sink.own(self.index.attr_text(attr)),
            AttrKind::Dialect { name: id, parameters } => {
                sink.own(name(*id)).attrs(parameters.iter().copied())
            }
            AttrKind::Opaque { dialect, body, .. } => sink.own((name(*dialect), self.words(body))),
            without_ids => sink.own(without_ids),
        };
    }

    /// The text of an opaque op, without its local names and with its aliases resolved.
    pub fn opaque_text(&self, op: Op<'_>) -> Words {
        let tokens = own_tokens(op, self.index.comment_start());
        Words::of(tokens.filter(|token| token.span.start() >= op.name_span().end()), self.aliases())
    }

    fn words(&self, text: &str) -> Words {
        Words::of(tokens(text, Span::new(0, text.len()), self.index.comment_start()), self.aliases())
    }

    fn aliases(&self) -> &HashMap<&'m str, Words> {
        self.aliases.get_or_init(|| {
            let (index, mut aliases) = (self.index, HashMap::default());
            for alias in index.aliases() {
                let value = tokens(index.module().source().text(), alias.span, index.comment_start()).skip(2);
                aliases.insert(alias.name, Words::of(value, &aliases));
            }
            aliases
        })
    }
}
