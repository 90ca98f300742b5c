//! Types, interned so that they compare by id.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{DType, DataTypeId, Dim, TypeId, TypeParamId};

pub(crate) type Shape = SmallVec<[Dim; 4]>;

/// A Relay type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// `Tensor[(2, 3), float32]`, or a scalar such as `int32`.
    Tensor(TensorType),
    /// `(A, B)`
    Tuple(Box<[TypeId]>),
    /// `fn [A](A) -> A`
    Function(FunctionType),
    /// `ref(A)`
    Ref(TypeId),
    /// `List[A]`
    Data(DataTypeId, Box<[TypeId]>),
    /// `A`, inside a generic function or data type.
    Param(TypeParamId),
    /// `_`, which inference fills in.
    Unknown,
}

/// A shape with an element type.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    pub(crate) shape: Shape,
    pub(crate) dtype: DType,
}

impl Clone for TensorType {
    /// Copies the shape at once, where the derived one would go extent by extent.
    fn clone(&self) -> Self {
        Self::new(&self.shape, self.dtype)
    }
}

impl TensorType {
    /// A tensor type; a scalar has an empty shape.
    pub fn new(shape: &[Dim], dtype: DType) -> Self {
        Self { shape: Shape::from_slice(shape), dtype }
    }

    /// The extent of each axis.
    pub fn shape(&self) -> &[Dim] {
        &self.shape
    }

    /// The type of the elements.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The number of axes.
    pub fn rank(&self) -> usize {
        self.shape.len()
    }
}

/// The type of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FunctionType {
    /// The type parameters, which each call chooses anew.
    pub generics: Box<[TypeParamId]>,
    /// The types of the parameters.
    pub params: Box<[TypeId]>,
    /// The type of the result.
    pub result: TypeId,
}

impl FunctionType {
    /// The type of a function that is not generic.
    pub fn new(params: &[TypeId], result: TypeId) -> Self {
        Self { generics: Box::default(), params: params.into(), result }
    }
}

impl Type {
    /// The types that this one is made of.
    pub(crate) fn parts(&self) -> impl Iterator<Item = TypeId> {
        let (list, last): (&[TypeId], _) = match self {
            Type::Tuple(parts) | Type::Data(_, parts) => (parts, None),
            Type::Function(function) => (&function.params, Some(function.result)),
            Type::Ref(target) => (&[], Some(*target)),
            Type::Tensor(_) | Type::Param(_) | Type::Unknown => (&[], None),
        };
        list.iter().copied().chain(last)
    }
}

#[derive(Debug, Default)]
pub(crate) struct TypeTable {
    entries: Vec<Entry>,
    ids: HashMap<Type, TypeId>,
    param_names: Vec<Box<str>>,
}

#[derive(Debug)]
struct Entry {
    ty: Type,
    /// The number of parts once it is written out, which sharing can make exponential.
    size: usize,
    has_unknown: bool,
}

impl TypeTable {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let own_size = if let Type::Tensor(tensor) = &ty { 1 + tensor.rank() } else { 1 };
        let size = ty.parts().fold(own_size, |size, part| size.saturating_add(self.size(part)));
        let has_unknown = ty == Type::Unknown || ty.parts().any(|part| self.has_unknown(part));
        let id = TypeId::new(self.entries.len());
        self.ids.insert(ty.clone(), id);
        self.entries.push(Entry { ty, size, has_unknown });
        id
    }

    pub fn get(&self, id: TypeId) -> &Type {
        &self.entries[id.index()].ty
    }

    pub fn size(&self, id: TypeId) -> usize {
        self.entries[id.index()].size
    }

    pub fn has_unknown(&self, id: TypeId) -> bool {
        self.entries[id.index()].has_unknown
    }

    pub fn add_param(&mut self, name: &str) -> TypeParamId {
        self.param_names.push(name.into());
        TypeParamId::new(self.param_names.len() - 1)
    }

    pub fn param_name(&self, id: TypeParamId) -> &str {
        &self.param_names[id.index()]
    }
}
