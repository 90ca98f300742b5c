// RUN: check --split-input-file --format short %s

func.func @f(%x: tensor<2x3xf32>) {
  %0 = tosa.maximum %x, %x {nan_mode = SKIP} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  %0 = tosa.reduce_sum %x {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<1x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  %0 = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  %0 = tosa.concat %x, %x {axis = 2 : i32} : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%x: tensor<1x7x7x2xf32>) {
  %0 = tosa.max_pool2d %x {kernel = array<i64: 3, 3>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>}
    : (tensor<1x7x7x2xf32>) -> tensor<1x3x4x2xf32>
  return
}

// -----

// One case for each further rule.
func.func @f() {
  "tosa.const"() <{values = dense<1> : vector<2xi8>}> : () -> tensor<2xi8>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<2x3xf32>) {
  %shift = "tosa.const"() <{values = dense<3> : tensor<1xi8>}> : () -> tensor<1xi8>
  tosa.mul %x, %y, %shift : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<1xi8>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%cube: tensor<2x4x8xf32>) {
  tosa.rfft2d %cube : (tensor<2x4x8xf32>) -> (tensor<2x7x5xf32>, tensor<2x4x5xf32>)
  return
}

// -----

func.func @f(%n: tensor<2xf32>) {
  tosa.clamp %n {min_val = 0 : i8, max_val = 6 : i8} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  tosa.clamp %x {min_val = 9.0 : f32, max_val = 6.0 : f32} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%n: tensor<2x3xi8>, %table: tensor<256xi8>) {
  tosa.table %n, %table : (tensor<2x3xi8>, tensor<256xi8>) -> tensor<3x3xi8>
  return
}

// -----

func.func @f(%x: tensor<2x3xi7>, %y: tensor<2x3xf32>) {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  tosa.mul %x, %y, %shift : (tensor<2x3xi7>, tensor<2x3xf32>, tensor<1xi8>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<7x3xf32>) {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  tosa.mul %x, %y, %shift : (tensor<2x3xf32>, tensor<7x3xf32>, tensor<1xi8>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%q: tensor<2x4x4x!quant.uniform<i8:f32, 0.5>>, %q2: tensor<2x4x4xi8>, %b: tensor<1xi8>, %b2: tensor<1xi8>) {
  tosa.matmul %q, %q2, %b, %b2 : (tensor<2x4x4x!quant.uniform<i8:f32, 0.5>>, tensor<2x4x4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2x4x4xi32>
  return
}

// -----

func.func @f(%w: tensor<2x3xi32>, %m: tensor<3xi32>, %s: tensor<3xi8>, %b: tensor<1xi8>) {
  tosa.rescale %w, %m, %s, %zero, %b {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<2x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<2x3xi32>
  return
}

// -----

func.func @f(%w: tensor<2x3xi32>, %m: tensor<3xi32>, %s: tensor<3xi8>, %b: tensor<1xi8>) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.rescale %w, %m, %s, %zero, %b {scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<2x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<2x3xi8>
  return
}

// -----

func.func @f(%w: tensor<i32>, %m: tensor<3xi32>, %s: tensor<3xi8>, %b: tensor<1xi8>) {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.rescale %w, %m, %s, %zero, %b {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<i32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<i8>
  return
}

// -----

func.func @f(%w: tensor<2x3xi32>, %m: tensor<3xi32>, %s: tensor<3xi8>, %b: tensor<1xi8>) {
  %zero = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.rescale %w, %m, %s, %zero, %b {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<2x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<2x3xi8>
  return
}

// -----

func.func @f(%cube: tensor<2x4x7xi64>) {
  tosa.fft2d %cube, %cube {inverse = false} : (tensor<2x4x7xi64>, tensor<2x4x7xi64>) -> (tensor<2x4x7xi64>, tensor<2x4x7xi64>)
  return
}

// -----

func.func @f(%cube: tensor<2x4x7xf32>) {
  tosa.rfft2d %cube : (tensor<2x4x7xf32>) -> (tensor<2x4x5xf32>, tensor<2x4x5xf32>)
  return
}

// -----

func.func @f(%data: tensor<2x64xf8E5M2>) {
  tosa.cast_to_block_scaled %data {block_size = BLOCK_SIZE_32} : (tensor<2x64xf8E5M2>) -> (tensor<2x64xf8E5M2>, tensor<2x4x2xf8E8M0FNU>)
  return
}

// -----

func.func @f(%data: tensor<2x4x1xf8E5M2>, %scale: tensor<2x4x2xf8E8M0FNU>, %data2: tensor<2x4x1xf8E5M2>, %scale2: tensor<2x4x2xf8E8M0FNU>) {
  tosa.matmul_t_block_scaled %data, %scale, %data2, %scale2 {block_size = BLOCK_SIZE_32} : (tensor<2x4x1xf8E5M2>, tensor<2x4x2xf8E8M0FNU>, tensor<2x4x1xf8E5M2>, tensor<2x4x2xf8E8M0FNU>) -> tensor<2x4x4xf32>
  return
}

// -----

func.func @f(%data: tensor<2x4x64xf8E5M2>, %scale: tensor<2x4x2xf8E8M0FNU>, %data2: tensor<3x4x64xf8E5M2>, %scale2: tensor<3x4x2xf8E8M0FNU>) {
  tosa.matmul_t_block_scaled %data, %scale, %data2, %scale2 {block_size = BLOCK_SIZE_32} : (tensor<2x4x64xf8E5M2>, tensor<2x4x2xf8E8M0FNU>, tensor<3x4x64xf8E5M2>, tensor<3x4x2xf8E8M0FNU>) -> tensor<2x4x4xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %go: tensor<i32>, %y: tensor<2x3xf32>) {
  tosa.while_loop (%a = %x) : (tensor<2x3xf32>) -> tensor<2x3xf32> {
    tosa.yield %go : tensor<i32>
  } do {
  ^bb0(%a: tensor<2x3xf32>):
    tosa.yield %y : tensor<2x3xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %go: tensor<i1>, %y: tensor<2x3xf32>) {
  tosa.while_loop (%a = %x) : (tensor<2x3xf32>) -> tensor<2x3xf32> {
    tosa.yield %go, %go : tensor<i1>, tensor<i1>
  } do {
  ^bb0(%a: tensor<2x3xf32>):
    tosa.yield %y : tensor<2x3xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %go: tensor<i1>, %y: tensor<2x3xf32>) {
  tosa.while_loop (%a = %x) : (tensor<2x3xf32>) -> tensor<2x3xf32> {
    tosa.yield %go : tensor<i1>
  } do {
    tosa.yield %y : tensor<2x3xf32>
  }
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %go: tensor<i1>) {
  tosa.while_loop (%a = %x) : (tensor<2x3xf32>) -> tensor<*xf32> {
    tosa.yield %go : tensor<i1>
  } do {
  ^bb0(%a: tensor<2x3xf32>):
    tosa.yield %go : tensor<i1>
  }
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  tosa.variable_write @f, %x : tensor<2x3xf32>
  return
}

// -----

tosa.variable @state : tensor<2x3xf32>
func.func @f(%x: tensor<1xf32>) {
  tosa.variable_write @state, %x : tensor<1xf32>
  return
}

// -----

func.func @f(%x: tensor<2x1xf32>) {
  %times = tosa.const_shape {values = dense<[0, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.tile %x, %times : (tensor<2x1xf32>, !tosa.shape<2>) -> tensor<2x6xf32>
  return
}

// -----

func.func @f(%cube: tensor<2x2x8xf32>, %at: tensor<2x3xi32>, %rows: tensor<2x3x8xf32>) {
  tosa.scatter %cube, %at, %rows : (tensor<2x2x8xf32>, tensor<2x3xi32>, tensor<2x3x8xf32>) -> tensor<2x2x8xf32>
  return
}

// -----

func.func @f() {
  tosa.concat {axis = 0 : i32} : () -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %y: tensor<3xi32>) {
  tosa.concat %x, %y {axis = 1 : i32} : (tensor<2x3xf32>, tensor<3xi32>) -> tensor<2x6xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  tosa.concat %x {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x6xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  tosa.argmax %x {axis = 1 : i32, nan_mode = IGNORE} : (tensor<2x3xf32>) -> tensor<2xf8E5M2>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  tosa.transpose %x {perms = array<i32: 1>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @f(%x: tensor<3x3xf32>) {
  tosa.transpose %x {perms = array<i32>} : (tensor<3x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @f(%x: tensor<6xf32>) {
  %times = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.tile %x, %times : (tensor<6xf32>, !tosa.shape<2>) -> tensor<12xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %z: tensor<1xf32>) {
  %ends = tosa.const_shape {values = dense<[-2, 1, 2, 0]> : tensor<4xindex>} : () -> !tosa.shape<4>
  tosa.pad %x, %ends, %z : (tensor<2x3xf32>, !tosa.shape<4>, tensor<1xf32>) -> tensor<3x5xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  %sizes = tosa.const_shape {values = dense<[-1, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.reshape %x, %sizes : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  %sizes = tosa.const_shape {values = dense<[-1, -2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.reshape %x, %sizes : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  return
}

// -----

func.func @f(%x: tensor<2xf32>) {
  %sizes = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.reshape %x, %sizes : (tensor<2xf32>, !tosa.shape<2>) -> tensor<3x2xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  tosa.reverse %x {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<2x3xi7>
  return
}

// -----

func.func @f(%cube: tensor<2x4x8xf32>, %rows: tensor<2x3x8xi8>, %z: tensor<1xf32>, %z2: tensor<1xf32>) {
  tosa.matmul %cube, %rows, %z, %z2 : (tensor<2x4x8xf32>, tensor<2x3x8xi8>, tensor<1xf32>, tensor<1xf32>) -> tensor<2x4x8xf32>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  tosa.reverse %x {axis = 1 : i32} : (tensor<2x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%cube: tensor<2x4x8xf32>) {
  tosa.rfft2d %cube : (tensor<2x4x8xf32>) -> (tensor<2x3x5xf32>, tensor<2x3x5xf32>)
  return
}

// -----

func.func @f(%w: tensor<2x3xi32>) {
  %zero = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.negate %w, %zero, %zero : (tensor<2x3xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func private @f(!tosa.shape<-1>)

// -----

func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.add_shape %a, %a : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<1>
  return
}

// -----

func.func @f() {
  tosa.const_shape {values = dense<1> : tensor<1x1xindex>} : () -> !tosa.shape<1>
  return
}

// -----

func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<7>
  tosa.add_shape %a, %a : (!tosa.shape<7>, !tosa.shape<7>) -> !tosa.shape<7>
  return
}

// -----

func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.concat_shape %a, %a : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>) {
  tosa.dim %x {axis = 1 : i32} : (tensor<2x3xf32>) -> !tosa.shape<7>
  return
}

// -----

func.func @f(%x: tensor<2x3xf32>, %shape: !tosa.shape<2>) {
  tosa.reshape %x, %shape : (tensor<2x3xf32>, !tosa.shape<2>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %from = "tosa.const"() <{values = dense<-1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %count = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.slice_shape %a, %from, %count : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  return
}

// -----

func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %from = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %count = "tosa.const"() <{values = dense<7> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.slice_shape %a, %from, %count : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  return
}

// -----

func.func @f() {
  %a = tosa.const_shape {values = dense<[1, 2]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %from = "tosa.const"() <{values = dense<2> : tensor<1xi32>}> : () -> tensor<1xi32>
  %count = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  tosa.slice_shape %a, %from, %count : (!tosa.shape<2>, tensor<1xi32>, tensor<1xi32>) -> !tosa.shape<1>
  return
}

// -----

func.func @f(%image: tensor<1x8x8x2xf32>) {
  tosa.max_pool2d %image {kernel = array<i64: 2, 2>, stride = array<i64: 2, 0>, pad = array<i64: 0, 0, 1, 0>} : (tensor<1x8x8x2xf32>) -> tensor<1x4x8x2xf32>
  return
}

// -----

func.func @f(%image: tensor<1x8x8x2xf32>, %filter: tensor<4x3x3x2xf32>, %bias: tensor<8xf32>, %z: tensor<1xf32>, %z2: tensor<1xf32>) {
  tosa.transpose_conv2d %image, %filter, %bias, %z, %z2 {out_pad = array<i64: -2, 0, 0, 0>, stride = array<i64: 1, 2>, acc_type = f32} : (tensor<1x8x8x2xf32>, tensor<4x3x3x2xf32>, tensor<8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x17x4xf32>
  return
}

// -----

func.func @f(%image: tensor<1x8x8x2xf32>) {
  tosa.max_pool2d %image {kernel = array<i64: 2, 2>, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 2, 0>} : (tensor<1x8x8x2xf32>) -> tensor<1x4x8x2xf32>
  return
}

// -----

func.func @f(%image: tensor<1x8x8x2xf32>) {
  tosa.max_pool2d %image {kernel = array<i64: 2, 2>, stride = array<i64: 2, 1>, pad = array<i64: 0, 1, 1, 0>} : (tensor<1x8x8x2xf32>) -> tensor<1x4x8x2xf32>
  return
}

// -----

func.func @f(%image: tensor<1x8x8x2xf32>, %z: tensor<1xf32>, %z2: tensor<1xf32>) {
  tosa.avg_pool2d %image, %z, %z2 {kernel = array<i64: 2, 2>, stride = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, acc_type = f16} : (tensor<1x8x8x2xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x4x4x2xf32>
  return
}

// -----

func.func @f(%image: tensor<1x8x8x2xf32>, %filter: tensor<4x3x3x2xi7>, %bias: tensor<4xf32>, %z: tensor<1xf32>, %z2: tensor<1xf32>) {
  tosa.transpose_conv2d %image, %filter, %bias, %z, %z2 {out_pad = array<i64: -2, 0, 0, 0>, stride = array<i64: 1, 2>, acc_type = f32} : (tensor<1x8x8x2xf32>, tensor<4x3x3x2xi7>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x17x4xf32>
  return
}

// -----

func.func @f(%image: tensor<1x8x8x2xf32>, %filter: tensor<4x3x3x2xf32>, %bias: tensor<4xf32>, %z: tensor<1xf32>, %z2: tensor<1xf32>) {
  tosa.transpose_conv2d %image, %filter, %bias, %z, %z2 {out_pad = array<i64: -4, 0, 0, 0>, stride = array<i64: 1, 2>, acc_type = f32} : (tensor<1x8x8x2xf32>, tensor<4x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x8x17x4xf32>
  return
}

// -----

func.func @f(%image: tensor<1x8x8x2xf32>) {
  %ratio = tosa.const_shape {values = dense<[0, 2, 1, 1]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.resize %image, %ratio, %none, %none {mode = BILINEAR} : (tensor<1x8x8x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x15x8x2xf32>
  return
}

// -----

func.func @f(%image: tensor<1x8x8x2xf32>) {
  %ratio = tosa.const_shape {values = dense<[4, 2, 1, 3]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %none = tosa.const_shape {values = dense<[0, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  tosa.resize %image, %ratio, %none, %none {mode = BILINEAR} : (tensor<1x8x8x2xf32>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x15x8x2xf32>
  return
}
