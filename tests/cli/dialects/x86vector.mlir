// RUN: print %s | print --lang mlir -

func.func @masks(%keys: vector<8xi64>, %x: vector<8xf64>, %bits: i8, %mode: i32, %halves: vector<8xbf16>, %sums: vector<4xf32>) {
  %left, %right = x86vector.avx512.vp2intersect %keys, %keys : vector<8xi64>
  %packed = x86vector.avx512.mask.compress %left, %x : vector<8xf64>
  %scaled = x86vector.avx512.mask.scalef %x, %x, %packed, %bits, %mode : vector<8xf64>
  %dots = x86vector.avx512.dot %sums, %halves, %halves : vector<8xbf16> -> vector<4xf32>
  return
}
