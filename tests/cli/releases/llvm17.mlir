// RUN: upgrade --diff %s
// RUN: check --llvm 22 --format short %s
// RUN: check --llvm 16 --format short %s
func.func @product(%values: memref<?xf32>, %v: vector<2x4xf32>, %n: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = vector.extract %v[0, 1] : vector<2x4xf32>
  %most = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%start) -> f32 {
    %x = memref.load %values[%i] : memref<?xf32>
    scf.reduce(%x) : f32 {
    ^bb0(%a: f32, %b: f32):
      // NaN wins.
      %c = arith.maxf %a, %b : f32
      scf.reduce.return %c : f32
    }
  }
  %tangent = math.cbrt %most : f32
  %poison = ub.poison : f32
  %packed = arith.index_castui %n : index to i32
  return %most : f32
}
!cell = !llvm.ptr<struct<(i32, f32)>>
llvm.func @printf(!llvm.ptr<i8>, ...) -> i32
llvm.func @second(%cell: !cell, %format: !llvm.ptr<i8>) {
  %field = llvm.getelementptr %cell[0, 1] : (!cell) -> !llvm.ptr<f32>
  llvm.br ^show(%field : !llvm.ptr<f32>)
^show(%address: !llvm.ptr<f32>):
  %x = llvm.load %address : !llvm.ptr<f32>
  %count = llvm.call @printf(%format, %x) : (!llvm.ptr<i8>, f32) -> i32
  llvm.return
}
