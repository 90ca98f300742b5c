//! Gives each distinct shape one id.

use std::hash::BuildHasher;

use foldhash::HashMap;
use hashbrown::HashTable;
use irglot_syntax::with_stack;
use smallvec::SmallVec;

use super::Parser;
use super::scope::spread;
use crate::Shape;
use crate::module::ShapeId;
use crate::shape::{Array, Kind};

/// An array of up to this rank is as quick to find by its dimensions as by its address.
const LOW_RANK: usize = 8;

#[derive(Default)]
pub(super) struct Shapes {
    /// Each with its hash. The arrays themselves are only in the module.
    arrays: HashTable<(u32, ShapeId)>,
    by_structure: HashMap<Structure, ShapeId>,
    /// The shapes that would take long to walk.
    by_address: HashMap<usize, ShapeId>,
}

/// A shape that is no array.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Structure {
    Tuple(SmallVec<[ShapeId; 8]>),
    Buffer(ShapeId),
    Token,
    Opaque,
    Unknown,
}

impl Parser<'_, '_> {
    pub(super) fn intern_array(&mut self, array: Array) -> ShapeId {
        let hash = self.shapes.by_structure.hasher().hash_one(&array) as u32;
        let is_it =
            |&(own, id): &(u32, ShapeId)| own == hash && self.module.shape(id).as_array() == Some(&array);
        if let Some(&(_, id)) = self.shapes.arrays.find(spread(hash), is_it) {
            return id;
        }
        let id = self.add_shape(array.into());
        self.shapes.arrays.insert_unique(spread(hash), (hash, id), |&(own, _)| spread(own));
        id
    }

    pub(super) fn intern(&mut self, structure: Structure) -> ShapeId {
        if let Some(&id) = self.shapes.by_structure.get(&structure) {
            return id;
        }
        let shape = |id: &ShapeId| self.module.shape(*id).clone();
        let id = self.add_shape(Shape::new(match &structure {
            Structure::Tuple(members) => Kind::Tuple(members.iter().map(shape).collect()),
            Structure::Buffer(contents) => Kind::Buffer(shape(contents)),
            Structure::Token => Kind::Token,
            Structure::Opaque => Kind::Opaque,
            Structure::Unknown => Kind::Unknown,
        }));
        self.shapes.by_structure.insert(structure, id);
        id
    }

    fn add_shape(&mut self, shape: Shape) -> ShapeId {
        let id = ShapeId(self.module.shapes.len() as u32);
        if shape.as_array().is_none_or(|array| array.rank() > LOW_RANK || array.layout.is_some()) {
            self.shapes.by_address.insert(shape.address(), id);
        }
        self.module.shapes.push(shape);
        id
    }

    /// The id of a shape that was worked out, not written.
    pub(super) fn shape_id(&mut self, shape: &Shape) -> ShapeId {
        if let Some(&id) = self.shapes.by_address.get(&shape.address()) {
            return id;
        }
        let structure = match shape.kind() {
            Kind::Array(array) => return self.intern_array(array.clone()),
            Kind::Tuple(members) => {
                Structure::Tuple(with_stack(|| members.iter().map(|member| self.shape_id(member)).collect()))
            }
            Kind::Buffer(contents) => Structure::Buffer(self.shape_id(contents)),
            Kind::Token => Structure::Token,
            Kind::Opaque => Structure::Opaque,
            Kind::Unknown => Structure::Unknown,
        };
        self.intern(structure)
    }

    pub(super) fn unknown_shape(&mut self) -> ShapeId {
        self.intern(Structure::Unknown)
    }
}
