// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `quant-errors.mlir`, and every op with a syntax of its own.

func.func @f0(%x: tensor<2x4xf32>, %n: tensor<2x4xi8>) {
  quant.qcast %x : tensor<2x4xf32> to tensor<2x4x!quant.uniform<i8<-100:100>:f32:0, {0.5, 0.25:3}>>
  quant.scast %n : tensor<2x4xi8> to tensor<2x4x!quant.uniform<i8:f32:{0:1, 1:2}, {{1.0, 2.0}, {3.0, 4.0}}>>
  return
}

func.func private @g0(!quant.calibrated<f32<0.5:6.0>>, !quant.any<u4:f32>)
