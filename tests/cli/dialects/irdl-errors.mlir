// RUN: check --format short --split-input-file %s

irdl.dialect @Paint

// -----

irdl.dialect @paint {
  irdl.operation @mix {
    %0 = irdl.any
    irdl.operands(color: %0)
    irdl.results(color: %0)
  }
}

// -----

irdl.dialect @paint {
  irdl.type @color {
    %0 = irdl.base @paint::@shade
  }
}

// -----

// One case for each further rule.
irdl.dialect @"2d" {}

// -----

"irdl.dialect"() <{sym_name = "toy"}> ({
  "irdl.attribute"() <{sym_name = "tag"}> ({
  ^bb0:
  }) : () -> ()
  "irdl.operation"() <{sym_name = "mix"}> ({
    %0 = "irdl.base"() <{base_ref = @toy::@tag}> : () -> !irdl.attribute
    %1 = "irdl.base"() <{base_name = "!builtin.integer"}> : () -> !irdl.attribute
    %2 = "irdl.region"() <{numberOfBlocks = 1 : i32}> : () -> !irdl.region
    "irdl.operands"(%1) <{names = ["a", "b"], variadicity = #irdl<variadicity_array[ single, variadic]>}> : (!irdl.attribute) -> ()
    "irdl.results"(%1) <{names = ["c"], variadicity = #irdl<variadicity_array[ single]>}> : (!irdl.attribute) -> ()
    "irdl.attributes"(%0) <{attributeValueNames = ["tag"]}> : (!irdl.attribute) -> ()
  }) : () -> ()
}) : () -> ()

// -----

"irdl.dialect"() <{sym_name = "toy"}> ({
  "irdl.attribute"() <{sym_name = "tag"}> ({
  ^bb0:
  }) : () -> ()
  "irdl.operation"() <{sym_name = "mix"}> ({
    %0 = "irdl.base"() <{base_ref = @toy::@tag}> : () -> !irdl.attribute
    %1 = "irdl.base"() <{base_name = "!builtin.integer"}> : () -> !irdl.attribute
    %2 = "irdl.region"() <{numberOfBlocks = 1 : i32}> : () -> !irdl.region
    "irdl.operands"(%1, %1) <{names = ["a", "b"], variadicity = #irdl<variadicity_array[ single, variadic]>}> : (!irdl.attribute, !irdl.attribute) -> ()
    "irdl.results"(%1) <{names = ["c"], variadicity = #irdl<variadicity_array[ single]>}> : (!irdl.attribute) -> ()
    "irdl.attributes"() <{attributeValueNames = ["tag"]}> : () -> ()
  }) : () -> ()
}) : () -> ()

// -----

irdl.dialect @toy {
  irdl.attribute @tag
  irdl.operation @f {
    %any = irdl.base @toy::@tag
    %int = irdl.base "!builtin.integer"
    %body = irdl.region with size -1
    irdl.operands(a: %int, b: variadic %int)
    irdl.results(c: %int)
    irdl.attributes {"tag" = %any}
  }
}

// -----

"irdl.dialect"() <{sym_name = "toy"}> ({
  "irdl.attribute"() <{sym_name = "tag"}> ({
  ^bb0:
  }) : () -> ()
  "irdl.operation"() <{sym_name = "mix"}> ({
    %0 = "irdl.base"() <{base_ref = @toy::@tag}> : () -> !irdl.attribute
    %1 = "irdl.base"() : () -> !irdl.attribute
    %2 = "irdl.region"() <{numberOfBlocks = 1 : i32}> : () -> !irdl.region
    "irdl.operands"(%1, %1) <{names = ["a", "b"], variadicity = #irdl<variadicity_array[ single, variadic]>}> : (!irdl.attribute, !irdl.attribute) -> ()
    "irdl.results"(%1) <{names = ["c"], variadicity = #irdl<variadicity_array[ single]>}> : (!irdl.attribute) -> ()
    "irdl.attributes"(%0) <{attributeValueNames = ["tag"]}> : (!irdl.attribute) -> ()
  }) : () -> ()
}) : () -> ()

// -----

irdl.dialect @toy {
  irdl.attribute @tag
  irdl.operation @mix {
    %any = irdl.base @toy::@tag
    %int = irdl.base "builtin.integer"
    %body = irdl.region with size 1
    irdl.operands(a: %int, b: variadic %int)
    irdl.results(c: %int)
    irdl.attributes {"tag" = %any}
  }
}

// -----

irdl.dialect @toy {
  irdl.attribute @tag
  irdl.operation @mix {
    %any = irdl.base @toy::@tag
    %int = irdl.base "!builtin.integer"
    %body = irdl.region with size 1
    irdl.operands(a: %int, b: variadic %int)
    irdl.results(c: %int, c: %int)
    irdl.attributes {"tag" = %any}
  }
}

// -----

irdl.dialect @toy {
  irdl.attribute @tag
  irdl.operation @mix {
    %any = irdl.base @toy::@tag
    %int = irdl.base "!builtin.integer"
    %body = irdl.region with size 1
    irdl.operands(a: %int, b: variadic %int)
    irdl.results(c: %int)
    irdl.results {"tag" = %any}
  }
}
