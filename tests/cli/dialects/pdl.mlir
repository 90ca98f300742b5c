// RUN: print %s | print --lang mlir -

pdl.pattern @swap : benefit(2) {
  %types = types
  %flag = attribute
  %old = operation "toy.old" {"flag" = %flag} -> (%types : !pdl.range<type>)
  %all = results of %old
  %first = results 0 of %old -> !pdl.value
  rewrite %old {
    %none = range : !pdl.range<type>
    %both = range %first, %all : !pdl.value, !pdl.range<value>
    %new = operation "toy.new"(%both : !pdl.range<value>)
    erase %old
  }
}
