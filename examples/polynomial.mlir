// Two functions with work that passes can remove.
func.func @square_sum(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  %left = arith.muli %same, %x : i32
  %right = arith.muli %x, %x : i32
  %sum = arith.addi %left, %right : i32
  return %sum : i32
}

func.func @fill(%x: i32, %out: memref<16xi32>) {
  affine.for %i = 0 to 16 {
    %value = func.call @square_sum(%x) : (i32) -> i32
    affine.store %value, %out[%i] : memref<16xi32>
  }
  return
}
