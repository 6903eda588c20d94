// How rows are laid out for a kernel. A record is one row, and holds in this order:
// - −½‖x‖², and then its dense cells, each a T
// - a byte that counts its categories that have a level, and then a byte for each category's level
// - a bit for each dense cell that is not 0, if the space skips zeros
// - the address of its sparse columns, if the matrix has any: see sparse.ts
//
// The learnt kernel has a layout of its own: see learnt-kernel.ts.
//
// A panel is 16 records, interleaved cell by cell, so that one load gets the same cell of several rows.
import { PANEL, fastMax, numberAt, setNumber, wordAt } from './lanes'
import { LearntWeights, writeLearntRecord } from './learnt-kernel'
import { Bytes, Numbers, Words, allocateStruct } from './memory'

/** The kinds are in the order of `kernelKinds`. */
export const enum Kind {
  Linear,
  Polynomial,
  Rbf,
  Laplace,
  Sigmoid,
  Learnt
}

/** A record's code for "no level". Panels store one less, so that two absent levels never match. */
const ABSENT: u8 = 255
/** Single precision rounds to one part in 2²⁴. */
const SINGLE_PRECISION = 16777216

/** A kernel at one precision, and the layout of the records that it reads. */
@unmanaged
export class Space {
  isDouble: bool
  /** If true, distances are computed as ‖x‖² + ‖z‖² − 2 x·z, which is faster than differences but less precise. */
  expanded: bool
  kind: Kind
  degree: i32
  gamma: f64
  coef0: f64
  /** The number of T values in a record, including the norm. */
  dense: usize
  categories: usize
  recordBytes: usize
  /** The offset within a record of the bits that mark its non-zero cells, or 0 if there are none. */
  nonZeroOffset: usize
  /** The offset within a record of the address of its sparse columns, or 0 if there are none. */
  sparseOffset: usize
  /** The mean number of sparse entries in a row. */
  sparseEntries: usize
  /** The matrix column of each dense cell, and then the first column and the width of each category. */
  columns: Words
  /** The point that is subtracted from every row. It has an entry for each matrix column. */
  origin: Numbers
  /**
   * The address of the sums between all pairs of records, shared by several γ, or 0 if there are none: see
   * shared-sums.ts.
   */
  sums: usize
  /** 1 for each record whose row of `sums` has been computed. */
  hasSums: Bytes
  /** Set for the learnt kernel only. */
  learnt: LearntWeights

  @inline get isRadial(): bool {
    return this.kind == Kind.Rbf || this.kind == Kind.Laplace
  }

  @inline get valueBytes(): usize {
    return this.isDouble ? 8 : 4
  }

  @inline get panelBytes(): usize {
    return this.recordBytes * PANEL
  }

  /** Returns the rough cost of one kernel value, in single-precision multiply-adds. */
  @inline get valueCost(): usize {
    if (this.kind == Kind.Learnt) return ((6 * this.dense + 36) * this.valueBytes) / 4
    return ((this.dense + this.categories / 2 + 12 + 24 * this.sparseEntries) * this.valueBytes) / 4
  }
}

export function createSpace(
  isDouble: bool,
  kind: Kind,
  gamma: f64,
  coef0: f64,
  degree: i32,
  dense: usize,
  categories: usize,
  recordBytes: usize,
  columns: Words,
  origin: Numbers,
  sparseOffset: usize,
  sparseEntries: usize
): Space {
  const space = allocateStruct<Space>()
  space.isDouble = isDouble
  space.kind = kind
  space.gamma = gamma
  space.coef0 = coef0
  space.degree = degree
  space.dense = 1 + dense
  space.categories = categories
  space.recordBytes = recordBytes
  space.columns = columns
  space.origin = origin
  space.sparseOffset = sparseOffset
  space.sparseEntries = sparseEntries
  return space
}

export function expandDistances(space: Space): void {
  space.expanded = true
}

export function skipZeros(space: Space, nonZeroOffset: usize): void {
  space.nonZeroOffset = nonZeroOffset
}

export function useSharedSums(space: Space, sums: usize, hasSums: Bytes): void {
  space.sums = sums
  space.hasSums = hasSums
}

/** Writes a bit for each of a record's `count` dense cells, in words of 32. */
function markNonZeros<T>(record: usize, count: usize, words: usize): void {
  for (let first: usize = 0; first < count; first += 32) {
    let bits: u32 = 0
    for (let at = first; at < min(first + 32, count); at++)
      bits |= (<u32>(numberAt<T>(record, 1 + at) != 0)) << (<u32>(at - first))
    store<u32>(words + first / 8, bits)
  }
}

/** Writes one row of a matrix as a record, and returns its ‖x‖². Under the learnt kernel, k(x, x) stands for ‖x‖². */
@inline
function writeRecord<T>(space: Space, row: Numbers, record: usize): f64 {
  if (space.kind == Kind.Learnt) return writeLearntRecord<T>(space, row, record)
  const columns = space.columns
  const origin = space.origin
  const dense = space.dense - 1
  let squares: f64 = 0
  for (let at: usize = 0; at < dense; at++) {
    const cell = row[columns[at]] - origin[columns[at]]
    setNumber<T>(record, 1 + at, cell)
    squares += cell * cell
  }
  if (space.nonZeroOffset) markNonZeros<T>(record, dense, record + space.nonZeroOffset)
  const codes = record + space.dense * sizeof<T>()
  let present: u32 = 0
  for (let at: usize = 0; at < space.categories; at++) {
    const first = columns[dense + 2 * at]
    const width = columns[dense + 2 * at + 1]
    let level: usize = ABSENT
    // Which level a row has cannot be predicted, so `select` finds it without a branch.
    for (let index: usize = 0; index < width; index++) level = select<usize>(index, level, row[first + index] != 0)
    store<u8>(codes + 1 + at, <u8>level)
    present += <u32>(level != ABSENT)
  }
  if (space.categories) store<u8>(codes, <u8>present)
  setNumber<T>(record, 0, -(squares + present) / 2)
  return squares + present
}

