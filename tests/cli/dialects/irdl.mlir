// RUN: print %s | print --lang mlir -

irdl.dialect @paint {
  irdl.type @blank
  irdl.type @color {
    %depth = irdl.any
    irdl.parameters(depth: %depth)
  }
  irdl.operation @mix {
    %byte = irdl.is i8
    %color = irdl.parametric @paint::@color<%byte>
    %recipe = irdl.region(%byte) with size 1
    irdl.operands(base: %color, tints: variadic %color)
    irdl.results(mixed: single %color)
    irdl.attributes {"strength" = %byte}
    irdl.regions(recipe: %recipe)
  }
}
