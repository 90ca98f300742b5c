// RUN: print %s
// RUN: print --generic %s
// RUN: check --strict --format short %s
#layout = #acme.blocked<{warps = [4, 1]}>
func.func @f(%tile: tensor<4xf32, #layout>, %n: index) -> f32 {
  %zero = arith.constant 0.0 : f32
  %total = acme.loop %i = 0 to %n carrying(%sum = %zero)
      {unroll = 2} -> f32 {
        %item = acme.get %tile[%i] : tensor<4xf32, #layout>
        %next   = arith.addf %sum, %item : f32
        yield %next
  } else {
    acme.trap
  } loc("kept")
  return %total : f32
}
