// The passes over all pairs of a batch's rows, for one step of learning a kernel: see ../learning-batch.ts. Everything
// here is in single precision. A piece of a loop is one strip, which is also one panel of the batch's records.
import { BlockMatrix, ROW_BYTES, addProduct, createBlockMatrix, invert, setProduct } from './block-matrix'
import { PANEL, mulAdd, numberAt, setNumber, splat } from './lanes'
import { BLOCK_BYTES, RECORD_SUMS, WEIGHTS_PER_CELL, computeLearntTile, writeLearntRecord } from './learnt-kernel'
import { Numbers, Words, allocate, allocateList, allocateStruct } from './memory'
import { Loop, runInParallel } from './parallel-loop'
import { Space, packPanels } from './space'

/** `computeLearntTile` keeps this many blocks for each block of the kernel matrix. */
const KEPT_BLOCKS: usize = 4
/** A strip's gradient has a vector for each weight of each cell, and then one for each of the three heights. */
const CELL_GRADIENT_BYTES: usize = WEIGHTS_PER_CELL * 16

@unmanaged
export class Batch {
  space: Space
  count: usize
  records: Words
  panels: usize
  /** K + ridges at first, and then its inverse A. The rows past `count` are those of the identity matrix. */
  matrix: BlockMatrix
  ridges: Numbers
  terms: usize
  /** A 1, and the sum of its entries. */
  rowSums: usize
  total: f64

  /** The current call of `combineRows`. */
  factors: Numbers
  outputs: usize
  starts: Words
  runs: usize
  combined: usize

  /** The current call of `sumGradient`. */
  left: usize
  right: usize
  depth: usize
  /** For each strip: a block of ∂L/∂K, and its sums. Having its own keeps the order of addition fixed. */
  slopes: usize
  gradients: usize
  gradientBytes: usize

  @inline termsOf(row: usize, strip: usize): usize {
    return this.terms + ((row * (row + 1)) / 2 + strip) * KEPT_BLOCKS * BLOCK_BYTES
  }
}

export function createBatch(space: Space, maxStrips: usize): Batch {
  const batch = allocateStruct<Batch>()
  const maxCount = maxStrips * PANEL
  batch.space = space
  batch.records = allocateList<usize>(maxCount)
  const first = allocate(maxCount * space.recordBytes)
  for (let row: usize = 0; row < maxCount; row++) batch.records[row] = first + row * space.recordBytes
  batch.panels = allocate(maxCount * space.recordBytes)
  batch.matrix = createBlockMatrix(maxStrips)
  batch.terms = allocate(((maxStrips * (maxStrips + 1)) / 2) * KEPT_BLOCKS * BLOCK_BYTES)
  batch.rowSums = allocate(maxStrips * ROW_BYTES)
  batch.slopes = allocate(maxStrips * BLOCK_BYTES)
  batch.gradientBytes = (space.learnt.numbers + space.learnt.categories + 1) * CELL_GRADIENT_BYTES
  batch.gradients = allocate(maxStrips * batch.gradientBytes)
  return batch
}

/** Computes one strip of the lower triangle of K + ridges. */
export function batchKernelPiece(state: usize, strip: usize): void {
  const batch = changetype<Batch>(state)
  const matrix = batch.matrix
  const learnt = batch.space.learnt
  const panel = batch.panels + strip * batch.space.panelBytes
  const stripCells = matrix.block(0, strip)
  for (let row = strip * PANEL; row < matrix.size * PANEL; row++) {
    const out = stripCells + row * ROW_BYTES
    const terms = batch.termsOf(row / PANEL, strip) + (row % PANEL) * ROW_BYTES
    const centre = batch.records[min(row, batch.count - 1)]
    for (let offset: usize = 0; offset < ROW_BYTES; offset += 32)
      computeLearntTile<f32>(true, learnt, panel + offset, centre, out + offset, terms + offset)
    if (row >= batch.count) memory.fill(out, 0, ROW_BYTES)
    if (row / PANEL != strip) continue
    const diagonal = row % PANEL
    setNumber<f32>(out, diagonal, row < batch.count ? numberAt<f32>(out, diagonal) + batch.ridges[row] : 1)
  }
}

