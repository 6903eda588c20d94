// How the sparse columns of a row are laid out. A header holds their ‖x‖² and, at byte 8, the address at which
// they end. Blocks follow, each with four ascending indexes and then their four f32 values. The last block is
// padded with zeros, whose index is one past the last column.
import { PANEL, fastMax, mulAdd, numberAt, setNumber, wordAt } from './lanes'
import { Numbers, Words, allocate } from './memory'
import { Space } from './space'

const HEADER_BYTES: usize = 16
const BLOCK_BYTES: usize = 32

@inline
function rotated(lanes: v128): v128 {
  return v128.shuffle<u32>(lanes, lanes, 1, 2, 3, 0)
}

/**
 * Returns the dot product of two rows, by merging them a block at a time. Rotating one block three times
 * compares each of its indexes with each index of the other block. Products of single-precision values are
 * exact in double.
 */
function dot(first: usize, second: usize): f64 {
  const firstEnd = load<usize>(first, 8)
  const secondEnd = load<usize>(second, 8)
  let low = f64x2.splat(0)
  let high = low
  for (let a = first + HEADER_BYTES, b = second + HEADER_BYTES; a < firstEnd && b < secondEnd;) {
    const firstIndexes = v128.load(a)
    const firstValues = v128.load(a, 16)
    let secondIndexes = v128.load(b)
    let secondValues = v128.load(b, 16)
    let matched = v128.and(i32x4.eq(firstIndexes, secondIndexes), secondValues)
    for (let turn = 1; turn < 4; turn++) {
      secondIndexes = rotated(secondIndexes)
      secondValues = rotated(secondValues)
      matched = v128.or(matched, v128.and(i32x4.eq(firstIndexes, secondIndexes), secondValues))
    }
    low = mulAdd<f64>(f64x2.promote_low_f32x4(firstValues), f64x2.promote_low_f32x4(matched), low)
    high = mulAdd<f64>(
      f64x2.promote_low_f32x4(rotated(rotated(firstValues))),
      f64x2.promote_low_f32x4(rotated(rotated(matched))),
      high
    )
    const lastA = load<u32>(a, 12)
    const lastB = load<u32>(b, 12)
    // The row whose block ends sooner moves on. A branch here would be mispredicted half of the time.
    a += <usize>(lastA <= lastB) * BLOCK_BYTES
    b += <usize>(lastB <= lastA) * BLOCK_BYTES
  }
  const sums = f64x2.add(low, high)
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1)
}

/** Lays out `count` rows of `SparseColumns`, and lists their addresses. Adds to their ‖x‖², and returns the largest. */
export function packSparse(
  starts: Words,
  indexes: usize,
  values: usize,
  count: usize,
  columns: usize,
  addresses: Words,
  squaredNorms: Numbers
): f64 {
  let row = allocate(count * (HEADER_BYTES + BLOCK_BYTES) + (starts[count] - starts[0]) * 8)
  let largest: f64 = 0
  for (let at: usize = 0; at < count; at++) {
    const first = starts[at] - starts[0]
    const length = starts[at + 1] - starts[at]
    const padded = (length + 3) & ~3
    for (let entry: usize = 0; entry < padded; entry++) {
      const address = row + HEADER_BYTES + (entry >> 2) * BLOCK_BYTES + (entry & 3) * 4
      store<usize>(address, entry < length ? wordAt(indexes, first + entry) : columns)
      store<f32>(address, entry < length ? load<f32>(values + ((first + entry) << 2)) : 0, 16)
    }
    const end = row + HEADER_BYTES + padded * 8
    store<usize>(row, end, 8)
    store<f64>(row, dot(row, row))
    addresses[at] = row
    squaredNorms[at] += load<f64>(row)
    largest = fastMax(largest, squaredNorms[at])
    row = end
  }
  return largest
}

/** Loads the two entries of a dense vector whose indexes lie at the address `indexes`. */
@inline
function pairAt(dense: usize, indexes: usize): v128 {
  return v128.load64_lane(
    dense + (load<usize>(indexes, 4) << 3),
    v128.load64_zero(dense + (load<usize>(indexes) << 3)),
    1
  )
}

@inline
function storePair(dense: usize, indexes: usize, pair: v128): void {
  v128.store64_lane(dense + (load<usize>(indexes) << 3), pair, 0)
  v128.store64_lane(dense + (load<usize>(indexes, 4) << 3), pair, 1)
}

/** Returns a row's dot product with a dense vector, which has an f64 for each column and one more for the padding. */
@inline
export function dotWithDense(row: usize, dense: usize): f64 {
  let low = f64x2.splat(0)
  let high = low
  for (let block = row + HEADER_BYTES, end = load<usize>(row, 8); block < end; block += BLOCK_BYTES) {
    low = mulAdd<f64>(f64x2.promote_low_f32x4(v128.load64_zero(block, 16)), pairAt(dense, block), low)
    high = mulAdd<f64>(f64x2.promote_low_f32x4(v128.load64_zero(block, 24)), pairAt(dense, block + 8), high)
  }
  const sums = f64x2.add(low, high)
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1)
}

/** Adds factor × row to such a dense vector. */
@inline
export function addToDense(row: usize, factor: f64, dense: usize): void {
  const factors = f64x2.splat(factor)
  for (let block = row + HEADER_BYTES, end = load<usize>(row, 8); block < end; block += BLOCK_BYTES) {
    const low = mulAdd<f64>(f64x2.promote_low_f32x4(v128.load64_zero(block, 16)), factors, pairAt(dense, block))
    const high = mulAdd<f64>(f64x2.promote_low_f32x4(v128.load64_zero(block, 24)), factors, pairAt(dense, block + 8))
    storePair(dense, block, low)
    storePair(dense, block + 8, high)
  }
}

/** Adds the sparse columns' part to a centre's distances or dot products. Equal rows are at a distance of exactly 0. */
export function addSparse<T>(space: Space, panels: usize, count: usize, centre: usize, out: usize): void {
  const centreRow = load<usize>(centre + space.sparseOffset)
  for (let at: usize = 0; at < count * PANEL; at++) {
    const row = wordAt(panels + (at / PANEL) * space.panelBytes + space.sparseOffset * PANEL, at % PANEL)
    const product = dot(centreRow, row)
    const part = space.isRadial ? fastMax(0, load<f64>(centreRow) + load<f64>(row) - 2 * product) : product
    setNumber<T>(out, at, numberAt<T>(out, at) + part)
  }
}
