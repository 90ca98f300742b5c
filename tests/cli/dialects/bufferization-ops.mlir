// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `bufferization-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%n: index, %t: tensor<?xf32>) {
  bufferization.alloc_tensor(%n) : tensor<?xf32>
  bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  return
}

func.func @f1(%t: tensor<?xf32>, %u: tensor<?xf32>, %m: memref<?xf32>, %go: i1, %n: index) {
  bufferization.materialize_in_destination %t in %u : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  bufferization.dealloc (%m : memref<?xf32>) if (%go) retain (%m : memref<?xf32>)
  bufferization.to_tensor %m : memref<?xf32> to tensor<?xf32>
  memref.alloc(%n) {bufferization.manual_deallocation} : memref<?xf32>
  return
}

func.func @g0(%t: tensor<4xf32> {bufferization.writable = true, bufferization.access = "read"}) {
  return
}
