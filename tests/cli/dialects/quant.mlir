// RUN: print --strict %s

func.func private @types(!quant.any<u4>, !quant.any<i8<-100:100>:f16>, !quant.calibrated<f32<-2.5:6.0>>)

func.func @casts(%x: tensor<2x4xf32>) {
  %0 = quant.qcast %x : tensor<2x4xf32> to tensor<2x4x!quant.uniform<u8:f32, 0.5:128>>
  %1 = quant.scast %0 : tensor<2x4x!quant.uniform<u8:f32, 0.5:128>> to tensor<2x4xi8>
  %2 = quant.qcast %x : tensor<2x4xf32> to tensor<2x4x!quant.uniform<i8:f32:0, {0.5, 0.25:-3}>>
  %3 = quant.scast %1 : tensor<2x4xi8> to tensor<2x4x!quant.uniform<i8:f32:{0:1, 1:2}, {{1.0, 2.0:1}, {3.0, 4.0}}>>
  return
}
