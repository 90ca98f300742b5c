// RUN: check --split-input-file --format short %s

gpu.module @m [#rocdl.target<O = 7>] {}

// -----

gpu.module @m [#rocdl.target<abi = "1">] {}

// -----

func.func private @f() attributes {rocdl.kernel}
