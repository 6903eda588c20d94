// Products and the inverse of a symmetric matrix in single precision, for learning a kernel.
//
// The matrix is stored as strips. A strip has 16 columns and every row, so that a row of it is one cache line. A
// block is 16 rows of a strip.
import { PANEL, mulAdd, numberAt, setNumber } from './lanes'
import { BLOCK_BYTES } from './learnt-kernel'
import { Numbers, allocate, allocateList, allocateStruct } from './memory'
import { Loop, runInParallel } from './parallel-loop'

export const ROW_BYTES: usize = PANEL * 4
/** The number of strips in one piece of the loop that solves for the pivot's rows. */
const STRIPS_PER_PIECE: usize = 4

@unmanaged
export class BlockMatrix {
  cells: usize
  /** The number of strips, and of blocks in each. */
  size: usize
  /** The remaining fields belong to `invert`. */
  pivot: usize
  /** The pivot block's Cholesky factor L, and L⁻¹, in double precision. */
  factor: Numbers
  inverseFactor: Numbers
  /** Two blocks: L⁻¹ and its transpose. */
  lower: usize
  upper: usize
  /** A block for each strip: V = L⁻¹ × the pivot's rows, and −V. */
  solved: usize
  negated: usize

  @inline block(row: usize, strip: usize): usize {
    return this.cells + (strip * this.size + row) * BLOCK_BYTES
  }
}

export function createBlockMatrix(maxSize: usize): BlockMatrix {
  const matrix = allocateStruct<BlockMatrix>()
  matrix.cells = allocate(maxSize * maxSize * BLOCK_BYTES)
  matrix.factor = allocateList<f64>(PANEL * PANEL)
  matrix.inverseFactor = allocateList<f64>(PANEL * PANEL)
  matrix.lower = allocate(BLOCK_BYTES)
  matrix.upper = allocate(BLOCK_BYTES)
  matrix.solved = allocate(maxSize * BLOCK_BYTES)
  matrix.negated = allocate(maxSize * BLOCK_BYTES)
  return matrix
}

/** Adds leftᵀ × right to a block, in register tiles of 4 × 8. `left` and `right` are strips of `depth` rows. */
export function addProduct(block: usize, left: usize, right: usize, depth: usize): void {
  const depthBytes = depth * ROW_BYTES
  for (let tile: usize = 0; tile < 8; tile++) {
    const leftCells = left + (tile >> 1) * 16
    const rightCells = right + (tile & 1) * 32
    const out = block + (tile >> 1) * 4 * ROW_BYTES + (tile & 1) * 32
    let a0 = v128.load(out)
    let a1 = v128.load(out, 16)
    let b0 = v128.load(out, 64)
    let b1 = v128.load(out, 80)
    let c0 = v128.load(out, 128)
    let c1 = v128.load(out, 144)
    let d0 = v128.load(out, 192)
    let d1 = v128.load(out, 208)
    for (let offset: usize = 0; offset < depthBytes; offset += ROW_BYTES) {
      const low = v128.load(rightCells + offset)
      const high = v128.load(rightCells + offset, 16)
      let x = v128.load32_splat(leftCells + offset)
      a0 = mulAdd<f32>(x, low, a0)
      a1 = mulAdd<f32>(x, high, a1)
      x = v128.load32_splat(leftCells + offset, 4)
      b0 = mulAdd<f32>(x, low, b0)
      b1 = mulAdd<f32>(x, high, b1)
      x = v128.load32_splat(leftCells + offset, 8)
      c0 = mulAdd<f32>(x, low, c0)
      c1 = mulAdd<f32>(x, high, c1)
      x = v128.load32_splat(leftCells + offset, 12)
      d0 = mulAdd<f32>(x, low, d0)
      d1 = mulAdd<f32>(x, high, d1)
    }
    v128.store(out, a0)
    v128.store(out, a1, 16)
    v128.store(out, b0, 64)
    v128.store(out, b1, 80)
    v128.store(out, c0, 128)
    v128.store(out, c1, 144)
    v128.store(out, d0, 192)
    v128.store(out, d1, 208)
  }
}

/** Sets a block to leftᵀ × right. */
export function setProduct(block: usize, left: usize, right: usize, depth: usize): void {
  for (let offset: usize = 0; offset < BLOCK_BYTES; offset += 16) v128.store(block + offset, f32x4.splat(0))
  addProduct(block, left, right, depth)
}

function copyNegated(to: usize, from: usize): void {
  for (let offset: usize = 0; offset < BLOCK_BYTES; offset += 16)
    v128.store(to + offset, f32x4.neg(v128.load(from + offset)))
}