/**
 * Turns `count` rows of a matrix into records, and lists their addresses and ‖x‖². Returns the largest ‖x‖².
 *
 * @param cells The address of the rows, each of which is `width` f64s.
 * @param first The address of the first record.
 */
export function writeRecords(
  space: Space,
  cells: usize,
  width: usize,
  count: usize,
  first: usize,
  addresses: Words,
  squaredNorms: Numbers
): f64 {
  let largest: f64 = 0
  for (let at: usize = 0; at < count; at++) {
    const row = changetype<Numbers>(cells + at * (width << 3))
    const record = first + at * space.recordBytes
    addresses[at] = record
    squaredNorms[at] = space.isDouble ? writeRecord<f64>(space, row, record) : writeRecord<f32>(space, row, record)
    largest = fastMax(largest, squaredNorms[at])
  }
  return largest
}

/** Estimates how far a kernel value moves for each unit of relative error in a row of this norm. */
function kernelSensitivity(space: Space, norm: f64, largestNorm: f64): f64 {
  if (space.kind == Kind.Linear || space.kind == Kind.Learnt) return norm * largestNorm
  if (space.kind == Kind.Laplace) return 0.5 + 0.5 * space.gamma * norm * (space.expanded ? sqrt(<f64>space.dense) : 1)
  if (space.expanded) return 0.5 + (space.gamma * norm * norm * sqrt(<f64>space.dense)) / 4
  if (space.kind == Kind.Rbf) return 0.5 + 0.5 * sqrt(space.gamma) * norm
  const inner = space.gamma * norm * largestNorm + abs(space.coef0)
  if (space.kind == Kind.Sigmoid) return 2 + inner
  let power: f64 = space.degree
  for (let done = 0; done < space.degree; done++) power *= inner
  return power
}

/**
 * Estimates, for each row, the typical error of its kernel values in single precision. `largest` is the largest ‖x‖².
 */
export function estimateErrors(space: Space, squaredNorms: Numbers, count: usize, largest: f64, errors: Numbers): void {
  for (let row: usize = 0; row < count; row++)
    errors[row] = kernelSensitivity(space, sqrt(squaredNorms[row]), sqrt(largest)) / SINGLE_PRECISION
}

/** Lays out `count` records, whose addresses `records` lists, as panels. The last record fills any spare lanes. */
export function packPanels(space: Space, records: usize, count: usize, panels: usize): void {
  const denseBytes = space.dense * space.valueBytes
  for (let first: usize = 0; first < count; first += PANEL) {
    const panel = panels + first * space.recordBytes
    const last = count - 1
    for (let lane: usize = 0; lane < PANEL; lane += 4) {
      const a = wordAt(records, min(first + lane, last))
      const b = wordAt(records, min(first + lane + 1, last))
      const c = wordAt(records, min(first + lane + 2, last))
      const d = wordAt(records, min(first + lane + 3, last))
      if (space.isDouble) transposeDoubles(a, b, c, d, denseBytes, panel + lane * 8)
      else transposeSingles(a, b, c, d, denseBytes, panel + lane * 4)
      if (space.categories) {
        // Each byte of the four records, from the count of levels on, goes into one word.
        for (let offset = denseBytes; offset <= denseBytes + space.categories; offset++) {
          const low = panelCode(a + offset) | (panelCode(b + offset) << 8)
          const codes = low | (panelCode(c + offset) << 16) | (panelCode(d + offset) << 24)
          store<u32>(panel + offset * PANEL + lane, codes)
        }
      }
      const sparseOffset = space.sparseOffset
      if (!sparseOffset) continue
      for (let index: usize = 0; index < 4; index++) {
        const record = wordAt(records, min(first + lane + index, last))
        store<usize>(panel + sparseOffset * PANEL + (lane + index) * 4, load<usize>(record + sparseOffset))
      }
    }
  }
}

@inline
function panelCode(address: usize): u32 {
  return min<u32>(load<u8>(address), ABSENT - 1)
}

/** Interleaves the first `bytes` of four records into four lanes of a panel. */
@inline
function transposeDoubles(a: usize, b: usize, c: usize, d: usize, bytes: usize, out: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 8) {
    v128.store(out + offset * PANEL, v128.load64_lane(b + offset, v128.load64_zero(a + offset), 1))
    v128.store(out + offset * PANEL, v128.load64_lane(d + offset, v128.load64_zero(c + offset), 1), 16)
  }
}

@inline
function transposeSingles(a: usize, b: usize, c: usize, d: usize, bytes: usize, out: usize): void {
  for (let offset: usize = 0; offset < bytes; offset += 4) {
    const two = v128.load32_lane(b + offset, v128.load32_zero(a + offset), 1)
    v128.store(out + offset * PANEL, v128.load32_lane(d + offset, v128.load32_lane(c + offset, two, 2), 3))
  }
}
