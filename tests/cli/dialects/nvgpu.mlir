// RUN: print %s

func.func @kernel(%a: vector<1x1xf64>, %c: vector<1x2xf64>, %g: memref<64xf16>, %s: memref<64xf16, 3>, %n: index) {
  %0 = nvgpu.mma.sync(%a, %a, %c) {mmaShape = [8, 8, 4]} : (vector<1x1xf64>, vector<1x1xf64>, vector<1x2xf64>) -> vector<1x2xf64>
  %1 = nvgpu.device_async_copy %g[%n], %s[%n], 8 : memref<64xf16> to memref<64xf16, 3>
  return
}
