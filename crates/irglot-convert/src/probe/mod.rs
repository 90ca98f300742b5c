//! Copies a StableHLO program, with one more result: the line of the op that first made a NaN, or 0.
//!
//! Each function and region that runs as a call, a branch or a loop returns its own such line. Any other, such as a
//! reducer, counts as part of its op.

mod checks;

use std::sync::Arc;

use checks::{float_tensors, holds_floats, is_bad, is_checked, is_manual_call};
use foldhash::{HashMap, HashSet};
use irglot_ir::{Attr, Block, Module, Op, RegionId, Type, ValueId};
use irglot_mlir::Program;
use irglot_mlir::engine::Env;
use irglot_syntax::with_stack;

use crate::Result;
use crate::stablehlo::{Builder, Tensor};

/// The program with one more result of `@main`, last: the line of the op that first made a NaN, or with `infinities`
/// that too. The program must be valid.
///
/// # Errors
/// Why it is not a StableHLO program that can be probed.
pub fn probe(program: &Program, infinities: bool) -> Result<Program> {
    let old = program.module();
    let is_foreign = |op: &Op<'_>| op.is_opaque() || op.regions().any(|region| region.block_count() > 1);
    let has_other_regions = |op: &Op<'_>| {
        !matches!(op.dialect(), "stablehlo" | "chlo" | "mhlo" | "sdy" | "builtin")
            && op.name() != "func.func"
            && op.regions().len() > 0
    };
    if let Some(op) = old.walk().find(|op| is_foreign(op) || has_other_regions(op)) {
        let line = old.source().line_number(op.span().start());
        return Err(format!("`{}` on line {line} is not StableHLO, and cannot be probed", op.name()));
    }
    let root = old.body().first_op().ok_or("the input is empty")?;
    let functions = root
        .body()
        .into_iter()
        .flat_map(Block::ops)
        .filter(|op| op.name() == "func.func" && op.body().is_some());
    let functions: HashMap<&str, Op<'_>> = functions.filter_map(|op| Some((op.symbol_name()?, op))).collect();
    let only = functions.values().next().filter(|_| functions.len() == 1);
    let main = *functions.get("main").or(only).ok_or("the module has no `@main`")?;

    let env = Env::new(old.context(), program.config().registry());
    let builder = Builder::new(env, Module::new(Arc::clone(old.context()), Arc::clone(old.source())));
    let mut probe = Probe {
        builder: &builder,
        env,
        infinities,
        main,
        functions,
        twins: HashMap::default(),
        values: HashMap::default(),
    };
    probe.module(root);
    builder.take_fault()?;
    Ok(program.rebuilt(builder.finish()))
}

struct Probe<'b> {
    builder: &'b Builder<'b>,
    env: Env<'b>,
    infinities: bool,
    main: Op<'b>,
    functions: HashMap<&'b str, Op<'b>>,
    /// The name of the copy of a function that returns a line.
    twins: HashMap<Op<'b>, String>,
    /// The latest copy of each value.
    values: HashMap<ValueId, Tensor<'b>>,
}

/// A scalar Boolean, and the line to report if it holds.
type Finding<'b> = (Tensor<'b>, Tensor<'b>);

/// Whether the op's regions run as its control flow.
fn is_control_flow(op: Op<'_>) -> bool {
    let is_sharded = op.name() == "sdy.manual_computation" && op.operands().len() + op.results().len() > 0;
    is_sharded || matches!(op.name(), "stablehlo.while" | "stablehlo.if" | "stablehlo.case")
}

fn signature<'b>(block: Block<'b>) -> Vec<(Type<'b>, Option<Attr<'b>>)> {
    block.arguments().map(|argument| (argument.ty(), argument.location())).collect()
}

/// Functions.
impl<'b> Probe<'b> {
    fn module(&mut self, root: Op<'b>) {
        let plain = self.find_twins();
        let body = self.builder.block(&[], |_| {
            for op in root.body().into_iter().flat_map(Block::ops) {
                let twin = self.twins.get(&op).cloned();
                if twin.is_none() || plain.contains(&op) {
                    self.copy(op);
                }
                if let Some(name) = twin {
                    self.twin(op, &name);
                }
            }
        });
        self.builder.copy(root, &[], &[], &[], &[body]);
    }

