// RUN: print %s
// `none` is a type too, so it could pass as an attribute of LLVM 22.
llvm.func @f() {
  rocdl.sched.barrier none
  llvm.return
}
