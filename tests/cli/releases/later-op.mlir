// RUN: check --llvm 15 --format short %s
%t = tensor.empty() : tensor<2xf32>
