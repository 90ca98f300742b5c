//! Relay's types, attributes and constants in the shared IR.

use foldhash::HashMap;
use irglot_ir::{self as ir, Attr, Context, DYNAMIC, Elements, Signedness};
use irglot_syntax::{Float, FloatFormat, with_stack};

use crate::metadata::{Field, Tensor};
use crate::tree::{
    Attrs, DType, DTypeKind, DataType, Function, Module, NodeId, Pattern, PatternKind, Type, TypeId, Value,
};

type Properties<'m> = Vec<(&'m str, Attr<'m>)>;

pub(super) struct Converter<'m> {
    module: &'m Module,
    pub context: &'m Context,
    types: HashMap<TypeId, ir::Type<'m>>,
    nodes: HashMap<NodeId, Attr<'m>>,
}

impl<'m> Converter<'m> {
    pub fn new(module: &'m Module, context: &'m Context) -> Self {
        Self { module, context, types: HashMap::default(), nodes: HashMap::default() }
    }

    pub fn string(&self, text: &str) -> Attr<'m> {
        self.context.string_attr(text)
    }

    /// Tensors, tuples and functions are the IR's own. The rest are `relay.ref`, `relay.data` and `relay.param`.
    pub fn ty(&mut self, id: Option<TypeId>) -> ir::Type<'m> {
        let (module, context) = (self.module, self.context);
        let Some(id) = id else { return context.unknown_type() };
        if let Some(&known) = self.types.get(&id) {
            return known;
        }
        let mut parts: Vec<_> =
            with_stack(|| module.ty(id).parts().map(|part| self.ty(Some(part))).collect());
        let named = |kind, name: Option<&str>, parts: Vec<ir::Type>| {
            let parts = parts.into_iter().map(|part| context.type_attr(part));
            context.dialect_type(
                kind,
                name.map(|name| context.string_attr(name)).into_iter().chain(parts).map(Some),
            )
        };
        let ty = match module.ty(id) {
            Type::Tensor(tensor) => {
                let extent = |dim: &crate::Dim| dim.value().filter(|&extent| extent >= 0).unwrap_or(DYNAMIC);
                context.tensor_type(
                    &tensor.shape.iter().map(extent).collect::<Vec<_>>(),
                    self.element(tensor.dtype),
                )
            }
            Type::Tuple(_) => context.tuple_type(parts),
            Type::Function(_) => {
                let result = parts.pop();
                context.function_type(parts, result)
            }
            Type::Ref(_) => named("relay.ref", None, parts),
            Type::Data(id, _) => named("relay.data", Some(&module.data_type(*id).name), parts),
            Type::Param(param) => named("relay.param", Some(module.type_param_name(*param)), parts),
            Type::Unknown => context.unknown_type(),
        };
        self.types.insert(id, ty);
        ty
    }

    pub fn type_attr(&mut self, id: Option<TypeId>) -> Attr<'m> {
        self.context.type_attr(self.ty(id))
    }

    fn element(&self, dtype: DType) -> ir::Type<'m> {
        let context = self.context;
        let lane = match (dtype.kind(), dtype.bits()) {
            (DTypeKind::UInt, 1) => context.integer_type(1),
            (DTypeKind::UInt, bits) => context.integer_type_with(bits.into(), Signedness::Unsigned),
            (DTypeKind::Int, bits @ 2..) => context.integer_type(bits.into()),
            (DTypeKind::Float, 16 | 32 | 64) => context.float_type(crate::tree::float_format(dtype)),
            (DTypeKind::BFloat, 16) => context.float_type(FloatFormat::BF16),
            (DTypeKind::E4M3Float, 8) => context.float_type(FloatFormat::F8E4M3FN),
            (DTypeKind::E5M2Float, 8) => context.float_type(FloatFormat::F8E5M2),
            _ => return context.dialect_type("relay.dtype", [Some(self.string(&dtype.to_string()))]),
        };
        if dtype.lanes() == 1 { lane } else { context.vector_type(&[dtype.lanes().into()], &[false], lane) }
    }

    pub fn tensor(&self, tensor: &Tensor) -> Attr<'m> {
        let ty = self.context.tensor_type(tensor.shape(), self.element(tensor.dtype()));
        self.context.dense_attr(ty, Elements::Bytes(tensor.to_bytes().into()))
    }

    pub fn elided(&mut self, ty: Option<TypeId>) -> Attr<'m> {
        match self.ty(ty) {
            ty if ty.has_static_shape() => self.context.dense_attr(ty, Elements::Elided),
            _ => self.context.unit_attr(),
        }
    }

    /// An object of the metadata by its contents, since its index changes with each print.
    pub fn node(&mut self, id: NodeId) -> Attr<'m> {
        if let Some(&known) = self.nodes.get(&id) {
            return known;
        }
        let (node, context) = (self.module.metadata.node(id), self.context);
        let attr = if let Some(tensor) = self.module.constant(id) {
            self.tensor(tensor)
        } else if let Some((_, text)) = &node.repr {
            self.string(text)
        } else {
            let mut entries = Properties::new();
            for (name, field) in node.fields.iter().filter(|(name, _)| name != "span") {
                match field {
                    Field::Text(text) => entries.push((name, self.string(text))),
                    Field::Node(link) => entries.push((name, with_stack(|| self.node(*link)))),
                    Field::Tensor(_) => {}
                }
            }
            let items: Vec<_> = with_stack(|| node.items.iter().map(|&item| self.node(item)).collect());
            entries.extend(node.keys.iter().map(String::as_str).zip(items.iter().copied()));
            let listed = node.keys.is_empty() && !items.is_empty();
            let contents = if listed { context.array_attr(items) } else { context.dictionary_attr(entries) };
            context.dialect_attr("relay.meta", [Some(self.string(&node.type_key)), Some(contents)])
        };
        self.nodes.insert(id, attr);
        attr
    }

    fn value(&mut self, value: &Value) -> Attr<'m> {
        let context = self.context;
        match value {
            Value::Number(number) => match number.as_int() {
                Some(flag) if number.dtype() == DType::BOOL => context.bool_attr(flag != 0),
                Some(integer) => context.i64_attr(integer),
                None => context.float_attr(Float::from_f64(FloatFormat::F64, number.to_f64())),
            },
            Value::String(text) => self.string(text),
            Value::Bytes(bytes) => self.context.string_attr(bytes),
            Value::DType(dtype) => self.string(&dtype.to_string()),
            Value::List(items) => {
                with_stack(|| context.array_attr(items.iter().map(|item| self.value(item))))
            }
            Value::Any => self.string("?"),
            Value::Meta(node) => self.node(*node),
            Value::None | Value::Expr(_) => context.unit_attr(),
        }
    }

    /// Every attribute that has a value, be it the default.
    pub fn call_properties(&mut self, attrs: &Attrs) -> Properties<'m> {
        let metadata = &self.module.metadata;
        let is_set = |value: &Value| match value {
            Value::Meta(node) => !metadata.is_unconstrained(*node),
            value => *value != Value::None,
        };
        attrs
            .fields()
            .filter(|(_, value)| is_set(value))
            .map(|(field, value)| (field.name, self.value(&value)))
            .collect()
    }

    pub fn dictionary(&mut self, entries: &'m [(String, Value)]) -> Properties<'m> {
        entries.iter().map(|(name, value)| (&**name, self.value(value))).collect()
    }

    pub fn function_properties(&mut self, function: &'m Function) -> Properties<'m> {
        let module = self.module;
        let mut properties = self.dictionary(&function.attrs);
        let chosen = |device: Option<NodeId>| device.filter(|&node| !module.metadata.is_unconstrained(node));
        properties.extend(chosen(function.device).map(|device| ("virtual_device", self.node(device))));
        let devices: Vec<_> =
            function.params.iter().map(|&param| chosen(module.variable(param).device)).collect();
        if devices.iter().any(Option::is_some) {
            let devices: Vec<_> = devices
                .into_iter()
                .map(|device| self.value(&device.map_or(Value::None, Value::Meta)))
                .collect();
            properties.push(("param_virtual_devices", self.context.array_attr(devices)));
        }
        properties
    }

    /// Each constructor's name, with the types of its fields.
    pub fn constructors(&mut self, data_type: &DataType) -> Attr<'m> {
        let (module, context) = (self.module, self.context);
        context.dictionary_attr(data_type.constructors.iter().map(|&id| {
            let constructor = module.constructor(id);
            (
                &*constructor.name,
                context.array_attr(constructor.fields.iter().map(|&field| self.type_attr(Some(field)))),
            )
        }))
    }

    /// `"_"`, `"%"` for a variable, or a list of a constructor's name, if any, and the fields.
    pub fn pattern(&self, pattern: &Pattern) -> Attr<'m> {
        let name = match pattern.kind {
            PatternKind::Wildcard => return self.string("_"),
            PatternKind::Var(_) => return self.string("%"),
            PatternKind::Constructor(id, _) => Some(self.string(&self.module.constructor(id).name)),
            PatternKind::Tuple(_) => None,
        };
        with_stack(|| {
            self.context
                .array_attr(name.into_iter().chain(pattern.parts().iter().map(|part| self.pattern(part))))
        })
    }
}
