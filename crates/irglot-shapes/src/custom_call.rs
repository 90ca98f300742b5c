//! XLA's custom calls and `backend_config`s, which are the same in HLO and StableHLO.

use serde::Deserialize;

use crate::{Convolution, Dim, DotDimensions, TensorOp, element_count};

const UNKNOWN: TensorOp = TensorOp::Unknown("what a custom call does is not known");

/// A call of a library or a kernel.
pub struct CustomCall<'a> {
    /// The name of what it calls.
    pub target: &'a str,
    /// Its `backend_config`.
    pub config: &'a [u8],
    /// The dimensions of its operands.
    pub operands: Vec<Vec<Dim>>,
    /// The dimensions of its first result. Libraries put their scratch space after it.
    pub result: Vec<Dim>,
    /// Its window and dimension labels, if it has them.
    pub convolution: Option<Convolution>,
}

impl CustomCall<'_> {
    /// Whether calls of this target only say how their operand is sharded, laid out or placed.
    pub fn is_annotation(target: &str) -> bool {
        matches!(target, "Sharding" | "LayoutConstraint" | "annotate_device_placement")
            || target.starts_with("SPMD")
            || target.starts_with("xla.sdy.")
    }

    /// Whether a call of this target hands each device its part of an array, as `shard_map` does.
    pub fn starts_manual_sharding(target: &str) -> bool {
        matches!(target, "SPMDFullToShardShape" | "xla.sdy.GlobalToLocalShape")
    }

    /// Whether the results of this target are new values: neither its operands, nor memory that is still to be filled.
    /// The end of a manual computation stands for all of that.
    pub fn makes_values(target: &str) -> bool {
        matches!(target, "SPMDShardToFullShape" | "xla.sdy.LocalToGlobalShape")
            || !(Self::is_annotation(target) || target == "AllocateBuffer")
    }

    /// What it does.
    pub fn describe(self) -> TensorOp {
        match self.target {
            "__cublas$gemm" | "__cublas$lt$matmul" | "__cublas$lt$matmul$f8" | "__cublas$lt$matmul$mx" => {
                self.gemm()
            }
            "__op$block_scaled_dot" | "__cudnn$blockScaledDot" => self.block_scaled_dot(),
            target if target.starts_with("__cudnn$conv") => self.convolution(),
            target if target.starts_with("__cudnn$fmha") => self.attention(),
            _ => self.kernel(),
        }
        .unwrap_or(UNKNOWN)
    }

    fn factors(self) -> Option<(Vec<Dim>, Vec<Dim>)> {
        let mut operands = self.operands.into_iter();
        operands.next().zip(operands.next())
    }

    fn gemm(self) -> Option<TensorOp> {
        let config = Config::read(self.config)?;
        let numbers = config
            .gemm_backend_config
            .map_or(config.dot_dimension_numbers, |gemm| gemm.dot_dimension_numbers)?;
        let list = |numbers: Vec<Int64>| numbers.into_iter().map(|number| number.0).collect();
        let dimensions = DotDimensions {
            lhs_batch: list(numbers.lhs_batch_dimensions),
            rhs_batch: list(numbers.rhs_batch_dimensions),
            lhs_contracting: list(numbers.lhs_contracting_dimensions),
            rhs_contracting: list(numbers.rhs_contracting_dimensions),
        };
        let (lhs, rhs) = self.factors()?;
        Some(TensorOp::Dot { lhs, rhs, dimensions })
    }

    /// Both factors are summed over their last dimension.
    fn block_scaled_dot(self) -> Option<TensorOp> {
        let (lhs, mut rhs) = self.factors()?;
        let rows = rhs.len().checked_sub(2)?;
        rhs.swap(rows, rows + 1);
        Some(TensorOp::matmul(lhs, rhs))
    }

    /// The attributes of a gradient are those of the forward convolution, which has as many steps.
    fn convolution(mut self) -> Option<TensorOp> {
        let (target, result) = (self.target, std::mem::take(&mut self.result));
        let convolution = Box::new(self.convolution.take()?);
        let (first, second) = self.factors()?;
        let (input, kernel, output) = match target {
            "__cudnn$convBackwardInput" => (result, second, first),
            "__cudnn$convBackwardFilter" => (first, result, second),
            _ => (first, second, result),
        };
        Some(TensorOp::Convolution { input, kernel, output, convolution })
    }

    /// Fused attention, as the dense products that it replaces: two forwards, and four backwards.
    fn attention(self) -> Option<TensorOp> {
        let scores =
            Config::read(self.config)?.cudnn_fmha_backend_config?.intermediate_tensor_shape.dimensions;
        let mut bounds: Vec<Dim> = scores.iter().map(|size| Dim::Known(size.0)).collect();
        // Queries, keys and values end in the width of a head, in each of cuDNN's layouts.
        let width = |index: usize| self.operands.get(index)?.last()?.size();
        let rows = element_count(bounds.split_last()?.1).ok()??;
        if element_count(self.operands.first()?).ok()? != rows.checked_mul(width(0)?) {
            return None;
        }
        bounds.push(Dim::Known(width(0)?.checked_add(width(2)?)?));
        bounds.extend(self.target.contains("Backward").then_some(Dim::Known(2)));
        Some(TensorOp::LoopNest { bounds, is_convolution: false })
    }

    fn kernel(self) -> Option<TensorOp> {
        let flops = Config::read(self.config)?.custom_call_config?.cost_estimate?.flops;
        Some(TensorOp::Kernel { flops: flops.0.try_into().ok()? })
    }
}

/// The trip count that XLA has noted in the `backend_config` of a loop.
pub fn known_trip_count(config: &[u8]) -> Option<u128> {
    Config::read(config)?.known_trip_count?.n.0.try_into().ok()
}

/// The JSON of a protobuf, which leaves out what is zero or empty.
#[derive(Deserialize)]
struct Config {
    known_trip_count: Option<TripCount>,
    gemm_backend_config: Option<Gemm>,
    /// Where older releases have it.
    dot_dimension_numbers: Option<DotNumbers>,
    cudnn_fmha_backend_config: Option<Attention>,
    custom_call_config: Option<Kernel>,
}

impl Config {
    fn read(json: &[u8]) -> Option<Self> {
        serde_json::from_slice(json).ok()
    }
}

#[derive(Deserialize)]
struct TripCount {
    #[serde(default)]
    n: Int64,
}

#[derive(Deserialize)]
struct Gemm {
    dot_dimension_numbers: Option<DotNumbers>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DotNumbers {
    lhs_batch_dimensions: Vec<Int64>,
    rhs_batch_dimensions: Vec<Int64>,
    lhs_contracting_dimensions: Vec<Int64>,
    rhs_contracting_dimensions: Vec<Int64>,
}

#[derive(Deserialize)]
struct Attention {
    intermediate_tensor_shape: Shape,
}

#[derive(Deserialize)]
struct Shape {
    dimensions: Vec<Int64>,
}

#[derive(Deserialize)]
struct Kernel {
    cost_estimate: Option<Estimate>,
}

#[derive(Deserialize)]
struct Estimate {
    #[serde(default)]
    flops: Int64,
}

/// Protobuf writes a 64-bit integer as a string, and reads a number too.
#[derive(Default, Deserialize)]
#[serde(try_from = "serde_json::Value")]
struct Int64(i64);

impl TryFrom<serde_json::Value> for Int64 {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        value.as_i64().or_else(|| value.as_str()?.parse().ok()).map(Self).ok_or("expected an integer")
    }
}
