// Values of the learnt kernel, which ../../learnt-kernel.ts defines. All its terms are summed in one pass over the
// columns, since they share each column's difference.
//
// A record holds only T values, in this order:
// - the row's part of the curves term, ½ Σ curveⱼ |xⱼ|
// - the sums of the smooth, the rough and the Manhattan weights of the categories in which the row has a level
// - each number, minus its centre
// - each category's level, as its offset, or NaN if it has none
import { twoToThe } from './exponential'
import { PANEL, mulAdd, numberAt, setNumber, splat } from './lanes'
import { Numbers, allocate, allocateStruct } from './memory'
import { Space } from './space'

const LOG2_E = 1.4426950408889634
/** The number of sums at the start of a record. This must equal `learntSums` in ../space.ts. */
export const RECORD_SUMS: usize = 4
/** The weights of a number or a category are five T values: smooth, rough, linear, −½ curve and Manhattan. */
export const WEIGHTS_PER_CELL: usize = 5
/** The distance, in bytes, between the matrices of a block that `computeLearntTile` keeps for the gradient. */
export const BLOCK_BYTES: usize = PANEL * PANEL * 4
/** The rough term has a cusp at 0. Below this distance, its slope is capped. */
const CUSP = 1e-4

@unmanaged
export class LearntWeights {
  numbers: usize
  categories: usize
  /** The address of the weights of each number, and then of each category. */
  byCell: usize
  smoothHeight: f64
  roughHeight: f64
  manhattanHeight: f64
}

export function useLearntKernel(space: Space, numbers: usize, categories: usize): void {
  const weights = allocateStruct<LearntWeights>()
  weights.numbers = numbers
  weights.categories = categories
  weights.byCell = allocate((numbers + categories) * WEIGHTS_PER_CELL * space.valueBytes)
  space.learnt = weights
}

/** `byCell` lists the weights in the order of `LearntWeights.byCell`. Records must be written again afterwards. */
export function setLearntWeights(space: Space, byCell: Numbers, heights: Numbers): void {
  const weights = space.learnt
  weights.smoothHeight = heights[0]
  weights.roughHeight = heights[1]
  weights.manhattanHeight = heights[2]
  for (let at: usize = 0; at < (weights.numbers + weights.categories) * WEIGHTS_PER_CELL; at++) {
    if (space.isDouble) setNumber<f64>(weights.byCell, at, byCell[at])
    else setNumber<f32>(weights.byCell, at, byCell[at])
  }
}

/** Writes one row of a matrix as a record, and returns k(x, x). */
export function writeLearntRecord<T>(space: Space, row: Numbers, record: usize): f64 {
  const learnt = space.learnt
  const columns = space.columns
  const weightBytes = WEIGHTS_PER_CELL * sizeof<T>()
  let weights = learnt.byCell
  let curves: f64 = 0
  let linear: f64 = 0
  for (let at: usize = 0; at < learnt.numbers; at++, weights += weightBytes) {
    const cell = row[columns[at]] - space.origin[columns[at]]
    setNumber<T>(record, RECORD_SUMS + at, cell)
    linear += numberAt<T>(weights, 2) * cell * cell
    curves -= numberAt<T>(weights, 3) * abs(cell)
  }
  // These three are summed as `computeLearntTile` sums the matches, so that equal rows have a distance of exactly 0.
  let smooth = splat<T>(0)
  let rough = smooth
  let manhattan = smooth
  for (let at: usize = 0; at < learnt.categories; at++, weights += weightBytes) {
    const first = columns[learnt.numbers + 2 * at]
    const width = columns[learnt.numbers + 2 * at + 1]
    let level = width
    for (let index: usize = 0; index < width; index++) level = select<usize>(index, level, row[first + index] != 0)
    setNumber<T>(record, RECORD_SUMS + learnt.numbers + at, level == width ? NaN : <f64>level)
    if (level == width) continue
    smooth = v128.add<T>(smooth, v128.load_splat<T>(weights))
    rough = v128.add<T>(rough, v128.load_splat<T>(weights + sizeof<T>()))
    manhattan = v128.add<T>(manhattan, v128.load_splat<T>(weights + 4 * sizeof<T>()))
    linear += numberAt<T>(weights, 2)
  }
  setNumber<T>(record, 0, curves)
  v128.store_lane<T>(record + sizeof<T>(), smooth, 0)
  v128.store_lane<T>(record + 2 * sizeof<T>(), rough, 0)
  v128.store_lane<T>(record + 3 * sizeof<T>(), manhattan, 0)
  return learnt.smoothHeight + learnt.roughHeight + learnt.manhattanHeight + linear + 2 * curves
}

