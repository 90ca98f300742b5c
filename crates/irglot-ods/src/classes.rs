//! Finds what the name of a C++ class stands for.

use irglot_notation::Expr;

use crate::cpp::{normalize, unqualified};
use crate::records::{Record, Records};

/// Builtin classes, and the constraint that holds for exactly their instances.
const BUILTIN: &[(&str, &str)] = &[
    ("Type", "any"),
    ("IntegerType", "integer"),
    ("IndexType", "index"),
    ("FloatType", "float"),
    ("NoneType", "none"),
    ("ComplexType", "complex"),
    ("FunctionType", "function"),
    ("TupleType", "tuple"),
    ("ShapedType", "shaped"),
    ("VectorType", "vector"),
    ("FixedVectorType", "vector & not(scalable)"),
    ("ScalableVectorType", "vector & scalable"),
    ("TensorType", "tensor"),
    ("RankedTensorType", "ranked_tensor"),
    ("UnrankedTensorType", "unranked_tensor"),
    ("MemRefType", "memref"),
    ("UnrankedMemRefType", "unranked_memref"),
    ("BaseMemRefType", "memref | unranked_memref"),
    ("BFloat16Type", "bf16"),
    ("Float16Type", "f16"),
    ("FloatTF32Type", "tf32"),
    ("Float32Type", "f32"),
    ("Float64Type", "f64"),
    ("Attribute", "any"),
    ("UnitAttr", "unit_attr"),
    ("BoolAttr", "bool_attr"),
    ("IntegerAttr", "int_attr"),
    ("FloatAttr", "float_attr"),
    ("StringAttr", "string_attr"),
    ("TypeAttr", "type_attr"),
    ("TypedAttr", "typed"),
    ("ArrayAttr", "array_attr"),
    ("DictionaryAttr", "dictionary"),
    ("SymbolRefAttr", "symbol_ref"),
    ("FlatSymbolRefAttr", "flat_symbol_ref"),
    ("AffineMapAttr", "affine_map"),
    ("IntegerSetAttr", "integer_set"),
    ("ElementsAttr", "elements"),
    ("DenseElementsAttr", "dense_elements"),
    ("DenseIntOrFPElementsAttr", "dense_elements"),
    ("DenseIntElementsAttr", "dense_elements & typed(element(integer | index))"),
    ("DenseFPElementsAttr", "dense_elements & typed(element(float))"),
    ("DenseArrayAttr", "dense_array"),
    ("DenseBoolArrayAttr", "dense_array(i1)"),
    ("DenseI8ArrayAttr", "dense_array(i8)"),
    ("DenseI16ArrayAttr", "dense_array(i16)"),
    ("DenseI32ArrayAttr", "dense_array(i32)"),
    ("DenseI64ArrayAttr", "dense_array(i64)"),
    ("DenseF32ArrayAttr", "dense_array(f32)"),
    ("DenseF64ArrayAttr", "dense_array(f64)"),
    ("LocationAttr", "location"),
];

/// Upstream types that are written in C++, and so have no record that gives their name.
const HAND_WRITTEN: &[(&str, &str)] = &[
    ("gpu::AsyncTokenType", "!gpu.async.token"),
    ("gpu::MMAMatrixType", "!gpu.mma_matrix"),
    ("gpu::SparseDnTensorHandleType", "!gpu.sparse.dntensor_handle"),
    ("gpu::SparseSpMatHandleType", "!gpu.sparse.spmat_handle"),
    ("gpu::SparseSpGEMMOpHandleType", "!gpu.sparse.spgemmop_handle"),
    ("LLVM::LLVMArrayType", "!llvm.array"),
    ("LLVM::LLVMFunctionType", "!llvm.func"),
    ("LLVM::LLVMMetadataType", "!llvm.metadata"),
    ("LLVM::LLVMPointerType", "!llvm.ptr"),
    ("LLVM::LLVMStructType", "!llvm.struct"),
    ("LLVM::LLVMTokenType", "!llvm.token"),
    ("LLVM::LLVMVoidType", "!llvm.void"),
    ("quant::QuantizedType", "!quant.uniform | !quant.any | !quant.calibrated"),
    ("quant::UniformQuantizedType", "!quant.uniform"),
    ("quant::UniformQuantizedPerAxisType", "!quant.uniform"),
    ("spirv::ArrayType", "!spirv.array"),
    ("spirv::CooperativeMatrixType", "!spirv.coopmatrix"),
    ("spirv::ImageType", "!spirv.image"),
    ("spirv::MatrixType", "!spirv.matrix"),
    ("spirv::PointerType", "!spirv.ptr"),
    ("spirv::RuntimeArrayType", "!spirv.rtarray"),
    ("spirv::SampledImageType", "!spirv.sampled_image"),
    ("spirv::StructType", "!spirv.struct"),
    ("spirv::TensorArmType", "!spirv.arm.tensor"),
];

/// Ops that dialects name as parents without including their records.
const FOREIGN_OPS: &[(&str, &str)] = &[("ModuleOp", "builtin.module"), ("func::FuncOp", "func.func")];

/// Records by the qualified name of the C++ class that they generate.
pub(crate) struct Table<'a>(Vec<(String, Record<'a>)>);

