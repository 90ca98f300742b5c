// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `emitc-errors.mlir`, and every op with a syntax of its own.

emitc.global static @table : !emitc.array<2xi32> = dense<[2, 3]>

func.func @f0(%p: !emitc.ptr<i32>, %n: i32, %o: !emitc.opaque<"T">) {
  emitc.literal "M_PI" : f32
  emitc.add %p, %n : (!emitc.ptr<i32>, i32) -> !emitc.ptr<i32>
  emitc.sub %p, %p : (!emitc.ptr<i32>, !emitc.ptr<i32>) -> i32
  emitc.sub %p, %n : (!emitc.ptr<i32>, i32) -> !emitc.ptr<i32>
  emitc.cast %o : !emitc.opaque<"T"> to i32
  return
}

func.func @f1(%p: !emitc.ptr<i32>, %n: i32, %a: !emitc.array<2x3xi32>) {
  emitc.apply "*"(%p) : (!emitc.ptr<i32>) -> i32
  emitc.call_opaque "f"(%n) {args = [0 : index, 1 : i32], template_args = [i32]} : (i32) -> i32
  emitc.subscript %a[%n, %n] : (!emitc.array<2x3xi32>, i32, i32) -> !emitc.lvalue<i32>
  emitc.verbatim "f({});" args %n : i32
  %v = "emitc.variable"() <{value = 1 : i32}> : () -> !emitc.lvalue<i32>
  emitc.assign %n : i32 to %v : <i32>
  emitc.apply "&"(%v) : (!emitc.lvalue<i32>) -> !emitc.ptr<i32>
  "emitc.constant"() <{value = #emitc.opaque<"NULL">}> : () -> !emitc.ptr<i32>
  emitc.get_global @table : !emitc.array<2xi32>
  return
}

func.func @f2(%n: i32) {
  emitc.expression %n : (i32) -> i32 {
    %got = call_opaque "f"(%n) : (i32) -> i32
    %sum = add %got, %n : (i32, i32) -> i32
    yield %sum : i32
  }
  return
}

func.func @f3(%n: i32, %go: i1) {
  emitc.for %i = %n to %n step %n : i32 {}
  emitc.if %go {} else {}
  emitc.switch %n : i32 case 1 {
    yield
  } case 2 {
    yield
  } default {}
  emitc.do {
    verbatim "f();"
  } while {
    %again = expression %go : (i1) -> i1 {
      %not = logical_not %go : i1
      yield %not : i1
    }
    yield %again : i1
  }
  return
}

emitc.func @g0(%n: i32) -> i32 {
  return %n : i32
}

emitc.class @counter {
  emitc.field @count : i32 = 7
}
