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
