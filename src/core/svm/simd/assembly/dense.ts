// Dense linear algebra in f64. Vectors and rows of matrices are `width` long, a multiple of four.
import { madd, numberAt, setNumber } from './lanes'
import { Numbers } from './memory'

@inline
export function dot(first: usize, second: usize, width: usize): f64 {
  let low = f64x2.splat(0), high = low
  for (let at: usize = 0; at < width << 3; at += 32) {
    low = madd<f64>(v128.load(first + at), v128.load(second + at), low)
    high = madd<f64>(v128.load(first + at, 16), v128.load(second + at, 16), high)
  }
  low = f64x2.add(low, high)
  return f64x2.extract_lane(low, 0) + f64x2.extract_lane(low, 1)
}

/** sum += factor × vector. */
@inline
export function addScaled(sum: usize, factor: f64, vector: usize, width: usize): void {
  const factors = f64x2.splat(factor)
  for (let at: usize = 0; at < width << 3; at += 32) {
    v128.store(sum + at, madd<f64>(v128.load(vector + at), factors, v128.load(sum + at)))
    v128.store(sum + at, madd<f64>(v128.load(vector + at, 16), factors, v128.load(sum + at, 16)), 16)
  }
}

@inline
export function copyScaled(out: usize, factor: f64, vector: usize, width: usize): void {
  const factors = f64x2.splat(factor)
  for (let at: usize = 0; at < width << 3; at += 16) v128.store(out + at, f64x2.mul(v128.load(vector + at), factors))
}

@inline
function addFour(out: usize, low: v128, high: v128): void {
  v128.store(out, f64x2.add(v128.load(out), low))
  v128.store(out, f64x2.add(v128.load(out, 16), high), 16)
}

/** The lower triangle of gram += rowsᵀ rows, in register tiles of 4 × 4. */
export function addGram(gram: usize, rows: usize, count: usize, width: usize): void {
  addGramRows(gram, rows, count, width, 0, width)
}

/** Its rows `from` … `to`. */
export function addGramRows(gram: usize, rows: usize, count: usize, width: usize, from: usize, to: usize): void {
  const stride = width << 3
  const end = rows + count * stride
  for (let j: usize = 0; j < to << 3; j += 32) {
    for (let i = max(j, from << 3); i < to << 3; i += 32) {
      let a0 = f64x2.splat(0), a1 = a0, b0 = a0, b1 = a0, c0 = a0, c1 = a0, d0 = a0, d1 = a0
      for (let row = rows; row < end; row += stride) {
        const low = v128.load(row + j), high = v128.load(row + j, 16)
        let x = v128.load64_splat(row + i)
        a0 = madd<f64>(x, low, a0); a1 = madd<f64>(x, high, a1)
        x = v128.load64_splat(row + i, 8)
        b0 = madd<f64>(x, low, b0); b1 = madd<f64>(x, high, b1)
        x = v128.load64_splat(row + i, 16)
        c0 = madd<f64>(x, low, c0); c1 = madd<f64>(x, high, c1)
        x = v128.load64_splat(row + i, 24)
        d0 = madd<f64>(x, low, d0); d1 = madd<f64>(x, high, d1)
      }
      const out = gram + i * width + j
      addFour(out, a0, a1)
      addFour(out + stride, b0, b1)
      addFour(out + 2 * stride, c0, c1)
      addFour(out + 3 * stride, d0, d1)
    }
  }
}

/** sum += part, and part = 0. */
export function drain(sum: usize, part: usize, length: usize): void {
  addScaled(sum, 1, part, length)
  memory.fill(part, 0, length << 3)
}

/** The dot product of the first `length` entries, for any length. */
@inline
function leadingDot(first: usize, second: usize, length: usize): f64 {
  let sum = dot(first, second, length & ~3)
  for (let at = length & ~3; at < length; at++) sum += numberAt<f64>(first, at) * numberAt<f64>(second, at)
  return sum
}

