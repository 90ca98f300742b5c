%0 = my.op : !my.type // #not.code