/** Turns the weights of the levels that match into the categories' part of a distance, or of its square. */
@inline
function categoryDistance<T>(matches: v128, rowSums: usize, centreSum: v128): v128 {
  return v128.add<T>(v128.sub<T>(v128.load(rowSums), matches), v128.sub<T>(centreSum, matches))
}

/** Stores the kernel values of one vector of rows, given its three distances and its other terms. */
@inline
function storeValues<T>(
  keepsTerms: bool,
  learnt: LearntWeights,
  smoothSquare: v128,
  roughSquare: v128,
  manhattanDistance: v128,
  additive: v128,
  out: usize,
  terms: usize
): void {
  const toPower = splat<T>(-LOG2_E)
  const distance = v128.sqrt<T>(roughSquare)
  const smooth = v128.mul<T>(splat<T>(learnt.smoothHeight), twoToThe<T>(v128.mul<T>(smoothSquare, toPower)))
  const rough = v128.mul<T>(splat<T>(learnt.roughHeight), twoToThe<T>(v128.mul<T>(distance, toPower)))
  const manhattan = v128.mul<T>(splat<T>(learnt.manhattanHeight), twoToThe<T>(v128.mul<T>(manhattanDistance, toPower)))
  v128.store(out, v128.add<T>(v128.add<T>(smooth, rough), v128.add<T>(manhattan, additive)))
  if (!keepsTerms) return
  v128.store(terms, smooth)
  v128.store(terms + BLOCK_BYTES, rough)
  v128.store(terms + 2 * BLOCK_BYTES, v128.div<T>(rough, v128.pmax<T>(distance, splat<T>(CUSP))))
  v128.store(terms + 3 * BLOCK_BYTES, manhattan)
}

/**
 * Computes one register tile: the kernel values of two vectors of rows against a centre.
 *
 * @param keepsTerms Whether to store four more values for each pair at `terms`, a block apart: the smooth term, the
 * rough term, the rough term divided by its distance, and the Manhattan term. It is a constant wherever this is
 * inlined.
 * @param rows The address of the first of the rows, within a panel.
 */
