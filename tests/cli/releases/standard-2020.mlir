// RUN: print %s
!handle = type !acme<"handle<\"x\">">
func @clamp(%in: memref<?xf32, offset: ?, strides: [1]>, %list: tensor<?xi32>, %h: !handle) -> i32 {
  %c0 = constant 0 : index
  %size = dim %list, %c0 : tensor<?xi32>
  %item = load %in[%c0] : memref<?xf32, offset: ?, strides: [1]>
  %root = sqrt %item : f32
  %small = cmpf "olt", %root, %item : f32
  %first = extract_element %list[%c0] : tensor<?xi32>
  cond_br %small, ^done(%first : i32), ^halve
^halve:
  %two = "std.constant"() {value = 2 : i32, note = #acme<"two words">} : () -> i32
  %half = divi_signed %first, %two : i32
  br ^done(%half : i32)
^done(%result: i32):
  return %result : i32
}
