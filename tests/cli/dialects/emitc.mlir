// RUN: print %s | print --lang mlir -

emitc.include <"stdio.h">
emitc.global static const @primes : !emitc.array<2xi32> = dense<[2, 3]>

emitc.class final @counter {
  emitc.field @count : i32 = 7
}

emitc.func @step(%a: i32, %b: i32) -> i32 {
  %total = "emitc.variable"() <{value = #emitc.opaque<"">}> : () -> !emitc.lvalue<i32>
  for %i = %a to %b step %a : i32 {
    assign %i : i32 to %total : <i32>
  }
  do {
    verbatim "if (x) {{ puts({}); }" args %a : i32
  } while {
    %again = expression %a, %b : (i32, i32) -> i1 {
      %less = cmp lt, %a, %b : (i32, i32) -> i1
      yield %less : i1
    }
    yield %again : i1
  }
  switch %a : i32 case 1 { yield } default { }
  %result = expression %a noinline : (i32) -> i32 {
    %negated = unary_minus %a : (i32) -> i32
    yield %negated : i32
  }
  return %result : i32
}
