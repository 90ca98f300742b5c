//! An instruction's attributes, as HLO's text spells them. The parser drops those that have their default.

use std::fmt::Display;

use bytes::Bytes;

use super::decode::{Enum, Result, fault};
use super::schema::{
    BlockScalingConfig, ConvolutionDimensionNumbers, FrontendAttributes, HloInstructionProto, OpMetadata,
    OriginalArrayProto, OriginalValueProto, ProfileType, ResultAccuracy, ShapeProto, SparsityConfig,
    TensorBlockScalingConfig, TensorSparsityConfig, Window, WindowDimension,
};
use super::word;
use crate::attribute::braced;
use crate::text::{bare_or_quoted, joined, quoted};
use crate::{Attribute, Opcode, Origin, Shape};

fn shown(value: impl Display) -> Option<String> {
    Some(value.to_string())
}

fn list(items: impl IntoIterator<Item: Display> + Clone) -> Option<String> {
    Some(format!("{{{}}}", joined(items, ",")))
}

fn string(bytes: &[u8]) -> Option<String> {
    (!bytes.is_empty()).then(|| quoted(bytes).to_string())
}

/// The fields that have a value, in braces.
fn fields<const N: usize>(fields: [(&str, Option<String>); N]) -> String {
    let present: Vec<String> =
        fields.into_iter().filter_map(|(name, value)| Some(format!("{name}={}", value?))).collect();
    format!("{{{}}}", present.join(" "))
}

impl HloInstructionProto {
    /// The value of an attribute that holds shapes.
    pub fn shaped_attribute(&self, name: &str) -> Result<Option<String>> {
        Ok(match name {
            "outfeed_shape" => {
                self.outfeed_shape.as_deref().map(ShapeProto::to_shape).transpose()?.and_then(shown)
            }
            "operand_layout_constraints" if self.constrain_layout => list(
                &self
                    .operand_shapes_with_layout
                    .iter()
                    .map(ShapeProto::to_shape)
                    .collect::<Result<Vec<_>>>()?,
            ),
            _ => None,
        })
    }

