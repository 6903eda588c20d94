// The passes over all rows of a fit on a basis: see solvers/basis-solver.ts. Kernel values are kept for only
// one block of rows.
import { addGramRows, solveLowerFour } from './dense'
import { addKernelRows, fillKernelRows, weightedSum } from './kernel'
import { PANEL, fastMax } from './lanes'
import { List, Numbers, Words, allocate, allocateStruct, allocateList } from './memory'
import { Loop, runInParallel } from './parallel-loop'
import { Space } from './space'

/**
 * The number of pieces in a batch. Each has its own slot for its sums, so the order of addition does not
 * depend on the number of threads.
 */
const SLOTS: usize = 12
const BLOCK_ROWS: usize = 64
/** The target cost of a piece, in multiply-adds. */
const PIECE_COST = 4e7
/** The number of matrix rows in one piece of `addGramInParallel`. */
const BAND_ROWS: usize = 16

@unmanaged
class Slot {
  /** The addresses of each basis row's kernel values against the current block. */
  kernelRows: Words
  /** The block's αᵢ = 2 Cᵢ ξᵢ, each with the sign of its residual. */
  multipliers: Numbers
  /** Σ αᵢ k(zⱼ, xᵢ) for each basis row j, then Σ αᵢ, and then the loss. */
  sums: Numbers
}

/** The state of a pass over `count` rows, packed as `panels`, against the `size` records that `basis` lists. */
@unmanaged
export class Pass {
  space: Space
  panels: usize
  count: usize
  basis: Words
  size: usize
  /** β, and then the bias. */
  point: Numbers
  epsilon: f64
  targets: Numbers
  lower: Numbers
  upper: Numbers
  /** The list is padded with one extra block. */
  scores: Numbers
  slots: List<Slot>
  pieceRows: usize
  /** The current batch starts at this row. */
  first: usize
}

export function createBasisPass(
  space: Space,
  panels: usize,
  count: usize,
  basis: Words,
  size: usize,
  point: Numbers,
  epsilon: f64,
  targets: Numbers,
  lower: Numbers,
  upper: Numbers,
  scores: Numbers
): Pass {
  const pass = allocateStruct<Pass>()
  pass.space = space
  pass.panels = panels
  pass.count = count
  pass.basis = basis
  pass.size = size
  pass.point = point
  pass.epsilon = epsilon
  pass.targets = targets
  pass.lower = lower
  pass.upper = upper
  pass.scores = scores
  pass.pieceRows = BLOCK_ROWS * <usize>ceil(PIECE_COST / (<f64>(BLOCK_ROWS * size) * <f64>(space.valueCost + 8)))
  pass.slots = allocateList<Slot>(SLOTS)
  const rowBytes = BLOCK_ROWS * space.valueBytes
  for (let at: usize = 0; at < SLOTS && at * pass.pieceRows < count; at++) {
    const slot = allocateStruct<Slot>()
    const values = allocate(size * rowBytes)
    slot.kernelRows = allocateList<usize>(size)
    for (let row: usize = 0; row < size; row++) slot.kernelRows[row] = values + row * rowBytes
    slot.multipliers = allocateList<f64>(BLOCK_ROWS)
    slot.sums = allocateList<f64>(size + 2)
    pass.slots[at] = slot
  }
  return pass
}