export function sumRowsPiece(state: usize, strip: usize): void {
  const batch = changetype<Batch>(state)
  const cells = batch.matrix.block(0, strip)
  for (let offset: usize = 0; offset < ROW_BYTES; offset += 16) {
    let sum = splat<f32>(0)
    for (let row: usize = 0; row < batch.count; row++) sum = f32x4.add(sum, v128.load(cells + row * ROW_BYTES + offset))
    v128.store(batch.rowSums + strip * ROW_BYTES + offset, sum)
  }
}

/** Subtracts A 1 1ᵀA / (1ᵀA 1) from one strip, which makes A the inverse for a machine with a free bias. */
export function freeBiasPiece(state: usize, strip: usize): void {
  const batch = changetype<Batch>(state)
  const sums = batch.rowSums + strip * ROW_BYTES
  let cells = batch.matrix.block(0, strip)
  for (let row: usize = 0; row < batch.count; row++, cells += ROW_BYTES) {
    const factor = splat<f32>(-numberAt<f32>(batch.rowSums, row) / batch.total)
    for (let offset: usize = 0; offset < ROW_BYTES; offset += 16)
      v128.store(cells + offset, mulAdd<f32>(v128.load(sums + offset), factor, v128.load(cells + offset)))
  }
}

/**
 * Computes A for a batch, and returns its address, or 0 if the inversion failed.
 *
 * @param rows The addresses of `count` rows of a matrix.
 */
export function invertBatch(batch: Batch, rows: Words, count: usize, ridges: Numbers): usize {
  const state = changetype<usize>(batch)
  const strips = (count + PANEL - 1) / PANEL
  batch.count = count
  batch.ridges = ridges
  batch.matrix.size = strips
  for (let row: usize = 0; row < count; row++)
    writeLearntRecord<f32>(batch.space, changetype<Numbers>(rows[row]), batch.records[row])
  packPanels(batch.space, batch.records.address, count, batch.panels)
  runInParallel(Loop.BatchKernel, state, strips)
  if (!invert(batch.matrix)) return 0
  runInParallel(Loop.SumRows, state, strips)
  batch.total = 0
  for (let row: usize = 0; row < count; row++) batch.total += numberAt<f32>(batch.rowSums, row)
  if (!(batch.total > 0)) return 0
  runInParallel(Loop.FreeBias, state, strips)
  return batch.matrix.cells
}

export function combineRowsPiece(state: usize, strip: usize): void {
  const batch = changetype<Batch>(state)
  const cells = batch.matrix.block(0, strip)
  let out = batch.combined + strip * batch.runs * batch.outputs * ROW_BYTES
  for (let run: usize = 0; run < batch.runs; run++) {
    for (let output: usize = 0; output < batch.outputs; output++, out += ROW_BYTES) {
      let s0 = splat<f32>(0)
      let s1 = s0
      let s2 = s0
      let s3 = s0
      for (let row = batch.starts[run], end = batch.starts[run + 1]; row < end; row++) {
        const factor = splat<f32>(batch.factors[output * batch.count + row])
        const address = cells + row * ROW_BYTES
        s0 = mulAdd<f32>(v128.load(address), factor, s0)
        s1 = mulAdd<f32>(v128.load(address, 16), factor, s1)
        s2 = mulAdd<f32>(v128.load(address, 32), factor, s2)
        s3 = mulAdd<f32>(v128.load(address, 48), factor, s3)
      }
      v128.store(out, s0)
      v128.store(out, s1, 16)
      v128.store(out, s2, 32)
      v128.store(out, s3, 48)
    }
  }
}

/**
 * Sums factor × row of A over each run of consecutive rows, once for each output. The result is a matrix in strips at
 * `combined`, with a row for each run and output.
 *
 * @param factors One for each row, for one output after another.
 * @param starts The first row of each run, and then the number of rows.
 */
