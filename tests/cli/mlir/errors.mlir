// RUN: check --split-input-file --format short %s
"t.op"() {a = 256 : i8} : () -> ()
"t.op"() {a = 1 : f32} : () -> ()
"t.op"() {a = dense<[1, 2, 3]> : tensor<2xi32>} : () -> ()
"t.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()
"t.op"() {a, a} : () -> ()
"t.op"() : () -> vector<0xf32>
"t.op"() : () -> memref<2xf32, strided<[1, 1]>>
%a, %b = "t.op"() : () -> i1
"t.op"(%a) {a = #missing} : (i1) -> ()
// -----
func.func @types(%a: i32) {
  "t.use"(%a) : (i64) -> ()
  cf.br ^exti
^exit:
  return
}
// -----
func.func @dominance(%flag: i1) -> i32 {
  cf.cond_br %flag, ^left, ^join
^left:
  %one = arith.constant 1 : i32
  cf.br ^join
^join:
  return %one : i32
}
// -----
%outside = arith.constant 1 : i32
func.func @isolated() -> i32 {
  return %outside : i32
}
// -----
func.func @unterminated() {
  %one = arith.constant 1 : i32
}
func.func @arguments(%a: i32) {
  cf.br ^next(%a : i32)
^next(%b: f32):
  call @argumnets() : () -> ()
  return
}
func.func private @arguments()
func.func @rules(%a: f32) {
  %b = arith.addi %a, %a : f32
  return
}
// -----
func.func @cut() {
  "t.op"() ({