    /// The value of an attribute that follows from this message alone.
    pub fn plain_attribute(&self, opcode: Opcode, name: &str) -> Result<Option<String>> {
        let ragged = self.ragged_dot_dimension_numbers.as_deref();
        let dot = ragged.map_or(&self.dot_dimension_numbers, |ragged| &ragged.dot_dimension_numbers);
        let (gather, scatter) = (&self.gather_dimension_numbers, &self.scatter_dimension_numbers);
        let solve = &self.triangular_solve_options;
        let unless_empty = |bytes: &Bytes| (!bytes.is_empty()).then(|| word(bytes).into_owned());
        Ok(match name {
            "algorithm" if opcode == Opcode::RngBitGenerator => shown(self.rng_algorithm.0),
            "algorithm" => shown(self.precision_config.algorithm.0.trim_start_matches("ALG_")),
            "api_version" => {
                Some(self.custom_call_api_version.0).filter(|it| !it.ends_with("UNSPECIFIED")).and_then(shown)
            }
            "async_execution_thread" => string(&self.async_execution_thread),
            "batch_group_count" => shown(self.batch_group_count.max(1)),
            "block_scaling_config" => self.block_scaling_config.as_deref().map(BlockScalingConfig::text),
            "channel_id" => {
                [self.channel_id, self.all_reduce_id].into_iter().find(|&id| id > 0).and_then(shown)
            }
            "collapsed_slice_dims" => list(&gather.collapsed_slice_dims),
            "constrain_layout" => shown(self.constrain_layout),
            "convolution_kind" => shown(self.conv_kind.0.trim_start_matches("CONVOLUTION_KIND_")),
            "cross_program_prefetch_index" => self
                .cross_program_prefetch_index
                .or(self.is_cross_program_prefetch.then_some(0))
                .and_then(shown),
            "custom_call_has_side_effect" => shown(self.custom_call_has_side_effect),
            "custom_call_target" => shown(quoted(&self.custom_call_target)),
            "delta" => shown(self.delta),
            "dim_labels" => {
                self.convolution_dimension_numbers.as_deref().map(|it| it.labels()).transpose()?
            }
            "dimensions" if opcode == Opcode::AllToAll && self.dimensions.is_empty() => None,
            "dimensions" => list(&self.dimensions),
            "direction" => unless_empty(&self.comparison_direction),
            "distribution" => shown(self.distribution.0),
            "domain" => self.domain_entry_sharding.as_ref().zip(self.domain_exit_sharding.as_ref()).map(
                |(entry, exit)| {
                    format!("{{kind=\"sharding\", entry={}, exit={}}}", entry.text(), exit.text())
                },
            ),
            "dynamic_slice_sizes" => list(&self.dynamic_slice_sizes),
            "epsilon" => shown(number(self.epsilon.into())),
            "exponent_bits" => shown(self.exponent_bits),
            "feature_group_count" => shown(self.feature_group_count.max(1)),
            "feature_index" => shown(self.feature_index),
            "fft_length" => list(&self.fft_length),
            "fft_type" => shown(self.fft_type.0),
            "frontend_attributes" => self.frontend_attributes.text(),
            "has_dynamic_root" => shown(self.has_dynamic_root),
            "index" => shown(self.tuple_index),
            "index_vector_dim" if opcode == Opcode::Gather => shown(gather.index_vector_dim),
            "index_vector_dim" => shown(scatter.index_vector_dim),
            "indices_are_sorted" => shown(self.indices_are_sorted),
            "infeed_config" => string(&self.infeed_config),
            "inferred_dimension" | "iota_dimension" => self.dimensions.first().and_then(shown),
            "input_batching_dims" => list(&scatter.input_batching_dims),
            "inserted_window_dims" => list(&scatter.inserted_window_dims),
            "is_associative" => shown(self.is_associative.0 == "TRI_STATE_TRUE"),
            "is_composite" => shown(self.is_composite),
            "is_host_transfer" => shown(self.is_host_transfer),
            "is_reverse" => shown(self.is_reverse),
            "is_stable" => shown(self.is_stable),
            "k" => shown(self.k),
            "kind" => unless_empty(&self.fusion_kind),
            "largest" => shown(self.largest),
            "left_side" => shown(solve.left_side),
            "lhs_batch_dims" => list(&dot.lhs_batch_dimensions),
            "lhs_contracting_dims" => list(&dot.lhs_contracting_dimensions),
            "lhs_ragged_dims" => ragged.and_then(|ragged| list(&ragged.lhs_ragged_dimensions)),
            "lower" => shown(solve.lower || self.cholesky_options.lower),
            "mantissa_bits" => shown(self.mantissa_bits),
            "mode" if opcode == Opcode::Shuffle => shown("rotate"),
            "num_carries" => shown(self.num_carries),
            "offset_dims" => list(&gather.offset_dims),
            "operand_batching_dims" => list(&gather.operand_batching_dims),
            "operand_precision" => list(self.precision_config.operand_precision.0.iter().map(|it| it.0)),
            "order" => unless_empty(&self.comparison_order),
            "outfeed_config" => string(&self.outfeed_config),
            "output_to_operand_aliasing" => list(self.output_operand_aliasing.iter().map(|it| {
                let (output, part) = (braced(&it.output_shape_index), braced(&it.operand_shape_index));
                format!("{output}: ({}, {part})", it.operand_index)
            })),
            "padding" => {
                let dims = self.padding_config.dimensions.iter();
                let dims = dims.map(|it| {
                    format!("{}_{}_{}", it.edge_padding_low, it.edge_padding_high, it.interior_padding)
                });
                shown(joined(dims, "x"))
            }
            "padding_type" => shown(self.padding_type.0),
            "parameter_replication" => {
                self.parameter_replication.as_ref().and_then(|it| list(&it.replicated_at_leaf_buffers))
            }
            "replica_groups" => Some(self.replica_groups_text()),
            "result_accuracy" => self.result_accuracy.as_deref().map(ResultAccuracy::text),
            "rhs_batch_dims" => list(&dot.rhs_batch_dimensions),
            "rhs_contracting_dims" => list(&dot.rhs_contracting_dimensions),
            "rhs_group_dims" => ragged.and_then(|ragged| list(&ragged.rhs_group_dimensions)),
            "scatter_dims_to_operand_dims" => list(&scatter.scatter_dims_to_operand_dims),
            "scatter_indices_batching_dims" => list(&scatter.scatter_indices_batching_dims),
            "schedule" => shown(self.custom_call_schedule.0),
            "sharding" => self.sharding.as_ref().map(|sharding| sharding.text()),
            "shifts" => list(&self.shuffle_mode.rotate.shifts),
            "slice" => list(
                self.slice_dimensions.iter().map(|it| format!("[{}:{}:{}]", it.start, it.limit, it.stride)),
            ),
            "slice_sizes" if opcode == Opcode::Gather => list(&self.gather_slice_sizes),
            // An in-place permute keeps the sizes of all its slices in one list.
            "slice_sizes" => {
                let rank = self.first_array_rank().max(1);
                list(self.dynamic_slice_sizes.chunks(rank).map(braced))
            }
            "source_target_pairs" => {
                list(self.source_target_pairs.iter().map(|it| format!("{{{},{}}}", it.source, it.target)))
            }
            "sparsity_config" => self.sparsity_config.as_deref().map(SparsityConfig::text),
            "start_index_map" => list(&gather.start_index_map),
            "start_indices_batching_dims" => list(&gather.start_indices_batching_dims),
            "statistics" if !self.statistics_viz.statistics.is_empty() => {
                let index = format!("visualizing_index={}", self.statistics_viz.stat_index_to_visualize);
                let all = self.statistics_viz.statistics.iter();
                list(
                    [index]
                        .into_iter()
                        .chain(all.map(|it| format!("{}={}", word(&it.stat_name), number(it.stat_val)))),
                )
            }
            "transpose_a" => shown(solve.transpose_a.0),
            "type" if self.comparison_order.is_empty() => unless_empty(&self.comparison_type),
            "unique_indices" => shown(self.unique_indices),
            "unit_diagonal" => shown(solve.unit_diagonal),
            "update_window_dims" => list(&scatter.update_window_dims),
            "use_global_device_ids" => shown(self.use_global_device_ids),
            "window" => self.window.as_ref().map(Window::text),
            _ => self.shaped_attribute(name)?,
        })
    }

