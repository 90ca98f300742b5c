//! The encodings of LLVM's debug information and loop annotations, which came in LLVM 22.

use irglot_ir::Attr;
use irglot_mlir::bytecode::Stored::{self, Bool, OptionalAttr, OptionalUnsigned, Unsigned};
use irglot_mlir::bytecode::{Encoding, Entry};
use irglot_mlir::{Release, Result};

const ATTR: Stored = Stored::Attr;
const ATTRS: Stored = Stored::Optional(&Stored::List(&OptionalAttr));

/// A parameter, with the first and the last release that store it so.
type Field = (&'static str, Stored, u32, u32);

const fn always(name: &'static str, stored: Stored) -> Field {
    (name, stored, 0, u32::MAX)
}

const fn since(release: u32, name: &'static str, stored: Stored) -> Field {
    (name, stored, release, u32::MAX)
}

const fn until(release: u32, name: &'static str, stored: Stored) -> Field {
    (name, stored, 0, release)
}

const fn optional(name: &'static str) -> Field {
    always(name, OptionalAttr)
}

const fn number(name: &'static str) -> Field {
    always(name, Unsigned)
}

const COMPILE_UNIT: u64 = 1;

/// By code.
const ATTRIBUTES: &[(&str, &[Field])] = &[
    (
        "llvm.di_basic_type",
        &[
            number("tag"),
            until(23, "name", Stored::String),
            since(24, "name", OptionalAttr),
            number("sizeInBits"),
            number("encoding"),
        ],
    ),
    (
        "llvm.di_compile_unit",
        &[
            since(23, "recId", OptionalAttr),
            since(23, "isRecSelf", Bool),
            until(22, "id", ATTR),
            since(23, "id", OptionalAttr),
            number("sourceLanguage"),
            always("file", ATTR),
            optional("producer"),
            always("isOptimized", Bool),
            number("emissionKind"),
            since(23, "isDebugInfoForProfiling", Bool),
            number("nameTableKind"),
            since(23, "splitDebugFilename", OptionalAttr),
            since(23, "importedEntities", ATTRS),
        ],
    ),
    (
        "llvm.di_composite_type",
        &[
            optional("recId"),
            always("isRecSelf", Bool),
            number("tag"),
            optional("name"),
            optional("file"),
            number("line"),
            optional("scope"),
            optional("baseType"),
            number("flags"),
            number("sizeInBits"),
            number("alignInBits"),
            optional("dataLocation"),
            optional("rank"),
            optional("allocated"),
            optional("associated"),
            since(24, "identifier", OptionalAttr),
            since(24, "discriminator", OptionalAttr),
            always("elements", ATTRS),
        ],
    ),
    (
        "llvm.di_derived_type",
        &[
            number("tag"),
            optional("name"),
            since(23, "file", OptionalAttr),
            since(23, "line", Unsigned),
            since(23, "scope", OptionalAttr),
            optional("baseType"),
            number("sizeInBits"),
            number("alignInBits"),
            number("offsetInBits"),
            always("dwarfAddressSpace", OptionalUnsigned),
            since(23, "flags", Unsigned),
            optional("extraData"),
        ],
    ),
    (
        "llvm.di_expression_elem",
        &[number("opcode"), always("arguments", Stored::Optional(&Stored::List(&Unsigned)))],
    ),
    ("llvm.di_expression", &[always("operations", ATTRS)]),
    ("llvm.di_file", &[always("name", Stored::String), always("directory", Stored::String)]),
    (
        "llvm.di_global_variable",
        &[
            optional("scope"),
            optional("name"),
            optional("linkageName"),
            always("file", ATTR),
            number("line"),
            always("type", ATTR),
            always("isLocalToUnit", Bool),
            always("isDefined", Bool),
            number("alignInBits"),
        ],
    ),
    ("llvm.di_global_variable_expression", &[always("var", ATTR), optional("expr")]),
    (
        "llvm.di_imported_entity",
        &[
            number("tag"),
            always("scope", ATTR),
            always("entity", ATTR),
            optional("file"),
            number("line"),
            optional("name"),
            always("elements", ATTRS),
        ],
    ),
    ("llvm.di_label", &[always("scope", ATTR), optional("name"), optional("file"), number("line")]),
    ("llvm.di_lexical_block", &[always("scope", ATTR), optional("file"), number("line"), number("column")]),
    ("llvm.di_lexical_block_file", &[always("scope", ATTR), optional("file"), number("discriminator")]),
    (
        "llvm.di_local_variable",
        &[
            always("scope", ATTR),
            optional("name"),
            optional("file"),
            number("line"),
            number("arg"),
            number("alignInBits"),
            optional("type"),
            number("flags"),
        ],
    ),
    ("llvm.di_namespace", &[optional("name"), optional("scope"), always("exportSymbols", Bool)]),
    (
        "llvm.di_subprogram",
        &[
            optional("recId"),
            always("isRecSelf", Bool),
            optional("id"),
            optional("compileUnit"),
            optional("scope"),
            optional("name"),
            optional("linkageName"),
            optional("file"),
            number("line"),
            number("scopeLine"),
            number("subprogramFlags"),
            optional("type"),
            always("retainedNodes", ATTRS),
            always("annotations", ATTRS),
        ],
    ),
    (
        "llvm.di_subrange",
        &[optional("count"), optional("lowerBound"), optional("upperBound"), optional("stride")],
    ),
    ("llvm.di_subroutine_type", &[number("callingConvention"), always("types", ATTRS)]),
    (
        "llvm.loop_annotation",
        &[
            optional("disableNonforced"),
            optional("vectorize"),
            optional("interleave"),
            optional("unroll"),
            optional("unrollAndJam"),
            optional("licm"),
            optional("distribute"),
            optional("pipeline"),
            optional("peeled"),
            optional("unswitch"),
            optional("mustProgress"),
            optional("isVectorized"),
            optional("startLoc"),
            optional("endLoc"),
            always("parallelAccesses", ATTRS),
        ],
    ),
];

pub(super) struct Llvm;

impl Encoding for Llvm {
    fn dialect(&self) -> &'static str {
        "llvm"
    }

    fn attr<'c>(&self, entry: &mut Entry<'_, 'c>) -> Result<Option<Attr<'c>>> {
        let (code, release) = (entry.unsigned()?, entry.release().number());
        let known = usize::try_from(code).ok().and_then(|code| ATTRIBUTES.get(code));
        // The language of a unit is then an attribute that irglot has no definition of.
        let Some((name, fields)) = known.filter(|_| code != COMPILE_UNIT || release < 24) else {
            return Ok(None);
        };
        let of_release = fields.iter().filter(|&&(_, _, first, last)| (first..=last).contains(&release));
        let fields = of_release.map(|&(name, stored, ..)| (name, stored));
        match entry.exact_release() {
            Some(Release::TODAY) => entry.record(name, fields),
            // These change from month to month, and nothing in the file says how.
            _ => entry.attempt(|entry| entry.record(name, fields)),
        }
    }
}
