// RUN: check --format short --split-input-file %s

func.func private @f(!emitc.array<?xi32>)

// -----

func.func private @f(!emitc.opaque<"char *">)

// -----

func.func @f() {
  %0 = emitc.literal "1" : i7
  return
}

// -----

func.func @f(%x: f32, %p: !emitc.ptr<i32>) {
  %0 = emitc.add %p, %x : (!emitc.ptr<i32>, f32) -> !emitc.ptr<i32>
  return
}

// -----

func.func @f(%a: !emitc.array<4xi32>) {
  %0 = emitc.cast %a : !emitc.array<4xi32> to i32
  return
}

// -----

func.func @f(%i: index, %a: !emitc.array<4xi32>) {
  %0 = emitc.subscript %a[%i, %i] : (!emitc.array<4xi32>, index, index) -> !emitc.lvalue<i32>
  return
}

// -----

func.func @f(%k: i32) {
  emitc.verbatim "f({}, {});" args %k : i32
  return
}

// -----

func.func @f(%k: i32, %l: !emitc.lvalue<i32>) {
  emitc.assign %k : i32 to %l : !emitc.lvalue<i32>
  return
}

// -----

func.func @f(%k: i32) {
  emitc.call_opaque "f"(%k) {args = [1 : index]} : (i32) -> ()
  return
}

// -----

func.func @f() {
  %0 = "emitc.constant"() <{value = 1 : i8}> : () -> i32
  return
}

// -----

func.func @f(%k: i32) {
  %0 = emitc.expression %k : (i32) -> i32 {
    yield %k : i32
  }
  return
}

// -----

func.func @f(%c: i1) {
  emitc.do {
  } while {
    yield %c : i1
  }
  return
}

// -----

emitc.global extern static @both : i32

// -----

emitc.func private @pair() -> (i32, i32)
