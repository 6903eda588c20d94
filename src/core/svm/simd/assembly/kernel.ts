// Rows of the kernel matrix, and weighted sums of them. A value depends only on its two records, never on its
// place in a tile, so caching, batching and threads cannot change a result.
//
// A row is made in two stages. The first finds each "sum" over the columns: ‖x − z‖² for a radial kernel, and
// else x·z. The second applies the kernel to the sums, in place. An "expanded" distance is found as x·z − ½‖x‖²
// − ½‖z‖², which is −½‖x − z‖² at the cost of a dot product.
import { powersOfTwo, powersOfTwoOfRoots } from './exponential'
import { PANEL, inRegister, mulAdd, numberAt, splat, wordAt } from './lanes'
import { fillLearntRow } from './learnt-kernel'
import { addNonZeroProducts } from './non-zeros'
import { Kind, Space } from './space'
import { addSparse } from './sparse'

const LOG2_E = 1.4426950408889634
/** Panels are taken in runs that stay in the first-level cache while every centre passes over them. */
const RUN_BYTES: usize = 24576
/** An expanded ‖x − z‖² below this fraction of ‖z‖² is too imprecise for a square root, and is recomputed. */
const NEAR = 1.0 / 128

/** Adds one column's term to a sum: (x − z)² for a distance, and else x × z. */
@inline
function addTerm<T>(isDistance: bool, x: v128, z: v128, sum: v128): v128 {
  if (!isDistance) return mulAdd<T>(x, z, sum)
  const difference = v128.sub<T>(x, z)
  return mulAdd<T>(difference, difference, sum)
}

/**
 * Returns the categories' part of the sum for a panel's 16 rows, in one byte each. For a dot product it is the
 * number of levels that match. For a distance it is the two rows' counts of levels, minus twice that number.
 */
@inline
function categoryPart(isDistance: bool, levels: usize, centreCodes: usize, categories: usize): v128 {
  let matches = i8x16.splat(0)
  // A lane that matches is −1, so subtracting counts it.
  for (let at: usize = 1; at <= categories; at++)
    matches = i8x16.sub(matches, i8x16.eq(v128.load(levels + at * PANEL), v128.load8_splat(centreCodes + at)))
  if (!isDistance) return matches
  return i8x16.sub(i8x16.add(v128.load(levels), v128.load8_splat(centreCodes)), i8x16.add(matches, matches))
}

/** Converts the first bytes of a vector into a vector of T. */
@inline
function bytesToNumbers<T>(bytes: v128): v128 {
  const words = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes))
  return sizeof<T>() == 4 ? f32x4.convert_i32x4_s(words) : f64x2.convert_low_i32x4_s(words)
}

/** Drops the bytes that `bytesToNumbers` has read. */
@inline
function nextBytes<T>(bytes: v128): v128 {
  if (sizeof<T>() == 4) return v128.shuffle<u32>(bytes, bytes, 1, 2, 3, 0)
  return v128.shuffle<u16>(bytes, bytes, 1, 2, 3, 4, 5, 6, 7, 0)
}

/** Adds the −½‖x‖² of a vector of rows, and the centre's −½‖z‖², to their sums. */
@inline
function addNorms<T>(sum: v128, norms: usize, centreNorm: v128): v128 {
  return v128.add<T>(sum, v128.add<T>(v128.load(norms), centreNorm))
}

/**
 * Computes one register tile: the sums of four vectors of rows against two centres.
 *
 * @param isDistance Whether to sum squared differences or products. It is a constant wherever this is inlined.
 * @param half 0, or 64 for the second half of a panel in double precision, of which four vectors hold only 8 rows.
 * @param a The address of the first centre's record, whose sums go to `outA`. `b` and `outB` are the same for
 * the second centre.
 */
