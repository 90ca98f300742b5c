// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `linalg-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%t: tensor<4x6xf32>, %u: tensor<6x2xf32>, %o: tensor<4x2xf32>, %row: tensor<6xf32>, %four: tensor<4xf32>, %x: f32) {
  linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%t, %u : tensor<4x6xf32>, tensor<6x2xf32>) outs(%o : tensor<4x2xf32>) -> tensor<4x2xf32>
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>] ins(%t, %u : tensor<4x6xf32>, tensor<6x2xf32>) outs(%o : tensor<4x2xf32>) -> tensor<4x2xf32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%row : tensor<6xf32>) outs(%four : tensor<4xf32>) {
  ^bb0(%a: f32, %b: f32):
    linalg.index 0 : index
    linalg.yield %x : f32
  } -> tensor<4xf32>
  linalg.map { math.exp } ins(%row : tensor<6xf32>) outs(%row : tensor<6xf32>)
  return
}

func.func @f1(%tiles: tensor<2x6x2xf32>, %row: tensor<6xf32>, %t: tensor<4x6xf32>, %back: tensor<6x4xf32>, %x: f32, %b: memref<6xf32>) {
  linalg.reduce { arith.addf } ins(%tiles : tensor<2x6x2xf32>) outs(%row : tensor<6xf32>) dimensions = [0, 2]
  linalg.broadcast ins(%row : tensor<6xf32>) outs(%t : tensor<4x6xf32>) dimensions = [0]
  linalg.transpose ins(%t : tensor<4x6xf32>) outs(%back : tensor<6x4xf32>) permutation = [1, 0]
  linalg.fill ins(%x : f32) outs(%b : memref<6xf32>)
  return
}

func.func @f2(%row: tensor<6xf32>, %short: tensor<3xf32>, %four: tensor<4xf32>, %t: tensor<4x6xf32>, %tiles: tensor<2x6x2xf32>) {
  linalg.conv_1d ins(%row, %short : tensor<6xf32>, tensor<3xf32>) outs(%four : tensor<4xf32>) -> tensor<4xf32>
  linalg.pack %t outer_dims_perm = [0, 1] inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<4x6xf32> -> tensor<2x6x2xf32>
  return
}

func.func @f3(%t: tensor<4x6xf32>, %n: index, %loose: tensor<2x6x?xf32>, %tiles: tensor<2x6x2xf32>, %back2: tensor<4x6xf32>) {
  linalg.pack %t inner_dims_pos = [0] inner_tiles = [%n] into %loose : tensor<4x6xf32> -> tensor<2x6x?xf32>
  linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x6x2xf32> -> tensor<4x6xf32>
  linalg.softmax dimension(1) ins(%t : tensor<4x6xf32>) outs(%back2 : tensor<4x6xf32>) -> tensor<4x6xf32>
  return
}

