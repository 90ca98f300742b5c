// RUN: check --split-input-file --format short %s

func.func private @f(!xegpu.tensor_desc<6xf32, #xegpu.layout<lane_layout = [4], lane_data = [1]>>)

// -----

func.func private @f() attributes {a.layout = #xegpu.layout<inst_data = [4], sg_data = [2]>}

// -----

func.func @f(%t: !xegpu.tensor_desc<4x8xi8>) {
  %0 = xegpu.load_nd %t : !xegpu.tensor_desc<4x8xi8> -> vector<8x4xi8>
  return
}

// -----

func.func @f(%t: !xegpu.tensor_desc<4x8xi8>) {
  xegpu.prefetch_nd %t <{l3_hint = #xegpu.cache_hint<write_through>}> : !xegpu.tensor_desc<4x8xi8>
  return
}

// -----

func.func @f(%a: vector<4x8xi8>) {
  %0 = xegpu.dpas %a, %a : vector<4x8xi8>, vector<4x8xi8> -> vector<4x8xi32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %o: vector<4xindex>, %k: vector<2xi1>) {
  %0 = xegpu.load %m[%o], %k : memref<8xi8>, vector<4xindex>, vector<2xi1> -> vector<4xi8>
  return
}