impl<'a> Table<'a> {
    fn new(files: &'a [Records], class: &str, cpp_name: impl Fn(Record<'a>) -> String) -> Self {
        let records = files.iter().flat_map(|records| records.instances(class));
        Self(records.map(|record| (format!("::{}", normalize(&cpp_name(record))), record)).collect())
    }

    /// Looks a name up as C++ would from inside `namespace`, and failing that by its end.
    fn find(&self, namespace: &str, name: &str) -> Option<Record<'a>> {
        let exact = |wanted: String| self.0.iter().find(|(it, _)| *it == wanted);
        let suffix = format!("::{name}");
        let found = exact(format!("::{namespace}::{name}")).or_else(|| exact(suffix.clone()));
        found.or_else(|| self.0.iter().find(|(it, _)| it.ends_with(&suffix))).map(|(_, record)| *record)
    }
}

pub(crate) struct Classes<'a> {
    namespace: String,
    definitions: Table<'a>,
    enums: Table<'a>,
    ops: Table<'a>,
}

impl<'a> Classes<'a> {
    pub fn new(dialect: &str, files: &'a [Records]) -> Self {
        let mut dialects = files.iter().flat_map(|records| records.instances("Dialect"));
        let own = dialects.find(|record| record.text("name") == dialect);
        let op_class = |op: Record<'_>| {
            let class = op.name().split_once('_').map_or(op.name(), |(_, class)| class);
            format!("{}::{class}", op.text("cppNamespace"))
        };
        let enum_class = |it: Record<'_>| format!("{}::{}", it.text("cppNamespace"), it.text("className"));
        Self {
            namespace: own.map(|record| normalize(record.text("cppNamespace"))).unwrap_or_default(),
            definitions: Table::new(files, "AttrOrTypeDef", |it| it.text("cppType").to_owned()),
            enums: Table::new(files, "EnumInfo", enum_class),
            ops: Table::new(files, "Op", op_class),
        }
    }

    /// The record of a dialect's type or attribute.
    pub fn definition(&self, class: &str) -> Option<Record<'a>> {
        if BUILTIN.iter().any(|(name, _)| *name == class) {
            return None;
        }
        let is_named = |it: &Record<'_>| !it.text("mnemonic").is_empty() && dialect_of(*it) != "builtin";
        self.definitions.find(&self.namespace, class).filter(is_named)
    }

    /// Whether a class is one of MLIR's own types or attributes.
    pub fn is_builtin(&self, class: &str) -> bool {
        self.definitions.find("", class).is_some_and(|it| dialect_of(it) == "builtin")
            || class.starts_with("Float")
    }

    pub fn enumeration(&self, class: &str) -> Option<Record<'a>> {
        self.enums.find(&self.namespace, class)
    }

    /// Whether a record generates its C++ inside the dialect's namespace.
    pub fn is_own(&self, record: Record<'_>) -> bool {
        let namespace = normalize(record.text("cppNamespace"));
        namespace == self.namespace || namespace.starts_with(&format!("{}::", self.namespace))
    }

    /// Whether the type or attribute with this symbol is known to be written as just its name.
    pub fn is_bare(&self, name: &str) -> bool {
        let mut records = self.definitions.0.iter().map(|(_, record)| *record);
        records.any(|it| {
            symbol(it) == name
                && it.raw_text("assemblyFormat").is_none()
                && !it.flag("hasCustomAssemblyFormat")
        })
    }

    /// The full name of an op.
    pub fn op(&self, class: &str) -> Option<String> {
        if let Some(op) = self.ops.find(&self.namespace, class) {
            return Some(format!("{}.{}", op.record("opDialect")?.text("name"), op.text("opName")));
        }
        FOREIGN_OPS.iter().find(|(name, _)| *name == class).map(|(_, op)| (*op).to_owned())
    }

    /// The constraint that `isa<class>` stands for.
    pub fn constraint(&self, class: &str) -> Option<Expr> {
        let own = format!("{}::{class}", self.namespace);
        let known = |table: &[(&str, &str)], name: &str| table.iter().find(|it| it.0 == name)?.1.parse().ok();
        known(BUILTIN, class)
            .or_else(|| small_float(class))
            .or_else(|| known(HAND_WRITTEN, class).or_else(|| known(HAND_WRITTEN, &own)))
            .or_else(|| self.definition(class).map(|record| Expr::name(symbol(record))))
    }

    /// Whether some type or attribute of `dialect` declares this interface or trait.
    pub fn is_declared(&self, dialect: &str, interface: &str) -> bool {
        let own = self.definitions.0.iter().filter(|(_, record)| dialect_of(*record) == dialect);
        own.flat_map(|(_, record)| record.list("traits")).any(|it| trait_name(it) == unqualified(interface))
    }
}

/// `Float8E4M3FNType` is `f8E4M3FN`.
fn small_float(class: &str) -> Option<Expr> {
    let format = class.strip_prefix("Float")?.strip_suffix("Type")?;
    format.starts_with(|it: char| it.is_ascii_digit()).then(|| Expr::name(format!("f{format}")))
}

pub(crate) fn dialect_of(definition: Record<'_>) -> &str {
    definition.record("dialect").map_or("", |dialect| dialect.text("name"))
}

/// `!dialect.mnemonic` or `#dialect.mnemonic`.
pub(crate) fn symbol(definition: Record<'_>) -> String {
    let sigil = if definition.is_a("TypeDef") { '!' } else { '#' };
    format!("{sigil}{}.{}", dialect_of(definition), definition.text("mnemonic"))
}

/// The name of a native trait or an interface, without namespace or arguments.
pub(crate) fn trait_name(record: Record<'_>) -> &str {
    let name = record.text("trait");
    unqualified(name.split('<').next().unwrap_or(name).trim_end_matches("::Trait"))
}