@inline
function computeTile<T>(
  isDistance: bool,
  space: Space,
  panel: usize,
  half: usize,
  a: usize,
  b: usize,
  outA: usize,
  outB: usize
): void {
  const denseBytes = space.dense * sizeof<T>()
  let a0 = splat<T>(0)
  let a1 = a0
  let a2 = a0
  let a3 = a0
  let b0 = a0
  let b1 = a0
  let b2 = a0
  let b3 = a0
  if (space.categories) {
    const levels = panel + denseBytes * PANEL
    let partA = categoryPart(isDistance, levels, a + denseBytes, space.categories)
    let partB = categoryPart(isDistance, levels, b + denseBytes, space.categories)
    if (half) {
      partA = v128.shuffle<u64>(partA, partA, 1, 0)
      partB = v128.shuffle<u64>(partB, partB, 1, 0)
    }
    a0 = bytesToNumbers<T>(partA)
    partA = nextBytes<T>(partA)
    a1 = bytesToNumbers<T>(partA)
    partA = nextBytes<T>(partA)
    a2 = bytesToNumbers<T>(partA)
    a3 = bytesToNumbers<T>(nextBytes<T>(partA))
    b0 = bytesToNumbers<T>(partB)
    partB = nextBytes<T>(partB)
    b1 = bytesToNumbers<T>(partB)
    partB = nextBytes<T>(partB)
    b2 = bytesToNumbers<T>(partB)
    b3 = bytesToNumbers<T>(nextBytes<T>(partB))
  }
  let cells = panel + half
  if (!isDistance && space.expanded) {
    const za = v128.load_splat<T>(a)
    const zb = v128.load_splat<T>(b)
    a0 = addNorms<T>(a0, cells, za)
    a1 = addNorms<T>(a1, cells + 16, za)
    a2 = addNorms<T>(a2, cells + 32, za)
    a3 = addNorms<T>(a3, cells + 48, za)
    b0 = addNorms<T>(b0, cells, zb)
    b1 = addNorms<T>(b1, cells + 16, zb)
    b2 = addNorms<T>(b2, cells + 32, zb)
    b3 = addNorms<T>(b3, cells + 48, zb)
  }
  // Products that skip zeros are added afterwards.
  const end: usize = !isDistance && space.nonZeroOffset ? 0 : denseBytes
  for (let offset: usize = sizeof<T>(); offset < end; offset += sizeof<T>()) {
    cells += PANEL * sizeof<T>()
    const za = v128.load_splat<T>(a + offset)
    const zb = v128.load_splat<T>(b + offset)
    let x = v128.load(cells)
    a0 = addTerm<T>(isDistance, x, za, a0)
    b0 = addTerm<T>(isDistance, x, zb, b0)
    x = v128.load(cells, 16)
    a1 = addTerm<T>(isDistance, x, za, a1)
    b1 = addTerm<T>(isDistance, x, zb, b1)
    x = v128.load(cells, 32)
    a2 = addTerm<T>(isDistance, x, za, a2)
    b2 = addTerm<T>(isDistance, x, zb, b2)
    x = v128.load(cells, 48)
    a3 = addTerm<T>(isDistance, x, za, a3)
    b3 = addTerm<T>(isDistance, x, zb, b3)
  }
  outA += half
  outB += half
  v128.store(outA, a0)
  v128.store(outA, a1, 16)
  v128.store(outA, a2, 32)
  v128.store(outA, a3, 48)
  v128.store(outB, b0)
  v128.store(outB, b1, 16)
  v128.store(outB, b2, 32)
  v128.store(outB, b3, 48)
}

/** Computes the tiles of `count` consecutive panels. */
@inline
function computeTiles<T>(
  isDistance: bool,
  space: Space,
  panel: usize,
  count: usize,
  a: usize,
  b: usize,
  outA: usize,
  outB: usize
): void {
  const stride = PANEL * sizeof<T>()
  for (let offset: usize = 0; offset < count * stride; offset += stride) {
    computeTile<T>(isDistance, space, panel, 0, a, b, outA + offset, outB + offset)
    if (sizeof<T>() == 8) computeTile<T>(isDistance, space, panel, 64, a, b, outA + offset, outB + offset)
    panel += space.panelBytes
  }
}

function computeDistances<T>(
  space: Space,
  panel: usize,
  count: usize,
  a: usize,
  b: usize,
  outA: usize,
  outB: usize
): void {
  computeTiles<T>(true, space, panel, count, a, b, outA, outB)
}

function computeProducts<T>(
  space: Space,
  panel: usize,
  count: usize,
  a: usize,
  b: usize,
  outA: usize,
  outB: usize
): void {
  computeTiles<T>(false, space, panel, count, a, b, outA, outB)
  if (!space.nonZeroOffset) return
  addNonZeroProducts<T>(space, panel, count, a, outA)
  if (outB != outA) addNonZeroProducts<T>(space, panel, count, b, outB)
}