/**
 * Turns rows `from` … `to` of a lower triangle into those of its Cholesky factor. A pivot that rounding
 * has wiped out, as collinear columns cause, is raised to the size of that rounding.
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

/** Solves L x = vector in place. */
export function solveLower(factor: usize, width: usize, size: usize, vector: usize): void {
  for (let i: usize = 0; i < size; i++) {
    const row = factor + i * (width << 3)
    setNumber<f64>(vector, i, (numberAt<f64>(vector, i) - leadingDot(row, vector, i)) / numberAt<f64>(row, i))
  }
}

/** Ends one unknown of a forward substitution, given the two lanes of its sum over the first `summed` unknowns. */
@inline
function finishUnknown(row: usize, i: usize, summed: usize, lanes: v128, vector: usize): void {
  let sum = f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1)
  for (let at = summed; at < i; at++) sum += numberAt<f64>(row, at) * numberAt<f64>(vector, at)
  setNumber<f64>(vector, i, (numberAt<f64>(vector, i) - sum) / numberAt<f64>(row, i))
}

/** As `solveLower`, for four vectors that lie one after another, so that the factor is read only once. */
export function solveLowerFour(factor: usize, width: usize, size: usize, vectors: usize): void {
  const stride = width << 3
  const a = vectors, b = a + stride, c = b + stride, d = c + stride
  for (let i: usize = 0; i < size; i++) {
    const row = factor + i * stride, summed = i & ~3
    let a0 = f64x2.splat(0), a1 = a0, b0 = a0, b1 = a0, c0 = a0, c1 = a0, d0 = a0, d1 = a0
    for (let at: usize = 0; at < summed << 3; at += 32) {
      const low = v128.load(row + at), high = v128.load(row + at, 16)
      a0 = madd<f64>(v128.load(a + at), low, a0); a1 = madd<f64>(v128.load(a + at, 16), high, a1)
      b0 = madd<f64>(v128.load(b + at), low, b0); b1 = madd<f64>(v128.load(b + at, 16), high, b1)
      c0 = madd<f64>(v128.load(c + at), low, c0); c1 = madd<f64>(v128.load(c + at, 16), high, c1)
      d0 = madd<f64>(v128.load(d + at), low, d0); d1 = madd<f64>(v128.load(d + at, 16), high, d1)
    }
    finishUnknown(row, i, summed, f64x2.add(a0, a1), a)
    finishUnknown(row, i, summed, f64x2.add(b0, b1), b)
    finishUnknown(row, i, summed, f64x2.add(c0, c1), c)
    finishUnknown(row, i, summed, f64x2.add(d0, d1), d)
  }
}

/** Solves Lᵀ x = vector in place. */
export function solveUpper(factor: usize, width: usize, size: usize, vector: usize): void {
  for (let i = size; i-- > 0; ) {
    const row = factor + i * (width << 3)
    const value = numberAt<f64>(vector, i) / numberAt<f64>(row, i)
    setNumber<f64>(vector, i, value)
    for (let j: usize = 0; j < i; j++) setNumber<f64>(vector, j, numberAt<f64>(vector, j) - value * numberAt<f64>(row, j))
  }
}

/**
 * One step of Cholesky's method with pivoting: gives each row its feature number `rank`, from the pivot's column of the
 * matrix. `left` is what remains of the diagonal. Returns the row with most of that.
 */
export function addFeature(
  features: usize, count: usize, width: usize, rank: usize, pivot: usize, column: Numbers, left: Numbers
): usize {
  const own = features + pivot * (width << 3), root = sqrt(left[pivot])
  let next = pivot
  left[pivot] = 0
  for (let row: usize = 0; row < count; row++) {
    if (left[row] == 0) continue
    const at = features + row * (width << 3), feature = (column[row] - dot(at, own, (rank + 3) & ~3)) / root
    setNumber<f64>(at, rank, feature)
    left[row] -= feature * feature
    if (left[row] > left[next]) next = row
  }
  setNumber<f64>(own, rank, root)
  return next
}
