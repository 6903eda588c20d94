// Dense linear algebra in f64. Vectors and rows of matrices are `width` long, a multiple of four.
import { mulAdd, numberAt, setNumber } from './lanes'
import { Numbers } from './memory'

@inline
export function dot(first: usize, second: usize, width: usize): f64 {
  let low = f64x2.splat(0)
  let high = low
  for (let offset: usize = 0; offset < width << 3; offset += 32) {
    low = mulAdd<f64>(v128.load(first + offset), v128.load(second + offset), low)
    high = mulAdd<f64>(v128.load(first + offset, 16), v128.load(second + offset, 16), high)
  }
  low = f64x2.add(low, high)
  return f64x2.extract_lane(low, 0) + f64x2.extract_lane(low, 1)
}

/** Adds factor × vector to `sum`. */
@inline
export function addScaled(sum: usize, factor: f64, vector: usize, width: usize): void {
  const factors = f64x2.splat(factor)
  for (let offset: usize = 0; offset < width << 3; offset += 32) {
    v128.store(sum + offset, mulAdd<f64>(v128.load(vector + offset), factors, v128.load(sum + offset)))
    v128.store(sum + offset, mulAdd<f64>(v128.load(vector + offset, 16), factors, v128.load(sum + offset, 16)), 16)
  }
}

@inline
export function copyScaled(out: usize, factor: f64, vector: usize, width: usize): void {
  const factors = f64x2.splat(factor)
  for (let offset: usize = 0; offset < width << 3; offset += 16)
    v128.store(out + offset, f64x2.mul(v128.load(vector + offset), factors))
}

@inline
function addFour(out: usize, low: v128, high: v128): void {
  v128.store(out, f64x2.add(v128.load(out), low))
  v128.store(out, f64x2.add(v128.load(out, 16), high), 16)
}

/** Adds XᵀX to the lower triangle of `gram`, where X is the `count` rows at the address `rows`. */
export function addGram(gram: usize, rows: usize, count: usize, width: usize): void {
  addGramRows(gram, rows, count, width, 0, width)
}

/** Does the same for just the rows of `gram` from `from` up to `to`, in register tiles of 4 × 4. */
export function addGramRows(gram: usize, rows: usize, count: usize, width: usize, from: usize, to: usize): void {
  const stride = width << 3
  const end = rows + count * stride
  for (let j: usize = 0; j < to << 3; j += 32) {
    for (let i = max(j, from << 3); i < to << 3; i += 32) {
      let a0 = f64x2.splat(0)
      let a1 = a0
      let b0 = a0
      let b1 = a0
      let c0 = a0
      let c1 = a0
      let d0 = a0
      let d1 = a0
      for (let row = rows; row < end; row += stride) {
        const low = v128.load(row + j)
        const high = v128.load(row + j, 16)
        let x = v128.load64_splat(row + i)
        a0 = mulAdd<f64>(x, low, a0)
        a1 = mulAdd<f64>(x, high, a1)
        x = v128.load64_splat(row + i, 8)
        b0 = mulAdd<f64>(x, low, b0)
        b1 = mulAdd<f64>(x, high, b1)
        x = v128.load64_splat(row + i, 16)
        c0 = mulAdd<f64>(x, low, c0)
        c1 = mulAdd<f64>(x, high, c1)
        x = v128.load64_splat(row + i, 24)
        d0 = mulAdd<f64>(x, low, d0)
        d1 = mulAdd<f64>(x, high, d1)
      }
      const out = gram + i * width + j
      addFour(out, a0, a1)
      addFour(out + stride, b0, b1)
      addFour(out + 2 * stride, c0, c1)
      addFour(out + 3 * stride, d0, d1)
    }
  }
}

/** Adds `part` to `sum`, and sets `part` to 0. */
export function addAndClear(sum: usize, part: usize, length: usize): void {
  addScaled(sum, 1, part, length)
  memory.fill(part, 0, length << 3)
}

/** Returns the dot product of the first `length` entries, for any length. */
@inline
function leadingDot(first: usize, second: usize, length: usize): f64 {
  let sum = dot(first, second, length & ~3)
  for (let at = length & ~3; at < length; at++) sum += numberAt<f64>(first, at) * numberAt<f64>(second, at)
  return sum
}

/**
 * Turns the rows from `from` up to `to` of a symmetric matrix A's lower triangle into the same rows of its
 * Cholesky factor L:
 *
 *     Lᵢⱼ = (Aᵢⱼ − Σ Lᵢₖ Lⱼₖ) / Lⱼⱼ,    Lᵢᵢ = √(Aᵢᵢ − Σ Lᵢₖ²),    with the sums over the earlier columns k
 *
 * Collinear columns can leave a pivot that is smaller than its rounding error. Such a pivot is raised to the
 * size of that error.
 */