/**
 * Merges a vector of exact ‖x − z‖² with the expanded sums. Near rows take −½ of the exact value, and the
 * other rows keep their expanded sums.
 */
@inline
function keepFar<T>(address: usize, expanded: v128, limit: v128): void {
  v128.store(
    address,
    v128.bitselect(v128.mul<T>(v128.load(address), splat<T>(-0.5)), expanded, v128.gt<T>(expanded, limit))
  )
}

/**
 * Recomputes the distances of the rows near a centre from differences, so that equal rows have a distance of
 * exactly 0.
 */
function recomputeNear<T>(space: Space, panels: usize, count: usize, centre: usize, out: usize): void {
  const limit = v128.mul<T>(v128.load_splat<T>(centre), splat<T>(NEAR))
  const stride = PANEL * sizeof<T>()
  for (let offset: usize = 0; offset < count * stride; offset += 64) {
    const sums = out + offset
    const half = offset % stride
    const s0 = v128.load(sums)
    const s1 = v128.load(sums, 16)
    const s2 = v128.load(sums, 32)
    const s3 = v128.load(sums, 48)
    if (!v128.any_true(v128.gt<T>(v128.pmax<T>(v128.pmax<T>(s0, s1), v128.pmax<T>(s2, s3)), limit))) continue
    computeTile<T>(
      true,
      space,
      panels + (offset / stride) * space.panelBytes,
      half,
      centre,
      centre,
      sums - half,
      sums - half
    )
    keepFar<T>(sums, s0, limit)
    keepFar<T>(sums + 16, s1, limit)
    keepFar<T>(sums + 32, s2, limit)
    keepFar<T>(sums + 48, s3, limit)
  }
}

/** Computes exp(−γ ‖x − z‖). */
@inline
function applyLaplace<T>(space: Space, from: usize, to: usize): void {
  powersOfTwoOfRoots<T>(from, to, (space.expanded ? -Math.SQRT2 : -1) * space.gamma * LOG2_E)
}

/** Computes exp(−γ ‖x − z‖²). An expanded sum is −½ ‖x − z‖². */
@inline
function applyGaussian<T>(space: Space, from: usize, to: usize): void {
  powersOfTwo<T>(from, to, (space.expanded ? 2 : -1) * space.gamma * LOG2_E)
}

/** Computes (γ x·z + coef0)^degree. */
function applyPolynomial<T>(space: Space, from: usize, to: usize): void {
  const gamma = splat<T>(space.gamma)
  const coef0 = splat<T>(space.coef0)
  const degree = space.degree
  for (let address = from; address < to; address += 16) {
    const base = mulAdd<T>(v128.load(address), gamma, coef0)
    let power = base
    for (let done = 1; done < degree; done++) power = v128.mul<T>(power, base)
    v128.store(address, power)
  }
}

/** Computes tanh u = 1 − 2 / (e^2u + 1), with u = γ x·z + coef0. Capping u at 30 keeps the power in range. */
function applySigmoid<T>(space: Space, from: usize, to: usize): void {
  const gamma = splat<T>(space.gamma)
  const coef0 = splat<T>(space.coef0)
  const one = inRegister(splat<T>(1))
  const two = inRegister(splat<T>(2))
  const ceiling = inRegister(splat<T>(30))
  for (let address = from; address < to; address += 16)
    v128.store(address, v128.pmin<T>(ceiling, mulAdd<T>(v128.load(address), gamma, coef0)))
  powersOfTwo<T>(from, to, 2 * LOG2_E)
  for (let address = from; address < to; address += 16)
    v128.store(address, v128.sub<T>(one, v128.div<T>(two, v128.add<T>(v128.load(address), one))))
}

/** Turns the sums between two addresses into kernel values. For a linear kernel, the sums are already the values. */
@inline
export function applyKernel<T>(space: Space, from: usize, to: usize): void {
  if (space.kind == Kind.Rbf) applyGaussian<T>(space, from, to)
  else if (space.kind == Kind.Laplace) applyLaplace<T>(space, from, to)
  else if (space.kind == Kind.Polynomial) applyPolynomial<T>(space, from, to)
  else if (space.kind == Kind.Sigmoid) applySigmoid<T>(space, from, to)
}

