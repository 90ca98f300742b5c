//! Ops like `func.func`, and the calls and returns that go with them.
//!
//! Such an op has the attributes `sym_name`, `function_type`, `arg_attrs` and `res_attrs`, and one region.

use irglot_ir::{Attr, Context, Op, Type, Types};
use irglot_mlir::engine::{Key, OpBuilder, OpHooks, OpInContext, OpView, SignatureAnnotation, ensure};
use irglot_mlir::{Argument, Parser, Printer, RegionStyle, Result, Verifier};
use irglot_syntax::Span;
use smallvec::SmallVec;

use super::verify_types;

const VISIBILITIES: [&str; 3] = ["public", "private", "nested"];

/// The attributes that a function's syntax shows outside its dictionary.
pub const SHOWN_ATTRIBUTES: [&str; 5] =
    ["sym_name", "sym_visibility", "function_type", "arg_attrs", "res_attrs"];

/// Gives an op the syntax and the rules of `func.func`.
pub fn register(hooks: &mut OpHooks) -> &mut OpHooks {
    hooks.syntax(parse, print).verify_in_context(|op, verifier| {
        verify_visibility(op)?;
        type_of(op.op())
            .and_then(Type::as_function)
            .map_or(Ok(()), |(inputs, results)| verify(op, verifier, inputs, results.len()))
    })
}

/// The arguments and results of a function, as they are written.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Signature<'c> {
    /// The arguments. In a declaration they have no names.
    pub arguments: Vec<Argument<'c>>,
    /// Whether `...` ends the arguments.
    pub is_variadic: bool,
    /// The types of the results.
    pub results: Vec<Type<'c>>,
    /// The dictionary of each result, unless it is absent or empty.
    pub result_attributes: Vec<Option<Attr<'c>>>,
}

impl<'c> Signature<'c> {
    /// signature ::= `(` (argument (`,` argument)* (`,` `...`)? | `...`)? `)` (`->` results)?
    pub fn parse(parser: &mut Parser<'c>, may_be_variadic: bool) -> Result<Self> {
        let mut signature = Self { arguments: Vec::with_capacity(8), ..Self::default() };
        parser.list("(", ")", |parser| {
            if signature.is_variadic {
                return Err(parser.expected("`)` after `...`"));
            }
            signature.is_variadic = may_be_variadic && parser.eat("...");
            if !signature.is_variadic {
                let has_names =
                    signature.arguments.first().map_or(parser.at_operand(), |first| !first.name.is_empty());
                signature.arguments.push(if has_names {
                    parser.argument_with_attrs()?
                } else {
                    unnamed_argument(parser)?
                });
            }
            Ok(())
        })?;
        if parser.eat("->") {
            (signature.results, signature.result_attributes) = parse_results(parser)?.into_iter().unzip();
        }
        Ok(signature)
    }

    /// The builtin function type.
    pub fn function_type(&self, context: &'c Context) -> Type<'c> {
        context.function_type(self.arguments.iter().map(|argument| argument.ty), self.results.iter().copied())
    }

    /// Sets `arg_attrs` and `res_attrs`, each only if it would say something.
    pub fn set_attributes(&self, op: &mut OpBuilder<'c>) {
        let arguments: SmallVec<[_; 8]> = self.arguments.iter().map(|argument| argument.attributes).collect();
        for (name, dictionaries) in [("arg_attrs", &arguments[..]), ("res_attrs", &self.result_attributes)] {
            if let Some(array) = dictionary_array(op.context(), dictionaries) {
                op.attributes().set(name, array);
            }
        }
    }
}

/// An array of the dictionaries, unless all are absent.
pub fn dictionary_array<'c>(context: &'c Context, dictionaries: &[Option<Attr<'c>>]) -> Option<Attr<'c>> {
    let or_empty = |dictionary: &Option<Attr<'c>>| dictionary.unwrap_or_else(|| context.dictionary_attr([]));
    dictionaries.iter().any(Option::is_some).then(|| context.array_attr(dictionaries.iter().map(or_empty)))
}

/// type dictionary?
pub fn parse_type_with_attributes<'c>(parser: &mut Parser<'c>) -> Result<(Type<'c>, Option<Attr<'c>>)> {
    let ty = parser.ty()?;
    let attributes = if parser.at("{") { Some(parser.attr_dict()?) } else { None };
    Ok((ty, attributes.filter(|it| !it.is_empty()).map(|it| it.to_attr())))
}

/// unnamed-argument ::= type dictionary? trailing-location
fn unnamed_argument<'c>(parser: &mut Parser<'c>) -> Result<Argument<'c>> {
    let (ty, attributes) = parse_type_with_attributes(parser)?;
    let mut argument = Argument::new(Span::default(), ty);
    argument.attributes = attributes;
    argument.location = parser.optional_location()?;
    Ok(argument)
}

