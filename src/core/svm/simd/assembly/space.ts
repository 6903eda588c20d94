// How rows are laid out. A record is one row: −½‖x‖², its dense cells, a count of its categories that
// have a level, then one byte for each category's level, then the address of its sparse columns if the
// matrix has any. A panel is 16 records, cell by cell.
import { PANEL, larger, setNumber, wordAt } from './lanes'
import { Bytes, Numbers, Words, create } from './memory'

/** In the order of `kernelKinds`. */
export const enum Kind { Linear, Polynomial, Rbf, Laplace, Sigmoid }

/** A record's code for "no level". Panels store one less, so that two absent levels never match. */
const ABSENT: u8 = 255

@unmanaged
export class Space {
  double: bool
  /** Whether distances are ‖x‖² + ‖z‖² − 2 x·z, which is quicker than differences but cancels digits. */
  expanded: bool
  kind: Kind
  degree: i32
  gamma: f64
  coef0: f64
  /** The numbers in a record, the norm included. */
  dense: usize
  categories: usize
  recordBytes: usize
  /** Where in a record that address is, or 0; and the entries of a typical row there. */
  sparseAt: usize
  sparseEntries: usize
  /** The matrix column of each dense cell, then the first column and the width of each category. */
  columns: Words
  /** By matrix column: the point from which rows are measured. */
  origin: Numbers
  /** If not 0: room for the distances or dot products between all records, and which rows of it are filled. */
  sums: usize
  summed: Bytes

  @inline get isRadial(): bool {
    return this.kind == Kind.Rbf || this.kind == Kind.Laplace
  }

  @inline get valueBytes(): usize {
    return this.double ? 8 : 4
  }

  @inline get panelBytes(): usize {
    return this.recordBytes * PANEL
  }

  /** The rough cost of one kernel value, in single-precision multiply-adds. */
  @inline get valueCost(): usize {
    return (this.dense + this.categories / 2 + 12 + 24 * this.sparseEntries) * this.valueBytes / 4
  }
}

export function createSpace(
  double: bool, kind: Kind, gamma: f64, coef0: f64, degree: i32,
  dense: usize, categories: usize, recordBytes: usize, columns: Words, origin: Numbers,
  sparseAt: usize, sparseEntries: usize
): Space {
  const space = create<Space>()
  space.double = double
  space.kind = kind
  space.gamma = gamma
  space.coef0 = coef0
  space.degree = degree
  space.dense = 1 + dense
  space.categories = categories
  space.recordBytes = recordBytes
  space.columns = columns
  space.origin = origin
  space.sparseAt = sparseAt
  space.sparseEntries = sparseEntries
  return space
}

export function expandDistances(space: Space): void {
  space.expanded = true
}

export function shareSums(space: Space, sums: usize, summed: Bytes): void {
  space.sums = sums
  space.summed = summed
}

/** Returns ‖x‖². */
@inline
function writeRecord<T>(space: Space, row: Numbers, record: usize): f64 {
  const columns = space.columns, origin = space.origin, dense = space.dense - 1
  let squares: f64 = 0
  for (let at: usize = 0; at < dense; at++) {
    const cell = row[columns[at]] - origin[columns[at]]
    setNumber<T>(record, 1 + at, cell)
    squares += cell * cell
  }
  const codes = record + space.dense * sizeof<T>()
  let present: u32 = 0
  for (let at: usize = 0; at < space.categories; at++) {
    const first = columns[dense + 2 * at], width = columns[dense + 2 * at + 1]
    let level: usize = ABSENT
    for (let each: usize = 0; each < width; each++) level = select<usize>(each, level, row[first + each] != 0)
    store<u8>(codes + 1 + at, <u8>level)
    present += <u32>(level != ABSENT)
  }
  if (space.categories) store<u8>(codes, <u8>present)
  setNumber<T>(record, 0, -(squares + present) / 2)
  return squares + present
}