@inline
export function computeLearntTile<T>(
  keepsTerms: bool,
  learnt: LearntWeights,
  rows: usize,
  centre: usize,
  out: usize,
  terms: usize
): void {
  const size = sizeof<T>()
  const cellBytes = PANEL * size
  const weightBytes = WEIGHTS_PER_CELL * size
  const firstLevel = RECORD_SUMS + learnt.numbers
  const levelWeights = learnt.byCell + learnt.numbers * weightBytes
  let smooth0 = splat<T>(0)
  let smooth1 = smooth0
  let rough0 = smooth0
  let rough1 = smooth0
  let manhattan0 = smooth0
  let manhattan1 = smooth0
  let additive0 = v128.add<T>(v128.load(rows), v128.load_splat<T>(centre))
  let additive1 = v128.add<T>(v128.load(rows, 16), v128.load_splat<T>(centre))

  let cells = rows + firstLevel * cellBytes
  let centreCell = centre + firstLevel * size
  const end = levelWeights + learnt.categories * weightBytes
  for (let weights = levelWeights; weights < end; weights += weightBytes, cells += cellBytes, centreCell += size) {
    const level = v128.load_splat<T>(centreCell)
    const match0 = v128.eq<T>(v128.load(cells), level)
    const match1 = v128.eq<T>(v128.load(cells, 16), level)
    let weight = v128.load_splat<T>(weights)
    smooth0 = v128.add<T>(smooth0, v128.and(match0, weight))
    smooth1 = v128.add<T>(smooth1, v128.and(match1, weight))
    weight = v128.load_splat<T>(weights + size)
    rough0 = v128.add<T>(rough0, v128.and(match0, weight))
    rough1 = v128.add<T>(rough1, v128.and(match1, weight))
    weight = v128.load_splat<T>(weights + 2 * size)
    additive0 = v128.add<T>(additive0, v128.and(match0, weight))
    additive1 = v128.add<T>(additive1, v128.and(match1, weight))
    weight = v128.load_splat<T>(weights + 4 * size)
    manhattan0 = v128.add<T>(manhattan0, v128.and(match0, weight))
    manhattan1 = v128.add<T>(manhattan1, v128.and(match1, weight))
  }
  smooth0 = categoryDistance<T>(smooth0, rows + cellBytes, v128.load_splat<T>(centre + size))
  smooth1 = categoryDistance<T>(smooth1, rows + cellBytes + 16, v128.load_splat<T>(centre + size))
  rough0 = categoryDistance<T>(rough0, rows + 2 * cellBytes, v128.load_splat<T>(centre + 2 * size))
  rough1 = categoryDistance<T>(rough1, rows + 2 * cellBytes + 16, v128.load_splat<T>(centre + 2 * size))
  manhattan0 = categoryDistance<T>(manhattan0, rows + 3 * cellBytes, v128.load_splat<T>(centre + 3 * size))
  manhattan1 = categoryDistance<T>(manhattan1, rows + 3 * cellBytes + 16, v128.load_splat<T>(centre + 3 * size))

  cells = rows + RECORD_SUMS * cellBytes
  centreCell = centre + RECORD_SUMS * size
  for (let weights = learnt.byCell; weights < levelWeights; weights += weightBytes, cells += cellBytes) {
    const z = v128.load_splat<T>(centreCell)
    centreCell += size
    const x0 = v128.load(cells)
    const x1 = v128.load(cells, 16)
    let weight = v128.mul<T>(z, v128.load_splat<T>(weights + 2 * size))
    additive0 = mulAdd<T>(x0, weight, additive0)
    additive1 = mulAdd<T>(x1, weight, additive1)
    const distance0 = v128.abs<T>(v128.sub<T>(x0, z))
    const distance1 = v128.abs<T>(v128.sub<T>(x1, z))
    weight = v128.load_splat<T>(weights + 3 * size)
    additive0 = mulAdd<T>(distance0, weight, additive0)
    additive1 = mulAdd<T>(distance1, weight, additive1)
    weight = v128.load_splat<T>(weights + 4 * size)
    manhattan0 = mulAdd<T>(distance0, weight, manhattan0)
    manhattan1 = mulAdd<T>(distance1, weight, manhattan1)
    const square0 = v128.mul<T>(distance0, distance0)
    const square1 = v128.mul<T>(distance1, distance1)
    weight = v128.load_splat<T>(weights)
    smooth0 = mulAdd<T>(square0, weight, smooth0)
    smooth1 = mulAdd<T>(square1, weight, smooth1)
    weight = v128.load_splat<T>(weights + size)
    rough0 = mulAdd<T>(square0, weight, rough0)
    rough1 = mulAdd<T>(square1, weight, rough1)
  }
  storeValues<T>(keepsTerms, learnt, smooth0, rough0, manhattan0, additive0, out, terms)
  storeValues<T>(keepsTerms, learnt, smooth1, rough1, manhattan1, additive1, out + 16, terms + 16)
}

/** Writes the kernel values of a centre against `count` panels. */
export function fillLearntRow<T>(space: Space, panel: usize, count: usize, centre: usize, out: usize): void {
  const learnt = space.learnt
  const stride = PANEL * sizeof<T>()
  for (const end = out + count * stride; out < end; out += stride, panel += space.panelBytes) {
    for (let offset: usize = 0; offset < stride; offset += 32)
      computeLearntTile<T>(false, learnt, panel + offset, centre, out + offset, 0)
  }
}
