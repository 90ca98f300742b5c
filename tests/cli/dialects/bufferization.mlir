// RUN: print %s | print --lang mlir -

func.func @buffers(%t: tensor<?xf32> {bufferization.writable = true}, %n: index, %owned: i1) {
  %copy = bufferization.alloc_tensor() copy(%t) size_hint=%n : tensor<?xf32>
  %m = bufferization.to_buffer %copy read_only : tensor<?xf32> to memref<?xf32>
  %own = memref.alloc(%n) {bufferization.manual_deallocation} : memref<?xf32>
  bufferization.materialize_in_destination %t in writable %own : (tensor<?xf32>, memref<?xf32>) -> ()
  %kept = bufferization.dealloc (%own : memref<?xf32>) if (%owned) retain (%m : memref<?xf32>)
  return
}
