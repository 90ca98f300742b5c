//! Operands: names, and every spelling of a constant.

use irglot_syntax::{Diagnostic, limits};
use num_bigint::BigInt;

use super::Parser;
use super::lexer::Kind;
use crate::codes::{self, ill_typed};
use crate::program::{Builder, FloatType, Read, Type, ValueId, lane_count};
use crate::term::{Bits, parse_decimal};

/// The constant expressions that need no memory and cannot trap.
const EXPRESSIONS: [&str; 7] = ["add", "sub", "mul", "shl", "xor", "trunc", "bitcast"];
const ADDRESSES: [&str; 9] = [
    "getelementptr",
    "inttoptr",
    "ptrtoint",
    "ptrtoaddr",
    "addrspacecast",
    "blockaddress",
    "dso_local_equivalent",
    "no_cfi",
    "ptrauth",
];

/// integer ::= '-'? digit+ | ('u' | 's') '0x' hex+
///
/// As in LLVM it wraps, and the highest digit after `s0x` that is set is the sign.
pub(super) fn integer(word: &str, width: u32) -> Option<Bits> {
    let hex = |prefix| BigInt::parse_bytes(word.strip_prefix(prefix)?.as_bytes(), 16);
    let value = match word {
        _ if word.len() > limits::INTEGER_DIGITS || word.contains('_') => return None,
        "true" | "false" if width == 1 => BigInt::from(word == "true"),
        _ if word.starts_with('u') => hex("u0x")?,
        _ if word.starts_with('s') => hex("s0x").map(|it| match it.bits() {
            0 => it,
            bits => it - (BigInt::from(1) << bits),
        })?,
        _ => word.parse().ok()?,
    };
    Some(Bits::from_signed(width, &value))
}

fn hex_bits(digits: &str, format: FloatType) -> Option<Bits> {
    let value = u128::from_str_radix(digits, 16).ok()?;
    let bits = Bits::new(format.width(), value);
    (bits.word() == value).then_some(bits)
}

/// float ::= decimal | '0x' hex+ (a double) | '0x' ('H' | 'R' | 'L') hex+ | 'f0x' hex+ | sign ('inf' | 'qnan')
///
/// Alive2 prints the bits of the format itself after `0x`, and those of an `fp128` as an integer.
fn float(word: &str, format: FloatType, is_printout: bool) -> Option<Bits> {
    let own_letter = match format {
        FloatType::Half => "0xH",
        FloatType::BFloat => "0xR",
        _ => "f0x",
    };
    if let Some(digits) = word.strip_prefix(own_letter).or(word.strip_prefix("f0x")) {
        return hex_bits(digits, format);
    }
    if let Some(digits) = word.strip_prefix("0xL").filter(|it| format == FloatType::Quad && it.len() == 32) {
        return Some(Bits::new(128, hex_bits(digits, format)?.word().rotate_left(64)));
    }
    if let Some(digits) = word.strip_prefix("0x").filter(|digits| !digits.contains(['.', 'p', 'P'])) {
        return match is_printout && digits.len() as u32 == format.width() / 4 {
            true => hex_bits(digits, format),
            false => hex_bits(digits, FloatType::Double)?.exactly_converted(FloatType::Double, format),
        };
    }
    let unsigned = word.strip_prefix(['+', '-']).unwrap_or(word);
    match unsigned {
        "inf" => parse_decimal(format, word.trim_start_matches('+')),
        "qnan" => parse_decimal(format, if word.starts_with('-') { "-nan" } else { "nan" }),
        _ if !unsigned.starts_with(|first: char| first.is_ascii_digit())
            || word.len() > limits::INTEGER_DIGITS =>
        {
            None
        }
        _ if unsigned.contains(['.', 'e', 'E', 'p', 'P']) => parse_decimal(format, word),
        _ => integer(word, 128).filter(|_| is_printout && format == FloatType::Quad),
    }
}

