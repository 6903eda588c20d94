// The sparse columns of a row: their ‖x‖², the address at which they end, then blocks of four ascending
// indexes and their four values. The last block is filled up with zeros, in the column after the last.
import { PANEL, larger, madd, numberAt, setNumber, wordAt } from './lanes'
import { Numbers, Words, allocate } from './memory'
import { Space } from './space'

const HEAD: usize = 16
const BLOCK: usize = 32

@inline
function turned(lanes: v128): v128 {
  return v128.shuffle<u32>(lanes, lanes, 1, 2, 3, 0)
}

/** Merges two rows a block at a time. Products of single-precision values are exact in double. */
function dot(first: usize, second: usize): f64 {
  const firstEnd = load<usize>(first, 8), secondEnd = load<usize>(second, 8)
  let low = f64x2.splat(0), high = low
  for (let a = first + HEAD, b = second + HEAD; a < firstEnd && b < secondEnd; ) {
    const own = v128.load(a), ownValues = v128.load(a, 16)
    let other = v128.load(b), values = v128.load(b, 16)
    let matched = v128.and(i32x4.eq(own, other), values)
    for (let turn = 1; turn < 4; turn++) {
      other = turned(other)
      values = turned(values)
      matched = v128.or(matched, v128.and(i32x4.eq(own, other), values))
    }
    low = madd<f64>(f64x2.promote_low_f32x4(ownValues), f64x2.promote_low_f32x4(matched), low)
    high = madd<f64>(
      f64x2.promote_low_f32x4(turned(turned(ownValues))), f64x2.promote_low_f32x4(turned(turned(matched))), high
    )
    const lastA = load<u32>(a, 12), lastB = load<u32>(b, 12)
    a += <usize>(lastA <= lastB) * BLOCK
    b += <usize>(lastB <= lastA) * BLOCK
  }
  const sums = f64x2.add(low, high)
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1)
}

/** Lays rows out and lists their addresses. Adds to their ‖x‖², and returns the largest. */
export function packSparse(
  starts: Words, indexes: usize, values: usize, count: usize, columns: usize, addresses: Words, squaredNorms: Numbers
): f64 {
  let row = allocate(count * (HEAD + BLOCK) + (starts[count] - starts[0]) * 8), largest: f64 = 0
  for (let at: usize = 0; at < count; at++) {
    const first = starts[at] - starts[0], length = starts[at + 1] - starts[at], padded = (length + 3) & ~3
    for (let entry: usize = 0; entry < padded; entry++) {
      const place = row + HEAD + (entry >> 2) * BLOCK + (entry & 3) * 4
      store<usize>(place, entry < length ? wordAt(indexes, first + entry) : columns)
      store<f32>(place, entry < length ? load<f32>(values + ((first + entry) << 2)) : 0, 16)
    }
    const end = row + HEAD + padded * 8
    store<usize>(row, end, 8)
    store<f64>(row, dot(row, row))
    addresses[at] = row
    squaredNorms[at] += load<f64>(row)
    largest = larger(largest, squaredNorms[at])
    row = end
  }
  return largest
}

@inline
function pairAt(dense: usize, indexes: usize): v128 {
  return v128.load64_lane(dense + (load<usize>(indexes, 4) << 3), v128.load64_zero(dense + (load<usize>(indexes) << 3)), 1)
}

@inline
function storePair(dense: usize, indexes: usize, pair: v128): void {
  v128.store64_lane(dense + (load<usize>(indexes) << 3), pair, 0)
  v128.store64_lane(dense + (load<usize>(indexes, 4) << 3), pair, 1)
}

/** A row's dot product with f64s, one for each column and one to spare. */
@inline
export function dotWithDense(row: usize, dense: usize): f64 {
  let low = f64x2.splat(0), high = low
  for (let at = row + HEAD, end = load<usize>(row, 8); at < end; at += BLOCK) {
    low = madd<f64>(f64x2.promote_low_f32x4(v128.load64_zero(at, 16)), pairAt(dense, at), low)
    high = madd<f64>(f64x2.promote_low_f32x4(v128.load64_zero(at, 24)), pairAt(dense, at + 8), high)
  }
  const sums = f64x2.add(low, high)
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1)
}

/** dense += factor × row, likewise. */
@inline
export function addToDense(row: usize, factor: f64, dense: usize): void {
  const factors = f64x2.splat(factor)
  for (let at = row + HEAD, end = load<usize>(row, 8); at < end; at += BLOCK) {
    const low = madd<f64>(f64x2.promote_low_f32x4(v128.load64_zero(at, 16)), factors, pairAt(dense, at))
    const high = madd<f64>(f64x2.promote_low_f32x4(v128.load64_zero(at, 24)), factors, pairAt(dense, at + 8))
    storePair(dense, at, low)
    storePair(dense, at + 8, high)
  }
}

/** Adds the sparse columns' part to a centre's distances or dot products. Equal rows are exactly 0 apart. */
export function addSparse<T>(space: Space, panels: usize, count: usize, centre: usize, out: usize): void {
  const own = load<usize>(centre + space.sparseAt)
  for (let at: usize = 0; at < count * PANEL; at++) {
    const other = wordAt(panels + at / PANEL * space.panelBytes + space.sparseAt * PANEL, at % PANEL)
    const product = dot(own, other)
    const part = space.isRadial ? larger(0, load<f64>(own) + load<f64>(other) - 2 * product) : product
    setNumber<T>(out, at, numberAt<T>(out, at) + part)
  }
}
