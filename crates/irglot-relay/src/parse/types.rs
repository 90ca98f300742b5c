//! Types.

use irglot_syntax::Diagnostic;

use super::{Parser, Result};
use crate::codes;
use crate::lexer::Kind;
use crate::tree::{DType, Dim, FunctionType, Header, Shape, TensorType, Type, TypeId, TypeParamId};

impl Parser<'_> {
    /// type := `(` list(type) `)` | `fn` function-type | `ref` `(` type `)` | `Tensor` tensor-type | `_` | meta | named-type
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let spelling = if self.at_word("Tensor") { self.spelling_until(b']') } else { None };
        if let Some(spelling) = spelling
            && let Some(&known) = self.spelled_types.get(spelling)
        {
            self.bump_length(spelling.len() + 1);
            return Ok(known);
        }
        let start = self.start();
        let ty = self.nested(|parser| {
            if parser.at(b'(') {
                return parser.tuple_type();
            } else if parser.text().starts_with("meta[IncompleteType]") {
                parser.bump();
                return Ok(Type::Unknown);
            }
            match parser.take(Kind::Word, "a type")?.0 {
                "Tensor" => parser.tensor_type(),
                "fn" => parser.function_type(),
                "_" => Ok(Type::Unknown),
                "ref" => {
                    parser.expect(b'(')?;
                    let target = parser.ty()?;
                    parser.expect(b')').map(|()| Type::Ref(target))
                }
                name => parser.named_type(name, start),
            }
        })?;
        let ty = self.module.add_type(ty);
        let whole = spelling.filter(|spelling| self.previous_end == start + spelling.len() + 1);
        self.spelled_types.extend(whole.map(|spelling| (spelling, ty)));
        Ok(ty)
    }

    /// `(T)` is a tuple, except in TVM 0.6.
    fn tuple_type(&mut self) -> Result<Type> {
        let mut has_comma = false;
        let members = self.list(*b"()", |parser| parser.ty().inspect(|_| has_comma |= parser.at(b',')))?;
        Ok(match members[..] {
            [only] if !has_comma && self.module.header == Header::Old => self.module.ty(only).clone(),
            _ => Type::Tuple(members.into()),
        })
    }

    /// tensor-type := `[` `(` list(extent) `)` `,` dtype `]`
    fn tensor_type(&mut self) -> Result<Type> {
        self.expect(b'[')?;
        let shape = Shape::from_vec(self.list(*b"()", Self::extent)?);
        self.expect(b',')?;
        let (name, span) = self.take(Kind::Word, "an element type")?;
        let Some(dtype) = DType::from_name(name) else {
            let common =
                ["bool", "int8", "int32", "int64", "uint8", "bfloat16", "float16", "float32", "float64"];
            let error = Diagnostic::syntax(codes::SYNTAX, span, format!("`{name}` is not an element type"));
            return Err(error.with_suggestion(name, common));
        };
        self.expect(b']')?;
        Ok(Type::Tensor(TensorType { shape, dtype }))
    }

    /// extent := integer | `?` | meta
    fn extent(&mut self) -> Result<Dim> {
        if self.eat(b'?') {
            return Ok(Dim::Any);
        }
        if self.token.kind != Kind::Meta {
            let (value, dtype) = self.integer("an integer or `?`")?;
            return Ok(if dtype == DType::INT64 { Dim::Int64(value) } else { value.into() });
        }
        let span = self.token.span;
        let Some(value) = self.meta_value() else { return Ok(Dim::Any) };
        let dim = value.as_dim(&self.module.metadata);
        dim.ok_or_else(|| {
            Diagnostic::syntax(codes::METADATA, span, "this entry of the metadata is not an extent")
        })
    }

    /// function-type := generics? `(` list(type) `)` `->` type
    fn function_type(&mut self) -> Result<Type> {
        let scope = self.type_params.open();
        let generics = self.generics()?.into();
        let params = self.list(*b"()", Self::ty)?.into();
        let result = self.result_type()?;
        self.type_params.close(scope);
        Ok(Type::Function(FunctionType { generics, params, result }))
    }

    /// `->` type
    pub(super) fn result_type(&mut self) -> Result<TypeId> {
        if !(self.eat(b'-') && self.eat(b'>')) {
            return Err(self.expected("`->`"));
        }
        self.ty()
    }

    /// named-type := dtype | name (`[` list(type) `]`)?
    fn named_type(&mut self, name: &str, start: usize) -> Result<Type> {
        let param = self.type_params.get(name);
        // `handle` may also be a data type or a parameter, since TVM reads it as one.
        let declared = self.at(b'[') || param.is_some() || self.module.find_data_type(name).is_some();
        if let Some(dtype) =
            DType::from_name(name).filter(|dtype| dtype.is_integer() || dtype.is_float() || !declared)
        {
            return Ok(Type::Tensor(TensorType::new(&[], dtype)));
        }
        let args = if self.at(b'[') { self.list(*b"[]", Self::ty)? } else { Vec::new() };
        let span = self.span_from(start);
        match param {
            Some(param) if args.is_empty() => Ok(Type::Param(param)),
            Some(_) => {
                self.report(Diagnostic::verify(
                    codes::ARITY,
                    span,
                    format!("the type parameter `{name}` takes no arguments"),
                ));
                Ok(Type::Unknown)
            }
            None => {
                let id = self.module.mention_data_type(name);
                self.module.type_mentions.push((id, args.len(), span));
                Ok(Type::Data(id, args.into()))
            }
        }
    }

    /// generics := `[` list(name) `]`, bound in the open scope.
    pub(super) fn generics(&mut self) -> Result<Vec<TypeParamId>> {
        if !self.at(b'[') {
            return Ok(Vec::new());
        }
        self.list(*b"[]", |parser| {
            let (name, _) = parser.take(Kind::Word, "the name of a type parameter")?;
            let param = parser.module.add_type_param(name);
            parser.type_params.bind(name, param);
            Ok(param)
        })
    }
}
