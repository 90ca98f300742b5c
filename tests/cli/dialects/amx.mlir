// RUN: print %s | print --lang mlir -

func.func @clear(%buffer: memref<?x?xbf16>, %i: index) {
  %zero = amx.tile_zero : !amx.tile<8x32xbf16>
  amx.tile_store %buffer[%i, %i], %zero : memref<?x?xbf16>, !amx.tile<8x32xbf16>
  return
}