    /// The function that a call runs, if that is probed too.
    fn followed_callee(&self, op: Op<'b>) -> Option<Op<'b>> {
        let mut around = op.ancestors().take_while(|outer| outer.name() != "func.func");
        let is_followed = op.name() == "func.call" && !is_manual_call(op) && around.all(is_control_flow);
        self.functions.get(op.attr("callee")?.as_symbol()?).copied().filter(|_| is_followed)
    }

    /// Names the twins, and gives the functions that are also needed as they are.
    fn find_twins(&mut self) -> HashSet<Op<'b>> {
        let (mut probed, mut pending) = (HashSet::from_iter([self.main]), vec![self.main]);
        while let Some(function) = pending.pop() {
            pending.extend(
                function
                    .walk()
                    .filter_map(|op| self.followed_callee(op))
                    .filter(|&callee| probed.insert(callee)),
            );
        }
        let named = |op: Op<'b>| {
            let values = op.properties().chain(op.attributes()).map(|(_, value)| value);
            let items = values.flat_map(|value| value.as_array().into_iter().flatten().chain([value]));
            items.filter_map(|item| self.functions.get(item.as_symbol()?).copied())
        };
        let mut pending: Vec<Op<'b>> =
            self.functions.values().copied().filter(|it| !probed.contains(it)).collect();
        pending.extend(
            probed
                .iter()
                .flat_map(|it| it.walk())
                .filter(|&op| self.followed_callee(op).is_none())
                .flat_map(named),
        );
        let mut plain = HashSet::default();
        while let Some(function) = pending.pop() {
            if plain.insert(function) {
                pending.extend(function.walk().flat_map(named));
            }
        }
        for function in probed {
            let mut name = function.symbol_name().unwrap_or_default().to_owned();
            if function == self.main {
                plain.remove(&function);
            }
            while plain.contains(&function) && self.functions.contains_key(&*name) {
                name.push_str(".probed");
            }
            self.twins.insert(function, name);
        }
        plain
    }

    fn twin(&mut self, function: Op<'b>, name: &str) {
        let (builder, context) = (self.builder, self.builder.context());
        let Some(body) = function.body() else { return };
        let mut types = Vec::new();
        builder.move_to_op(function);
        let region = builder.block(&signature(body), |arguments| {
            let mut findings = Vec::new();
            if function == self.main {
                arguments.iter().for_each(|&argument| self.check(function, argument, &mut findings));
            }
            let mut results = self.inline(body, arguments, &mut findings);
            results.push(self.first_of(findings));
            types = results.iter().map(|result| result.ty()).collect();
            builder.add("func.return", &results, &[], &[], &[]);
        });
        let ty = context.function_type(body.arguments().types(), types);
        let mut changes =
            vec![("sym_name", context.string_attr(name)), ("function_type", context.type_attr(ty))];
        if let Some(of_results) = function.attr("res_attrs").and_then(Attr::as_array) {
            changes.push(("res_attrs", context.array_attr(of_results.chain([context.dictionary_attr([])]))));
        }
        builder.copy(function, &[], &[], &changes, &[region]);
    }
}

/// Ops.
impl<'b> Probe<'b> {
    fn operands(&self, op: Op<'b>) -> Vec<Tensor<'b>> {
        op.operands()
            .map(|operand| self.builder.present(self.values.get(&operand.id()).copied(), operand.ty()))
            .collect()
    }

    fn bind(&mut self, old: irglot_ir::Values<'b>, new: &[Tensor<'b>]) {
        self.values.extend(old.map(|value| value.id()).zip(new.iter().copied()));
    }

