// -----// IR Dump After SymbolDCE (symbol-dce) //----- //
module {
  module @a {
    func.func @k(%arg0: i32) -> i32 {
      %0 = arith.muli %arg0, %arg0 : i32
      %1 = arith.addi %0, %0 : i32
      return %1 : i32
    }
  }
  module @b {
    func.func @k(%arg0: i32) -> i32 {
      %0 = arith.muli %arg0, %arg0 : i32
      %1 = arith.addi %0, %0 : i32
      return %1 : i32
    }
  }
}


