// Finds the rows that violate the KKT conditions most (Joachims 1999).
import { Dual } from './dual'
import { numberAt, setNumber, setWord, wordAt } from './lanes'

/** Replaces the least of a heap of (key, row), whose least key comes first. */
@inline
function replaceLeast(keys: usize, rows: usize, size: usize, key: f64, row: usize): void {
  let at: usize = 0
  for (let child: usize = 1; child < size; child = 2 * at + 1) {
    child += <usize>(child + 1 < size) & <usize>(numberAt<f64>(keys, child + 1) < numberAt<f64>(keys, child))
    if (numberAt<f64>(keys, child) >= key) break
    setNumber<f64>(keys, at, numberAt<f64>(keys, child))
    setWord(rows, at, wordAt(rows, child))
    at = child
  }
  setNumber<f64>(keys, at, key)
  setWord(rows, at, row)
}

/**
 * Lists up to `wanted` unmarked rows, and marks them: those with the highest rises above `limit`, or
 * the lowest falls below it. Returns how many. `keys` is room for `wanted` + 1 numbers.
 */
export function worstViolators(
  dual: Dual, rising: bool, limit: f64, wanted: usize, marks: usize, keys: usize, rows: usize
): usize {
  if (!wanted) return 0
  const bases = rising ? dual.riseBase : dual.fallBase
  const scores = dual.scores
  const sign: f64 = rising ? 1 : -1
  let least = sign * limit
  for (let at: usize = 0; at < wanted; at++) setNumber<f64>(keys, at, least)
  for (let row: usize = 0, count = dual.count; row < count; row++) {
    const key = sign * (numberAt<f64>(bases, row) - numberAt<f64>(scores, row))
    if (key > least && !load<u8>(marks + row)) {
      replaceLeast(keys, rows, wanted, key, row)
      least = numberAt<f64>(keys, 0)
    }
  }
  let found: usize = 0
  for (let at: usize = 0; at < wanted; at++) {
    if (numberAt<f64>(keys, at) <= sign * limit) continue
    store<u8>(marks + wordAt(rows, at), 1)
    setWord(rows, found++, wordAt(rows, at))
  }
  return found
}
