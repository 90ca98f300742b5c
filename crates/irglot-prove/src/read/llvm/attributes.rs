//! The syntax of attributes, and of the headers of functions.

use super::Parser;
use super::constants::integer;
use super::lexer::{Kind, Token};
use crate::codes::ill_typed;
use crate::program::{Read, Restriction, Type};
use crate::read::attributes::{FunctionAttributes, ValueAttributes};
use crate::term::Bits;

const LINKAGE: &str = "private internal available_externally linkonce weak common appending extern_weak \
    linkonce_odr weak_odr external dso_local dso_preemptable default hidden protected dllimport dllexport";

/// The attributes of values that are about memory or about the caller.
const UNMODELLED: &str = "align alignstack allocalign allocptr byref byval captures dead_on_return dead_on_unwind \
    dereferenceable dereferenceable_or_null elementtype inalloca initializes nest noalias nocapture nofree noread \
    nowrite preallocated readnone readonly returned sret swiftasync swifterror swiftself writable writeonly";

/// The words that can follow a call on its line, and are no attributes of it.
const STATEMENTS: [&str; 9] =
    ["ret", "br", "switch", "unreachable", "call", "tail", "store", "define", "declare"];

const CLASSES: [(&str, u16); 16] = [
    ("snan", 1),
    ("qnan", 2),
    ("ninf", 4),
    ("nnorm", 8),
    ("nsub", 16),
    ("nzero", 32),
    ("pzero", 64),
    ("psub", 128),
    ("pnorm", 256),
    ("pinf", 512),
    ("nan", 1 | 2),
    ("inf", 4 | 512),
    ("norm", 8 | 256),
    ("sub", 16 | 128),
    ("zero", 32 | 64),
    ("all", 1023),
];

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

pub(super) struct Parameter<'s> {
    pub ty: Type,
    pub attributes: ValueAttributes,
    pub name: Option<Token<'s>>,
}

/// What stands between `define` or `declare` and the body.
pub(super) struct Header<'s> {
    /// Whether all its callers are in the module.
    pub is_internal: bool,
    pub result: Type,
    pub result_attributes: ValueAttributes,
    pub parameters: Vec<Parameter<'s>>,
    pub attributes: FunctionAttributes,
}

