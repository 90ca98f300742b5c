// RUN: check --split-input-file --format short %s

llvm.func @f(!llvm.array<2 x void>)

// -----

llvm.func @f(!llvm.struct<"s", (i8)>, !llvm.struct<"s", (i16)>)

// -----

llvm.func @f(!llvm.struct<"s">)

// -----

llvm.func @f(index)

// -----

llvm.func internal @f()

// -----

llvm.func @f(f32 {llvm.zeroext})

// -----

llvm.func @f() -> (!llvm.ptr {llvm.nest})

// -----

llvm.mlir.global @g("abc") : !llvm.array<2 x i8>

// -----

llvm.mlir.global common @g(1.5 : f32) : f32

// -----

llvm.mlir.global @g() : i8 {
  %0 = llvm.mlir.undef : i16
  llvm.return %0 : i16
}

// -----

llvm.mlir.global @g() {addr_space = 2 : i32} : i8
llvm.func @f() {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return
}

// -----

llvm.func @g(i8)
llvm.func @f(%i: i32) {
  llvm.call @g(%i) : (i32) -> ()
  llvm.return
}

// -----

llvm.func @g(...)
llvm.func @f() {
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @f() -> i8 {
  llvm.return
}

// -----

llvm.module_flags [#llvm.mlir.module_flag<max, "level", 0.5>]

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant(1.0 : f64) : f32
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant(dense<1> : vector<3xi8>) : !llvm.array<2 x array<2 x i8>>
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.mlir.constant([1 : i8, 2 : i8]) : !llvm.struct<(i8, f32)>
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i8, f32)>) {
  %0 = llvm.extractvalue %s[2] : !llvm.struct<(i8, f32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.load %p atomic seq_cst : !llvm.ptr -> i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %x: f32) {
  %0 = llvm.atomicrmw umax %p, %x monotonic : !llvm.ptr, f32
  llvm.return
}

// -----

llvm.func @f() {
  llvm.fence monotonic
  llvm.return
}

// -----

llvm.func @f(%i: i32) {
  %0 = llvm.zext %i : i32 to i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @f(%v: vector<[2]xi8>) {
  %0 = llvm.shufflevector %v, %v [1, 0] : vector<[2]xi8>
  llvm.return
}

// -----

llvm.func @f() {
  %0 = llvm.landingpad cleanup : i32
  llvm.return
}

// -----

llvm.func @f() {
  llvm.call_intrinsic "sqrt"() : () -> ()
  llvm.return
}