    fn first_array_rank(&self) -> usize {
        std::iter::successors(Some(&self.shape), |shape| shape.tuple_shapes.first())
            .last()
            .map_or(0, |it| it.dimensions.len())
    }
}

/// All the digits that the value has.
fn number(value: f64) -> String {
    format!("{value:e}").to_lowercase()
}

impl FrontendAttributes {
    pub fn text(&self) -> Option<String> {
        let entries = self.map.iter().map(|entry| format!("{}={}", word(&entry.key), quoted(&entry.value)));
        list(entries).filter(|_| !self.map.is_empty())
    }
}

pub(super) fn config(bytes: &[u8]) -> Option<String> {
    (!bytes.is_empty()).then(|| bare_or_quoted(bytes).to_string())
}

impl OpMetadata {
    /// With the bytes of its payload, which the module holds.
    pub fn text(&self, payload: &[u8]) -> String {
        let integer = |value: i64| Some(value).filter(|&value| value != 0).and_then(shown);
        let number =
            |kind: &ProfileType| ProfileType::CASES.iter().find(|case| case.0 == kind.0).map(|case| case.1);
        let profile =
            list(self.profile_type.0.iter().filter_map(number)).filter(|_| !self.profile_type.0.is_empty());
        fields([
            ("op_type", string(&self.op_type)),
            ("op_name", string(&self.op_name)),
            ("source_file", string(&self.source_file)),
            ("source_line", integer(self.source_line)),
            ("source_end_line", integer(self.source_end_line)),
            ("source_column", integer(self.source_column)),
            ("source_end_column", integer(self.source_end_column)),
            ("profile_type", profile),
            ("deduplicated_name", string(&self.deduplicated_name)),
            ("scheduling_name", string(&self.scheduling_name)),
            ("stack_frame_id", integer(self.stack_frame_id)),
            ("metadata_payload", string(payload)),
        ])
    }
}

impl Window {
    fn text(&self) -> String {
        let each = |value: fn(&WindowDimension) -> String| {
            shown(joined(self.dimensions.iter().map(value), "x")).filter(|text| !text.is_empty())
        };
        fields([
            ("size", each(|dim| dim.size.to_string())),
            ("stride", each(|dim| dim.stride.to_string())),
            ("pad", each(|dim| format!("{}_{}", dim.padding_low, dim.padding_high))),
            ("lhs_dilate", each(|dim| dim.base_dilation.to_string())),
            ("rhs_dilate", each(|dim| dim.window_dilation.to_string())),
            ("rhs_reversal", each(|dim| u8::from(dim.window_reversal).to_string())),
        ])
    }
}

