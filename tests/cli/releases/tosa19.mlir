// RUN: upgrade --llvm 19 --diff %s
func.func @layer(%x: tensor<1x4x4x2xi8>, %w: tensor<3x1x1x2xi8>, %bias: tensor<3xi32>) -> tensor<3x16xi8> {
  %sums = tosa.conv2d %x, %w, %bias {dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, quantization_info = #tosa.conv_quant<input_zp = -3, weight_zp = 0>, stride = array<i64: 1, 1>} : (tensor<1x4x4x2xi8>, tensor<3x1x1x2xi8>, tensor<3xi32>) -> tensor<1x4x4x3xi32>
  %more = tosa.add %sums, %bias : (tensor<1x4x4x3xi32>, tensor<3xi32>) -> tensor<1x4x4x3xi32>
  %small = tosa.rescale %more {double_round = true, input_zp = 0 : i32, multiplier = array<i32: 1073741824>, output_zp = 5 : i32, per_channel = false, scale32 = true, shift = array<i8: 38>} : (tensor<1x4x4x3xi32>) -> tensor<1x4x4x3xi8>
  %relu = tosa.clamp %small {max_fp = 0.0 : f32, max_int = 1000 : i64, min_fp = 0.0 : f32, min_int = 5 : i64} : (tensor<1x4x4x3xi8>) -> tensor<1x4x4x3xi8>
  %flat = tosa.reshape %relu {new_shape = array<i64: 16, 3>} : (tensor<1x4x4x3xi8>) -> tensor<16x3xi8>
  %order = "tosa.const"() <{value = dense<[1,0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %turned = tosa.transpose %flat, %order : (tensor<16x3xi8>, tensor<2xi32>) -> tensor<3x16xi8>
  return %turned : tensor<3x16xi8>
}
