hex(cityHash64(toString(tuple(* EXCEPT row_version))))
