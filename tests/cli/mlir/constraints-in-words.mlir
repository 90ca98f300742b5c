// What a definition says in its notation, a message says in words.
// RUN: check --format short %s
func.func @types(%f: f32, %i: i32, %v: vector<5xf32>, %t: tensor<8x8xf32>, %c: vector<2xi1>, %p: !llvm.ptr) {
  %0 = "arith.addi"(%f, %f) : (f32, f32) -> f32
  %1 = "spirv.CL.s_abs"(%f) : (f32) -> f32
  %2 = "spirv.CL.exp"(%v) : (vector<5xf32>) -> vector<5xf32>
  %3 = "llvm.intr.stepvector"() : () -> vector<5xf32>
  %4 = "arm_neon.intr.bfmmla"(%v, %v, %v) : (vector<5xf32>, vector<5xf32>, vector<5xf32>) -> vector<5xf32>
  %5 = "memref.rank"(%t) : (tensor<8x8xf32>) -> index
  %6 = "nvvm.mbarrier.arrive.nocomplete"(%p, %f) : (!llvm.ptr, f32) -> i64
  "nvvm.cp.async.shared.global"(%p, %p) {size = 4 : i32, modifier = #nvvm<load_cache_modifier ca>} : (!llvm.ptr, !llvm.ptr) -> ()
  return
}

func.func @attributes(%i: i32) {
  %0 = "arith.cmpi"(%i, %i) {predicate = 99} : (i32, i32) -> i1
  %1 = "memref.alloc"() {alignment = -4, operandSegmentSizes = array<i32: 0, 0>} : () -> memref<f32>
  "func.call"() {callee = "f"} : () -> ()
  return
}

func.func @relations(%f: f32, %i: i32, %v: vector<5xf32>, %t: tensor<8x8xf32>, %c: vector<2xi1>) {
  %0 = "arith.cmpf"(%v, %v) {predicate = 1} : (vector<5xf32>, vector<5xf32>) -> vector<2xi1>
  %1 = "arith.select"(%c, %v, %v) : (vector<2xi1>, vector<5xf32>, vector<5xf32>) -> vector<5xf32>
  %2 = "vector.bitcast"(%v) : (vector<5xf32>) -> vector<5x1xi32>
  %3 = "arith.addf"(%f, %v) : (f32, vector<5xf32>) -> f32
  %4 = "tensor.from_elements"(%f) : (f32) -> tensor<2xf32>
  %5 = tensor.extract_slice %t[0, 0] [4, 4] [1, 1] : tensor<8x8xf32> to tensor<4x5xf32>
  return
}

func.func @blocks(%b: i1, %m: memref<8x8xf32>) {
  "scf.if"(%b) ({}, {}) : (i1) -> ()
  %0 = memref.subview %m[0, 0] [4, 4] [1, 1] : memref<8x8xf32> to memref<5xf32, strided<[1]>>
  return
}

func.func private @parameters(!spirv.matrix<2 x i32>)
