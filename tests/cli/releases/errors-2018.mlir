// RUN: check --split-input-file --format short %s
extfunc @f(index)
cfgfunc @g(f32) {
entry(%a: f32):
  %b = adf %a, %a : f32
  %c = addf %b, %b : f32
  "op"() {value = 1} : () -> ()
  br nowhere
}
// -----
// Valid then, but not today.
extfunc @layout(memref<4xf32, (i, j) -> (i)>)
mlfunc @integers(%a: i32) {
  %b = addf %a, %a : i32
  %c = "constant"() {value: "text"} : () -> i32
  return
}