/** Writes the sums of the centres a and b against `count` panels, sparse columns included. */
@inline
function fillTwoSums<T>(space: Space, panel: usize, count: usize, a: usize, b: usize, outA: usize, outB: usize): void {
  if (space.isRadial && !space.expanded) computeDistances<T>(space, panel, count, a, b, outA, outB)
  else computeProducts<T>(space, panel, count, a, b, outA, outB)
  if (space.sparseOffset) addSparse<T>(space, panel, count, a, outA)
  if (space.sparseOffset && outB != outA) addSparse<T>(space, panel, count, b, outB)
  if (space.kind != Kind.Laplace || !space.expanded) return
  recomputeNear<T>(space, panel, count, a, outA)
  if (outB != outA) recomputeNear<T>(space, panel, count, b, outB)
}

/** Writes the kernel values of the centres a and b, which may be one and the same, against `count` panels. */
export function fillTwoRows<T>(
  space: Space,
  panel: usize,
  count: usize,
  a: usize,
  b: usize,
  outA: usize,
  outB: usize
): void {
  if (space.kind == Kind.Learnt) {
    fillLearntRow<T>(space, panel, count, a, outA)
    if (outB != outA) fillLearntRow<T>(space, panel, count, b, outB)
    return
  }
  fillTwoSums<T>(space, panel, count, a, b, outA, outB)
  const bytes = count * PANEL * sizeof<T>()
  applyKernel<T>(space, outA, outA + bytes)
  if (outB != outA) applyKernel<T>(space, outB, outB + bytes)
}

function fillRows<T>(
  space: Space,
  panels: usize,
  from: usize,
  to: usize,
  centres: usize,
  rows: usize,
  count: usize,
  appliesKernel: bool
): void {
  const run = max<usize>(4, RUN_BYTES / space.panelBytes)
  for (let start = from; start < to; start += run) {
    const offset = start * PANEL * sizeof<T>()
    const panel = panels + start * space.panelBytes
    const length = min(run, to - start)
    for (let a: usize = 0; a < count; a += 2) {
      const b = min(a + 1, count - 1)
      const outA = wordAt(rows, a) + offset
      const outB = wordAt(rows, b) + offset
      if (appliesKernel) fillTwoRows<T>(space, panel, length, wordAt(centres, a), wordAt(centres, b), outA, outB)
      else fillTwoSums<T>(space, panel, length, wordAt(centres, a), wordAt(centres, b), outA, outB)
    }
  }
}

/**
 * Writes the kernel values of `count` centres against the panels from `from` up to `to`.
 *
 * @param panels The address of panel 0.
 * @param centres A list of the addresses of the centres' records.
 * @param rows A list of the addresses of their kernel rows.
 */
export function fillKernelRows(
  space: Space,
  panels: usize,
  from: usize,
  to: usize,
  centres: usize,
  rows: usize,
  count: usize
): void {
  if (space.isDouble) fillRows<f64>(space, panels, from, to, centres, rows, count, true)
  else fillRows<f32>(space, panels, from, to, centres, rows, count, true)
}

/** Does the first stage of `fillKernelRows` in single precision. The sums do not depend on γ. */
export function fillSums(
  space: Space,
  panels: usize,
  from: usize,
  to: usize,
  centres: usize,
  rows: usize,
  count: usize
): void {
  fillRows<f32>(space, panels, from, to, centres, rows, count, false)
}

/** Does the second stage, on a copy of the sums. */
export function rowFromSums(space: Space, sums: usize, from: usize, to: usize, row: usize): void {
  const start = from * PANEL * 4
  const end = to * PANEL * 4
  for (let offset = start; offset < end; offset += 16) v128.store(row + offset, v128.load(sums + offset))
  applyKernel<f32>(space, row + start, row + end)
}

/** Loads pair number `pair` of the values at an address, in double precision. */
@inline
function twoValues<T>(address: usize, pair: usize): v128 {
  if (sizeof<T>() == 8) return v128.load(address + pair * 16)
  return f64x2.promote_low_f32x4(v128.load64_zero(address + pair * 8))
}

