// RUN: print --generic %s

func.func @hidden(%image: memref<1x9x2xi8>, %filter: memref<3x2x5xi8>, %out: memref<1x4x5xi32>) {
  linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>}
      ins(%image, %filter : memref<1x9x2xi8>, memref<3x2x5xi8>) outs(%out : memref<1x4x5xi32>)
  linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%out : memref<1x4x5xi32>) outs(%out : memref<1x4x5xi32>)
  return
}
