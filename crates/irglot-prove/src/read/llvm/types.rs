//! Types.

use irglot_syntax::limits;

use super::Parser;
use super::lexer::Kind;
use crate::codes::ill_typed;
use crate::program::{FloatType, Read, Type, lane_count};

const OTHER_TYPES: [&str; 9] =
    ["x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx", "token", "metadata", "label", "target", "opaque"];

pub(crate) fn spell(ty: &Type) -> String {
    ty.to_string().replace('*', "ptr")
}

fn integer_width(word: &str) -> Option<usize> {
    let digits =
        word.strip_prefix('i').filter(|rest| rest.starts_with(|next: char| next.is_ascii_digit()))?;
    digits.parse().ok()
}

impl Parser<'_, '_> {
    /// Whether a type is next. Where a value could be next too, a bracket starts a type only with a size or a
    /// bare type in it.
    pub(super) fn at_type(&self) -> bool {
        let (mut tokens, is_size) =
            (self.tokens, |word: &str| word.parse::<u64>().is_ok() || word == "vscale");
        let mut is_member = false;
        while tokens.at("{") || tokens.at("<") && tokens.second().text == "{" {
            tokens.bump();
            is_member = true;
        }
        let first = tokens.bump();
        match first.text {
            "}" => is_member,
            "<" | "[" => is_size(tokens.next.text) && tokens.second().text == "x",
            name if first.kind == Kind::Local => {
                self.module.types.contains_key(first.name()) && !self.values.contains_key(&name[1..])
            }
            word => {
                let is_scalar = integer_width(word).is_some()
                    || FloatType::from_word(word).is_some()
                    || OTHER_TYPES.contains(&word)
                    || matches!(word, "ptr" | "void");
                is_scalar && (!is_member || matches!(tokens.next.text, "," | "}" | "*"))
            }
        }
    }

    /// type ::= simple-type '*'*
    pub(super) fn ty(&mut self) -> Read<Type> {
        let ty = self.result_type()?;
        if ty == Type::Void {
            return Err(ill_typed(self.tokens.previous, "a value cannot be `void`".to_owned()));
        }
        Ok(ty)
    }

    /// result-type ::= 'void' | type
    pub(super) fn result_type(&mut self) -> Read<Type> {
        let mut ty = self.nested(Self::simple_type)?;
        if self.tokens.at("addrspace") {
            return Err(self.beyond("address spaces"));
        }
        while self.tokens.eat("*") {
            ty = Type::Pointer;
        }
        if ty == Type::Pointer && !self.module.has_usual_pointers() {
            return Err(self.beyond("pointers that are not 64 bits wide"));
        }
        self.builder.check_size(&ty)?;
        Ok(ty)
    }

    /// simple-type ::= scalar | local | '<' count 'x' type '>' | '[' count 'x' type ']' | '<'? '{' types '}' '>'?
    fn simple_type(&mut self) -> Read<Type> {
        let (before, token) = (self.tokens, self.tokens.bump());
        Ok(match token.text {
            "void" => Type::Void,
            "ptr" => Type::Pointer,
            "{" => self.struct_type()?,
            "<" if self.tokens.eat("{") => {
                self.struct_type().and_then(|ty| self.tokens.expect(">").map(|()| ty))?
            }
            "<" if self.tokens.at("vscale") => return Err(self.beyond("scalable vectors")),
            "<" => match self.sequence(">")? {
                (count @ 1.., scalar) if scalar.width().is_some() => Type::Vector(count, Box::new(scalar)),
                _ => return Err(ill_typed(token.span, "a vector must hold one or more scalars".to_owned())),
            },
            "[" => self.sequence("]").map(|(count, element)| Type::Array(count, Box::new(element)))?,
            word if OTHER_TYPES.contains(&word) => return Err(self.beyond(&format!("the type `{word}`"))),
            _ if token.kind == Kind::Local && self.module.types.contains_key(token.name()) => {
                self.elsewhere(self.module.types[token.name()], Self::ty)?
            }
            word => match (FloatType::from_word(word), integer_width(word)) {
                (Some(format), _) => Type::Float(format),
                (_, Some(width @ 1..=limits::ALIVE_WIDTH)) => Type::Int(width as u32),
                (_, Some(1..)) => {
                    return Err(self.beyond(&format!("integers of over {} bits", limits::ALIVE_WIDTH)));
                }
                _ => return Err(before.expected("a type")),
            },
        })
    }

    fn sequence(&mut self, close: &str) -> Read<(u32, Type)> {
        let count: u64 = self.number()?;
        self.tokens.expect("x")?;
        let element = self.ty()?;
        self.tokens.expect(close)?;
        if lane_count(&element) == 0 && count > 0 {
            return Err(self.beyond("arrays of empty values"));
        }
        Ok((count.try_into().unwrap_or(u32::MAX), element))
    }

    fn struct_type(&mut self) -> Read<Type> {
        // Named types can make a short text stand for a huge struct, so each member is counted as it comes.
        let mut lanes = 0;
        let members = self.list("}", |parser| {
            let member = parser.ty()?;
            lanes += lane_count(&member);
            parser.builder.check_lanes(lanes).map(|()| member)
        })?;
        Ok(Type::Struct(members))
    }
}
