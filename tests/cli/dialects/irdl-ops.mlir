// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `irdl-errors.mlir`, and every op with a syntax of its own.

irdl.dialect @toy {
  irdl.attribute @tag
  irdl.operation @mix {
    %any = irdl.base @toy::@tag
    %int = irdl.base "!builtin.integer"
    %body = irdl.region with size 1
    irdl.operands(a: %int, b: variadic %int)
    irdl.results(c: %int)
    irdl.attributes {"tag" = %any}
  }
}
