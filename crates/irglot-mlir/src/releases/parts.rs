//! Brings the types and attributes of an older release up to date, with all that is in them.

use foldhash::HashMap;
use irglot_ir::{Attr, AttrId, AttrKind, Type, TypeId, TypeKind};
use irglot_syntax::with_stack;

use crate::engine::Env;

pub(super) struct Parts<'m> {
    /// Has the definitions as of the older release.
    old: Env<'m>,
    types: HashMap<TypeId, TypeId>,
    attrs: HashMap<AttrId, AttrId>,
}

impl<'m> Parts<'m> {
    pub fn new(old: Env<'m>) -> Self {
        Self { old, types: HashMap::default(), attrs: HashMap::default() }
    }

    pub fn ty(&mut self, ty: Type<'m>) -> TypeId {
        self.type_id(ty.id())
    }

    pub fn attr(&mut self, attr: Attr<'m>) -> AttrId {
        self.attr_id(attr.id())
    }

    fn type_id(&mut self, id: TypeId) -> TypeId {
        if let Some(&known) = self.types.get(&id) {
            return known;
        }
        let ty = with_stack(|| self.with_new_parts(self.old.context().ty(id)));
        let new = self.old.successor_of(ty).unwrap_or(ty).id();
        self.types.insert(id, new);
        new
    }

    fn with_new_parts(&mut self, ty: Type<'m>) -> Type<'m> {
        let mut kind = ty.kind().clone();
        match &mut kind {
            TypeKind::Tuple(members) => self.each_type(members),
            TypeKind::Function { inputs, results } => {
                self.each_type(inputs);
                self.each_type(results);
            }
            TypeKind::Tensor { element, .. }
            | TypeKind::MemRef { element, .. }
            | TypeKind::Vector { element, .. } => {
                *element = self.type_id(*element);
            }
            TypeKind::Dialect { parameters, .. } => self.each_attr(parameters.iter_mut().flatten()),
            _ => return ty,
        }
        ty.context().intern_type(kind)
    }

    fn attr_id(&mut self, id: AttrId) -> AttrId {
        if let Some(&known) = self.attrs.get(&id) {
            return known;
        }
        let new = with_stack(|| self.attr_with_new_parts(self.old.context().attr(id))).id();
        self.attrs.insert(id, new);
        new
    }

    fn attr_with_new_parts(&mut self, attr: Attr<'m>) -> Attr<'m> {
        let context = attr.context();
        match attr.kind() {
            AttrKind::Type(ty) => context.intern_attr(AttrKind::Type(self.type_id(*ty))),
            AttrKind::Array(members) => {
                let members = members.iter().map(|&member| self.attr_id(member)).collect();
                context.intern_attr(AttrKind::Array(members))
            }
            AttrKind::Dictionary(entries) => {
                let entries: Vec<_> =
                    entries.iter().map(|&(name, value)| (name, self.attr_id(value))).collect();
                context.dictionary_attr_of_ids(&entries)
            }
            AttrKind::Dialect { name, parameters } => {
                let mut parameters = parameters.to_vec();
                self.each_attr(parameters.iter_mut().flatten());
                context.dialect_attr_of_ids(*name, &parameters)
            }
            _ => attr,
        }
    }

    fn each_type(&mut self, types: &mut [TypeId]) {
        types.iter_mut().for_each(|ty| *ty = self.type_id(*ty));
    }

    fn each_attr<'a>(&mut self, attrs: impl Iterator<Item = &'a mut AttrId>) {
        attrs.for_each(|attr| *attr = self.attr_id(*attr));
    }
}