impl<'s> Parser<'s, '_> {
    /// header ::= linkage* convention? value-attributes result-type global '(' parameters ')' function-attributes
    pub(super) fn header(&mut self, has_body: bool) -> Read<Header<'s>> {
        while self.tokens.next.kind == Kind::Metadata {
            self.tokens.bump();
        }
        let mut is_internal = false;
        while is_among(LINKAGE, self.tokens.next.text) {
            is_internal |= matches!(self.tokens.bump().text, "private" | "internal");
        }
        self.convention();
        let mut result_attributes = self.value_attributes()?;
        let result = self.result_type()?;
        self.tokens.expect_kind(Kind::Global, "a function's name")?;
        self.tokens.expect("(")?;
        let parameters = self.list(")", Self::parameter)?.into_iter().flatten().collect();
        let mut attributes = FunctionAttributes::default();
        while if has_body { !self.tokens.at("{") } else { self.at_function_attribute() } {
            self.function_attribute(&mut attributes, &mut result_attributes)?;
        }
        Ok(Header { is_internal, result, result_attributes, parameters, attributes })
    }

    /// convention ::= 'cc' number | 'fastcc' | 'amdgpu_kernel' | …
    pub(super) fn convention(&mut self) -> &'s str {
        let first = self.tokens.next;
        let is_of_target =
            ["amdgpu_", "ptx_", "spir_", "aarch64_", "riscv_"].iter().any(|it| first.text.starts_with(it));
        if first.kind != Kind::Word || !(is_of_target || first.text.ends_with("cc")) {
            return "ccc";
        }
        if self.tokens.bump().text == "cc" {
            self.tokens.bump();
        }
        self.tokens.text_from(first.span)
    }

    /// parameter ::= type value-attributes local? | '...'
    fn parameter(&mut self) -> Read<Option<Parameter<'s>>> {
        if self.tokens.eat("...") {
            return Ok(None);
        }
        let (ty, attributes) = self.type_with_attributes()?;
        let name = (self.tokens.next.kind == Kind::Local).then(|| self.tokens.bump());
        Ok(Some(Parameter { ty, attributes, name }))
    }

    /// Alive2 puts the attributes of an argument in front of its type.
    pub(super) fn type_with_attributes(&mut self) -> Read<(Type, ValueAttributes)> {
        let mut attributes = self.value_attributes()?;
        let ty = self.ty()?;
        while self.value_attribute(&mut attributes)? {}
        Ok((ty, attributes))
    }

    pub(super) fn value_attributes(&mut self) -> Read<ValueAttributes> {
        let mut attributes = ValueAttributes::default();
        while self.value_attribute(&mut attributes)? {}
        Ok(attributes)
    }

    /// value-attribute ::= 'noundef' | 'nonnull' | 'range' '(' type integer ',' integer ')'
    ///                   | 'nofpclass' '(' (class+ | number) ')' | …
    fn value_attribute(&mut self, attributes: &mut ValueAttributes) -> Read<bool> {
        let word = self.tokens.next.text;
        if is_among(UNMODELLED, word) {
            return Err(self.beyond(&format!("the attribute `{word}`")));
        }
        if !matches!(word, "noundef" | "nonnull" | "range" | "nofpclass")
            && !ValueAttributes::is_harmless(word)
        {
            return Ok(false);
        }
        let restriction = match self.tokens.bump().text {
            "nonnull" => Some(Restriction::NonNull),
            "range" => Some(self.range()?),
            "nofpclass" => Some(self.classes()?),
            _ => None,
        };
        attributes.noundef |= word == "noundef";
        attributes.restrictions.extend(restriction);
        Ok(true)
    }

    fn range(&mut self) -> Read<Restriction> {
        self.tokens.expect("(")?;
        let low = self.typed_integer()?;
        self.tokens.expect(",")?;
        let high = self.integer(low.width())?;
        self.tokens.expect(")")?;
        if low == high && !low.is_zero() {
            return Err(ill_typed(
                self.tokens.previous,
                "the bounds of a range can only be equal at 0".to_owned(),
            ));
        }
        Ok(Restriction::Ranges(vec![(low, high)]))
    }

    fn integer(&mut self, width: u32) -> Read<Bits> {
        self.tokens.eat_word(|word| integer(word, width)).ok_or_else(|| self.tokens.expected("an integer"))
    }

    pub(super) fn typed_integer(&mut self) -> Read<Bits> {
        let before = self.tokens;
        let Type::Int(width) = self.ty()? else { return Err(before.expected("an integer type")) };
        self.integer(width)
    }

    fn classes(&mut self) -> Read<Restriction> {
        self.tokens.expect("(")?;
        let class =
            |word: &str| CLASSES.iter().find(|(name, _)| *name == word).map(|it| it.1).or(word.parse().ok());
        let mut mask = 0;
        while !self.tokens.eat(")") {
            mask |=
                self.tokens.eat_word(class).ok_or_else(|| self.tokens.expected("a class such as `nan`"))?;
        }
        Ok(Restriction::NoClasses(mask))
    }

    pub(super) fn at_function_attribute(&self) -> bool {
        let next = self.tokens.next;
        !next.starts_line
            && matches!(next.kind, Kind::Word | Kind::Hash | Kind::String)
            && !STATEMENTS.contains(&next.text)
    }

    /// function-attribute ::= group | (word | string) ('(' … ')' | '=' (word | string))?
    ///
    /// Alive2 puts the attributes of the result here too.
    pub(super) fn function_attribute(
        &mut self,
        attributes: &mut FunctionAttributes,
        of_result: &mut ValueAttributes,
    ) -> Read<()> {
        let first = self.tokens.next;
        if self.module.is_printout && first.text != "nofree" && self.value_attribute(of_result)? {
            return Ok(());
        }
        match first.kind {
            // As in LLVM, a group that is not defined is empty.
            Kind::Hash => {
                self.tokens.bump();
                let Some(&group) = self.module.attribute_groups.get(first.text) else { return Ok(()) };
                return self.elsewhere(group, |parser| parser.group(attributes, of_result));
            }
            Kind::Word | Kind::String | Kind::Metadata | Kind::Global
                if !STATEMENTS.contains(&first.text) => {}
            _ => return Err(self.tokens.expected("an attribute or `{`")),
        }
        self.tokens.bump();
        if self.tokens.eat("=") || self.tokens.at("(") {
            self.tokens.skip_tree();
        }
        let text: String = self.tokens.text_from(first.span).split_whitespace().collect();
        if self.module.is_printout && text == "NNaN" {
            return Err(self.beyond("the attribute `NNaN`"));
        }
        attributes.0.push(if text == "nothrow" { "nounwind".into() } else { text.into() });
        Ok(())
    }

    /// group ::= '{' function-attribute* '}'
    fn group(&mut self, attributes: &mut FunctionAttributes, of_result: &mut ValueAttributes) -> Read<()> {
        self.tokens.expect("{")?;
        while !self.tokens.eat("}") {
            if self.tokens.next.kind == Kind::Hash {
                return Err(self.tokens.expected("an attribute"));
            }
            self.function_attribute(attributes, of_result)?;
        }
        Ok(())
    }
}
