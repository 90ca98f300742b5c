// RUN: check --split-input-file --format short %s

func.func private @f() attributes {rocdl.kernel}

// -----

// One case for each further rule.
func.func private @f() attributes {rocdl.kernel}
