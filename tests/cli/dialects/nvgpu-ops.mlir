// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `nvgpu-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%g: memref<64xf16>, %n: index, %s: memref<64xf16, 3>, %tile: memref<8x64xf16, 3>, %map: !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>, %any: memref<*xf16>) {
  nvgpu.device_async_copy %g[%n], %s[%n], 8 {bypassL1} : memref<64xf16> to memref<64xf16, 3>
  nvgpu.tma.async.store %tile to %map[%n, %n] : memref<8x64xf16, 3> -> !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
  nvgpu.tma.create.descriptor %any box[%n, %n, %n, %n, %n] : memref<*xf16> -> !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
  nvgpu.warpgroup.generate.descriptor %tile, %map : memref<8x64xf16, 3>, !nvgpu.tensormap.descriptor<tensor = memref<8x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none> -> !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>
  return
}

func.func @f1(%a: vector<4x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf16>, %meta: vector<2xi16>, %s: memref<64xf16, 3>, %n: index) {
  nvgpu.mma.sync(%a, %b, %c) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  nvgpu.mma.sp.sync(%b, %b, %c) metadata(%meta) {mmaShape = [16, 8, 16], sparsitySelector = 1 : i32} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  nvgpu.ldmatrix %s[%n] {numTiles = 4 : i32, transpose = true} : memref<64xf16, 3> -> vector<4x2xf16>
  return
}

func.func @f2(%left: !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>, %right: !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf16, 3>>, %sums: !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>, %out: memref<64x8xf32, 3>, %v: vector<4xf32>) {
  nvgpu.warpgroup.mma %left, %right, %sums {transposeA, transposeB} : !nvgpu.warpgroup.descriptor<tensor = memref<64x16xf16, 3>>, !nvgpu.warpgroup.descriptor<tensor = memref<16x8xf16, 3>>, !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>> -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
  nvgpu.warpgroup.mma.store %sums, %out : !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>> to memref<64x8xf32, 3>
  nvgpu.warpgroup.mma.init.accumulator -> !nvgpu.warpgroup.accumulator<fragmented = vector<64x8xf32>>
  nvgpu.rcp %v {rounding = approx, ftz} : vector<4xf32>
  return
}
