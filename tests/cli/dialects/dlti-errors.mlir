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
