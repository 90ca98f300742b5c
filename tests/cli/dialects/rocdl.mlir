// RUN: print %s

llvm.func @kernel(%buffer: vector<4xi32>, %i: i32) attributes {rocdl.kernel} {
  %0 = rocdl.raw.buffer.load %buffer, %i, %i, %i : vector<2xf32>
  rocdl.raw.buffer.store %0, %buffer, %i, %i, %i : vector<2xf32>
  rocdl.raw.buffer.atomic.smax %i, %buffer, %i, %i, %i : i32
  %1 = rocdl.permlane32.swap %i, %i, true, false : (i32, i32) -> !llvm.struct<(i32, i32)>
  llvm.return
}
