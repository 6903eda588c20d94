// The kernel's slope k′(s), where s is ‖x − z‖² for a radial kernel and else x·z. All of it is in double precision.
import { addScaled, dot } from './dense'
import { finish } from './kernel'
import { madd, numberAt, setNumber, splat } from './lanes'
import { Kind, Space } from './space'

/** The Laplace kernel has a cusp at 0. Nearer than this many 1/γ, its slope grows no more. */
const CUSP = 1e-6

/**
 * For each vector, adds weight × coefficient × k′(start + pace × rate + offset) to its entry of `sums`.
 * Returns all that it added. `count` is even, and `scratch` has room for as many values.
 */
export function addSlopes(
  space: Space, starts: usize, rates: usize, coefficients: usize, count: usize,
  pace: f64, offset: f64, weight: f64, scratch: usize, sums: usize
): f64 {
  const bytes = count << 3, kind = space.kind, gamma = space.gamma, degree = space.degree
  const paces = splat<f64>(pace), offsets = splat<f64>(offset), one = splat<f64>(1), least = splat<f64>(CUSP * CUSP / (gamma * gamma))
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(scratch + at, madd<f64>(v128.load(rates + at), paces, f64x2.add(v128.load(starts + at), offsets)))
  // A polynomial's slope is one of the next lower degree.
  if (kind == Kind.Polynomial) space.degree--
  finish<f64>(space, scratch, scratch + bytes)
  space.degree = degree
  const factor = splat<f64>(weight * gamma * (kind == Kind.Rbf ? -1 : kind == Kind.Laplace ? -0.5 : kind == Kind.Polynomial ? degree : 1))
  let total = splat<f64>(0)
  for (let at: usize = 0; at < bytes; at += 16) {
    let slope = v128.load(scratch + at)
    if (kind == Kind.Laplace) {
      const square = madd<f64>(v128.load(rates + at), paces, f64x2.add(v128.load(starts + at), offsets))
      slope = f64x2.div(slope, f64x2.sqrt(f64x2.pmax(least, square)))
    } else if (kind == Kind.Sigmoid) slope = f64x2.sub(one, f64x2.mul(slope, slope))
    else if (kind == Kind.Polynomial && degree == 1) slope = one
    const term = f64x2.mul(f64x2.mul(slope, factor), v128.load(coefficients + at))
    v128.store(sums + at, f64x2.add(v128.load(sums + at), term))
    total = f64x2.add(total, term)
  }
  return f64x2.extract_lane(total, 0) + f64x2.extract_lane(total, 1)
}

/** sums += Σ factor × column, for a matrix that is stored column by column. */
export function addColumns(matrix: usize, rows: usize, columns: usize, factors: usize, sums: usize): void {
  for (let column: usize = 0; column < columns; column++)
    addScaled(sums, numberAt<f64>(factors, column), matrix + (column * rows << 3), rows)
}

/** Each column's dot product with a vector, likewise. */
export function dotColumns(matrix: usize, rows: usize, columns: usize, vector: usize, products: usize): void {
  for (let column: usize = 0; column < columns; column++)
    setNumber<f64>(products, column, dot(matrix + (column * rows << 3), vector, rows))
}
