arrayMap(
    pair -> (intDiv(bitAnd(pair.1, 0xFFFFFFFF), 172800), intDiv(bitAnd(pair.2, 0xFFFFFFFF), 172800)),
    arrayFilter(
        (pair, first_place, last_place) -> bitShiftRight(pair.1, 32) = bitShiftRight(pair.2, 32) AND last_place > 0 AND last_place - first_place < /*{among}*/,
        arrayZip(blocked, arrayShiftLeft(blocked, /*{blocked}*/ - 1)), places, arrayShiftLeft(places, /*{blocked}*/ - 1)
    )
)
