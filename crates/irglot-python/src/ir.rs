//! Ops, blocks, values and types: each an id, with the document that it is of.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use irglot::ir::{self, BlockId, DYNAMIC, OpId, TypeId, TypeKind, ValueId};
use irglot_syntax::{counted, with_stack};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::{Object, record};

/// A document that equals only itself.
#[derive(Clone)]
pub struct Shared(pub Arc<irglot::Document>);

impl Deref for Shared {
    type Target = irglot::Document;

    fn deref(&self) -> &irglot::Document {
        &self.0
    }
}

impl PartialEq for Shared {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Hash for Shared {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl Shared {
    /// Those of `ops` that are called `name`, or all.
    pub fn ops<'m>(&self, ops: impl Iterator<Item = ir::Op<'m>>, name: Option<&str>) -> Vec<Op> {
        ops.filter(|op| name.is_none_or(|name| op.name() == name))
            .map(|op| Op(self.clone(), op.id()))
            .collect()
    }

    pub fn op(&self, op: ir::Op<'_>) -> Op {
        Op(self.clone(), op.id())
    }

    fn values(&self, values: ir::Values<'_>) -> Vec<Value> {
        values.map(|value| Value(self.clone(), value.id())).collect()
    }

    pub fn ty(&self, ty: ir::Type<'_>) -> Type {
        Type(self.clone(), ty.id())
    }
}

/// An operation, or an instruction.
#[pyclass(frozen, eq, hash, module = "irglot")]
#[derive(PartialEq, Hash)]
pub struct Op(Shared, OpId);

impl Op {
    pub fn document(&self) -> &irglot::Document {
        &self.0
    }

    pub fn get(&self) -> ir::Op<'_> {
        self.0.ir().op(self.1)
    }
}

#[pymethods]
impl Op {
    /// The full name, such as `"stablehlo.add"`.
    #[getter]
    fn name(&self) -> &str {
        self.get().name()
    }

    /// The name of the function or global that it defines.
    #[getter]
    fn symbol(&self) -> Option<&str> {
        self.get().symbol_name()
    }

    /// The values that it uses.
    #[getter]
    fn operands(&self) -> Vec<Value> {
        self.0.values(self.get().operands())
    }

    /// The values that it defines.
    #[getter]
    fn results(&self) -> Vec<Value> {
        self.0.values(self.get().results())
    }

    /// Its properties and attributes, as plain values; constants are NumPy arrays.
    #[getter]
    fn attributes<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        crate::attributes::dictionary(python, &self.0, self.get().attributes().chain(self.get().properties()))
    }

    /// The blocks of each region.
    #[getter]
    fn regions(&self) -> Vec<Vec<Block>> {
        self.get()
            .regions()
            .map(|region| region.blocks().map(|block| Block(self.0.clone(), block.id())).collect())
            .collect()
    }

    /// The blocks that it may pass control to.
    #[getter]
    fn successors(&self) -> Vec<Block> {
        self.get().successors().map(|block| Block(self.0.clone(), block.id())).collect()
    }

    /// The op whose region holds this one.
    #[getter]
    fn parent(&self) -> Option<Op> {
        self.get().parent().map(|parent| Op(self.0.clone(), parent.id()))
    }

    /// Whether it was read without a definition, so that its parts are a guess.
    #[getter]
    fn is_opaque(&self) -> bool {
        self.get().is_opaque()
    }

    /// The line that it starts on, from 1.
    #[getter]
    fn line(&self) -> usize {
        self.0.source().line_number(self.get().span().start())
    }

    /// Where it came from, as text: MLIR's location, or HLO's `metadata`.
    #[getter]
    fn location(&self) -> Option<String> {
        self.0.location_text(self.get())
    }

    /// The innermost line of the user's own program that it came from, such as `"model.py:11"`.
    #[getter]
    fn source(&self) -> Option<String> {
        self.0.origin(self.get()).source
    }

    /// The stack that made it, innermost first.
    #[getter]
    fn stack<'py>(&self, python: Python<'py>) -> PyResult<Vec<Object<'py>>> {
        let (class, frames) = (record(python, "Frame")?, self.0.origin(self.get()).stack);
        frames.into_iter().map(|frame| class.call1((frame.file, frame.line, frame.function))).collect()
    }

    /// The front end's name for it, such as `"jit(step)/dot_general"`.
    #[getter]
    fn op_name(&self) -> Option<String> {
        self.0.origin(self.get()).op_name
    }

    /// The functions, computations and globals that it names.
    #[getter]
    fn callees(&self) -> Vec<Op> {
        self.0.ops(self.0.callees(self.get()).into_iter(), None)
    }

    /// Its `backend_config`, decoded if that is JSON.
    #[getter]
    fn backend_config<'py>(&self, python: Python<'py>) -> PyResult<Option<Object<'py>>> {
        let names = ["mhlo.backend_config", "backend_config"];
        let Some(attr) = names.into_iter().find_map(|name| self.get().attr(name)) else { return Ok(None) };
        let plain = crate::attributes::value(python, &self.0, attr)?;
        if attr.as_str().is_some_and(|text| text.trim_start().starts_with('{'))
            && let Ok(decoded) = python.import("json")?.call_method1("loads", (&plain,))
        {
            return Ok(Some(decoded));
        }
        Ok(Some(plain))
    }

    /// The op as it is written.
    #[getter]
    fn text(&self) -> &str {
        self.get().text()
    }

    /// The ops in its regions at any depth, or just those called `name`.
    #[pyo3(signature = (name = None))]
    fn walk(&self, name: Option<&str>) -> Vec<Op> {
        self.0.ops(self.get().walk().skip(1), name)
    }

    fn __repr__(&self) -> String {
        format!("<irglot.Op {} at line {}>", self.name(), self.line())
    }
}

