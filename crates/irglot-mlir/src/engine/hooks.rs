//! Rust code for what a definition cannot say, registered by name.

use irglot_ir::{Attr, Block, Op, Region, Type, Value};

use irglot_notation::ItemKind;

use super::draft::Draft;
use super::key::Arguments;
use super::op::{OpBuilder, OpInContext, OpView};
use super::parametric::Parameters;
use crate::{Parser, Printer, Result, Verifier};

type ParseOp = for<'c> fn(&mut Parser<'c>, &mut OpBuilder<'c>) -> Result;
type PrintOp = for<'m> fn(&mut Printer<'m>, &OpView<'m>);
type VerifyOp = for<'m> fn(&OpView<'m>) -> Result;
pub(super) type VerifyOpInContext = for<'m> fn(&OpInContext<'m>, &Verifier<'m>) -> Result;
type VerifyAnnotation = for<'m> fn(&Verifier<'m>, Op<'m>, &str, Attr<'m>) -> Result;
type VerifySignatureAnnotation =
    for<'m> fn(&OpInContext<'m>, &Verifier<'m>, &SignatureAnnotation<'m>) -> Result;
type TestOp = for<'m> fn(&OpView<'m>) -> bool;
type NameBlocks = for<'m> fn(&OpInContext<'m>, &mut dyn FnMut(Block<'m>, &str));
type InferOp = for<'c> fn(&mut OpBuilder<'c>) -> Result;
type NameResults = for<'m> fn(&OpInContext<'m>, &mut dyn FnMut(Value<'m>, &str));
type NameArguments = for<'m> fn(&OpInContext<'m>, Region<'m>, &mut dyn FnMut(Value<'m>, &str));
type ParseOpPart<T> = for<'c> fn(&mut Parser<'c>, &mut OpBuilder<'c>, &Arguments) -> Result<T>;
type PrintOpPart = for<'m> fn(&mut Printer<'m>, &OpView<'m>, &Arguments);

type ParseParameters = for<'c> fn(&mut Parser<'c>, &mut Parameters<'c>) -> Result;
type PrintParameters = for<'m> fn(&mut Printer<'m>, &Parameters<'m>);
type VerifyParameters = for<'c> fn(&Parameters<'c>) -> Result;
type VerifyEncoding = for<'a, 'b> fn(Attr<'a>, Type<'b>) -> Result<(), String>;
type ParseType = for<'c> fn(&mut Parser<'c>) -> Result<Type<'c>>;
type Alias = for<'c> fn(&Parameters<'c>) -> Option<String>;
type Synonym = for<'c> fn(&Parameters<'c>) -> Attr<'c>;
type ParseSomeParameters<T> = for<'c> fn(&mut Parser<'c>, &mut Parameters<'c>, &Arguments) -> Result<T>;
type PrintSomeParameters = for<'m> fn(&mut Printer<'m>, &Parameters<'m>, &Arguments);
type ParseValue = for<'c> fn(&mut Parser<'c>) -> Result<Attr<'c>>;
type PrintValue = for<'m> fn(&mut Printer<'m>, Attr<'m>);

type Successor = for<'c> fn(&Parameters<'c>) -> Option<Type<'c>>;
pub(super) type UpgradeOp = for<'m> fn(&mut Draft<'m>) -> Option<()>;
pub(super) type TypeFunction = for<'c> fn(Type<'c>) -> Option<Type<'c>>;

/// An attribute on an argument or a result of a function.
#[derive(Clone, Copy, Debug)]
pub struct SignatureAnnotation<'m> {
    /// Its name, with a dialect's prefix.
    pub name: &'m str,
    /// Its value.
    pub value: Attr<'m>,
    /// Whether it is on a result.
    pub is_on_result: bool,
    /// The type of what it is on, if the function has a builtin function type.
    pub ty: Option<Type<'m>>,
}

/// The parser of a custom directive. An optional one says whether its text was there.
#[derive(Clone, Copy)]
pub(super) enum DirectiveParser<Required, Optional> {
    Required(Required),
    Optional(Optional),
}

#[derive(Clone, Copy)]
pub(super) struct OpDirective {
    pub parse: DirectiveParser<ParseOpPart<()>, ParseOpPart<bool>>,
    pub print: PrintOpPart,
}

