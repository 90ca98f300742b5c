// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `arith-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%p: vector<4xi1>, %v: vector<4xf32>, %t: tensor<?xf16>, %n: i32) {
  arith.constant 1 : i32
  arith.constant dense<1> : vector<[2]xi8>
  arith.select %p, %v, %v : vector<4xi1>, vector<4xf32>
  arith.extf %t : tensor<?xf16> to tensor<?xf32>
  arith.index_cast %n : i32 to index
  arith.bitcast %n : i32 to f32
  return
}