    /// Copies an op as it is.
    fn copy(&mut self, op: Op<'b>) -> Vec<Tensor<'b>> {
        let builder = self.builder;
        let mut regions = Vec::new();
        for region in op.regions() {
            regions.push(match region.entry() {
                Some(block) => builder.block(&signature(block), |arguments| {
                    self.bind(block.arguments(), arguments);
                    block.ops().for_each(|inner| _ = with_stack(|| self.copy(inner)));
                }),
                None => builder.empty_region(),
            });
        }
        let results =
            builder.copy(op, &self.operands(op), &op.results().types().collect::<Vec<_>>(), &[], &regions);
        self.bind(op.results(), &results);
        results
    }

    /// Adds the ops of a block with their checks, and gives what it returns.
    fn inline(
        &mut self,
        block: Block<'b>,
        arguments: &[Tensor<'b>],
        findings: &mut Vec<Finding<'b>>,
    ) -> Vec<Tensor<'b>> {
        self.bind(block.arguments(), arguments);
        for op in block.ops() {
            self.builder.move_to_op(op);
            if op.next().is_none() {
                return self.operands(op);
            }
            match with_stack(|| self.follow(op)) {
                Some(line) => findings.push(found(line)),
                None => {
                    let results = self.copy(op);
                    results
                        .into_iter()
                        .filter(|_| is_checked(op))
                        .for_each(|result| self.check(op, result, findings));
                }
            }
        }
        Vec::new()
    }

    fn check(&self, op: Op<'b>, value: Tensor<'b>, findings: &mut Vec<Finding<'b>>) {
        let line = op.module().source().line_number(op.span().start());
        for tensor in float_tensors(value) {
            let mut bad = is_bad(tensor, self.infinities);
            // A NaN that a program names on purpose is often converted on its way.
            if let ("stablehlo.convert", &[operand]) = (op.name(), &self.operands(op)[..])
                && holds_floats(operand.ty())
                && operand.shape() == tensor.shape()
            {
                bad = bad & is_bad(operand, self.infinities).unary("not");
            }
            findings.push((bad.reduce("or", &(0..bad.rank()).collect::<Vec<_>>()), self.line(line)));
        }
    }

    fn line(&self, line: usize) -> Tensor<'b> {
        self.builder.scalar(self.builder.int(32), line as f64)
    }

    /// The line of the first finding that holds, or 0.
    fn first_of(&self, findings: Vec<Finding<'b>>) -> Tensor<'b> {
        findings.into_iter().rev().fold(self.line(0), |later, (holds, line)| holds.select(line, later))
    }

    /// Copies a call, a branch or a loop so that it returns a line, and gives that.
    fn follow(&mut self, op: Op<'b>) -> Option<Tensor<'b>> {
        let (builder, context) = (self.builder, self.builder.context());
        let line = context.tensor_type(&[], builder.int(32));
        let types = || op.results().types().chain([line]).collect::<Vec<_>>();
        let results = match op.name() {
            "func.call" => {
                let twin = &self.twins[&self.followed_callee(op)?];
                let mut changes = vec![("callee", context.symbol_attr(twin))];
                if let Some(of_results) = op.attr("res_attrs").and_then(Attr::as_array) {
                    changes.push((
                        "res_attrs",
                        context.array_attr(of_results.chain([context.dictionary_attr([])])),
                    ));
                }
                builder.copy(op, &self.operands(op), &types(), &changes, &[])
            }
            _ if !is_control_flow(op) => return None,
            "stablehlo.while" => self.probed_loop(op)?,
            "sdy.manual_computation" => self.manual_computation(op)?,
            _ => {
                let blocks = op.regions().filter_map(|region| region.entry());
                let regions: Vec<RegionId> =
                    blocks.map(|block| builder.region(&[], |_| self.with_line(block, &[]))).collect();
                builder.copy(op, &self.operands(op), &types(), &[], &regions)
            }
        };
        self.bind(op.results(), &results);
        results.get(op.results().len()).copied()
    }

    /// What a block returns, and then its line.
    fn with_line(&mut self, block: Block<'b>, arguments: &[Tensor<'b>]) -> Vec<Tensor<'b>> {
        let mut findings = Vec::new();
        let mut results = self.inline(block, arguments, &mut findings);
        results.push(self.first_of(findings));
        results
    }