export function combineRows(
  batch: Batch,
  factors: Numbers,
  outputs: usize,
  starts: Words,
  runs: usize,
  combined: usize
): void {
  batch.factors = factors
  batch.outputs = outputs
  batch.starts = starts
  batch.runs = runs
  batch.combined = combined
  runInParallel(Loop.CombineRows, changetype<usize>(batch), batch.matrix.size)
}

/** Subtracts an output's row of `subtracted` from each of its rows in `combined`. Both are results of `combineRows`. */
export function subtractFromRuns(batch: Batch, combined: usize, subtracted: usize): void {
  const runBytes = batch.outputs * ROW_BYTES
  for (let strip: usize = 0; strip < batch.matrix.size; strip++, subtracted += runBytes) {
    for (let run: usize = 0; run < batch.runs; run++, combined += runBytes) {
      for (let offset: usize = 0; offset < runBytes; offset += 16)
        v128.store(combined + offset, f32x4.sub(v128.load(combined + offset), v128.load(subtracted + offset)))
    }
  }
}

@inline
function addTo(address: usize, values: v128): void {
  v128.store(address, f32x4.add(v128.load(address), values))
}

/** Counts the 0/1 columns of a category in which two rows differ. A row without a level has NaN, and no 1. */
@inline
function countDifferingColumns(x: v128, z: v128): v128 {
  const one = splat<f32>(1)
  const ones = f32x4.add(v128.and(f32x4.eq(x, x), one), v128.and(f32x4.eq(z, z), one))
  return v128.and(f32x4.ne(x, z), ones)
}

/**
 * Adds one cell's sums over a block of pairs to `sums`. With d the distance between the pair in that cell, they are
 * Σ smooth × d², Σ rough × d², Σ slope × d², Σ slope × |d| and Σ manhattan × |d|. For a category, d² and |d| are equal.
 *
 * @param isLevel A constant wherever this is inlined.
 */
@inline
function addCellSums(
  isLevel: bool,
  cells: usize,
  centreCells: usize,
  terms: usize,
  slopes: usize,
  sums: usize
): void {
  let smooth = splat<f32>(0)
  let rough = smooth
  let linear = smooth
  let curve = smooth
  let manhattan = smooth
  for (let half: usize = 0; half < ROW_BYTES; half += 32) {
    const x0 = v128.load(cells + half)
    const x1 = v128.load(cells + half, 16)
    for (let centre: usize = 0; centre < PANEL; centre++) {
      const z = v128.load32_splat(centreCells + centre * 4)
      const pairTerms = terms + centre * ROW_BYTES + half
      const slope0 = v128.load(slopes + centre * ROW_BYTES + half)
      const slope1 = v128.load(slopes + centre * ROW_BYTES + half, 16)
      const size0 = isLevel ? countDifferingColumns(x0, z) : f32x4.abs(f32x4.sub(x0, z))
      const size1 = isLevel ? countDifferingColumns(x1, z) : f32x4.abs(f32x4.sub(x1, z))
      const square0 = isLevel ? size0 : f32x4.mul(size0, size0)
      const square1 = isLevel ? size1 : f32x4.mul(size1, size1)
      smooth = mulAdd<f32>(square1, v128.load(pairTerms, 16), mulAdd<f32>(square0, v128.load(pairTerms), smooth))
      rough = mulAdd<f32>(square1, v128.load(pairTerms, 2064), mulAdd<f32>(square0, v128.load(pairTerms, 2048), rough))
      manhattan = mulAdd<f32>(size1, v128.load(pairTerms, 3088), mulAdd<f32>(size0, v128.load(pairTerms, 3072), manhattan))
      curve = mulAdd<f32>(size1, slope1, mulAdd<f32>(size0, slope0, curve))
      if (!isLevel) linear = mulAdd<f32>(square1, slope1, mulAdd<f32>(square0, slope0, linear))
    }
  }
  addTo(sums, smooth)
  addTo(sums + 16, rough)
  addTo(sums + 32, isLevel ? curve : linear)
  addTo(sums + 48, curve)
  addTo(sums + 64, manhattan)
}

