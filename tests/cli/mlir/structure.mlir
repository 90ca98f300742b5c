// RUN: print %s
// RUN: print --generic %s
// RUN: print --debuginfo %s
func.func @pick(%flag: i1 loc("flag")) -> i32 {
  cf.br ^make
^use:
  "toy.graph"() ({
    %early = "toy.use"(%late) : (i32) -> i32
    %late = "toy.use"(%pair#1) : (i32) -> i32
  }) : () -> ()
  cf.cond_br %flag, ^done(%pair#0 : i32), ^done(%third : i32) loc(#later)
^make:
  %pair:2, %third = "toy.make"() <{kind = 1}> : () -> (i32, i32, i32)
  cf.br ^use
^done(%result: i32):
  return %result : i32 loc(fused["a.py":1:2 to :9, unknown, "a.py":1:2 to :9])
}
#later = loc(callsite("inner" at "outer"("b.py":3:4)))
