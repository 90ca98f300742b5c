// RUN: check --split-input-file --format short %s

// One case for each further rule.
func.func @f() {
  "builtin.unrealized_conversion_cast"() : () -> ()
  return
}

// -----

module attributes {note} {}

// -----

module attributes {toy.a = #dlti.dl_spec<>, toy.b = #dlti.dl_spec<>} {}