export function factorRows(matrix: usize, width: usize, from: usize, to: usize): void {
  for (let i = from; i < to; i++) {
    const row = matrix + i * (width << 3)
    for (let j: usize = 0; j < i; j++) {
      const earlier = matrix + j * (width << 3)
      setNumber<f64>(row, j, (numberAt<f64>(row, j) - leadingDot(row, earlier, j)) / numberAt<f64>(earlier, j))
    }
    const diagonal = numberAt<f64>(row, i)
    const pivot = max(diagonal - leadingDot(row, row, i), 1e-14 * diagonal)
    setNumber<f64>(row, i, pivot > 0 ? sqrt(pivot) : Infinity)
  }
}

/** Solves L Lᵀ x = vector in place, for the first `size` unknowns. */
export function solveFactored(factor: usize, width: usize, size: usize, vector: usize): void {
  solveLower(factor, width, size, vector)
  solveUpper(factor, width, size, vector)
}

/** Solves L x = vector in place, by forward substitution. */
export function solveLower(factor: usize, width: usize, size: usize, vector: usize): void {
  for (let i: usize = 0; i < size; i++) {
    const row = factor + i * (width << 3)
    setNumber<f64>(vector, i, (numberAt<f64>(vector, i) - leadingDot(row, vector, i)) / numberAt<f64>(row, i))
  }
}

/**
 * Solves for one unknown of a forward substitution, given the two lanes of its sum over the first `summed`
 * unknowns.
 */
@inline
function finishUnknown(row: usize, i: usize, summed: usize, lanes: v128, vector: usize): void {
  let sum = f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1)
  for (let at = summed; at < i; at++) sum += numberAt<f64>(row, at) * numberAt<f64>(vector, at)
  setNumber<f64>(vector, i, (numberAt<f64>(vector, i) - sum) / numberAt<f64>(row, i))
}

/** Solves L x = vector for four vectors that lie one after another, so that the factor is read only once. */
export function solveLowerFour(factor: usize, width: usize, size: usize, vectors: usize): void {
  const stride = width << 3
  const a = vectors
  const b = a + stride
  const c = b + stride
  const d = c + stride
  for (let i: usize = 0; i < size; i++) {
    const row = factor + i * stride
    const summed = i & ~3
    let a0 = f64x2.splat(0)
    let a1 = a0
    let b0 = a0
    let b1 = a0
    let c0 = a0
    let c1 = a0
    let d0 = a0
    let d1 = a0
    for (let offset: usize = 0; offset < summed << 3; offset += 32) {
      const low = v128.load(row + offset)
      const high = v128.load(row + offset, 16)
      a0 = mulAdd<f64>(v128.load(a + offset), low, a0)
      a1 = mulAdd<f64>(v128.load(a + offset, 16), high, a1)
      b0 = mulAdd<f64>(v128.load(b + offset), low, b0)
      b1 = mulAdd<f64>(v128.load(b + offset, 16), high, b1)
      c0 = mulAdd<f64>(v128.load(c + offset), low, c0)
      c1 = mulAdd<f64>(v128.load(c + offset, 16), high, c1)
      d0 = mulAdd<f64>(v128.load(d + offset), low, d0)
      d1 = mulAdd<f64>(v128.load(d + offset, 16), high, d1)
    }
    finishUnknown(row, i, summed, f64x2.add(a0, a1), a)
    finishUnknown(row, i, summed, f64x2.add(b0, b1), b)
    finishUnknown(row, i, summed, f64x2.add(c0, c1), c)
    finishUnknown(row, i, summed, f64x2.add(d0, d1), d)
  }
}

/** Solves Lᵀ x = vector in place, by back substitution. */
export function solveUpper(factor: usize, width: usize, size: usize, vector: usize): void {
  for (let i = size; i-- > 0;) {
    const row = factor + i * (width << 3)
    const value = numberAt<f64>(vector, i) / numberAt<f64>(row, i)
    setNumber<f64>(vector, i, value)
    for (let j: usize = 0; j < i; j++)
      setNumber<f64>(vector, j, numberAt<f64>(vector, j) - value * numberAt<f64>(row, j))
  }
}

/**
 * Takes one step of the pivoted Cholesky factorisation K ≈ G Gᵀ, which gives each row i one more feature:
 *
 *     Gᵢ,rank = (Kᵢ,pivot − Gᵢ · G_pivot) / √residual_pivot
 *
 * @param features G, which has `count` rows of `width`, and `rank` columns so far.
 * @param column The pivot's column of K.
 * @param residuals The diagonal of K − G Gᵀ, which is kept up to date.
 * @returns The row with the largest residual, which is the next pivot.
 */
export function addFeature(
  features: usize,
  count: usize,
  width: usize,
  rank: usize,
  pivot: usize,
  column: Numbers,
  residuals: Numbers
): usize {
  const pivotFeatures = features + pivot * (width << 3)
  const root = sqrt(residuals[pivot])
  let next = pivot
  residuals[pivot] = 0
  for (let row: usize = 0; row < count; row++) {
    if (residuals[row] == 0) continue
    const rowFeatures = features + row * (width << 3)
    const feature = (column[row] - dot(rowFeatures, pivotFeatures, (rank + 3) & ~3)) / root
    setNumber<f64>(rowFeatures, rank, feature)
    residuals[row] -= feature * feature
    if (residuals[row] > residuals[next]) next = row
  }
  setNumber<f64>(pivotFeatures, rank, root)
  return next
}
