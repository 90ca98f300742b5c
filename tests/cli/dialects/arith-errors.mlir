// RUN: check --split-input-file --format short %s

// One case for each further rule.
func.func @f(%n: i32) {
  arith.index_cast %n : i32 to i32
  return
}

// -----

func.func @f() {
  arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  "arith.constant"() {value = "a" : i32} : () -> i32
  return
}

// -----

func.func @f() {
  arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}

// -----

func.func @f(%t: tensor<?xf16>) {
  arith.extf %t : tensor<?xf16> to tensor<1xf32>
  return
}

// -----

func.func @f(%n: i32) {
  arith.bitcast %n : i32 to f8E8M0FNU
  return
}

// -----

func.func @f(%p: vector<2xi1>, %v: vector<4xf32>) {
  arith.select %p, %v, %v : vector<2xi1>, vector<4xf32>
  return
}

// -----

func.func @f(%t1: tensor<2xi1>, %t: tensor<?xf16>) {
  "arith.select"(%t1, %t, %t) : (tensor<2xi1>, tensor<?xf16>, tensor<?xf16>) -> tensor<?xf16>
  return
}
