//! The ops that models are written in as tensor ops, and how often they run.

mod devices;
mod loops;
mod opaque;
mod stablehlo;
mod structured;

use devices::Devices;
use irglot_ir::semantics::{Cost, Runs, byte_size, total_bytes};
use irglot_ir::{Attr, Op, Region};
use irglot_mlir::Program;
use irglot_mlir::engine::Env;
use irglot_shapes::TensorOp;

/// The words in the name of an op that multiplies matrices or convolves, in any dialect.
const COSTLY_WORDS: &[&str] = &[
    "addmm",
    "attention",
    "bmm",
    "conv",
    "conv1d",
    "conv2d",
    "conv3d",
    "convolution",
    "dot",
    "einsum",
    "gemm",
    "linear",
    "matmul",
    "matvec",
    "mfma",
    "mm",
    "mma",
    "vecmat",
    "wgmma",
    "wmma",
];

struct Costs<'m> {
    env: Env<'m>,
    program: &'m Program,
    devices: Devices<'m>,
}

/// What the ops of a program cost, for the tools.
#[doc(hidden)]
pub fn cost(program: &Program) -> impl Cost {
    let env = Env::new(program.module().context(), program.config().registry());
    Costs { env, program, devices: Devices::of(program.module(), env) }
}

impl<'m> Costs<'m> {
    /// The same op, for as long as the program lives.
    fn own(&self, op: Op<'_>) -> Op<'m> {
        self.program.module().op(op.id())
    }
}

impl Cost for Costs<'_> {
    fn describe(&self, op: Op<'_>) -> Option<TensorOp> {
        let op = self.own(op);
        let (dialect, name) = op.name().split_once('.')?;
        match (dialect, name) {
            ("arith" | "func" | "llvm" | "math" | "memref" | "scf" | "transform", _) => None,
            ("stablehlo" | "mhlo" | "chlo", _) => stablehlo::describe(op, name, self),
            ("linalg", _) | ("vector", "contract") if !op.is_opaque() => {
                structured::describe(&self.env.view(op)?)
            }
            ("linalg", "generic" | "contract") => Some(opaque::UNREAD),
            ("tosa", "matmul") | ("tt", "dot") | ("ttng", "warp_group_dot" | "tc_gen5_mma") => {
                Some(opaque::signature(op).and_then(|it| it.matmul()).unwrap_or(opaque::UNREAD))
            }
            _ => {
                let is_word =
                    |word: &str| COSTLY_WORDS.iter().any(|costly| costly.eq_ignore_ascii_case(word));
                let is_helper = ["wait", "load", "store", "constant", "elementwise"]
                    .iter()
                    .any(|word| name.contains(word));
                (name.split(['.', '_']).any(is_word) && !is_helper).then_some(TensorOp::NO_RULE)
            }
        }
    }

    fn constant_bytes(&self, op: Op<'_>) -> Option<u128> {
        match op.name().split_once('.')?.1 {
            "constant" | "const" => total_bytes(op.results()),
            "global" => byte_size(op.attr("initial_value").or(op.attr("value"))?.ty()?),
            _ => None,
        }
    }

    fn is_fusion(&self, op: Op<'_>) -> bool {
        op.name() == "mhlo.fusion"
    }

    fn runs(&self, op: Op<'_>, body: Region<'_>) -> Runs {
        if body.parent_op() == Some(op) {
            loops::runs(self.own(op), op.region(0) == Some(body), self.env)
        } else {
            Runs::Times(1)
        }
    }

    fn donated(&self) -> Vec<irglot_ir::ValueId> {
        let outermost =
            self.program.module().body().ops().flat_map(|module| module.body()).flat_map(|it| it.ops());
        let annotated = outermost.filter_map(|function| {
            Some(function.body()?.arguments().zip(function.attr("arg_attrs")?.as_array()?))
        });
        let is_donated = |attributes: irglot_ir::Attr<'_>| {
            let mut entries = attributes.as_dictionary().into_iter().flatten();
            entries.any(|(name, value)| {
                name == "tf.aliasing_output" || (name == "jax.buffer_donor" && value.as_bool() != Some(false))
            })
        };
        annotated
            .flatten()
            .filter(|&(_, attributes)| is_donated(attributes))
            .map(|(value, _)| value.id())
            .collect()
    }

    fn is_partitioned(&self) -> bool {
        self.devices.is_partitioned
    }

    fn manual_devices(&self, op: Op<'_>) -> Option<u128> {
        self.devices.manual(self.own(op))?.try_into().ok()
    }
}

/// A list of integers, in any of the three kinds of attribute that releases and dialects use for one.
fn integers(attr: Attr<'_>) -> Option<Vec<i64>> {
    match (attr.as_i64s(), attr.as_array()) {
        (Some(values), _) => Some(values.to_vec()),
        (_, Some(items)) => items.map(Attr::as_i64).collect(),
        _ => attr
            .as_dense()
            .filter(|dense| dense.count() <= irglot_syntax::limits::LISTED_DEVICES as u64)?
            .to_i64s(),
    }
}
