// RUN: check --split-input-file --format short %s

func.func @f(%a: vector<1x1xf64>, %c: vector<1x2xf64>) {
  %0 = nvgpu.mma.sync(%a, %a, %c) {mmaShape = [8, 16, 4]} : (vector<1x1xf64>, vector<1x1xf64>, vector<1x2xf64>) -> vector<1x2xf64>
  return
}

// -----

func.func @f(%g: memref<64xf16>, %s: memref<64xf16, 3>, %n: index) {
  %1 = nvgpu.device_async_copy %g[%n], %s[%n], 5 : memref<64xf16> to memref<64xf16, 3>
  return
}

// -----

func.func @f(%s: memref<64xf16, 3>, %n: index) {
  %0 = nvgpu.ldmatrix %s[%n] {transpose = false, numTiles = 4 : i32} : memref<64xf16, 3> -> vector<2x2xf16>
  return
}

// -----

// One case for each further rule.
func.func @f(%any: memref<*xf16>, %n: index) {
  nvgpu.tma.create.descriptor %any box[%n, %n, %n, %n, %n, %n] : memref<*xf16> -> !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
  return
}

// -----

func.func @f(%tile: memref<8x64xf16, 3>, %map: !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_64b, l2promo = none, oob = zero, interleave = none>) {
  nvgpu.warpgroup.generate.descriptor %tile, %map : memref<8x64xf16, 3>, !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_64b, l2promo = none, oob = zero, interleave = none> -> !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
  return
}

// -----

func.func @f(%g: memref<64xf16, strided<[2]>>, %n: index, %s: memref<64xf16, 3>) {
  nvgpu.device_async_copy %g[%n], %s[%n], 8 {bypassL1} : memref<64xf16, strided<[2]>> to memref<64xf16, 3>
  return
}

// -----

func.func @f(%g: memref<64xi8>, %n: index, %s: memref<64xf16, 3>) {
  nvgpu.device_async_copy %g[%n], %s[%n], 8 {bypassL1} : memref<64xi8> to memref<64xf16, 3>
  return
}

// -----

func.func @f(%g: memref<64xf16>, %n: index, %s: memref<64xf16, 3>) {
  nvgpu.device_async_copy %g[%n], %s[%n], 4 {bypassL1} : memref<64xf16> to memref<64xf16, 3>
  return
}

// -----

func.func @f(%tile: memref<8x64xf16, 3>, %map: !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = interleave_16b>) {
  nvgpu.warpgroup.generate.descriptor %tile, %map : memref<8x64xf16, 3>, !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = interleave_16b> -> !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
  return
}

// -----

func.func @f(%tile: memref<8x64xf16, 3>, %map: !nvgpu.tensormap.descriptor<tensor = memref<?x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>) {
  nvgpu.warpgroup.generate.descriptor %tile, %map : memref<8x64xf16, 3>, !nvgpu.tensormap.descriptor<tensor = memref<?x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none> -> !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
  return
}

// -----

func.func @f(%any: memref<*xf16>, %n: index) {
  nvgpu.tma.create.descriptor %any box[%n, %n, %n, %n, %n] : memref<*xf16> -> !nvgpu.tensormap.descriptor<tensor = memref<8x64xf32, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
  return
}

// -----

func.func @f(%tile: memref<8x64xf16, 3>, %map: !nvgpu.tensormap.descriptor<tensor = memref<8xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>, %n: index) {
  nvgpu.tma.async.store %tile to %map[%n, %n] : memref<8x64xf16, 3> -> !nvgpu.tensormap.descriptor<tensor = memref<8xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
  return
}

// -----

func.func @f(%tile: memref<8x64xf16, 3>, %map: !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>) {
  nvgpu.tma.async.store %tile to %map[] : memref<8x64xf16, 3> -> !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
  return
}

// -----

func.func @f(%b: vector<2x2xf16>, %c: vector<2x2xf16>, %meta: vector<2xi16>) {
  nvgpu.mma.sp.sync(%b, %b, %c) metadata(%meta) {mmaShape = [16, 8, 16], sparsitySelector = 7 : i32} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @f(%sums: !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xi1>>, %out: memref<64x8xf32, 3>) {
  nvgpu.warpgroup.mma.store %sums, %out : !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xi1>> to memref<64x8xf32, 3>
  return
}

// -----

func.func @f(%sums: !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>, %out: memref<64xf16, 3>) {
  nvgpu.warpgroup.mma.store %sums, %out : !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>> to memref<64xf16, 3>
  return
}

// -----

func.func @f() {
  nvgpu.warpgroup.mma.init.accumulator -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x7xf32>>
  return
}

// -----

func.func @f(%b: vector<2x2xi64>, %c: vector<2x2xf16>, %meta: vector<2xi16>) {
  nvgpu.mma.sp.sync(%b, %b, %c) metadata(%meta) {mmaShape = [16, 8, 16], sparsitySelector = 1 : i32} : (vector<2x2xi64>, vector<2x2xi64>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @f(%b: vector<2x2xf16>, %c: vector<2x2xf16>, %meta: vector<2xi16>) {
  nvgpu.mma.sp.sync(%b, %b, %c) metadata(%meta) {tf32Enabled, mmaShape = [16, 8, 16], sparsitySelector = 1 : i32} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @f(%a: vector<4x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf16>) {
  nvgpu.mma.sync(%a, %b, %c) {mmaShape = [8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return
}

// -----

func.func @f(%s: memref<64xf64, 3>, %n: index) {
  nvgpu.ldmatrix %s[%n] {numTiles = 4 : i32, transpose = true} : memref<64xf64, 3> -> vector<4x2xf64>
  return
}

// -----

func.func @f(%s: memref<64xf32, 3>, %n: index) {
  nvgpu.ldmatrix %s[%n] {numTiles = 4 : i32, transpose = true} : memref<64xf32, 3> -> vector<4x2xf32>
  return
}

// -----

func.func @f(%left: !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>, %right: !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf16, 3>>, %sums: !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>) {
  nvgpu.warpgroup.mma %left, %right, %sums {transposeA} : !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
  return
}

// -----

func.func @f(%left: !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>, %right: !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf16, 3>>, %sums: !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>) {
  nvgpu.warpgroup.mma %left, %right, %sums {transposeA, transposeB} : !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<f32>>
  return
}

// -----

func.func @f(%left: !nvgpu.warpgroup.descriptor<tensor = memref<16xf16, 3>>, %right: !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf16, 3>>, %sums: !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>) {
  nvgpu.warpgroup.mma %left, %right, %sums {transposeA, transposeB} : !nvgpu.warpgroup.descriptor<tensor = memref<16xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
  return
}

// -----

func.func @f(%left: !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>, %right: !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf8E5M2, 3>>, %sums: !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>) {
  nvgpu.warpgroup.mma %left, %right, %sums {transposeA, transposeB} : !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf8E5M2, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  nvgpu.rcp %v {rounding = rp, ftz} : vector<4xf32>
  return
}

// -----

func.func @f(%g: memref<64xf16>, %n: index, %s: memref<64xf16, 3>) {
  nvgpu.device_async_copy %g[%n, %n], %s[%n], 8 {bypassL1} : memref<64xf16> to memref<64xf16, 3>
  return
}
