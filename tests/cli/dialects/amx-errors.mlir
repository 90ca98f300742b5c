// RUN: check --split-input-file --format short %s

// One case for each further rule.
func.func @f(%r: memref<?xbf16>, %i: index) {
  amx.tile_load %r[%i] : memref<?xbf16> into !amx.tile<16x32xbf16>
  return
}

// -----

func.func @f(%a: !amx.tile<16xbf16>, %b: !amx.tile<16xbf16>, %c: !amx.tile<16x16xf32>) {
  amx.tile_mulf %a, %b, %c : !amx.tile<16xbf16>, !amx.tile<16xbf16>, !amx.tile<16x16xf32>
  return
}

// -----

func.func @f(%m: memref<?x?xbf16>, %i: index) {
  amx.tile_load %m[%i, %i] : memref<?x?xbf16> into !amx.tile<16x32xf32>
  return
}

// -----

func.func @f(%a: !amx.tile<7x32xbf16>, %b: !amx.tile<7x32xbf16>, %c: !amx.tile<16x16xf32>) {
  amx.tile_mulf %a, %b, %c : !amx.tile<7x32xbf16>, !amx.tile<7x32xbf16>, !amx.tile<16x16xf32>
  return
}

// -----

func.func @f(%a: !amx.tile<16x32xbf16>, %b: !amx.tile<16x32xf16>, %c: !amx.tile<16x16xf32>) {
  amx.tile_mulf %a, %b, %c : !amx.tile<16x32xbf16>, !amx.tile<16x32xf16>, !amx.tile<16x16xf32>
  return
}
