// RUN: check --format short %s
%0 = arith.addi %q, %q : i32
```
module {}
```