function copyTransposed(to: usize, from: usize): void {
  for (let tile: usize = 0; tile < 16; tile++) {
    const source = from + (tile >> 2) * 4 * ROW_BYTES + (tile & 3) * 16
    const target = to + (tile & 3) * 4 * ROW_BYTES + (tile >> 2) * 16
    const lowAB = v128.shuffle<f32>(v128.load(source), v128.load(source, 64), 0, 4, 1, 5)
    const highAB = v128.shuffle<f32>(v128.load(source), v128.load(source, 64), 2, 6, 3, 7)
    const lowCD = v128.shuffle<f32>(v128.load(source, 128), v128.load(source, 192), 0, 4, 1, 5)
    const highCD = v128.shuffle<f32>(v128.load(source, 128), v128.load(source, 192), 2, 6, 3, 7)
    v128.store(target, v128.shuffle<f64>(lowAB, lowCD, 0, 2))
    v128.store(target, v128.shuffle<f64>(lowAB, lowCD, 1, 3), 64)
    v128.store(target, v128.shuffle<f64>(highAB, highCD, 0, 2), 128)
    v128.store(target, v128.shuffle<f64>(highAB, highCD, 1, 3), 192)
  }
}

/** Finds L⁻¹ for the pivot block, row by row. Returns false if the block is not positive definite. */
function factorPivot(matrix: BlockMatrix): bool {
  const block = matrix.block(matrix.pivot, matrix.pivot)
  const factor = matrix.factor
  const inverse = matrix.inverseFactor
  for (let i: usize = 0; i < PANEL; i++) {
    const row = i * PANEL
    for (let j: usize = 0; j <= i; j++) {
      let sum = numberAt<f32>(block, row + j)
      for (let k: usize = 0; k < j; k++) sum -= factor[row + k] * factor[j * PANEL + k]
      if (j < i) factor[row + j] = sum * inverse[j * PANEL + j]
      else if (sum > 0) inverse[row + i] = 1 / sqrt(sum)
      else return false
    }
    for (let j: usize = 0; j < i; j++) {
      let sum: f64 = 0
      for (let k = j; k < i; k++) sum -= factor[row + k] * inverse[k * PANEL + j]
      inverse[row + j] = sum * inverse[row + i]
    }
  }
  for (let at: usize = 0; at < PANEL * PANEL; at++) setNumber<f32>(matrix.lower, at, inverse[at])
  copyTransposed(matrix.upper, matrix.lower)
  return true
}

/** Finds V for some strips, and replaces their part of the pivot's rows by L⁻ᵀ V. */
export function solvePiece(state: usize, piece: usize): void {
  const matrix = changetype<BlockMatrix>(state)
  const pivot = matrix.pivot
  const end = min(matrix.size, (piece + 1) * STRIPS_PER_PIECE)
  for (let strip = piece * STRIPS_PER_PIECE; strip < end; strip++) {
    const solved = matrix.solved + strip * BLOCK_BYTES
    const negated = matrix.negated + strip * BLOCK_BYTES
    if (strip == pivot) {
      copyNegated(negated, matrix.lower)
      setProduct(matrix.block(pivot, pivot), negated, matrix.lower, PANEL)
      continue
    }
    if (strip < pivot) {
      setProduct(solved, matrix.upper, matrix.block(pivot, strip), PANEL)
      setProduct(matrix.block(pivot, strip), matrix.lower, solved, PANEL)
    } else {
      // Only the lower triangle is stored, so this part of the pivot's rows is the transpose of its columns.
      copyTransposed(negated, matrix.block(strip, pivot))
      setProduct(solved, matrix.upper, negated, PANEL)
      setProduct(matrix.block(strip, pivot), solved, matrix.lower, PANEL)
    }
    copyNegated(negated, solved)
  }
}

/** Subtracts VᵀV from one strip, outside the pivot's rows and columns. */
export function eliminatePiece(state: usize, strip: usize): void {
  const matrix = changetype<BlockMatrix>(state)
  if (strip == matrix.pivot) return
  const solved = matrix.solved + strip * BLOCK_BYTES
  for (let row = strip; row < matrix.size; row++) {
    if (row != matrix.pivot) addProduct(matrix.block(row, strip), matrix.negated + row * BLOCK_BYTES, solved, PANEL)
  }
}

/** Changes the sign of one strip of the lower triangle, and mirrors it into the upper triangle. */
export function mirrorPiece(state: usize, strip: usize): void {
  const matrix = changetype<BlockMatrix>(state)
  for (let row = strip; row < matrix.size; row++) {
    copyNegated(matrix.block(row, strip), matrix.block(row, strip))
    if (row > strip) copyTransposed(matrix.block(strip, row), matrix.block(row, strip))
  }
}

/**
 * Replaces a positive definite matrix, given by its lower triangle of blocks, by its whole inverse. Returns false if
 * rounding made it indefinite.
 *
 * This is the sweep operator (Goodnight 1979) on blocks. Sweeping every pivot leaves minus the inverse. Each pivot is
 * applied through its Cholesky factor, which keeps the stability of a Cholesky factorisation.
 */
export function invert(matrix: BlockMatrix): bool {
  const state = changetype<usize>(matrix)
  for (let pivot: usize = 0; pivot < matrix.size; pivot++) {
    matrix.pivot = pivot
    if (!factorPivot(matrix)) return false
    runInParallel(Loop.SolvePivot, state, (matrix.size + STRIPS_PER_PIECE - 1) / STRIPS_PER_PIECE)
    runInParallel(Loop.Eliminate, state, matrix.size)
  }
  runInParallel(Loop.Mirror, state, matrix.size)
  return true
}