    /// A condition can return nothing but its verdict. One that may make a NaN is therefore run before the loop and at
    /// the end of each turn, and its verdict joins the state.
    fn probed_loop(&mut self, op: Op<'b>) -> Option<Vec<Tensor<'b>>> {
        let (builder, count) = (self.builder, op.operands().len());
        let (condition, body) = (op.region(0)?.entry()?, op.region(1)?.entry()?);
        let moves_condition = condition.walk().any(|inner| is_checked(inner) || inner.name() == "func.call");
        let next_state = |this: &mut Self, mut own: Vec<Tensor<'b>>, mut findings: Vec<Finding<'b>>| {
            let verdict =
                if moves_condition { this.inline(condition, &own, &mut findings) } else { Vec::new() };
            own.push(this.first_of(findings));
            [own, verdict].concat()
        };
        let first = next_state(self, self.operands(op), Vec::new());
        let types: Vec<Type<'b>> =
            body.arguments().types().chain(first[count..].iter().map(|it| it.ty())).collect();
        let test = builder.region(&types, |state| match moves_condition {
            true => state[count + 1..].to_vec(),
            false => self.inline(condition, &state[..count], &mut Vec::new()),
        });
        let turn = builder.region(&types, |state| {
            let mut findings = vec![found(state[count])];
            let own = self.inline(body, &state[..count], &mut findings);
            next_state(self, own, findings)
        });
        let results: Vec<Type<'b>> = op.results().types().chain(types[count..].iter().copied()).collect();
        Some(builder.copy(op, &first, &results, &[], &[test, turn]))
    }

    /// Each device returns its own line, and the smallest is kept.
    fn manual_computation(&mut self, op: Op<'b>) -> Option<Vec<Tensor<'b>>> {
        let (builder, context, env, body) = (self.builder, self.builder.context(), self.env, op.body()?);
        let list = |attr: Attr<'b>, name| {
            env.attr_parameter(attr, name).and_then(Attr::as_array).into_iter().flatten()
        };
        let (inputs, outputs) = (op.attr("in_shardings")?, op.attr("out_shardings")?);
        let reference = env.attr_parameter(
            list(inputs, "shardings").chain(list(outputs, "shardings")).next()?,
            "mesh_or_ref",
        )?;
        let mut globals = self.main.block().ops();
        let mesh = reference.as_symbol().map_or(Some(reference), |name| {
            globals.find(|it| it.symbol_name() == Some(name))?.attr("mesh")
        })?;
        let (mut axes, mut devices) = (Vec::new(), 1i64);
        for axis in list(mesh, "axes") {
            let name = env.attr_parameter(axis, "name")?;
            if list(op.attr("manual_axes")?, "value").any(|manual| manual.as_str() == name.as_str()) {
                devices = devices.checked_mul(env.attr_parameter(axis, "size")?.as_i64()?)?;
                axes.push(env.attr_with("sdy.axis_ref", &[("name", name)])?);
            }
        }
        let along = env.attr_with(
            "sdy.dimension_sharding",
            &[("axes", context.array_attr(axes)), ("is_closed", context.bool_attr(true))],
        )?;
        let sharding = env.attr_with(
            "sdy.sharding",
            &[("mesh_or_ref", reference), ("dim_shardings", context.array_attr([along]))],
        )?;
        let outputs = env.attr_with(
            "sdy.sharding_per_value",
            &[("shardings", context.array_attr(list(outputs, "shardings").chain([sharding])))],
        )?;

        let region = builder.block(&signature(body), |arguments| {
            let mut results = self.with_line(body, arguments);
            let line = results.pop().map(|line| line.reshape(&[1]));
            results.extend(line);
            builder.add("sdy.return", &results, &[], &[], &[]);
        });
        let types: Vec<Type<'b>> =
            op.results().types().chain([context.tensor_type(&[devices], builder.int(32))]).collect();
        let mut results =
            builder.copy(op, &self.operands(op), &types, &[("out_shardings", outputs)], &[region]);
        let lines = results.pop()?;
        results.push(
            lines.compare("NE", 0).select(lines, lines.reduce("maximum", &[0])).reduce("minimum", &[0]),
        );
        Some(results)
    }
}

/// The finding of something that returns a line.
fn found(line: Tensor<'_>) -> Finding<'_> {
    (line.compare("NE", 0), line)
}
