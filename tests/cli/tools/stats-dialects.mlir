// RUN: stats %s --top 0
// Each product has 2·2·8·3 = 96 FLOPs. There are 200 in the unsigned loop, 3 while counting down, and 3 more: 19,776.
// The convolution in mhlo has 2·(2·6)·10·10 = 2,400, and that in linalg 2·(2·2·6)·(3·3·2) = 864: 3,264.
func.func @main(%l: tensor<2x8xf32>, %r: tensor<8x3xf32>, %s: tensor<2x3xf32>, %x: tensor<1x4x4x2xf32>, %w: tensor<3x3x2x6xf32>, %y: tensor<1x2x2x6xf32>, %nibbles: tensor<999xi4>) {
  %zero = arith.constant 0 : i8
  %limit = arith.constant 200 : i8
  %one = arith.constant 1 : i8
  scf.for unsigned %i = %zero to %limit step %one : i8 {
    %p = linalg.matmul ins(%l, %r : tensor<2x8xf32>, tensor<8x3xf32>) outs(%s : tensor<2x3xf32>) -> tensor<2x3xf32>
  }
  %four = stablehlo.constant dense<4> : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %none = stablehlo.constant dense<0> : tensor<i32>
  %0 = stablehlo.while(%i = %four) : tensor<i32> cond {
    %go = stablehlo.compare LE, %none, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %p = stablehlo.dot %l, %r : (tensor<2x8xf32>, tensor<8x3xf32>) -> tensor<2x3xf32>
    %next = stablehlo.subtract %i, %two : tensor<i32>
    stablehlo.return %next : tensor<i32>
  }
  %1 = "mhlo.dot_general"(%l, %r) {dot_dimension_numbers = #mhlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>} : (tensor<2x8xf32>, tensor<8x3xf32>) -> tensor<2x3xf32>
  %2 = tt.dot %l, %r, %s, inputPrecision = tf32 : tensor<2x8xf32> * tensor<8x3xf32> -> tensor<2x3xf32>
  ttng.tc_gen5_mma %l, %r, %s : !ttg.memdesc<2x8xf16, #ttg.shared_memory>, !ttg.memdesc<8x3xf16, #ttg.shared_memory>, !ttg.memdesc<2x3xf32>
  %3 = mhlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f], window = {stride = [1, 1], pad = [[1, 1], [1, 1]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x4x4x2xf32>, tensor<3x3x2x6xf32>) -> tensor<1x4x4x6xf32>
  %4 = linalg.conv_2d_nhwc_hwcf ins(%x, %w : tensor<1x4x4x2xf32>, tensor<3x3x2x6xf32>) outs(%y : tensor<1x2x2x6xf32>) -> tensor<1x2x2x6xf32>
  %5 = "onnx.MatMul"(%l, %r) : (tensor<2x8xf32>, tensor<8x3xf32>) -> tensor<2x3xf32>
  return
}
