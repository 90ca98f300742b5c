// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `rocdl-errors.mlir`, and every op with a syntax of its own.

gpu.module @m [#rocdl.target<O = 3, abi = "600", link = ["a.bc"]>] {
  llvm.func @g0() attributes {rocdl.kernel}
}
