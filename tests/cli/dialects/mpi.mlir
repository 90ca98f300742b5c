// RUN: print %s | print --lang mlir -

func.func @greet(%message: memref<8xi8>, %tag: i32) {
  %world = mpi.comm_world : !mpi.comm
  %status, %me = mpi.comm_rank(%world) : !mpi.retval, i32
  %count = mpi.comm_size(%world) : i32
  mpi.send(%message, %tag, %count, %world) : memref<8xi8>, i32, i32
  %fine = mpi.retval_check %status = <MPI_SUCCESS> : i1
  return
}
