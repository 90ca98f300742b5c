#used = affine_map<(d0) -> (d0 + 1)>
#unused = affine_map<(d0) -> (d0 + 2)>
memref.global "private" constant @table : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func private @both(i32) -> (i32, i32)
func.func @f(%n: index, %x: i32) -> i32 {
  %table = memref.get_global @table : memref<4xi32>
  %pair:2 = call @both(%x) : (i32) -> (i32, i32)
  %sum = affine.for %i = 0 to %n iter_args(%so_far = %x) -> i32 {
    %at = affine.apply #used(%i)
    %item = memref.load %table[%at] : memref<4xi32>
    %next = arith.addi %item, %pair#1 : i32
    affine.yield %next : i32
  }
  %odd = "toy.twist"(%sum) {with = @both} : (i32) -> i32
  return %sum : i32
}
// RUN: slice %s --line 11
// RUN: slice %s --line 11 --depth 0
// RUN: slice %s --line 12 --depth 0
// RUN: slice %s --line 14 --depth 0
// RUN: slice %s --line 2
// RUN: find '*' %s --uses @both
// RUN: find '*' %s --uses memref.load --type i32
// RUN: find global %s --attr 'sym_*=tab'
// RUN: find addi %s --uses %pair --format json
// RUN: find arith.muli %s
// RUN: graph %s --line 10 --depth 1