/** Turns rows of a matrix into records from `first` on, and lists their addresses and ‖x‖². Returns the largest. */
export function writeRecords(
  space: Space, cells: usize, width: usize, count: usize, first: usize, addresses: Words, squaredNorms: Numbers
): f64 {
  let largest: f64 = 0
  for (let at: usize = 0; at < count; at++) {
    const row = changetype<Numbers>(cells + at * (width << 3)), record = first + at * space.recordBytes
    addresses[at] = record
    squaredNorms[at] = space.double ? writeRecord<f64>(space, row, record) : writeRecord<f32>(space, row, record)
    largest = larger(largest, squaredNorms[at])
  }
  return largest
}

/** How much a kernel value moves for a relative error in a row of this norm, against rows within `reach`. */
function sensitivity(space: Space, norm: f64, reach: f64): f64 {
  if (space.kind == Kind.Linear) return norm * reach
  if (space.kind == Kind.Laplace) return 0.5 + 0.5 * space.gamma * norm * (space.expanded ? sqrt(<f64>space.dense) : 1)
  if (space.expanded) return 0.5 + space.gamma * norm * norm * sqrt(<f64>space.dense) / 4
  if (space.kind == Kind.Rbf) return 0.5 + 0.5 * sqrt(space.gamma) * norm
  const inner = space.gamma * norm * reach + abs(space.coef0)
  if (space.kind == Kind.Sigmoid) return 2 + inner
  let power: f64 = space.degree
  for (let done = 0; done < space.degree; done++) power *= inner
  return power
}

/** For each row, the typical error of its kernel values in single precision. */
export function roundingErrors(space: Space, squaredNorms: Numbers, count: usize, largest: f64, errors: Numbers): void {
  for (let row: usize = 0; row < count; row++)
    errors[row] = sensitivity(space, sqrt(squaredNorms[row]), sqrt(largest)) / 16777216
}

/** Lays out the records at the listed addresses as panels. The last one fills any spare lanes. */
export function packPanels(space: Space, records: usize, count: usize, panels: usize): void {
  const denseBytes = space.dense * space.valueBytes
  for (let first: usize = 0; first < count; first += PANEL) {
    const panel = panels + first * space.recordBytes, last = count - 1
    for (let lane: usize = 0; lane < PANEL; lane += 4) {
      const a = wordAt(records, min(first + lane, last)), b = wordAt(records, min(first + lane + 1, last))
      const c = wordAt(records, min(first + lane + 2, last)), d = wordAt(records, min(first + lane + 3, last))
      if (space.double) transposeDoubles(a, b, c, d, denseBytes, panel + lane * 8)
      else transposeSingles(a, b, c, d, denseBytes, panel + lane * 4)
      for (let at = denseBytes; space.categories && at <= denseBytes + space.categories; at++)
        store<u32>(panel + at * PANEL + lane, code(a + at) | code(b + at) << 8 | code(c + at) << 16 | code(d + at) << 24)
      for (let each: usize = 0, at = space.sparseAt; at && each < 4; each++)
        store<usize>(panel + at * PANEL + (lane + each) * 4, load<usize>(wordAt(records, min(first + lane + each, last)) + at))
    }
  }
}

@inline
function code(at: usize): u32 {
  return min<u32>(load<u8>(at), ABSENT - 1)
}

@inline
function transposeDoubles(a: usize, b: usize, c: usize, d: usize, bytes: usize, out: usize): void {
  for (let at: usize = 0; at < bytes; at += 8) {
    v128.store(out + at * PANEL, v128.load64_lane(b + at, v128.load64_zero(a + at), 1))
    v128.store(out + at * PANEL, v128.load64_lane(d + at, v128.load64_zero(c + at), 1), 16)
  }
}

@inline
function transposeSingles(a: usize, b: usize, c: usize, d: usize, bytes: usize, out: usize): void {
  for (let at: usize = 0; at < bytes; at += 4) {
    const two = v128.load32_lane(b + at, v128.load32_zero(a + at), 1)
    v128.store(out + at * PANEL, v128.load32_lane(d + at, v128.load32_lane(c + at, two, 2), 3))
  }
}
