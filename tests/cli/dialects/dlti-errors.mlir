// RUN: check --split-input-file --format short %s

module attributes {dlti.map = #dlti.map<f16 = 1, f16 = 2>} {}

// -----

module attributes {dlti.map = 3} {}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "middle">} {}

// -----

module attributes {dlti.dl_spec = #dlti.dl_spec<i16 = dense<[32, 16]> : vector<2xi64>>} {}

// -----

module attributes {dlti.target_system_spec = #dlti.target_system_spec<"host" = 1>} {}

// -----

// One case for each further rule.
module attributes {dlti.endianness = #dlti.dl_spec<"dlti.endianness" = "big", i32 = dense<[32, 64]> : vector<2xi64>>} {
  module attributes {dlti.dl_spec = #dlti.dl_spec<"dlti.endianness" = "big">} {}
}

// -----

module attributes {dlti.target_system_spec = #dlti.target_system_spec<"host" = #dlti.target_device_spec<>>} {}

// -----

module attributes {dlti.target_system_spec = #dlti.target_system_spec<"host" = #dlti.target_device_spec<"" = 8>>} {}

// -----

module attributes {dlti.target_system_spec = #dlti.target_system_spec<"host" = #dlti.target_device_spec<i32 = 8>>} {}
