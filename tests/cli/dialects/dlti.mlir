// RUN: print %s

module attributes {
  dlti.dl_spec = #dlti.dl_spec<index = 32, #dlti.dl_entry<"dlti.endianness", "big">, !llvm.ptr = dense<32> : vector<4xi64>>,
  dlti.target_system_spec = #dlti.target_system_spec<"host" = #dlti.target_device_spec<"cores" = 8 : i32>>,
  dlti.map = #dlti.map<f16 = "slow">
} {}
