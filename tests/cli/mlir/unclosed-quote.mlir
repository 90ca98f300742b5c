// Each part has one error, though the string hides a brace or inverts the later quotes.
// RUN: check --split-input-file --format short %s
func.func @opens(%a: i32) -> i32 attributes {note = "x} {
  %0 = arith.muli %a, %a : i32
  return %0 : i32
}

// -----

func.func @closes(%a: i32) -> i32 {
  %0 = "some.op"(%a) {
    note = "x} : (i32) -> i32
  return %0 : i32
}

// -----

func.func @inverts(%a: i32) -> i32 {
  %0 = "arith.addi(%a, %a) {note = "x"} : (i32, i32) -> i32
  return %0 : i32
}
