// RUN: print %s | print --lang mlir -
// The valid counterparts of the cases in `dlti-errors.mlir`, and every op with a syntax of its own.

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big", i32 = dense<[32, 64]> : vector<2xi64>>} {
  module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {}
}

module attributes {dlti.target_system_spec = #dlti.target_system_spec<"host" = #dlti.target_device_spec<"cores" = 8>>} {}
