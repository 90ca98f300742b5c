// -----// IR Dump After CSE (cse) //----- //
func.func private @dead(%arg0: i32) -> i32 {
  %0 = arith.divsi %arg0, %arg0 : i32
  return %0 : i32
}

