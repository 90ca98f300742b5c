// RUN: find func.func split-file.mlir
//--- a.sv
module a; endmodule
//--- a.mlir
func.func private @f()
//--- b.mlir
func.func private @f()
