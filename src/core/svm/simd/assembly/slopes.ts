// The slope k′(s) of a kernel, for explanations: see ../path-slopes.ts. s is ‖x − z‖² for a radial kernel, and
// else x·z. Everything here is in double precision.
import { addScaled, dot } from './dense'
import { applyKernel } from './kernel'
import { mulAdd, numberAt, setNumber, splat } from './lanes'
import { Kind, Space } from './space'

/** The Laplace kernel has a cusp at 0. At distances below CUSP / γ, its slope is capped. */
const CUSP = 1e-6

/** Returns the constant factor in a kernel's derivative, apart from γ. */
@inline
function slopeFactor(kind: Kind, degree: i32): f64 {
  if (kind == Kind.Rbf) return -1
  if (kind == Kind.Laplace) return -0.5
  return kind == Kind.Polynomial ? degree : 1
}

/**
 * Adds weight × coefficientᵢ × k′(sᵢ) to each vector's entry of `sums`, where sᵢ = startᵢ + pace × rateᵢ +
 * offset. Returns the total that it added. `count` is even, and `scratch` has room for as many values. The
 * slopes are
 *
 *     RBF: −γ k      Laplace: −γ k / (2√s)      polynomial: γ degree (γ s + coef0)^(degree − 1)      sigmoid: γ (1 − k²)
 */
export function addSlopes(
  space: Space,
  starts: usize,
  rates: usize,
  coefficients: usize,
  count: usize,
  pace: f64,
  offset: f64,
  weight: f64,
  scratch: usize,
  sums: usize
): f64 {
  const bytes = count << 3
  const kind = space.kind
  const gamma = space.gamma
  const degree = space.degree
  const paces = splat<f64>(pace)
  const offsets = splat<f64>(offset)
  const one = splat<f64>(1)
  const minSquare = splat<f64>((CUSP * CUSP) / (gamma * gamma))
  for (let byte: usize = 0; byte < bytes; byte += 16)
    v128.store(
      scratch + byte,
      mulAdd<f64>(v128.load(rates + byte), paces, f64x2.add(v128.load(starts + byte), offsets))
    )
  // The derivative of a polynomial kernel is a polynomial kernel of one degree less.
  if (kind == Kind.Polynomial) space.degree--
  applyKernel<f64>(space, scratch, scratch + bytes)
  space.degree = degree
  const factor = splat<f64>(weight * gamma * slopeFactor(kind, degree))
  let total = splat<f64>(0)
  for (let byte: usize = 0; byte < bytes; byte += 16) {
    let slope = v128.load(scratch + byte)
    if (kind == Kind.Laplace) {
      const square = mulAdd<f64>(v128.load(rates + byte), paces, f64x2.add(v128.load(starts + byte), offsets))
      slope = f64x2.div(slope, f64x2.sqrt(f64x2.pmax(minSquare, square)))
    } else if (kind == Kind.Sigmoid) slope = f64x2.sub(one, f64x2.mul(slope, slope))
    else if (kind == Kind.Polynomial && degree == 1) slope = one
    const term = f64x2.mul(f64x2.mul(slope, factor), v128.load(coefficients + byte))
    v128.store(sums + byte, f64x2.add(v128.load(sums + byte), term))
    total = f64x2.add(total, term)
  }
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1)
}

/** Adds Σ factor × column to `sums`, for a matrix that is stored column by column. */
export function addColumns(matrix: usize, rows: usize, columns: usize, factors: usize, sums: usize): void {
  for (let column: usize = 0; column < columns; column++)
    addScaled(sums, numberAt<f64>(factors, column), matrix + ((column * rows) << 3), rows)
}

/** Writes each column's dot product with a vector into `products`, for a matrix that is stored column by column. */
export function dotColumns(matrix: usize, rows: usize, columns: usize, vector: usize, products: usize): void {
  for (let column: usize = 0; column < columns; column++)
    setNumber<f64>(products, column, dot(matrix + ((column * rows) << 3), vector, rows))
}