/// A list of ops, with its arguments.
#[pyclass(frozen, eq, hash, module = "irglot")]
#[derive(PartialEq, Hash)]
pub struct Block(Shared, BlockId);

#[pymethods]
impl Block {
    /// The values that it starts with.
    #[getter]
    fn arguments(&self) -> Vec<Value> {
        self.0.values(self.0.ir().block(self.1).arguments())
    }

    /// Its ops, without those in their regions.
    #[getter]
    fn ops(&self) -> Vec<Op> {
        self.0.ops(self.0.ir().block(self.1).ops(), None)
    }

    fn __repr__(&self) -> String {
        format!("<irglot.Block of {}>", counted(self.0.ir().block(self.1).ops().count(), "op"))
    }
}

/// The result of an op, or the argument of a block.
#[pyclass(frozen, eq, hash, module = "irglot")]
#[derive(PartialEq, Hash)]
pub struct Value(Shared, ValueId);

impl Value {
    fn get(&self) -> ir::Value<'_> {
        self.0.ir().value(self.1)
    }
}

#[pymethods]
impl Value {
    /// Its name as it is written.
    #[getter]
    fn name(&self) -> &str {
        self.get().name()
    }

    /// Its type.
    #[getter]
    fn r#type(&self) -> Type {
        self.0.ty(self.get().ty())
    }

    /// The shape of its type.
    #[getter]
    fn shape<'py>(&self, python: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        self.r#type().shape(python)
    }

    /// The size of its elements, if that is static.
    #[getter]
    fn nbytes(&self) -> Option<u128> {
        self.r#type().nbytes()
    }

    /// The same with the padding of its layout.
    #[getter]
    fn padded_nbytes(&self) -> Option<u128> {
        self.0.hlo().map_or_else(|| self.nbytes(), |module| module.instruction(self.1).shape().padded_bytes())
    }

    /// HLO's layout, or a list of those for a tuple. In MLIR, a memref's layout or a tensor's encoding as text.
    #[getter]
    fn layout<'py>(&self, python: Python<'py>) -> PyResult<Object<'py>> {
        if let Some(module) = self.0.hlo() {
            return layout(python, module.instruction(self.1).shape());
        }
        let attr = match *self.get().ty().kind() {
            TypeKind::MemRef { layout: id, .. } | TypeKind::Tensor { encoding: id, .. } => id,
            _ => None,
        };
        attr.map(|id| self.0.attr_text(self.0.ir().context().attr(id))).into_bound_py_any(python)
    }

    /// The op that it is a result of.
    #[getter]
    fn op(&self) -> Option<Op> {
        self.get().defining_op().map(|op| Op(self.0.clone(), op.id()))
    }

    /// The ops that use it, each once.
    #[getter]
    fn users(&self) -> Vec<Op> {
        let mut users = self.0.ops(self.get().uses().map(|used| used.op()), None);
        users.dedup();
        users
    }

    fn __repr__(&self) -> String {
        format!("<irglot.Value {}: {}>", self.name(), self.r#type().__str__())
    }
}

fn layout<'py>(python: Python<'py>, shape: &irglot::hlo::Shape) -> PyResult<Object<'py>> {
    if let Some(members) = shape.members() {
        let layouts = members.iter().map(|member| with_stack(|| layout(python, member)));
        return layouts.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(python);
    }
    let Some(order) = shape.minor_to_major() else { return Ok(python.None().into_bound(python)) };
    let tiles = shape.tiles().iter().map(|tile| PyTuple::new(python, tile)).collect::<PyResult<Vec<_>>>()?;
    record(python, "Layout")?.call1((
        PyTuple::new(python, order)?,
        PyTuple::new(python, tiles)?,
        shape.memory_space(),
    ))
}

/// A type. `str` gives it as its language writes it.
#[pyclass(frozen, eq, hash, module = "irglot")]
pub struct Type(Shared, TypeId);

/// Types of two documents are equal if they are written alike, so that dumps can be compared.
impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        (self.0 == other.0 && self.1 == other.1) || self.__str__() == other.__str__()
    }
}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.__str__().hash(state);
    }
}

impl Type {
    fn get(&self) -> ir::Type<'_> {
        self.0.ir().context().ty(self.1)
    }
}

#[pymethods]
impl Type {
    /// The dimensions of a ranked type, with `None` for a dynamic one.
    #[getter]
    fn shape<'py>(&self, python: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let sizes =
            |shape: &[i64]| PyTuple::new(python, shape.iter().map(|&size| (size != DYNAMIC).then_some(size)));
        self.get().shape().map(sizes).transpose()
    }

    /// The element type of a tensor, a memref or a vector.
    #[getter]
    fn element(&self) -> Option<Type> {
        self.get().element().map(|element| self.0.ty(element))
    }

    /// The members of a tuple.
    #[getter]
    fn members(&self) -> Option<Vec<Type>> {
        Some(self.get().as_tuple()?.map(|member| self.0.ty(member)).collect())
    }

    /// The bits in an integer or a float.
    #[getter]
    fn bit_width(&self) -> Option<u32> {
        self.get().bit_width()
    }

    /// The size of a value of it without padding, if that is static.
    #[getter]
    fn nbytes(&self) -> Option<u128> {
        irglot_ir::semantics::byte_size(self.get())
    }

    fn __str__(&self) -> String {
        self.0.type_text(self.get())
    }

    fn __repr__(&self) -> String {
        format!("<irglot.Type {}>", self.__str__())
    }
}
