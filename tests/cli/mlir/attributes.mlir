// RUN: print %s
// RUN: print --elide-constants %s | check
!pair = tuple<i1, !toy.box<3 x f32>>
#shift = affine_map<(i, j)[n] -> (2 + i + n - 2, j * 4 floordiv 2, i - (i floordiv 8) * 8)>
"toy.numbers"() {wide = 340282366920938463463374607431768211455 : i128, unsigned = 255 : ui8, wrapped = 255 : i8,
                 floats = [1.5, 0.1 : f32, 0x7FC00000 : f32, 0.3 : f128, 3.0 : f4E2M1FN, 1.0e9 : f8E4M3FN]} : () -> ()
"toy.constants"() {hex = dense<"0x0100FEFF"> : tensor<2xi16>, splat = dense<[[7, 7], [7, 7]]> : vector<2x2xi8>,
                   complex = dense<[(1.0, -2.0), (0.0, 0.5)]> : tensor<2xcomplex<f32>>, empty = dense<> : tensor<0x3xi1>,
                   strings = dense<["a", "b\n"]> : tensor<2x!toy.text>, array = array<i1: true, false>,
                   sparse = sparse<[[0, 1], [2, 0]], [5, 6]> : tensor<3x2xi32>, blob = dense_resource<bias> : tensor<1xi32>} : () -> ()
"toy.others"() {"not bare" = @a::@"b c", unit, map = #shift, set = affine_set<(i)[n] : (i <= n, i mod 2 == 0)>,
                first = distinct[7]<1 : i8>, second = distinct[3]<>, body = #toy<two words> : i1} : () -> ()
%0:4 = "toy.types"() : () -> (!pair, memref<?x4xf32, strided<[?, 1], offset: 8>, 3>, vector<[4]x2xindex>, tensor<*xbf16>)

{-#
  dialect_resources: { builtin: { unused: "0x01000000FF", bias: "0x040000002a000000" } }
#-}
