// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `amx-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%a: !amx.tile<16x32xbf16>, %b: !amx.tile<16x32xbf16>, %c: !amx.tile<16x16xf32>, %m: memref<?x?xbf16>, %i: index) {
  amx.tile_mulf %a, %b, %c : !amx.tile<16x32xbf16>, !amx.tile<16x32xbf16>, !amx.tile<16x16xf32>
  amx.tile_load %m[%i, %i] : memref<?x?xbf16> into !amx.tile<16x32xbf16>
  return
}
