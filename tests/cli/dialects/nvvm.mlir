// RUN: print %s

llvm.func @kernel(%d: f64, %h: vector<2xf16>, %i: i32, %s: i16, %x: f32) attributes {nvvm.kernel, nvvm.maxntid = array<i32: 32, 4>} {
  %0 = nvvm.mma.sync A[%d] B[%d] C[%d, %d] {layoutA = #nvvm.mma_layout<row>, layoutB = #nvvm.mma_layout<col>, shape = #nvvm.shape<m = 8, n = 8, k = 4>} : (f64, f64, f64) -> !llvm.struct<(f64, f64)>
  %1 = nvvm.mma.sp.sync A[%h, %h] B[%h, %h] C[%h, %h] sparseMetadata[%i] selector[%i] {shape = #nvvm.shape<m = 16, n = 8, k = 16>}
      : (vector<2xf16>, vector<2xf16>, vector<2xf16>) -> !llvm.struct<(vector<2xf16>, vector<2xf16>)>
  %2 = nvvm.shfl.sync bfly %i, %x, %i, %i : f32 -> f32
  %3 = nvvm.read.ptx.sreg.tid.x range <i32, 0, 32> : i32
  llvm.return
}
