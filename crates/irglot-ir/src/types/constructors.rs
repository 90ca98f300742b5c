//! Makes types. Nothing is validated here: which types are legal is up to each language.

use irglot_syntax::FloatFormat;

use crate::context::Common;
use crate::{AffineMap, Attr, Context, Signedness, Type, TypeId, TypeKind};

fn ids<'a>(types: impl IntoIterator<Item = Type<'a>>) -> Box<[TypeId]> {
    types.into_iter().map(Type::id).collect()
}

impl Context {
    /// The signless integer of `width` bits.
    #[inline]
    pub fn integer_type(&self, width: u32) -> Type<'_> {
        self.integer_type_with(width, Signedness::Signless)
    }

    /// The integer of `width` bits and this signedness.
    #[inline]
    pub fn integer_type_with(&self, width: u32, signedness: Signedness) -> Type<'_> {
        match (width, signedness) {
            (1, Signedness::Signless) => self.ty(Common::I1.id()),
            (8, Signedness::Signless) => self.ty(Common::I8.id()),
            (32, Signedness::Unsigned) => self.ty(Common::UI32.id()),
            (64, Signedness::Unsigned) => self.ty(Common::UI64.id()),
            (32, Signedness::Signless) => self.ty(Common::I32.id()),
            (64, Signedness::Signless) => self.ty(Common::I64.id()),
            _ => self.intern_type(TypeKind::Integer { width, signedness }),
        }
    }

    /// `index`.
    #[inline]
    pub fn index_type(&self) -> Type<'_> {
        self.ty(Common::Index.id())
    }

    /// The float of this format.
    #[inline]
    pub fn float_type(&self, format: FloatFormat) -> Type<'_> {
        match format {
            FloatFormat::F16 => self.ty(Common::F16.id()),
            FloatFormat::BF16 => self.ty(Common::BF16.id()),
            FloatFormat::F32 => self.ty(Common::F32.id()),
            FloatFormat::F64 => self.ty(Common::F64.id()),
            _ => self.intern_type(TypeKind::Float(format)),
        }
    }

    /// `none`.
    #[inline]
    pub fn none_type(&self) -> Type<'_> {
        self.ty(Common::None.id())
    }

    /// The type that stands for one that is not known.
    #[inline]
    pub fn unknown_type(&self) -> Type<'_> {
        self.ty(Common::Unknown.id())
    }

    /// The complex number with parts of type `part`.
    pub fn complex_type(&self, part: Type<'_>) -> Type<'_> {
        self.intern_type(TypeKind::Complex(part.id))
    }

    /// The tuple of `members`.
    pub fn tuple_type<'a>(&self, members: impl IntoIterator<Item = Type<'a>>) -> Type<'_> {
        self.intern_type(TypeKind::Tuple(ids(members)))
    }

    /// The function from `inputs` to `results`.
    pub fn function_type<'a, 'b>(
        &self,
        inputs: impl IntoIterator<Item = Type<'a>>,
        results: impl IntoIterator<Item = Type<'b>>,
    ) -> Type<'_> {
        self.intern_type(TypeKind::Function { inputs: ids(inputs), results: ids(results) })
    }

    /// The ranked tensor without an encoding.
    pub fn tensor_type(&self, shape: &[i64], element: Type<'_>) -> Type<'_> {
        self.tensor_type_with(Some(shape), element, None)
    }

    /// Any tensor; unranked without a `shape`.
    pub fn tensor_type_with(
        &self,
        shape: Option<&[i64]>,
        element: Type<'_>,
        encoding: Option<Attr<'_>>,
    ) -> Type<'_> {
        let (shape, encoding) = (shape.map(Box::from), encoding.map(Attr::id));
        self.intern_type(TypeKind::Tensor { shape, element: element.id, encoding })
    }

    /// Any memref; unranked without a `shape`. An identity layout and memory space 0 are dropped.
    pub fn memref_type(
        &self,
        shape: Option<&[i64]>,
        element: Type<'_>,
        layout: Option<Attr<'_>>,
        memory_space: Option<Attr<'_>>,
    ) -> Type<'_> {
        let layout = layout.filter(|layout| !layout.as_affine_map().is_some_and(AffineMap::is_identity));
        let memory_space = memory_space.filter(|space| space.as_i64() != Some(0));
        self.intern_type(TypeKind::MemRef {
            shape: shape.map(Box::from),
            element: element.id,
            layout: layout.map(Attr::id),
            memory_space: memory_space.map(Attr::id),
        })
    }

    /// The vector of this shape. Dimensions past the end of `scalable` are fixed.
    pub fn vector_type(&self, shape: &[i64], scalable: &[bool], element: Type<'_>) -> Type<'_> {
        let scalable = (0..shape.len()).map(|index| scalable.get(index) == Some(&true)).collect();
        self.intern_type(TypeKind::Vector { shape: shape.into(), scalable, element: element.id })
    }

    /// The dialect type with this full name; an absent parameter is `None`.
    pub fn dialect_type<'a>(
        &self,
        name: &str,
        parameters: impl IntoIterator<Item = Option<Attr<'a>>>,
    ) -> Type<'_> {
        let parameters = parameters.into_iter().map(|parameter| parameter.map(Attr::id)).collect();
        self.intern_type(TypeKind::Dialect { name: self.name_id(name), parameters })
    }
}

impl<'c> Type<'c> {
    /// The same shaped type with another element type; `element` itself for any other type.
    pub fn with_element(self, element: Type<'c>) -> Type<'c> {
        let mut kind = self.kind().clone();
        match &mut kind {
            TypeKind::Tensor { element: old, .. }
            | TypeKind::MemRef { element: old, .. }
            | TypeKind::Vector { element: old, .. } => *old = element.id,
            _ => return element,
        }
        self.context.intern_type(kind)
    }

    /// The same shaped type with other dimensions; any other type is unchanged.
    pub fn with_shape(self, shape: &[i64]) -> Type<'c> {
        let mut kind = self.kind().clone();
        match &mut kind {
            TypeKind::Tensor { shape: old, .. } | TypeKind::MemRef { shape: old, .. } => {
                *old = Some(shape.into())
            }
            TypeKind::Vector { scalable, element, .. } => {
                return self.context.vector_type(shape, scalable, self.context.ty(*element));
            }
            _ => return self,
        }
        self.context.intern_type(kind)
    }
}