/** Scores the block of rows from `first` on, f(xᵢ) = Σ βⱼ k(zⱼ, xᵢ) + bias, and adds their terms to the slot's sums. */
function passBlock(pass: Pass, slot: Slot, first: usize): void {
  const space = pass.space
  const size = pass.size
  const count = min(BLOCK_ROWS, pass.count - first)
  const panels = (count + PANEL - 1) / PANEL
  const sums = slot.sums
  fillKernelRows(
    space,
    pass.panels + first * space.recordBytes,
    0,
    panels,
    pass.basis.address,
    slot.kernelRows.address,
    size
  )
  for (let at: usize = 0; at < count; at++) pass.scores[first + at] = pass.point[size]
  addKernelRows(space, slot.kernelRows.address, pass.point.address, size, 0, panels, pass.scores.address + (first << 3))
  memory.fill(slot.multipliers.address, 0, BLOCK_ROWS << 3)
  for (let at: usize = 0; at < count; at++) {
    const row = first + at
    const residual = pass.targets[row] - pass.scores[row]
    const slack = fastMax(0, abs(residual) - pass.epsilon)
    // The sign of a residual cannot be predicted, so `select` chooses the bound without a branch.
    const multiplier = 2 * slack * select<f64>(pass.upper[row], pass.lower[row], residual > 0)
    slot.multipliers[at] = multiplier
    sums[size] += multiplier
    sums[size + 1] += 0.5 * abs(multiplier) * slack
  }
  for (let row: usize = 0; row < size; row++)
    sums[row] += weightedSum(space, slot.kernelRows[row], slot.multipliers.address, panels)
}

export function passPiece(state: usize, piece: usize): void {
  const pass = changetype<Pass>(state)
  const from = pass.first + piece * pass.pieceRows
  for (let first = from; first < min(from + pass.pieceRows, pass.count); first += BLOCK_ROWS)
    passBlock(pass, pass.slots[piece], first)
}

/** Scores a batch of rows from `first` on, and adds its part to `sums`. Returns the first row of the next batch. */
export function runPassBatch(pass: Pass, first: usize, sums: Numbers): usize {
  const pieces = min(SLOTS, (pass.count - first - 1) / pass.pieceRows + 1)
  pass.first = first
  runInParallel(Loop.BasisPass, changetype<usize>(pass), pieces)
  for (let piece: usize = 0; piece < pieces; piece++) {
    const pieceSums = pass.slots[piece].sums
    for (let at: usize = 0; at < pass.size + 2; at++) sums[at] += pieceSums[at]
    memory.fill(pieceSums.address, 0, (pass.size + 2) << 3)
  }
  return first + pieces * pass.pieceRows
}

/** The state of a parallel loop that adds `count` rows to a Gram matrix, or whitens them. */
@unmanaged
export class Gram {
  matrix: usize
  width: usize
  rows: usize
  count: usize
  /** `whitenRows` uses this Cholesky factor, which has the same width and `size` rows. */
  factor: usize
  size: usize
}

/** Creates that state for the matrix and the rows at two addresses. The width is a multiple of four. */
export function createGram(matrix: usize, width: usize, rows: usize): Gram {
  const gram = allocateStruct<Gram>()
  gram.matrix = matrix
  gram.width = width
  gram.rows = rows
  return gram
}

export function whitenPiece(state: usize, piece: usize): void {
  const gram = changetype<Gram>(state)
  solveLowerFour(gram.factor, gram.width, gram.size, gram.rows + piece * 4 * (gram.width << 3))
}

/**
 * Multiplies the first `size` numbers of each row by the inverse of a Cholesky factor. The rows are taken four
 * at a time, so `count` is rounded up to a multiple of four.
 */
export function whitenRows(gram: Gram, count: usize, factor: usize, size: usize): void {
  gram.factor = factor
  gram.size = size
  runInParallel(Loop.Whiten, changetype<usize>(gram), (count + 3) / 4)
}

export function gramPiece(state: usize, piece: usize): void {
  const gram = changetype<Gram>(state)
  addGramRows(
    gram.matrix,
    gram.rows,
    gram.count,
    gram.width,
    piece * BAND_ROWS,
    min((piece + 1) * BAND_ROWS, gram.width)
  )
}

/** Does what `addGram` does, for a matrix so wide that it is worth sharing its rows among threads. */
export function addGramInParallel(gram: Gram, count: usize): void {
  gram.count = count
  runInParallel(Loop.Gram, changetype<usize>(gram), (gram.width + BAND_ROWS - 1) / BAND_ROWS)
}
