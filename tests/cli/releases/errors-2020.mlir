// RUN: check --lang mlir-2020 --format short %s
!a = i32
"t.op"() : () -> !t<bare>
"t.op"() {a = #arith<"fastmath<\66ast, wrong>">} : () -> ()
