// Every builtin attribute, type and location, and every part of an op, in each version of the format.
// RUN: print --debuginfo builtin-v6.mlirbc
// RUN: diff %s builtin-v0.mlirbc
// RUN: diff %s builtin-v1.mlirbc
// RUN: diff %s builtin-v2.mlirbc
// RUN: diff %s builtin-v3.mlirbc
// RUN: diff %s builtin-v4.mlirbc
// RUN: diff %s builtin-v5.mlirbc
// RUN: diff %s builtin-v6.mlirbc
// RUN: find arith.addi builtin-v6.mlirbc --source model.py:7
// RUN: slice builtin-v6.mlirbc --name @branches
module @all {
  "t.scalars"() {a = -3 : i4, b = 300 : ui16, c = -170141183460469231731687303715884105728 : i128, d = 7 : index,
    e = true, f = 1.5 : bf16, g = -2.5 : f80, h = 0.5 : f8E5M2, i = unit, j = "\00\FF", k = "typed" : i8} : () -> ()
  "t.nested"() {a = [@x, @x::@y, {z = f128}], b = distinct[0]<1>, c = [distinct[0]<1>, distinct[1]<1>],
    d = affine_map<(d0)[s0] -> (d0 mod 2 + s0)>} : () -> ()
  "t.constants"() {a = array<i1: true, false>, b = array<i8: -1, 2>, c = array<f32: -1.0>, d = dense<true> : tensor<3xi1>,
    e = dense<[true, false, false, true, true, true, true, true, false]> : tensor<9xi1>, f = dense<[1, -2]> : vector<2xi4>,
    g = dense<(1.0, 2.0)> : tensor<2xcomplex<f32>>, h = dense<["a", "b"]> : tensor<2x!t.string>,
    i = sparse<[[0, 1]], [5]> : tensor<2x2xi32>, j = dense_resource<weights> : tensor<2xi32>} : () -> ()
  %t:9 = "t.types"() : () -> (si7, tuple<none, f16>, (f64) -> index, tensor<*xf32>, tensor<?x2xi8, "encoded">,
    memref<2x?xf32, strided<[?, 1]>, 3>, memref<*xf32, 1>, vector<2x[4]xf32>, memref<f32>)
  // A graph region, whose uses are not in the order of reading.
  "t.graph"() ({
    "t.use"(%late, %t#0) : (i32, si7) -> ()
    %late = "t.make"(%late) : (i32) -> i32
    "t.use"(%late, %late) : (i32, i32) -> ()
  }, {}) : () -> ()
  func.func @branches(%c: i1 loc("c"), %x: i32 loc(unknown), %n: index) -> i32 {
    %m = memref.alloc(%n) {alignment = 8} : memref<?xf32> loc("model.py":6:1 to :9)
    %v = memref.subview %m[1] [%n] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: 1>>
    %sum = arith.addi %x, %x overflow<nsw> : i32 loc(callsite("add"("model.py":7:2) at "main.py":1:1 to 2:3))
    cf.cond_br %c, ^end(%sum : i32), ^again loc(fused<"why">["a.py":1:1, "b.py":2:2])
  ^again:
    cf.br ^end(%x : i32)
  ^end(%result: i32):
    return %result : i32
  }
}
{-#
  dialect_resources: { builtin: { weights: "0x100000000100000002000000" } },
  external_resources: { tool: { flag: true, text: "kept" } }
#-}
