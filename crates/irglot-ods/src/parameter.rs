//! Imports types and attributes with their parameters, and the native properties of ops.

use irglot_notation::{AttributeField, Expr, ParametricDefinition};

use crate::OmissionKind;
use crate::classes::trait_name;
use crate::cpp::{normalize, unqualified};
use crate::importer::{Importer, MAX_DEPTH};
use crate::records::{Argument, Record};

/// C++ types that are neither types nor attributes, and their kinds.
const PLAIN: &[(&str, &str)] = &[
    ("bool", "bool"),
    ("int", "int(32)"),
    ("int8_t", "int(8)"),
    ("int16_t", "int(16)"),
    ("int32_t", "int(32)"),
    ("int64_t", "int"),
    ("unsigned", "uint(32)"),
    ("unsignedint", "uint(32)"),
    ("uint8_t", "uint(8)"),
    ("uint16_t", "uint(16)"),
    ("uint32_t", "uint(32)"),
    ("uint64_t", "uint"),
    ("size_t", "uint"),
    ("StringRef", "string"),
    ("string", "string"),
    ("AffineMap", "bare_affine_map"),
];

fn template_argument<'t>(class: &'t str, template: &str) -> Option<&'t str> {
    class.strip_prefix(template)?.strip_prefix('<')?.strip_suffix('>')
}

impl<'a> Importer<'a> {
    pub fn parametric(&mut self, record: Record<'a>) -> ParametricDefinition {
        let mut item = ParametricDefinition::default();
        item.name = record.text("mnemonic").to_owned();
        item.parameters = record.dag("parameters").map(|argument| self.parameter(&argument)).collect();
        if record.flag("genMnemonicAlias") {
            item.traits.push(Expr::call("alias", [Expr::String(item.name.clone())]));
        }
        if record.flag("genVerifyDecl") {
            self.omit(OmissionKind::Verifier, "");
            item.traits.push(Expr::name("has_verifier"));
        }
        let traits = record.list("traits").flat_map(|it| it.list("traits").chain([it]));
        let names: Vec<Expr> =
            traits.map(trait_name).filter(|name| !name.is_empty()).map(Expr::word).collect();
        if !names.is_empty() {
            item.traits.push(Expr::call("implements", names));
        }
        item.syntax = self.syntax(record);
        item
    }

    fn parameter(&mut self, argument: &Argument<'a>) -> AttributeField {
        let class = normalize(argument.record.map_or(argument.text, |record| record.text("cppType")));
        let mut field = AttributeField::new(argument.name, self.kind(&class, 0));
        field.optional = class.starts_with("optional<");
        let Some(record) = argument.record else { return field };
        let (parser, printer) = (record.text("parser"), record.text("printer"));
        if record.is_a("AttributeSelfTypeParameter") {
            return AttributeField::new(argument.name, Expr::name("self_type"));
        } else if record.is_a("EnumParameter") {
            field.constraint = Expr::call("enum", field.constraint.children().to_vec());
        } else if !parser.is_empty() || !(printer.is_empty() || printer.contains("printString($_self)")) {
            self.omit(OmissionKind::Parser, record.label());
            field.constraint = Expr::call("custom", [Expr::word(record.label())]);
        } else if record.is_a("TypeConstraint") {
            field.constraint = Expr::call("type", [self.constraint(record)]);
        } else if record.is_a("AttrConstraint") {
            field.constraint = Expr::call("attribute", [self.constraint(record)]);
        }
        self.parameter_default(&mut field, &class, record.text("defaultValue"));
        field
    }

    fn kind(&mut self, class: &str, depth: usize) -> Expr {
        if depth < MAX_DEPTH {
            if let Some(inner) = template_argument(class, "optional") {
                return self.kind(inner, depth + 1);
            }
            if let Some(inner) =
                template_argument(class, "ArrayRef").or(template_argument(class, "SmallVector"))
            {
                return Expr::call("list", [self.kind(inner, depth + 1)]);
            }
        }
        if let Some(kind) =
            PLAIN.iter().find(|(name, _)| *name == class).and_then(|(_, kind)| kind.parse().ok())
        {
            return kind;
        }
        let constraint = self.classes.constraint(class).filter(|it| it.as_word() != Some("any"));
        if let Some(enumeration) = self.classes.enumeration(class).filter(|_| constraint.is_none()) {
            return Expr::call("quoted_enum", [self.enumeration(enumeration)]);
        }
        if class.contains("Attr") || class.ends_with("Loc") {
            return Expr::call("attribute", constraint);
        }
        if class.contains("Type") && self.may_have_own_syntax(class) {
            return Expr::call("custom", [Expr::name("PrefixedType")]);
        } else if class.contains("Type") {
            return Expr::call("type", constraint);
        }
        if class.ends_with("Interface") {
            return Expr::name("attribute");
        }
        Expr::call("custom", [Expr::word(unqualified(class))])
    }

    pub fn property(&mut self, name: &str, record: Record<'a>) -> AttributeField {
        let class = normalize(record.text("storageType"));
        let base = record.chain("baseProperty").last().unwrap_or(record);
        let mut field = AttributeField::new(name, self.kind(&class, 0));
        field.native = true;
        field.optional = class.starts_with("optional<");
        if base.is_a("_cls_UnitProp") || base.name() == "UnitProp" {
            field.constraint = Expr::name("flag");
            return field;
        }
        if !base.text("mnemonic").is_empty() {
            field.constraint = Expr::call("tagged", [Expr::word(base.text("mnemonic")), field.constraint]);
        }
        if !field.optional {
            self.parameter_default(&mut field, &class, record.text("defaultValue"));
        }
        field
    }
}
