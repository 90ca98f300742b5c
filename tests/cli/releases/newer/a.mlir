// A newer definition brings its own syntax and ops, and keeps the built-in rules.
// RUN: check --dialect cf.dialect --format short %s
func.func @f(%c: i1) {
  cf.cond_br likely %c, ^end, ^end
^end:
  cf.halt
}
func.func @g(%c: i1) {
  cf.cond_br %c, ^end(%c : i1), ^end
^end:
  cf.halt
}
