// RUN: print %s | print --lang mlir -

func.func @sizes(%n: i32) -> i1 {
  %back = index.constant -3
  %yes = index.bool.constant true
  %size = index.castu %n : i32 to index
  %less = index.cmp slt(%size, %back)
  return %less : i1
}