/// The bytes of `c"…"`, in which `\` starts two hex digits.
fn unescaped(text: &str) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), text.as_bytes());
    let digit = |byte: u8| char::from(byte).to_digit(16);
    loop {
        let (byte, length) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                ((high * 16 + low) as u8, 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

impl Parser<'_, '_> {
    /// value ::= local | constant
    pub(super) fn value(&mut self, ty: &Type) -> Read<ValueId> {
        if self.module.is_printout {
            // Alive2 repeats the attributes of a parameter at each use.
            self.value_attributes()?;
        }
        let token = self.tokens.next;
        if token.kind == Kind::Global || ADDRESSES.contains(&token.text) {
            return Err(self.beyond(&format!("memory, which `{}` needs", token.text)));
        }
        if token.kind == Kind::Local {
            return self.local(ty);
        }
        if EXPRESSIONS.contains(&token.text) {
            let block = std::mem::replace(&mut self.builder.block, Builder::ENTRY);
            let value = self.nested(Self::constant_expression)?;
            self.builder.block = block;
            return self.builder.expect(value, ty, token.span).map(|()| value);
        }
        self.nested(|parser| parser.constant(ty))
    }

    fn local(&mut self, ty: &Type) -> Read<ValueId> {
        let token = self.tokens.bump();
        self.uses += 1;
        let Some(&(value, _)) = self.values.get(token.name()) else {
            let instruction = std::mem::replace(&mut self.builder.span, token.span);
            let forward = self.builder.forward(ty.clone());
            self.builder.name(forward, token.text);
            self.builder.span = instruction;
            self.values.insert(token.name().into(), (forward, false));
            return Ok(forward);
        };
        // Alive2 shows the padding at the end of a struct as one more member.
        let is_padded = matches!((ty, self.builder.ty(value)), (Type::Struct(shown), Type::Struct(members))
            if self.module.is_printout && shown.starts_with(members));
        if is_padded { Ok(value) } else { self.builder.expect(value, ty, token.span).map(|()| value) }
    }

    /// constant ::= 'undef' | 'poison' | 'zeroinitializer' | 'null' | integer | float | 'c' string
    ///            | 'splat' '(' typed-value ')' | '<' members '>' | '[' members ']' | '<'? '{' members '}' '>'?
    fn constant(&mut self, ty: &Type) -> Read<ValueId> {
        let (before, token) = (self.tokens, self.tokens.bump());
        let members = match (token.text, ty) {
            ("undef", _) => return Ok(self.builder.undef(ty.clone())),
            ("poison", _) => return Ok(self.builder.poison(ty.clone())),
            ("zeroinitializer", _) | ("null", Type::Pointer) => return Ok(self.builder.zero(ty.clone())),
            (word, Type::Int(width)) => return self.scalar(ty, integer(word, *width), before),
            (word, Type::Float(format)) => {
                return self.scalar(ty, float(word, *format, self.module.is_printout), before);
            }
            ("splat", Type::Vector(..)) => {
                self.tokens.expect("(")?;
                let element = self.member(ty.element())?;
                self.tokens.expect(")")?;
                vec![element; lane_count(ty)]
            }
            ("c", Type::Array(..)) => {
                let bytes = unescaped(self.tokens.expect_kind(Kind::String, "a string")?.name());
                self.builder.check_lanes(bytes.len())?;
                bytes.into_iter().map(|byte| self.builder.number(Type::Int(8), byte.into())).collect()
            }
            ("<", Type::Struct(_)) => {
                self.tokens.expect("{")?;
                let members = self.members(ty, "}")?;
                self.tokens.expect(">").map(|()| members)?
            }
            ("<", Type::Vector(..)) => self.members(ty, ">")?,
            ("[", Type::Array(..)) => self.members(ty, "]")?,
            ("{", Type::Vector(..) | Type::Array(..) | Type::Struct(_)) => self.members(ty, "}")?,
            _ => return Err(before.expected(&format!("a value of type `{}`", super::spell(ty)))),
        };
        self.builder.aggregate(ty.clone(), members)
    }

    fn scalar(&mut self, ty: &Type, bits: Option<Bits>, at: super::Tokens) -> Read<ValueId> {
        let error = || {
            let error = at.expected(&format!("a value of type `{ty}`"));
            match (ty, at.next.text) {
                (Type::Float(_), word) if word.starts_with("0x") => {
                    error.with_help("after `0x` stand the bits of a double that the type holds exactly")
                }
                (Type::Float(_), word) if word.parse::<i64>().is_ok() => {
                    error.with_help(format!("write `{word}.0`"))
                }
                _ => error,
            }
        };
        Ok(self.builder.constant(ty.clone(), &bits.ok_or_else(error)?))
    }

    fn members(&mut self, ty: &Type, close: &str) -> Read<Vec<ValueId>> {
        let mut index = 0;
        self.list(close, |parser| {
            let member = match ty {
                Type::Struct(members) => members.get(index),
                Type::Vector(count, element) | Type::Array(count, element) => {
                    (index < *count as usize).then_some(&**element)
                }
                _ => None,
            };
            index += 1;
            let too_many =
                || ill_typed(parser.tokens.next.span, format!("`{}` has no more members", super::spell(ty)));
            parser.member(member.ok_or_else(too_many)?)
        })
    }

    fn member(&mut self, ty: &Type) -> Read<ValueId> {
        let (start, names) = (self.tokens.next.span, self.uses);
        if self.tokens.at("[") && self.tokens.second().text == "padding" {
            return Err(self.beyond("the padding that Alive2 prints"));
        }
        let value = self.value_like(ty)?;
        if self.uses != names {
            let span = start.to(self.tokens.previous);
            return Err(Diagnostic::syntax(codes::SYNTAX, span, "a constant can only hold constants"));
        }
        Ok(value)
    }
}
