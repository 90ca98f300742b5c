//! Each rule on a worked example, and on the mistakes that users make with it.

use irglot_shapes::Dim::{Bounded, Known, Unknown};
use irglot_shapes::*;

fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn broadcasts_align_at_the_last_dimension() {
    assert_eq!(broadcast(&known(&[4, 1, 3]), &known(&[5, 1])), Ok(known(&[4, 5, 3])));
    assert_eq!(broadcast(&[Unknown, Unknown], &known(&[1, 7])), Ok(vec![Unknown, Known(7)]));
    assert_eq!(
        message(broadcast(&known(&[2, 3]), &known(&[4]))),
        "[2,3] and [4] do not broadcast: 3 meets 4"
    );
    assert_eq!(same_shape(&[Unknown, Bounded(4)], &known(&[2, 4])), Ok(vec![Known(2), Bounded(4)]));
    assert_eq!(message(same_shape(&known(&[2]), &known(&[2, 1]))), "the dimensions [2] and [2,1] differ");
}

#[test]
fn explicit_broadcasts_stretch_ones_only_on_request() {
    assert_eq!(broadcast_in_dim(&known(&[1]), &known(&[2, 3]), &[1], true), Ok(()));
    assert_eq!(
        message(broadcast_in_dim(&known(&[1]), &known(&[2, 3]), &[1], false)),
        "operand dimension 0 has size 1, but becomes result dimension 1 of size 3"
    );
}

#[test]
fn dots_put_batch_dimensions_first() {
    let numbers = DotDimensions {
        lhs_batch: vec![1],
        rhs_batch: vec![0],
        lhs_contracting: vec![2],
        rhs_contracting: vec![1],
    };
    assert_eq!(dot(&known(&[5, 2, 8]), &known(&[2, 8, 3]), &numbers), Ok(known(&[2, 5, 3])));
    assert_eq!(
        message(dot(&known(&[5, 2, 8]), &known(&[2, 9, 3]), &numbers)),
        "contracting dimension 2 of the left operand has size 8, but dimension 1 of the right operand has size 9"
    );
}

#[test]
fn convolutions_slide_the_kernel() {
    let dimensions = ConvolutionDimensions {
        input_feature: 1,
        input_spatial: vec![2],
        kernel_input_feature: 1,
        kernel_spatial: vec![2],
        output_feature: 2,
        output_spatial: vec![1],
        ..Default::default()
    };
    let window =
        [WindowDim { size: Unknown, stride: 2, padding_low: 1, padding_high: 1, ..Default::default() }];
    let grouped = Convolution { dimensions, window: window.to_vec(), feature_groups: 2, batch_groups: 1 };
    assert_eq!(convolution(&known(&[8, 6, 32]), &known(&[4, 3, 3]), &grouped), Ok(known(&[8, 16, 4])));
    assert_eq!(
        message(convolution(&known(&[8, 6, 32]), &known(&[4, 6, 3]), &grouped)),
        "the input has 3 features in each group, but the kernel takes 6"
    );
}

#[test]
fn windows_dilate_and_may_not_fit() {
    let dilated = WindowDim { size: Known(3), base_dilation: 2, window_dilation: 3, ..Default::default() };
    assert_eq!(window(&known(&[5, 3]), &[dilated; 2]), Ok(known(&[3, 0])));
    assert_eq!(message(dilated.positions(Known(i64::MAX))), "a size does not fit in 64 bits");
}

#[test]
fn gather_and_scatter_mirror_each_other() {
    let (table, indices) = (known(&[100, 16]), known(&[4, 7, 1]));
    let rows = GatherDimensions {
        offset_dims: &[1],
        collapsed_slice_dims: &[0],
        start_index_map: &[0],
        index_vector_dim: 2,
        ..Default::default()
    };
    assert_eq!(gather(&table, &indices, &rows, &known(&[1, 16])), Ok(known(&[4, 16, 7])));
    assert_eq!(
        message(gather(&table, &indices, &rows, &known(&[2, 16]))),
        "dimension 0 is collapsed or batched, so its slice size must be 0 or 1, but is 2"
    );
    let back = ScatterDimensions {
        update_window_dims: &[1],
        inserted_window_dims: &[0],
        scatter_dims_to_operand_dims: &[0],
        index_vector_dim: 2,
        ..Default::default()
    };
    assert_eq!(scatter(&table, &indices, &known(&[4, 16, 7]), &back), Ok(()));
    assert_eq!(
        message(scatter(&table, &indices, &known(&[4, 16, 8]), &back)),
        "outside their window the updates have the dimensions [4,8], but the indices have [4,7]"
    );
}

#[test]
fn data_movement() {
    assert_eq!(pad(&known(&[4]), &[Padding { low: -1, high: 2, interior: 1 }]), Ok(known(&[8])));
    assert_eq!(slice(&[Unknown], &[SliceRange { start: 1, limit: 8, stride: 3 }]), Ok(known(&[3])));
    assert_eq!(
        concatenate(&[[Known(2), Unknown], [Bounded(3), Known(5)]], 0),
        Ok(vec![Bounded(5), Known(5)])
    );
    assert_eq!(reduce(&known(&[2, 3, 4]), &[2, 0]), Ok(known(&[3])));
    assert_eq!(transpose(&known(&[2, 3, 4]), &[2, 0, 1]), Ok(known(&[4, 2, 3])));
    assert_eq!(message(transpose(&known(&[2, 3]), &[1, 1])), "the permutation names dimension 1 twice");
    assert_eq!(reshape(&[Unknown, Known(3)], &known(&[7])), Ok(()));
    assert_eq!(
        message(reshape(&known(&[2, 3]), &known(&[7]))),
        "the operand [2,3] has 6 elements, but the result [7] has 7"
    );
    assert_eq!(
        message(dynamic_slice(&known(&[4]), &[5])),
        "the slice size in dimension 0 must be from 0 to 4, but is 5"
    );
    assert!(dynamic_update_slice(&known(&[4]), &known(&[5])).is_err());
    assert_eq!(signed_axis("axis", -1, 3), Ok(2));
    assert_eq!(message(signed_axis("axis", -4, 3)), "axis names dimension -4, but the rank is 3");
}

#[test]
fn linear_algebra() {
    assert_eq!(fft(&known(&[3, 16]), FftKind::Real, &[16]), Ok(known(&[3, 9])));
    assert_eq!(fft(&known(&[3, 9]), FftKind::InverseReal, &[17]), Ok(known(&[3, 17])));
    assert_eq!(triangular_solve(&known(&[2, 4, 4]), &known(&[2, 3, 4]), false), Ok(()));
    assert!(triangular_solve(&known(&[2, 4, 4]), &known(&[2, 3, 4]), true).is_err());
    assert_eq!(message(cholesky(&known(&[4, 5]))), "the last two dimensions of [4,5] must be equal");
}
