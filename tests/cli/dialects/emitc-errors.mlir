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

// -----

// One case for each further rule.
func.func @f(%n: i32) {
  emitc.verbatim "f({}, {});" args %n : i32
  return
}

// -----

func.func @f(%arg6: i32) {
  %2 = "emitc.expression"(%arg6) ({
  ^bb0(%arg7: i32):
    %3 = "emitc.call_opaque"(%arg7) <{callee = "f"}> : (i32) -> i32
    %4 = "emitc.add"(%3, %arg7) : (i32, i32) -> i32
    "emitc.yield"() : () -> ()
  }) : (i32) -> i32
  return
}

// -----

emitc.func private @f(!emitc.lvalue<i32>)

// -----

emitc.func private @f() -> !emitc.array<2xi32>

// -----

func.func @f() {
  emitc.call_opaque "f"() : () -> !emitc.array<2x3xi32>
  return
}

// -----

func.func @f(%go: i1) {
  emitc.do {
    yield
  } while {
    %again = expression %go : (i1) -> i1 {
      %not = logical_not %go : i1
      yield %not : i1
    }
    yield %again : i1
  }
  return
}

// -----

func.func @f(%n: i32) {
  emitc.expression %n : (i32) -> () {
    %got = call_opaque "f"(%n) : (i32) -> i32
    %sum = add %got, %n : (i32, i32) -> i32
    yield %sum : i32
  }
  return
}

// -----

func.func private @f(!emitc.array<2x!emitc.lvalue<i32>>)

// -----

func.func private @f(!emitc.array<2xtensor<2xi32>>)

// -----

func.func @f(%n: i32) {
  emitc.expression %n : (i32) -> i32 {
    %a = call_opaque "f"(%n) : (i32) -> i32
    %sum = add %got, %n : (i32, i32) -> i32
    yield %sum : i32
  }
  return
}

// -----

func.func @f(%n: i32) {
  emitc.expression %n : (i32) -> i32 {
    %got = call_opaque "f"(%n) : (i32) -> i32
    %sum = add %got, %got : (i32, i32) -> i32
    yield %sum : i32
  }
  return
}

// -----

emitc.literal "M_PI" {value = ""} : f32

// -----

func.func @f(%o: !emitc.opaque<"">) {
  emitc.cast %o : !emitc.opaque<""> to i32
  return
}

// -----

func.func @f() {
  "emitc.constant"() <{value = #emitc.opaque<"">}> : () -> !emitc.ptr<i32>
  return
}

// -----

func.func @f(%n: i32) {
  emitc.verbatim "f({x});" args %n : i32
  return
}

// -----

func.func @f(%go: i1, %p: !emitc.ptr<i32>) {
  emitc.sub %go, %p : (i1, !emitc.ptr<i32>) -> i32
  return
}

// -----

func.func @f(%p: !emitc.ptr<i32>) {
  emitc.sub %p, %p : (!emitc.ptr<i32>, !emitc.ptr<i32>) -> f16
  return
}

// -----

func.func @f(%p: !emitc.ptr<i32>, %n: index) {
  emitc.sub %p, %n : (!emitc.ptr<i32>, index) -> !emitc.ptr<i32>
  return
}

// -----

func.func @f(%n: i32) {
  %v = "emitc.variable"() <{value = 1 : i32}> : () -> !emitc.lvalue<i32>
  emitc.assign %n : i32 to %v : <i32>
  emitc.apply "&"(%v) : (!emitc.lvalue<i32>) -> i32
  return
}

// -----

func.func @f(%p: i64) {
  emitc.apply "*"(%p) : (i64) -> i32
  return
}

// -----

func.func @f(%p: !emitc.ptr<i32>) {
  emitc.apply ""(%p) : (!emitc.ptr<i32>) -> i32
  return
}

// -----

func.func @f(%n: i32) {
  emitc.call_opaque "f"(%n) {callee = "", args = [0 : index, 1 : i32], template_args = [i32]} : (i32) -> i32
  return
}

// -----

func.func @f() {
  emitc.call_opaque "f"() {args = [[1]]} : () -> ()
  return
}

// -----

func.func @f() {
  emitc.call_opaque "f"() {template_args = ["T"]} : () -> ()
  return
}

// -----

func.func @f(%p: !emitc.ptr<i32>, %x: f32) {
  emitc.subscript %p[%x] : (!emitc.ptr<i32>, f32) -> !emitc.lvalue<i32>
  return
}

// -----

func.func @f(%a: !emitc.array<2x3xi32>, %n: i32) {
  emitc.subscript %a[%n] : (!emitc.array<2x3xi32>, i32) -> !emitc.lvalue<f8E4M3FN>
  return
}

// -----

func.func private @f(!emitc.ptr<!emitc.lvalue<i32>>)

// -----

emitc.class @counter {
  emitc.field @count : i7
}

// -----

emitc.class @counter {
  emitc.field @"" : i32 = 7
}

// -----

emitc.field @count : i32

// -----

emitc.global @name : i32 = "a"

// -----

func.func @f() {
  "emitc.constant"() <{value = "a"}> : () -> i32
  return
}

// -----

emitc.global static @table : none<2xui8> = dense<[2, 3]>
func.func @f() {
  emitc.get_global @table : !emitc.array<2xi32>
  return
}

// -----

"emitc.global"() <{sym_name = "g", type = i32, initial_value = dense<1> : tensor<1xi32>}> : () -> ()