/// results ::= type | `(` (type dictionary? (`,` type dictionary?)*)? `)`
pub fn parse_results<'c>(parser: &mut Parser<'c>) -> Result<Vec<(Type<'c>, Option<Attr<'c>>)>> {
    if parser.at("(") {
        parser.list("(", ")", parse_type_with_attributes)
    } else {
        Ok(vec![(parser.ty()?, None)])
    }
}

/// Reads `public`, `private` or `nested` into `sym_visibility`, if one is next.
pub fn parse_visibility<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) {
    if let Some(index) = parser.optional_keyword_of(&VISIBILITIES) {
        op.attributes().set("sym_visibility", parser.context().string_attr(VISIBILITIES[index]));
    }
}

/// function ::= visibility? symbol-name signature (`attributes` dictionary)? region?
pub fn parse<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>) -> Result {
    let context = parser.context();
    parse_visibility(parser, op);
    // They go into the dictionary, so that giving them there too is an error.
    op.attributes().set("sym_name", context.string_attr(&*parser.symbol_name()?));
    let signature = Signature::parse(parser, false)?;
    op.attributes().set("function_type", context.type_attr(signature.function_type(context)));
    signature.set_attributes(op);
    let (start, visibility) = (parser.offset(), op.attributes().get("sym_visibility"));
    parser.optional_attr_dict_with_keyword(op.attributes())?;
    if op.attributes().get("sym_visibility") != visibility {
        return Err(parser.error_from(start, "a function's visibility goes before its name"));
    }
    parse_body(parser, op, &signature.arguments)
}

/// Reads the op's only region, if one is next. It may not be empty.
pub fn parse_body<'c>(parser: &mut Parser<'c>, op: &mut OpBuilder<'c>, arguments: &[Argument<'c>]) -> Result {
    let start = parser.offset();
    let has_body = parser.at("{");
    let body = parser.optional_region(arguments)?;
    if has_body && parser.module().region(body).is_empty() {
        return Err(parser.error_from(start, "a function's body cannot be empty"));
    }
    op.add_region(Key::REGIONS, body);
    Ok(())
}

/// Prints what [`parse`] reads.
pub fn print<'m>(printer: &mut Printer<'m>, op: &OpView<'m>) {
    let op = &printer.in_context(op);
    printer.write(" ");
    if let Some(visibility) = op.attr("sym_visibility").and_then(Attr::as_str) {
        printer.write(visibility).write(" ");
    }
    printer.symbol_name(&String::from_utf8_lossy(
        op.attr("sym_name").and_then(Attr::as_bytes).unwrap_or_default(),
    ));
    if let Some((inputs, results)) = type_of(op.op()).and_then(Type::as_function) {
        print_signature(printer, op.op(), inputs, false, results);
    }
    printer.attr_dict_with_keyword(op, &SHOWN_ATTRIBUTES);
    print_body(printer, op.op());
}

/// Prints what [`parse_body`] reads, after a space.
pub fn print_body<'m>(printer: &mut Printer<'m>, op: Op<'m>) {
    if let Some(body) = op.region(0).filter(|body| !body.is_empty()) {
        printer.write(" ").region(body, RegionStyle::default().without_arguments());
    }
}

/// The member of an array of dictionaries, unless it is absent or empty.
fn dictionary_at<'m>(dictionaries: Option<Attr<'m>>, index: usize) -> Option<Attr<'m>> {
    dictionaries?
        .as_array()?
        .get(index)
        .filter(|it| it.as_dictionary().is_some_and(|entries| !entries.is_empty()))
}

/// Prints a type, and its member of an array of dictionaries.
pub fn print_type_with_attributes<'p, 'm>(
    printer: &'p mut Printer<'m>,
    ty: Type<'m>,
    dictionaries: Option<Attr<'m>>,
    index: usize,
) -> &'p mut Printer<'m> {
    printer.ty(ty).optional_dictionary(
        dictionary_at(dictionaries, index).and_then(Attr::as_dictionary).into_iter().flatten(),
    )
}

/// Prints what [`Signature::parse`] reads.
pub fn print_signature<'m>(
    printer: &mut Printer<'m>,
    op: Op<'m>,
    inputs: impl ExactSizeIterator<Item = Type<'m>>,
    is_variadic: bool,
    results: impl IntoIterator<Item = Type<'m>>,
) {
    let (dictionaries, has_inputs) = (op.attr("arg_attrs"), inputs.len() > 0);
    printer.write("(").commas(inputs.enumerate(), |printer, (index, ty)| {
        match op.body().and_then(|entry| entry.arguments().get(index)) {
            Some(argument) => printer.argument(argument, dictionary_at(dictionaries, index)),
            None => print_type_with_attributes(printer, ty, dictionaries, index),
        }
    });
    if is_variadic {
        printer.write(if has_inputs { ", ..." } else { "..." });
    }
    printer.write(")");
    let results: Vec<Type<'m>> = results.into_iter().collect();
    if !results.is_empty() {
        print_results(printer.write(" -> "), &results, op.attr("res_attrs"));
    }
}