impl ConvolutionDimensionNumbers {
    fn labels(&self) -> Result<String> {
        /// A dimension without a role is `?`, so a label's position is not bound by their number.
        const MOST_DIMENSIONS: i64 = 64;
        let labels = |lettered: [(char, i64); 2], spatial: &[i64]| {
            let mut labels = Vec::new();
            for (label, dim) in lettered.into_iter().chain(('0'..).zip(spatial.iter().copied())) {
                if !(0..MOST_DIMENSIONS).contains(&dim) || !label.is_ascii_alphanumeric() {
                    return Err(fault(
                        self.offset_in_file,
                        "HLO has no labels for this convolution's dimensions",
                    ));
                }
                labels.resize(labels.len().max(dim as usize + 1), '?');
                labels[dim as usize] = label;
            }
            Ok(String::from_iter(labels))
        };
        let input = [('b', self.input_batch_dimension), ('f', self.input_feature_dimension)];
        let kernel =
            [('i', self.kernel_input_feature_dimension), ('o', self.kernel_output_feature_dimension)];
        let output = [('b', self.output_batch_dimension), ('f', self.output_feature_dimension)];
        Ok(format!(
            "{}_{}->{}",
            labels(input, &self.input_spatial_dimensions)?,
            labels(kernel, &self.kernel_spatial_dimensions)?,
            labels(output, &self.output_spatial_dimensions)?
        ))
    }
}

impl ResultAccuracy {
    fn text(&self) -> String {
        match &self.tolerance {
            Some(it) => format!(
                "{{tolerance={{atol={},rtol={},ulps={}}}}}",
                number(it.atol),
                number(it.rtol),
                it.ulps
            ),
            None => format!("{{mode={}}}", self.mode.0),
        }
    }
}

impl SparsityConfig {
    fn text(&self) -> String {
        let operand = |it: &TensorSparsityConfig| {
            fields([
                ("sparsity", Some(format!("{}x{}", it.num_non_zero, it.block_size))),
                ("dimension", shown(it.dimension)),
                ("stride", shown(it.stride)),
                ("idx", shown(it.idx)),
            ])
        };
        fields([("lhs", self.lhs.as_ref().map(operand)), ("rhs", self.rhs.as_ref().map(operand))])
    }
}

impl BlockScalingConfig {
    fn text(&self) -> String {
        let sizes = |sizes: &[i64]| (!sizes.is_empty()).then(|| joined(sizes, "x").to_string());
        let operand = |it: &TensorBlockScalingConfig| {
            fields([
                ("scale_idx", shown(it.scale_idx)),
                ("zero_idx", it.zero_idx.and_then(shown)),
                ("strides", sizes(&it.strides)),
                ("steps", sizes(&it.steps)),
            ])
        };
        fields([("lhs", self.lhs.as_ref().map(operand)), ("rhs", self.rhs.as_ref().map(operand))])
    }
}

impl OriginalArrayProto {
    pub fn to_origin(&self) -> Origin {
        Origin::Array(self.instruction_name.to_vec(), self.shape_index.clone())
    }
}

impl OriginalValueProto {
    pub fn text(&self, shape: &Shape) -> String {
        let arrays =
            self.elements.iter().filter_map(|it| Some((&it.shape_index[..], it.original_array.as_ref()?)));
        let value = match self.is_synthetic_call {
            true => Origin::Tuple(Vec::new()),
            false => origin_at(&arrays.collect(), shape, &mut Vec::new()),
        };
        let calls = self.call_hierarchy.clone().or(self.is_synthetic_call.then(Bytes::new));
        let origin = match calls {
            Some(calls) => Origin::Called(Box::new(value), vec![calls.to_vec()]),
            None => value,
        };
        Attribute::Origin(origin).to_string()
    }
}

fn origin_at(
    arrays: &foldhash::HashMap<&[i64], &OriginalArrayProto>,
    shape: &Shape,
    path: &mut Vec<i64>,
) -> Origin {
    let Some(members) = shape.members() else {
        return arrays.get(&path[..]).map_or(Origin::Unknown, |array| array.to_origin());
    };
    let member = |(member, index)| {
        path.push(index);
        let origin = origin_at(arrays, member, path);
        path.pop();
        origin
    };
    Origin::Tuple(members.iter().zip(0..).map(member).collect())
}