function addRows<T>(rows: usize, weights: usize, count: usize, from: usize, to: usize, sums: usize): void {
  // Rows are added eight at a time, which are few enough streams for the processor to prefetch.
  for (let first: usize = 0; first < count; first += 8) {
    const last = min(first + 8, count)
    for (let panel = from; panel < to; panel++) {
      const out = sums + panel * PANEL * 8
      let s0 = v128.load(out)
      let s1 = v128.load(out, 16)
      let s2 = v128.load(out, 32)
      let s3 = v128.load(out, 48)
      let s4 = v128.load(out, 64)
      let s5 = v128.load(out, 80)
      let s6 = v128.load(out, 96)
      let s7 = v128.load(out, 112)
      for (let row = first; row < last; row++) {
        const address = wordAt(rows, row) + panel * PANEL * sizeof<T>()
        const weight = f64x2.splat(numberAt<f64>(weights, row))
        s0 = mulAdd<f64>(twoValues<T>(address, 0), weight, s0)
        s1 = mulAdd<f64>(twoValues<T>(address, 1), weight, s1)
        s2 = mulAdd<f64>(twoValues<T>(address, 2), weight, s2)
        s3 = mulAdd<f64>(twoValues<T>(address, 3), weight, s3)
        s4 = mulAdd<f64>(twoValues<T>(address, 4), weight, s4)
        s5 = mulAdd<f64>(twoValues<T>(address, 5), weight, s5)
        s6 = mulAdd<f64>(twoValues<T>(address, 6), weight, s6)
        s7 = mulAdd<f64>(twoValues<T>(address, 7), weight, s7)
      }
      v128.store(out, s0)
      v128.store(out, s1, 16)
      v128.store(out, s2, 32)
      v128.store(out, s3, 48)
      v128.store(out, s4, 64)
      v128.store(out, s5, 80)
      v128.store(out, s6, 96)
      v128.store(out, s7, 112)
    }
  }
}

/**
 * Adds Σ weights[i] × rowᵢ to `sums`, over the panels from `from` up to `to`. `rows` lists the addresses of
 * `count` kernel rows, which are added in that order and in double precision.
 */
export function addKernelRows(
  space: Space,
  rows: usize,
  weights: usize,
  count: usize,
  from: usize,
  to: usize,
  sums: usize
): void {
  if (space.isDouble) addRows<f64>(rows, weights, count, from, to, sums)
  else addRows<f32>(rows, weights, count, from, to, sums)
}

@inline
function dotWithRow<T>(row: usize, weights: usize, panels: usize): f64 {
  let s0 = f64x2.splat(0)
  let s1 = s0
  let s2 = s0
  let s3 = s0
  for (let end = weights + panels * PANEL * 8; weights < end; weights += 64, row += 8 * sizeof<T>()) {
    s0 = mulAdd<f64>(twoValues<T>(row, 0), v128.load(weights), s0)
    s1 = mulAdd<f64>(twoValues<T>(row, 1), v128.load(weights, 16), s1)
    s2 = mulAdd<f64>(twoValues<T>(row, 2), v128.load(weights, 32), s2)
    s3 = mulAdd<f64>(twoValues<T>(row, 3), v128.load(weights, 48), s3)
  }
  s0 = f64x2.add(f64x2.add(s0, s1), f64x2.add(s2, s3))
  return f64x2.extract_lane(s0, 0) + f64x2.extract_lane(s0, 1)
}

/** Returns Σ weight × value along the first `panels` panels of one kernel row, in double precision. */
@inline
export function weightedSum(space: Space, row: usize, weights: usize, panels: usize): f64 {
  return space.isDouble ? dotWithRow<f64>(row, weights, panels) : dotWithRow<f32>(row, weights, panels)
}

/** Sets out[k] = row[indexes[k]], for k from `from` up to `to`. */
export function gather<T>(row: usize, indexes: usize, from: usize, to: usize, out: usize): void {
  for (let at = from; at < to; at++) store<T>(out + at * sizeof<T>(), load<T>(row + wordAt(indexes, at) * sizeof<T>()))
}

/** Turns each ‖x‖², an f64, into k(x, x). */
export function computeDiagonal(space: Space, values: usize, count: usize): void {
  if (space.isRadial) memory.fill(values, 0, count << 3)
  applyKernel<f64>(space, values, values + (count << 3))
}
