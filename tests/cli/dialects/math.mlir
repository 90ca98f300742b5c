// RUN: print %s | print --lang mlir -

func.func @scalars(%x: f32, %n: i32, %v: vector<4xf32>) {
  %sin, %cos = math.sincos %x : f32
  %root = math.sqrt %v fastmath<nnan,ninf> : vector<4xf32>
  %power = math.fpowi %x, %n : f32, i32
  %odd = math.isnan %v : vector<4xf32>
  return
}