/// Prints what [`parse_results`] reads.
pub fn print_results<'m>(printer: &mut Printer<'m>, results: &[Type<'m>], dictionaries: Option<Attr<'m>>) {
    let is_bare =
        matches!(results, [only] if only.as_function().is_none()) && dictionary_at(dictionaries, 0).is_none();
    let (open, close) = if is_bare { ("", "") } else { ("(", ")") };
    printer.write(open).commas(results.iter().enumerate(), |printer, (index, &ty)| {
        print_type_with_attributes(printer, ty, dictionaries, index)
    });
    printer.write(close);
}

/// The `function_type` of an op.
pub fn type_of(op: Op<'_>) -> Option<Type<'_>> {
    op.attr("function_type")?.as_type()
}

/// Checks that a function without a body is not public.
pub fn verify_visibility(op: &OpInContext<'_>) -> Result {
    let is_public = op.attr("sym_visibility").is_none_or(|it| it.as_str() == Some("public"));
    ensure!(op, op.body().is_some() || !is_public, "has no body, so it must be `private` or `nested`");
    Ok(())
}

/// Checks the dictionaries of arguments and results, and the arguments of the body.
pub fn verify<'m>(
    op: &OpInContext<'m>,
    verifier: &Verifier<'m>,
    inputs: impl ExactSizeIterator<Item = Type<'m>>,
    result_count: usize,
) -> Result {
    for (name, noun, count) in
        [("arg_attrs", "arguments", inputs.len()), ("res_attrs", "results", result_count)]
    {
        let Some(dictionaries) = op.attr(name).and_then(Attr::as_array) else { continue };
        ensure!(
            op,
            dictionaries.len() == count,
            "has {count} {noun}, but `{name}` for {}",
            dictionaries.len()
        );
        let is_on_result = name == "res_attrs";
        let types =
            signature_of(op.op()).map(|(inputs, results)| if is_on_result { results } else { inputs });
        for (index, dictionary) in dictionaries.enumerate() {
            let ty = types.as_ref().and_then(|types| types.get(index));
            for (name, value) in dictionary.as_dictionary().into_iter().flatten() {
                ensure!(
                    op,
                    name.contains('.'),
                    "allows only attributes with a dialect's prefix on its {noun}, not `{name}`"
                );
                op.env().verify_signature_annotation(
                    op,
                    verifier,
                    &SignatureAnnotation { name, value, is_on_result, ty },
                )?;
            }
        }
    }
    let Some(entry) = op.body() else { return Ok(()) };
    verify_types(op, "block argument", entry.arguments().types(), "its signature has", inputs)
}

fn signature_of(op: Op<'_>) -> Option<(Types<'_>, Types<'_>)> {
    type_of(op)?.as_function()
}

/// Checks the operands of a terminator against the results of its parent.
pub fn verify_return<'m>(op: &OpInContext<'m>, _: &Verifier<'m>) -> Result {
    let Some((function, (_, results))) = op.parent().and_then(|it| Some((it, signature_of(it)?))) else {
        return Ok(());
    };
    verify_types(op, "operand", op.operands().types(), "its function returns", results)
        .map_err(|error| error.with_note(function.name_span(), "the function is declared here"))
}

/// The op called `kind` that the symbol in `attribute` refers to, unless that cannot be known.
pub fn resolve<'m>(
    op: &OpInContext<'m>,
    verifier: &Verifier<'m>,
    attribute: &str,
    kind: &str,
) -> Result<Option<Op<'m>>> {
    let Some(reference) = op.get(attribute) else { return Ok(None) };
    let Some(target) = verifier.resolve_symbol(op.op(), reference)? else { return Ok(None) };
    ensure!(op, target.name() == kind, "refers to a `{}`, but needs a `{kind}`", target.name());
    Ok(Some(target))
}

/// Checks a call whose `callee` must be an op called `kind`.
pub fn verify_call<'m>(op: &OpInContext<'m>, verifier: &Verifier<'m>, kind: &str) -> Result {
    let Some(callee) = resolve(op, verifier, "callee", kind)? else { return Ok(()) };
    let Some((inputs, results)) = signature_of(callee) else { return Ok(()) };
    verify_types(op, "operand", op.operands().types(), "its callee takes", inputs)
        .and_then(|()| verify_types(op, "result", op.results().types(), "its callee returns", results))
        .map_err(|error| error.with_note(callee.name_span(), "the callee is declared here"))
}
