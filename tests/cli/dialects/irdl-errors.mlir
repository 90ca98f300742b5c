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