func.func @f4(%filter: tensor<2x3x3x5xf32>, %turned: tensor<6x6x5x2xf32>, %image: tensor<1x6x6x5xf32>, %parts: tensor<6x6x1x1x1x5xf32>, %out: tensor<1x4x4x5xf32>, %f1: memref<?xf32>) {
  linalg.winograd_filter_transform fmr(F_4_3) ins(%filter : tensor<2x3x3x5xf32>) outs(%turned : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  linalg.winograd_input_transform fmr(F_4_3) ins(%image : tensor<1x6x6x5xf32>) outs(%parts : tensor<6x6x1x1x1x5xf32>) -> tensor<6x6x1x1x1x5xf32>
  linalg.winograd_output_transform fmr(F_4_3) ins(%parts : tensor<6x6x1x1x1x5xf32>) outs(%out : tensor<1x4x4x5xf32>) -> tensor<1x4x4x5xf32>
  linalg.abs ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.add ins(%f1, %f1 : memref<?xf32>, memref<?xf32>) outs(%f1 : memref<?xf32>)
  return
}

func.func @f5(%f3: memref<?x?x?xf32>, %f2: memref<?x?xf32>, %f5: memref<?x?x?x?x?xf32>, %f1: memref<?xf32>, %f4: memref<?x?x?x?xf32>) {
  linalg.batch_matmul ins(%f3, %f3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%f3 : memref<?x?x?xf32>)
  linalg.batch_matvec ins(%f3, %f2 : memref<?x?x?xf32>, memref<?x?xf32>) outs(%f2 : memref<?x?xf32>)
  linalg.batch_mmt4d ins(%f5, %f5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.batch_reduce_matmul ins(%f3, %f3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%f2 : memref<?x?xf32>)
  linalg.batch_vecmat ins(%f2, %f3 : memref<?x?xf32>, memref<?x?x?xf32>) outs(%f2 : memref<?x?xf32>)
  linalg.ceil ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.conv_1d_ncw_fcw ins(%f3, %f3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%f3 : memref<?x?x?xf32>)
  linalg.conv_1d_nwc_wcf ins(%f3, %f3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%f3 : memref<?x?x?xf32>)
  linalg.conv_2d ins(%f2, %f2 : memref<?x?xf32>, memref<?x?xf32>) outs(%f2 : memref<?x?xf32>)
  linalg.conv_2d_nchw_fchw ins(%f4, %f4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  return
}

func.func @f6(%i4: memref<?x?x?x?xi32>, %zero: i32, %f5: memref<?x?x?x?x?xf32>, %i5: memref<?x?x?x?x?xi32>, %f4: memref<?x?x?x?xf32>, %f3: memref<?x?x?xf32>) {
  linalg.conv_2d_nchw_fchw_q ins(%i4, %i4, %zero, %zero : memref<?x?x?x?xi32>, memref<?x?x?x?xi32>, i32, i32) outs(%i4 : memref<?x?x?x?xi32>)
  linalg.conv_2d_ngchw_fgchw ins(%f5, %f5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.conv_2d_ngchw_gfchw ins(%f5, %f5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.conv_2d_ngchw_gfchw_q ins(%i5, %i5, %zero, %zero : memref<?x?x?x?x?xi32>, memref<?x?x?x?x?xi32>, i32, i32) outs(%i5 : memref<?x?x?x?x?xi32>)
  linalg.conv_2d_nhwc_fhwc ins(%f4, %f4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.conv_2d_nhwc_fhwc_q ins(%i4, %i4, %zero, %zero : memref<?x?x?x?xi32>, memref<?x?x?x?xi32>, i32, i32) outs(%i4 : memref<?x?x?x?xi32>)
  linalg.conv_2d_nhwc_hwcf ins(%f4, %f4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.conv_2d_nhwc_hwcf_q ins(%i4, %i4, %zero, %zero : memref<?x?x?x?xi32>, memref<?x?x?x?xi32>, i32, i32) outs(%i4 : memref<?x?x?x?xi32>)
  linalg.conv_2d_nhwgc_gfhwc ins(%f5, %f5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.conv_2d_nhwgc_gfhwc_q ins(%i5, %i5, %zero, %zero : memref<?x?x?x?x?xi32>, memref<?x?x?x?x?xi32>, i32, i32) outs(%i5 : memref<?x?x?x?x?xi32>)
  linalg.conv_3d ins(%f3, %f3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%f3 : memref<?x?x?xf32>)
  linalg.conv_3d_ncdhw_fcdhw ins(%f5, %f5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  return
}

func.func @f7(%f5: memref<?x?x?x?x?xf32>, %i5: memref<?x?x?x?x?xi32>, %zero: i32, %f1: memref<?xf32>, %f3: memref<?x?x?xf32>, %f2: memref<?x?xf32>) {
  linalg.conv_3d_ndhwc_dhwcf ins(%f5, %f5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.conv_3d_ndhwc_dhwcf_q ins(%i5, %i5, %zero, %zero : memref<?x?x?x?x?xi32>, memref<?x?x?x?x?xi32>, i32, i32) outs(%i5 : memref<?x?x?x?x?xi32>)
  linalg.copy ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.depthwise_conv_1d_ncw_cw ins(%f3, %f2 : memref<?x?x?xf32>, memref<?x?xf32>) outs(%f3 : memref<?x?x?xf32>)
  linalg.depthwise_conv_1d_nwc_wc ins(%f3, %f2 : memref<?x?x?xf32>, memref<?x?xf32>) outs(%f3 : memref<?x?x?xf32>)
  return
}

func.func @f8(%f3: memref<?x?x?xf32>, %f4: memref<?x?x?x?xf32>, %i4: memref<?x?x?x?xi32>, %i3: memref<?x?x?xi32>, %zero: i32, %f5: memref<?x?x?x?x?xf32>) {
  linalg.depthwise_conv_1d_nwc_wcm ins(%f3, %f3 : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.depthwise_conv_2d_nchw_chw ins(%f4, %f3 : memref<?x?x?x?xf32>, memref<?x?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.depthwise_conv_2d_nhwc_hwc ins(%f4, %f3 : memref<?x?x?x?xf32>, memref<?x?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.depthwise_conv_2d_nhwc_hwc_q ins(%i4, %i3, %zero, %zero : memref<?x?x?x?xi32>, memref<?x?x?xi32>, i32, i32) outs(%i4 : memref<?x?x?x?xi32>)
  linalg.depthwise_conv_2d_nhwc_hwcm ins(%f4, %f4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  return
}

func.func @f9(%i4: memref<?x?x?x?xi32>, %zero: i32, %i5: memref<?x?x?x?x?xi32>, %f5: memref<?x?x?x?x?xf32>, %f4: memref<?x?x?x?xf32>, %f6: memref<?x?x?x?x?x?xf32>) {
  linalg.depthwise_conv_2d_nhwc_hwcm_q ins(%i4, %i4, %zero, %zero : memref<?x?x?x?xi32>, memref<?x?x?x?xi32>, i32, i32) outs(%i5 : memref<?x?x?x?x?xi32>)
  linalg.depthwise_conv_3d_ncdhw_cdhw ins(%f5, %f4 : memref<?x?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.depthwise_conv_3d_ndhwc_dhwc ins(%f5, %f4 : memref<?x?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.depthwise_conv_3d_ndhwc_dhwcm ins(%f5, %f5 : memref<?x?x?x?x?xf32>, memref<?x?x?x?x?xf32>) outs(%f6 : memref<?x?x?x?x?x?xf32>)
  return
}

func.func @f10(%f1: memref<?xf32>, %i1: memref<?xi32>, %f0: memref<f32>, %bound: f64, %zero: i32, %f2: memref<?x?xf32>) {
  linalg.div ins(%f1, %f1 : memref<?xf32>, memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.div_unsigned ins(%i1, %i1 : memref<?xi32>, memref<?xi32>) outs(%i1 : memref<?xi32>)
  linalg.dot ins(%f1, %f1 : memref<?xf32>, memref<?xf32>) outs(%f0 : memref<f32>)
  linalg.erf ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.exp ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.fill_rng_2d ins(%bound, %bound, %zero : f64, f64, i32) outs(%f2 : memref<?x?xf32>)
  linalg.floor ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.log ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.matvec ins(%f2, %f1 : memref<?x?xf32>, memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.max ins(%f1, %f1 : memref<?xf32>, memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.min ins(%f1, %f1 : memref<?xf32>, memref<?xf32>) outs(%f1 : memref<?xf32>)
  return
}

func.func @f11(%f4: memref<?x?x?x?xf32>, %f1: memref<?xf32>, %f2: memref<?x?xf32>, %f3: memref<?x?x?xf32>, %f5: memref<?x?x?x?x?xf32>) {
  linalg.mmt4d ins(%f4, %f4 : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.mul ins(%f1, %f1 : memref<?xf32>, memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.negf ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.pooling_nchw_max ins(%f4, %f2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.pooling_nchw_sum ins(%f4, %f2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.pooling_ncw_max ins(%f3, %f1 : memref<?x?x?xf32>, memref<?xf32>) outs(%f3 : memref<?x?x?xf32>)
  linalg.pooling_ncw_sum ins(%f3, %f1 : memref<?x?x?xf32>, memref<?xf32>) outs(%f3 : memref<?x?x?xf32>)
  linalg.pooling_ndhwc_max ins(%f5, %f3 : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.pooling_ndhwc_min ins(%f5, %f3 : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.pooling_ndhwc_sum ins(%f5, %f3 : memref<?x?x?x?x?xf32>, memref<?x?x?xf32>) outs(%f5 : memref<?x?x?x?x?xf32>)
  linalg.pooling_nhwc_max ins(%f4, %f2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  return
}

func.func @f12(%i4: memref<?x?x?x?xi32>, %i2: memref<?x?xi32>, %f4: memref<?x?x?x?xf32>, %f2: memref<?x?xf32>, %f3: memref<?x?x?xf32>, %f1: memref<?xf32>) {
  linalg.pooling_nhwc_max_unsigned ins(%i4, %i2 : memref<?x?x?x?xi32>, memref<?x?xi32>) outs(%i4 : memref<?x?x?x?xi32>)
  linalg.pooling_nhwc_min ins(%f4, %f2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.pooling_nhwc_min_unsigned ins(%i4, %i2 : memref<?x?x?x?xi32>, memref<?x?xi32>) outs(%i4 : memref<?x?x?x?xi32>)
  linalg.pooling_nhwc_sum ins(%f4, %f2 : memref<?x?x?x?xf32>, memref<?x?xf32>) outs(%f4 : memref<?x?x?x?xf32>)
  linalg.pooling_nwc_max ins(%f3, %f1 : memref<?x?x?xf32>, memref<?xf32>) outs(%f3 : memref<?x?x?xf32>)
  return
}

func.func @f13(%i3: memref<?x?x?xi32>, %i1: memref<?xi32>, %f3: memref<?x?x?xf32>, %f1: memref<?xf32>, %zero: i32, %i2: memref<?x?xi32>) {
  linalg.pooling_nwc_max_unsigned ins(%i3, %i1 : memref<?x?x?xi32>, memref<?xi32>) outs(%i3 : memref<?x?x?xi32>)
  linalg.pooling_nwc_min ins(%f3, %f1 : memref<?x?x?xf32>, memref<?xf32>) outs(%f3 : memref<?x?x?xf32>)
  linalg.pooling_nwc_min_unsigned ins(%i3, %i1 : memref<?x?x?xi32>, memref<?xi32>) outs(%i3 : memref<?x?x?xi32>)
  linalg.pooling_nwc_sum ins(%f3, %f1 : memref<?x?x?xf32>, memref<?xf32>) outs(%f3 : memref<?x?x?xf32>)
  linalg.powf ins(%f1, %f1 : memref<?xf32>, memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.quantized_batch_matmul ins(%i3, %i3, %zero, %zero : memref<?x?x?xi32>, memref<?x?x?xi32>, i32, i32) outs(%i3 : memref<?x?x?xi32>)
  linalg.quantized_matmul ins(%i2, %i2, %zero, %zero : memref<?x?xi32>, memref<?x?xi32>, i32, i32) outs(%i2 : memref<?x?xi32>)
  linalg.reciprocal ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.round ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.rsqrt ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  return
}

func.func @f14(%flags: memref<6xi1>, %f1: memref<?xf32>, %f2: memref<?x?xf32>) {
  linalg.select ins(%flags, %f1, %f1 : memref<6xi1>, memref<?xf32>, memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.sqrt ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.square ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.sub ins(%f1, %f1 : memref<?xf32>, memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.tanh ins(%f1 : memref<?xf32>) outs(%f1 : memref<?xf32>)
  linalg.vecmat ins(%f1, %f2 : memref<?xf32>, memref<?x?xf32>) outs(%f1 : memref<?xf32>)
  return
}