/** Multiplies a block's kept terms by its slopes, in place, and adds the sums for the three heights to `sums`. */
function weighTerms(terms: usize, slopes: usize, sums: usize): void {
  let smoothSum = splat<f32>(0)
  let roughSum = smoothSum
  let manhattanSum = smoothSum
  for (let offset: usize = 0; offset < BLOCK_BYTES; offset += 16) {
    const slope = v128.load(slopes + offset)
    const smooth = f32x4.mul(slope, v128.load(terms + offset))
    const roughSlope = terms + 2 * BLOCK_BYTES + offset
    const manhattan = f32x4.mul(slope, v128.load(terms + 3 * BLOCK_BYTES + offset))
    smoothSum = f32x4.add(smoothSum, smooth)
    manhattanSum = f32x4.add(manhattanSum, manhattan)
    roughSum = mulAdd<f32>(slope, v128.load(terms + BLOCK_BYTES + offset), roughSum)
    v128.store(terms + offset, smooth)
    v128.store(terms + 3 * BLOCK_BYTES + offset, manhattan)
    v128.store(roughSlope, f32x4.mul(slope, v128.load(roughSlope)))
  }
  addTo(sums, smoothSum)
  addTo(sums + 16, roughSum)
  addTo(sums + 32, manhattanSum)
}

export function gradientPiece(state: usize, strip: usize): void {
  const batch = changetype<Batch>(state)
  const space = batch.space
  const numbers = space.learnt.numbers
  const cellCount = numbers + space.learnt.categories
  const stripBytes = batch.depth * ROW_BYTES
  const slopes = batch.slopes + strip * BLOCK_BYTES
  const sums = batch.gradients + strip * batch.gradientBytes
  const cells = batch.panels + strip * space.panelBytes + RECORD_SUMS * ROW_BYTES
  memory.fill(sums, 0, batch.gradientBytes)
  for (let row = strip; row < batch.matrix.size; row++) {
    // A block below the diagonal also stands for its mirror image, so it gets both halves of the symmetric part.
    setProduct(slopes, batch.left + row * stripBytes, batch.right + strip * stripBytes, batch.depth)
    if (row > strip) addProduct(slopes, batch.right + row * stripBytes, batch.left + strip * stripBytes, batch.depth)
    const terms = batch.termsOf(row, strip)
    weighTerms(terms, slopes, sums + cellCount * CELL_GRADIENT_BYTES)
    const centreCells = batch.panels + row * space.panelBytes + RECORD_SUMS * ROW_BYTES
    for (let cell: usize = 0; cell < cellCount; cell++) {
      const offset = cell * ROW_BYTES
      const cellSums = sums + cell * CELL_GRADIENT_BYTES
      if (cell < numbers) addCellSums(false, cells + offset, centreCells + offset, terms, slopes, cellSums)
      else addCellSums(true, cells + offset, centreCells + offset, terms, slopes, cellSums)
    }
  }
}

/**
 * Sums over all pairs of rows, for the slopes ∂L/∂K = leftᵀ × right. Writes the five sums of `addCellSums` for each
 * cell to `totals`, and then Σ slope × term for each of the three radial terms. It overwrites the kept terms.
 */
export function sumGradient(batch: Batch, left: usize, right: usize, depth: usize, totals: Numbers): void {
  batch.left = left
  batch.right = right
  batch.depth = depth
  runInParallel(Loop.Gradient, changetype<usize>(batch), batch.matrix.size)
  for (let at: usize = 0; at < batch.gradientBytes / 16; at++) {
    let total: f64 = 0
    for (let strip: usize = 0; strip < batch.matrix.size; strip++) {
      const lanes = batch.gradients + strip * batch.gradientBytes + at * 16
      for (let lane: usize = 0; lane < 4; lane++) total += numberAt<f32>(lanes, lane)
    }
    totals[at] = total
  }
}