#[derive(Clone, Copy)]
pub(super) struct ParameterDirective {
    pub parse: DirectiveParser<ParseSomeParameters<()>, ParseSomeParameters<bool>>,
    pub print: PrintSomeParameters,
}

#[derive(Clone, Copy)]
pub(super) struct ParameterKind {
    pub parse: ParseValue,
    pub print: PrintValue,
}

#[derive(Clone, Copy)]
pub(super) enum Predicate {
    Type(fn(Type<'_>) -> bool),
    Attribute(fn(Attr<'_>) -> bool),
}

/// Which items some hooks are for.
#[derive(Clone)]
enum Selector {
    Name(&'static str),
    Names(&'static [&'static str]),
    Trait(&'static str),
}

impl Selector {
    fn names(&self) -> &[&'static str] {
        match self {
            Self::Name(name) => std::slice::from_ref(name),
            Self::Names(names) => names,
            Self::Trait(_) => &[],
        }
    }
}

/// The hooks of one dialect. Ops, types and attributes are named without the dialect's prefix.
///
/// Verifiers add up. Of other hooks with the same role, the one registered last counts.
#[derive(Clone, Default)]
pub struct Hooks {
    ops: Vec<(Selector, OpHooks)>,
    types: Vec<(&'static str, ParametricHooks)>,
    attributes: Vec<(&'static str, ParametricHooks)>,
    directives: Vec<(&'static str, OpDirective)>,
    parameter_directives: Vec<(&'static str, ParameterDirective)>,
    parameter_kinds: Vec<(&'static str, ParameterKind)>,
    predicates: Vec<(&'static str, Predicate)>,
    type_functions: Vec<(&'static str, TypeFunction)>,
    upgrades: Vec<(&'static str, UpgradeOp)>,
    dropped_items: Vec<(ItemKind, String)>,
    dropped_syntaxes: Vec<String>,
    pub(super) annotations: Option<VerifyAnnotation>,
    pub(super) signature_annotations: Option<VerifySignatureAnnotation>,
    pub(super) other_types: Option<ParseType>,
    pub(super) is_extensible: bool,
    pub(super) is_closed: bool,
    pub(super) is_only_of_today: bool,
}

/// A verifier hook, and the first release that has its rule.
#[derive(Clone, Copy)]
pub(super) struct Rule<F> {
    pub verify: F,
    pub since: u32,
}

/// The hooks of one or several ops.
#[derive(Clone, Default)]
pub struct OpHooks {
    pub(super) syntax: Option<(ParseOp, PrintOp)>,
    pub(super) ignores_sizes: bool,
    since: u32,
    pub(super) verify: Vec<Rule<VerifyOp>>,
    pub(super) verify_in_context: Vec<Rule<VerifyOpInContext>>,
    pub(super) verify_regions: Vec<Rule<VerifyOpInContext>>,
    pub(super) verify_symbols: Vec<Rule<VerifyOpInContext>>,
    pub(super) generic_if: Option<TestOp>,
    pub(super) block_names: Option<NameBlocks>,
    pub(super) infer: Option<InferOp>,
    pub(super) finish: Option<ParseOp>,
    pub(super) result_names: Option<NameResults>,
    pub(super) argument_names: Option<NameArguments>,
}

/// The hooks of a type or an attribute.
#[derive(Clone, Default)]
pub struct ParametricHooks {
    pub(super) syntax: Option<(ParseParameters, PrintParameters)>,
    pub(super) verify: Vec<VerifyParameters>,
    pub(super) alias: Option<Alias>,
    pub(super) encoding: Option<VerifyEncoding>,
    pub(super) synonym: Option<Synonym>,
    pub(super) successor: Option<Successor>,
}

fn find<T: Copy>(hooks: &[(&str, T)], name: &str) -> Option<T> {
    hooks.iter().rfind(|(it, _)| *it == name).map(|(_, hook)| *hook)
}

impl Hooks {
    /// No hooks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds hooks to an op.
    pub fn op(&mut self, name: &'static str) -> &mut OpHooks {
        &mut self.ops.push_mut((Selector::Name(name), OpHooks::default())).1
    }

    /// Adds the same hooks to several ops.
    pub fn ops(&mut self, names: &'static [&'static str]) -> &mut OpHooks {
        &mut self.ops.push_mut((Selector::Names(names), OpHooks::default())).1
    }

    /// Adds hooks to every op that has this trait or lists it under `implements`.
    pub fn ops_with(&mut self, name: &'static str) -> &mut OpHooks {
        &mut self.ops.push_mut((Selector::Trait(name), OpHooks::default())).1
    }

    /// Adds hooks to a type.
    pub fn ty(&mut self, name: &'static str) -> &mut ParametricHooks {
        &mut self.types.push_mut((name, ParametricHooks::default())).1
    }

    /// Adds hooks to an attribute.
    pub fn attribute(&mut self, name: &'static str) -> &mut ParametricHooks {
        &mut self.attributes.push_mut((name, ParametricHooks::default())).1
    }

    /// Supplies `custom<name>(…)` for the formats of ops.
    pub fn directive(&mut self, name: &'static str, parse: ParseOpPart<()>, print: PrintOpPart) {
        self.directives.push((name, OpDirective { parse: DirectiveParser::Required(parse), print }));
    }

    /// Supplies a directive that can start an optional group: `parse` says whether its text was there.
    pub fn optional_directive(&mut self, name: &'static str, parse: ParseOpPart<bool>, print: PrintOpPart) {
        self.directives.push((name, OpDirective { parse: DirectiveParser::Optional(parse), print }));
    }

    /// Supplies `custom<name>(…)` for the formats of types and attributes.
    pub fn parameter_directive(
        &mut self,
        name: &'static str,
        parse: ParseSomeParameters<()>,
        print: PrintSomeParameters,
    ) {
        self.parameter_directives
            .push((name, ParameterDirective { parse: DirectiveParser::Required(parse), print }));
    }

    /// Like [`Self::optional_directive`], for types and attributes.
    pub fn optional_parameter_directive(
        &mut self,
        name: &'static str,
        parse: ParseSomeParameters<bool>,
        print: PrintSomeParameters,
    ) {
        self.parameter_directives
            .push((name, ParameterDirective { parse: DirectiveParser::Optional(parse), print }));
    }

    /// Supplies the kind of parameter or property `custom(name)`.
    pub fn parameter_kind(&mut self, name: &'static str, parse: ParseValue, print: PrintValue) {
        self.parameter_kinds.push((name, ParameterKind { parse, print }));
    }

    /// Supplies the constraint `custom(name)` on types.
    pub fn predicate(&mut self, name: &'static str, holds: fn(Type<'_>) -> bool) {
        self.predicates.push((name, Predicate::Type(holds)));
    }

    /// Supplies the constraint `custom(name)` on attributes.
    pub fn attribute_predicate(&mut self, name: &'static str, holds: fn(Attr<'_>) -> bool) {
        self.predicates.push((name, Predicate::Attribute(holds)));
    }

    /// Supplies `custom(name, T)` for relations. It gives `None` for a type to which it does not apply.
    pub fn type_function(&mut self, name: &'static str, function: TypeFunction) {
        self.type_functions.push((name, function));
    }

    /// Supplies the steps `custom(name)` and `rule(name)` of `upgrade` items. It gives `None` once it finds that the
    /// op does not have the old shape.
    pub fn upgrade(&mut self, name: &'static str, upgrade: UpgradeOp) {
        self.upgrades.push((name, upgrade));
    }

    /// Says that other releases differ from the definition in ways that it does not list.
    pub fn only_of_today(&mut self) {
        self.is_only_of_today = true;
    }

    /// Checks the annotations, on any op, whose names have the dialect's prefix.
    pub fn annotations(&mut self, verify: VerifyAnnotation) {
        self.annotations = Some(verify);
    }

    /// Checks the annotations with the dialect's prefix on the arguments and results of any function.
    pub fn signature_annotations(&mut self, verify: VerifySignatureAnnotation) {
        self.signature_annotations = Some(verify);
    }

    /// Parses a type of the dialect that does not start with the name of a defined one, such as `!llvm<i32>`.
    pub fn other_types(&mut self, parse: ParseType) {
        self.other_types = Some(parse);
    }

    /// Says that others add ops to the dialect, so that an unknown one is opaque and not an error.
    pub fn extensible(&mut self) {
        self.is_extensible = true;
    }

    /// Says whether the definition has all types and attributes, so that another is an error and not opaque.
    pub fn closed(&mut self, is_closed: bool) {
        self.is_closed = is_closed;
    }

    /// Keeps all hooks away from an item, whose definition is not the one that they were written for.
    pub fn drop_item(&mut self, kind: ItemKind, name: &str) {
        self.dropped_items.push((kind, name.to_owned()));
    }

    /// Lets an op have the syntax of its definition, whatever the hooks say.
    pub fn drop_syntax(&mut self, op: &str) {
        self.dropped_syntaxes.push(op.to_owned());
    }

    fn is_dropped(&self, kind: ItemKind, name: &str) -> bool {
        self.dropped_items.iter().any(|dropped| dropped.0 == kind && dropped.1 == name)
    }

    pub(super) fn for_op(&self, name: &str, has_trait: impl Fn(&str) -> bool) -> OpHooks {
        let mut all = OpHooks::default();
        if self.is_dropped(ItemKind::Op, name) {
            return all;
        }
        for (selector, hooks) in &self.ops {
            if selector.names().contains(&name) || matches!(selector, Selector::Trait(it) if has_trait(it)) {
                all.syntax = hooks.syntax.or(all.syntax);
                all.ignores_sizes |= hooks.ignores_sizes;
                all.verify.extend(&hooks.verify);
                all.verify_in_context.extend(&hooks.verify_in_context);
                all.verify_regions.extend(&hooks.verify_regions);
                all.verify_symbols.extend(&hooks.verify_symbols);
                all.generic_if = hooks.generic_if.or(all.generic_if);
                all.block_names = hooks.block_names.or(all.block_names);
                all.infer = hooks.infer.or(all.infer);
                all.finish = hooks.finish.or(all.finish);
                all.result_names = hooks.result_names.or(all.result_names);
                all.argument_names = hooks.argument_names.or(all.argument_names);
            }
        }
        all.syntax = all.syntax.filter(|_| self.dropped_syntaxes.iter().all(|op| op != name));
        all
    }

    pub(super) fn for_parametric(&self, is_type: bool, name: &str) -> ParametricHooks {
        let mut all = ParametricHooks::default();
        if self.is_dropped(if is_type { ItemKind::Type } else { ItemKind::Attribute }, name) {
            return all;
        }
        for (_, hooks) in
            if is_type { &self.types } else { &self.attributes }.iter().filter(|it| it.0 == name)
        {
            all.syntax = hooks.syntax.or(all.syntax);
            all.verify.extend(&hooks.verify);
            all.encoding = hooks.encoding.or(all.encoding);
            all.alias = hooks.alias.or(all.alias);
            all.successor = hooks.successor.or(all.successor);
            all.synonym = hooks.synonym.or(all.synonym);
        }
        all
    }

    pub(super) fn gives_meaning_to(&self, name: &str) -> bool {
        let kinds = self.parameter_kinds.iter().map(|entry| entry.0);
        let functions = self.type_functions.iter().map(|entry| entry.0);
        self.predicates.iter().map(|entry| entry.0).chain(kinds).chain(functions).any(|known| known == name)
    }

    /// Every item that a hook names.
    pub(super) fn items(&self) -> impl Iterator<Item = (ItemKind, &'static str)> {
        use irglot_notation::ItemKind::{Attribute, Op, Type};
        let ops = self.ops.iter().flat_map(|(selector, _)| selector.names()).map(|&name| (Op, name));
        ops.chain(self.types.iter().map(|it| (Type, it.0)))
            .chain(self.attributes.iter().map(|it| (Attribute, it.0)))
    }

    pub(super) fn find_directive(&self, name: &str) -> Option<OpDirective> {
        find(&self.directives, name)
    }

    pub(super) fn find_parameter_directive(&self, name: &str) -> Option<ParameterDirective> {
        find(&self.parameter_directives, name)
    }

    pub(super) fn find_parameter_kind(&self, name: &str) -> Option<ParameterKind> {
        find(&self.parameter_kinds, name)
    }

    pub(super) fn find_upgrade(&self, name: &str) -> Option<UpgradeOp> {
        find(&self.upgrades, name)
    }

    pub(super) fn find_predicate(&self, name: &str) -> Option<Predicate> {
        find(&self.predicates, name)
    }

    pub(super) fn find_type_function(&self, name: &str) -> Option<TypeFunction> {
        find(&self.type_functions, name)
    }
}

impl OpHooks {
    /// Says that the rules which follow came with this release of LLVM, and do not bind the files of earlier ones.
    pub fn since(&mut self, release: u32) -> &mut Self {
        self.since = release;
        self
    }

    /// Parses and prints all that follows the op's name, in place of any format. `print` writes the first
    /// space too. After `parse`, the engine finds the types that are still missing.
    pub fn syntax(&mut self, parse: ParseOp, print: PrintOp) -> &mut Self {
        self.syntax = Some((parse, print));
        self
    }

    /// Promises that the hooks that parse the op give the tensors, memrefs and vectors that they read to
    /// operands and results unchanged, make no others, and look only at their kinds, ranks and elements.
    /// The parser then reuses the outcome for other sizes. A hook can take it back with
    /// [`Parser::depends_on_sizes`](crate::Parser::depends_on_sizes).
    pub fn ignores_sizes(&mut self) -> &mut Self {
        self.ignores_sizes = true;
        self
    }

    /// Adds a rule about the op's signature. Its answer is reused for other ops that have the same.
    pub fn verify(&mut self, verify: VerifyOp) -> &mut Self {
        self.verify.push(Rule { verify, since: self.since });
        self
    }

    /// Adds a rule that looks further: at the op's place, its blocks or the ops that define its operands.
    pub fn verify_in_context(&mut self, verify: VerifyOpInContext) -> &mut Self {
        self.verify_in_context.push(Rule { verify, since: self.since });
        self
    }

    /// Adds a rule that runs once the ops in its regions have proved valid.
    pub fn verify_regions(&mut self, verify: VerifyOpInContext) -> &mut Self {
        self.verify_regions.push(Rule { verify, since: self.since });
        self
    }

    /// Adds a rule about the symbols that it refers to, which runs once the whole module is verified.
    pub fn verify_symbols(&mut self, verify: VerifyOpInContext) -> &mut Self {
        self.verify_symbols.push(Rule { verify, since: self.since });
        self
    }

    /// Prints the generic form whenever `test` holds.
    pub fn generic_if(&mut self, test: TestOp) -> &mut Self {
        self.generic_if = Some(test);
        self
    }

    /// Suggests names for the blocks of its regions.
    pub fn block_names(&mut self, name: NameBlocks) -> &mut Self {
        self.block_names = Some(name);
        self
    }

    /// Gives the result types that the syntax does not. It runs once the operands have types, and none of
    /// the op has been verified.
    pub fn infer(&mut self, infer: InferOp) -> &mut Self {
        self.infer = Some(infer);
        self
    }

    /// Completes an op after its custom syntax, once it has all its types.
    pub fn finish(&mut self, finish: ParseOp) -> &mut Self {
        self.finish = Some(finish);
        self
    }

    /// Suggests names for results, by calling its second argument.
    pub fn result_names(&mut self, name: NameResults) -> &mut Self {
        self.result_names = Some(name);
        self
    }

    /// Suggests names for the block arguments of one of the op's regions.
    pub fn argument_names(&mut self, name: NameArguments) -> &mut Self {
        self.argument_names = Some(name);
        self
    }
}

impl ParametricHooks {
    /// Parses and prints all that follows the name, in place of any format.
    pub fn syntax(&mut self, parse: ParseParameters, print: PrintParameters) -> &mut Self {
        self.syntax = Some((parse, print));
        self
    }

    /// Adds a rule, which runs after parsing.
    pub fn verify(&mut self, verify: VerifyParameters) -> &mut Self {
        self.verify.push(verify);
        self
    }

    /// Checks an attribute as the encoding of a tensor, and says what is wrong.
    pub fn encoding(&mut self, verify: VerifyEncoding) -> &mut Self {
        self.encoding = Some(verify);
        self
    }

    /// Gives the type that takes the place of one of an older release, once the ops were upgraded.
    pub fn successor(&mut self, successor: Successor) -> &mut Self {
        self.successor = Some(successor);
        self
    }

    /// Makes it another spelling of what `meaning` gives, which is stored in its place. For a type, that is a type
    /// attribute.
    pub fn synonym(&mut self, meaning: Synonym) -> &mut Self {
        self.synonym = Some(meaning);
        self
    }

    /// Gives the name of the alias under which a value is printed, if it has one.
    pub fn alias(&mut self, alias: Alias) -> &mut Self {
        self.alias = Some(alias);
        self
    }
}
