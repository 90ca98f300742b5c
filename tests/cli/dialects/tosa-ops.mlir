// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `tosa-errors.mlir`, and every op with a syntax of its own.

tosa.variable @state : tensor<2x3xf32>

func.func @f0(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>, %z: tensor<1xf32>) {
  "tosa.const"() <{values = dense<1> : tensor<2xi8>}> : () -> tensor<2xi8>
  tosa.concat %x, %y {axis = 1 : i32} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>
  tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  tosa.reverse %x {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  tosa.argmax %x {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2xi32>
  tosa.reduce_max %x {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x1xf32>
  tosa.reduce_min %x {axis = 0 : i32} : (tensor<2x3xf32>) -> tensor<1x3xf32>
  %ends = tosa.const_shape {values = dense<[0, 1, 2, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  tosa.pad %x, %ends, %z : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<3x5xf32>
  %sizes = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.reshape %x, %sizes : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  return
}

func.func @f1(%x: tensor<2x3xf32>, %cube: tensor<2x4x8xf32>, %at: tensor<2x3xi32>, %rows: tensor<2x3x8xf32>, %n: tensor<2x3xi8>) {
  %sizes = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.slice %x, %sizes, %sizes : (tensor<2x3xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x2xf32>
  %times = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.tile %x, %times : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<2x6xf32>
  tosa.gather %cube, %at : (tensor<2x4x8xf32>, tensor<2x3xi32>) -> tensor<2x3x8xf32>
  tosa.scatter %cube, %at, %rows : (tensor<2x4x8xf32>, tensor<2x3xi32>, tensor<2x3x8xf32>) -> tensor<2x4x8xf32>
  tosa.clamp %x {min_val = 0.0 : f32, max_val = 6.0 : f32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  tosa.clamp %n {min_val = 0 : i8, max_val = 6 : i8} : (tensor<2x3xi8>) -> tensor<2x3xi8>
  return
}

func.func @f2(%p: tensor<2x3xi1>, %x: tensor<2x3xf32>, %y: tensor<2x3xf32>, %n: tensor<2x3xi8>, %table: tensor<256xi8>, %w: tensor<2x3xi32>) {
  tosa.select %p, %x, %y : (tensor<2x3xi1>, tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  tosa.table %n, %table : (tensor<2x3xi8>, tensor<256xi8>) -> tensor<2x3xi8>
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  tosa.mul %x, %y, %shift : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<1xi8>) -> tensor<2x3xf32>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.negate %w, %zero, %zero : (tensor<2x3xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2x3xi32>
  return
}

func.func @f3(%q: tensor<2x4x4x!quant.uniform<i8:f32, 0.5>>, %q2: tensor<2x4x4x!quant.uniform<i8:f32, 0.5>>, %b: tensor<1xi8>, %b2: tensor<1xi8>) {
  tosa.matmul %q, %q2, %b, %b2 : (tensor<2x4x4x!quant.uniform<i8:f32, 0.5>>, tensor<2x4x4x!quant.uniform<i8:f32, 0.5>>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x4x4xi32>
  return
}

func.func @f4(%cube: tensor<2x4x8xf32>, %rows: tensor<2x3x8xf32>, %z: tensor<1xf32>, %z2: tensor<1xf32>) {
  tosa.matmul %cube, %rows, %z, %z2 : (tensor<2x4x8xf32>, tensor<2x3x8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x4x8xf32>
  return
}

func.func @f5(%w: tensor<2x3xi32>, %m: tensor<3xi32>, %s: tensor<3xi8>, %b: tensor<1xi8>, %n: tensor<2x3xi8>, %cube: tensor<2x4x8xf32>) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.rescale %w, %m, %s, %zero, %b {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<2x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<2x3xi8>
  tosa.apply_scale %w, %w, %n {rounding_mode = DOUBLE_ROUND} : (tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x3xi8>) -> tensor<2x3xi32>
  tosa.fft2d %cube, %cube {inverse = false} : (tensor<2x4x8xf32>, tensor<2x4x8xf32>) -> (tensor<2x4x8xf32>, tensor<2x4x8xf32>)
  tosa.rfft2d %cube : (tensor<2x4x8xf32>) -> (tensor<2x4x5xf32>, tensor<2x4x5xf32>)
  return
}

func.func @f6(%data: tensor<2x4x64xf8E5M2>, %scale: tensor<2x4x2xf8E8M0FNU>, %data2: tensor<2x4x64xf8E5M2>, %scale2: tensor<2x4x2xf8E8M0FNU>) {
  tosa.cast_from_block_scaled %data, %scale {block_size = BLOCK_SIZE_32} : (tensor<2x4x64xf8E5M2>, tensor<2x4x2xf8E8M0FNU>) -> tensor<2x4x64xf32>
  tosa.cast_to_block_scaled %data {block_size = BLOCK_SIZE_32} : (tensor<2x4x64xf8E5M2>) -> (tensor<2x4x64xf8E5M2>, tensor<2x4x2xf8E8M0FNU>)
  tosa.matmul_t_block_scaled %data, %scale, %data2, %scale2 {block_size = BLOCK_SIZE_32} : (tensor<2x4x64xf8E5M2>, tensor<2x4x2xf8E8M0FNU>, tensor<2x4x64xf8E5M2>, tensor<2x4x2xf8E8M0FNU>) -> tensor<2x4x4xf32>
  return
}

func.func @f7(%image: tensor<1x8x8x2xf32>, %filter: tensor<4x3x3x2xf32>, %bias: tensor<4xf32>, %z: tensor<1xf32>, %z2: tensor<1xf32>) {
  tosa.conv2d %image, %filter, %bias, %z, %z2 {pad = array<i64: 1, 0, 1, 0>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>, acc_type = f32} : (tensor<1x8x8x2xf32>, tensor<4x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x4xf32>
  tosa.transpose_conv2d %image, %filter, %bias, %z, %z2 {out_pad = array<i64: -2, 0, 0, 0>, stride = array<i64: 1, 2>, acc_type = f32} : (tensor<1x8x8x2xf32>, tensor<4x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x17x4xf32>
  tosa.max_pool2d %image {kernel = array<i64: 2, 2>, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 1, 0>} : (tensor<1x8x8x2xf32>) -> tensor<1x4x8x2xf32>
  tosa.avg_pool2d %image, %z, %z2 {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, acc_type = f32} : (tensor<1x8x8x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x2xf32>
  %ratio = tosa.const_shape {values = dense<[4, 2, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.resize %image, %ratio, %none, %none {mode = BILINEAR} : (tensor<1x8x8x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x15x8x2xf32>
  return
}

func.func @f8(%go: tensor<i1>, %x: tensor<2x3xf32>, %y: tensor<2x3xf32>) {
  tosa.cond_if %go (%a = %x) : tensor<i1> (tensor<2x3xf32>) -> tensor<2x3xf32> {
  ^bb0(%a: tensor<2x3xf32>):
    tosa.yield %y : tensor<2x3xf32>
  } else {
  ^bb0(%a: tensor<2x3xf32>):
    tosa.yield %a : tensor<2x3xf32>
  }
  return
}

func.func @f9(%x: tensor<2x3xf32>, %go: tensor<i1>, %y: tensor<2x3xf32>) {
  tosa.while_loop (%a = %x) : (tensor<2x3xf32>) -> tensor<2x3xf32> {
    tosa.yield %go : tensor<i1>
  } do {
  ^bb0(%a: tensor<2x3xf32>):
    tosa.yield %y : tensor<2x3xf32>
  }
  return
}

func.func @f10(%x: tensor<2x3xf32>) {
  tosa.variable_write @state, %x : tensor<2x3xf32>
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.add_shape %a, %a : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  return
}

func.func @f11(%x: tensor<2x3xf32>) {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.concat_shape %a, %a : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<4>
  tosa.dim %x {axis = 1 : i32} : (tensor<2x3xf32>) -> !tosa.shape<1>
  return
}

func.func @f12() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %from = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %count = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.slice_shape %a, %from, %count : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  return
}
