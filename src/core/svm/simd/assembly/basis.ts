// The passes over all rows of a fit on a basis: see solvers/basis-solver.ts. Kernel values last for one block of rows.
import { addGramRows, solveLowerFour } from './dense'
import { addRows, fillRows, weightedSum } from './kernel'
import { PANEL, larger } from './lanes'
import { List, Numbers, Words, allocate, create, list } from './memory'
import { Loop, share } from './parallel-loop'
import { Space } from './space'

/** Each piece of a batch has a slot for its sums, which keep one order however many threads there are. */
const SLOTS: usize = 12
const BLOCK_ROWS: usize = 64
/** In multiply-adds. */
const PIECE_COST = 4e7
const BAND_ROWS: usize = 16

@unmanaged
class Slot {
  /** Each basis row's kernel values against the block in hand. */
  kernelRows: Words
  multipliers: Numbers
  /** Σ αᵢ k(zⱼ, xᵢ) for each j, then Σ αᵢ, then the loss. */
  sums: Numbers
}

@unmanaged
export class Pass {
  space: Space
  panels: usize
  count: usize
  basis: Words
  size: usize
  /** β, then the bias. */
  point: Numbers
  epsilon: f64
  targets: Numbers
  lower: Numbers
  upper: Numbers
  /** With room for a block past the end. */
  scores: Numbers
  slots: List<Slot>
  pieceRows: usize
  first: usize
}

export function createPass(
  space: Space, panels: usize, count: usize, basis: Words, size: usize, point: Numbers,
  epsilon: f64, targets: Numbers, lower: Numbers, upper: Numbers, scores: Numbers
): Pass {
  const pass = create<Pass>()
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
  pass.slots = list<Slot>(SLOTS)
  const rowBytes = BLOCK_ROWS * space.valueBytes
  for (let at: usize = 0; at < SLOTS && at * pass.pieceRows < count; at++) {
    const slot = create<Slot>(), values = allocate(size * rowBytes)
    slot.kernelRows = list<usize>(size)
    for (let row: usize = 0; row < size; row++) slot.kernelRows[row] = values + row * rowBytes
    slot.multipliers = list<f64>(BLOCK_ROWS)
    slot.sums = list<f64>(size + 2)
    pass.slots[at] = slot
  }
  return pass
}

function passBlock(pass: Pass, slot: Slot, first: usize): void {
  const space = pass.space, size = pass.size, count = min(BLOCK_ROWS, pass.count - first)
  const panels = (count + PANEL - 1) / PANEL, sums = slot.sums
  fillRows(space, pass.panels + first * space.recordBytes, 0, panels, pass.basis.address, slot.kernelRows.address, size)
  for (let at: usize = 0; at < count; at++) pass.scores[first + at] = pass.point[size]
  addRows(space, slot.kernelRows.address, pass.point.address, size, 0, panels, pass.scores.address + (first << 3))
  memory.fill(slot.multipliers.address, 0, BLOCK_ROWS << 3)
  for (let at: usize = 0; at < count; at++) {
    const row = first + at, residual = pass.targets[row] - pass.scores[row]
    const excess = larger(0, abs(residual) - pass.epsilon)
    const multiplier = 2 * excess * select<f64>(pass.upper[row], pass.lower[row], residual > 0)
    slot.multipliers[at] = multiplier
    sums[size] += multiplier
    sums[size + 1] += 0.5 * abs(multiplier) * excess
  }
  for (let row: usize = 0; row < size; row++) sums[row] += weightedSum(space, slot.kernelRows[row], slot.multipliers.address, panels)
}

export function passPiece(subject: usize, piece: usize): void {
  const pass = changetype<Pass>(subject), from = pass.first + piece * pass.pieceRows
  for (let first = from; first < min(from + pass.pieceRows, pass.count); first += BLOCK_ROWS)
    passBlock(pass, pass.slots[piece], first)
}

/** Scores a batch of rows from `first` on, and adds its part to `sums`. Returns the first row of the next. */
export function passBatch(pass: Pass, first: usize, sums: Numbers): usize {
  const pieces = min(SLOTS, (pass.count - first - 1) / pass.pieceRows + 1)
  pass.first = first
  share(Loop.BasisPass, changetype<usize>(pass), pieces)
  for (let piece: usize = 0; piece < pieces; piece++) {
    const own = pass.slots[piece].sums
    for (let at: usize = 0; at < pass.size + 2; at++) sums[at] += own[at]
    memory.fill(own.address, 0, (pass.size + 2) << 3)
  }
  return first + pieces * pass.pieceRows
}

@unmanaged
export class Gram {
  matrix: usize
  width: usize
  rows: usize
  count: usize
  /** For `whitenRows`: a Cholesky factor of the same width, and how many rows it has. */
  factor: usize
  size: usize
}

/** The width is a multiple of four. */
export function createGram(matrix: usize, width: usize, rows: usize): Gram {
  const gram = create<Gram>()
  gram.matrix = matrix
  gram.width = width
  gram.rows = rows
  return gram
}

export function whitenPiece(subject: usize, piece: usize): void {
  const gram = changetype<Gram>(subject)
  solveLowerFour(gram.factor, gram.width, gram.size, gram.rows + piece * 4 * (gram.width << 3))
}

/** Multiplies the first `size` numbers of each row by the inverse of a factor. `count` is rounded up to a multiple of four. */
export function whitenRows(gram: Gram, count: usize, factor: usize, size: usize): void {
  gram.factor = factor
  gram.size = size
  share(Loop.Whiten, changetype<usize>(gram), (count + 3) / 4)
}

export function gramPiece(subject: usize, piece: usize): void {
  const gram = changetype<Gram>(subject)
  addGramRows(gram.matrix, gram.rows, gram.count, gram.width, piece * BAND_ROWS, min((piece + 1) * BAND_ROWS, gram.width))
}

/** As `addGram`, for a matrix so wide that threads share its rows. */
export function shareGram(gram: Gram, count: usize): void {
  gram.count = count
  share(Loop.Gram, changetype<usize>(gram), (gram.width + BAND_ROWS - 1) / BAND_ROWS)
}
