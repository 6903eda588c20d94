// Rows of the kernel matrix, and weighted sums of them. A value depends only on its two records,
// never on its place in a tile, so caching, batching and threads cannot change a result.
import { powersOfTwo, powersOfTwoOfRoots } from './exponential'
import { PANEL, held, madd, numberAt, splat, wordAt } from './lanes'
import { Kind, Space } from './space'
import { addSparse } from './sparse'

const LOG2_E = 1.4426950408889634
/** Panels are taken in runs that stay in the first-level cache while every centre passes over them. */
const RUN_BYTES: usize = 24576
/** An expanded ‖x − z‖² below this share of ‖z‖² has lost too many digits for its root to be taken. */
const NEAR = 1.0 / 128

/** One more column's term: of ‖x − z‖² if `distance`, else of x·z. */
@inline
function term<T>(distance: bool, x: v128, z: v128, sum: v128): v128 {
  if (!distance) return madd<T>(x, z, sum)
  const difference = v128.sub<T>(x, z)
  return madd<T>(difference, difference, sum)
}

/** The categories' part of the sum for 16 rows, one byte each, from their codes. */
@inline
function categoryPart(distance: bool, levels: usize, own: usize, categories: usize): v128 {
  let matches = i8x16.splat(0)
  for (let at: usize = 1; at <= categories; at++)
    matches = i8x16.sub(matches, i8x16.eq(v128.load(levels + at * PANEL), v128.load8_splat(own + at)))
  if (!distance) return matches
  return i8x16.sub(i8x16.add(v128.load(levels), v128.load8_splat(own)), i8x16.add(matches, matches))
}

/** The first bytes of a vector as numbers. */
@inline
function widen<T>(bytes: v128): v128 {
  const words = i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes))
  return sizeof<T>() == 4 ? f32x4.convert_i32x4_s(words) : f64x2.convert_low_i32x4_s(words)
}

/** Drops the bytes that `widen` has read. */
@inline
function nextBytes<T>(bytes: v128): v128 {
  if (sizeof<T>() == 4) return v128.shuffle<u32>(bytes, bytes, 1, 2, 3, 0)
  return v128.shuffle<u16>(bytes, bytes, 1, 2, 3, 4, 5, 6, 7, 0)
}

@inline
function plusNorms<T>(sum: v128, norms: usize, own: v128): v128 {
  return v128.add<T>(sum, v128.add<T>(v128.load(norms), own))
}

/** The register tile: four vectors of rows against two centres, a and b. */
@inline
function tile<T>(
  distance: bool, space: Space, panel: usize, half: usize, a: usize, b: usize, outA: usize, outB: usize
): void {
  const denseBytes = space.dense * sizeof<T>()
  let a0 = splat<T>(0), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0
  if (space.categories) {
    const levels = panel + denseBytes * PANEL
    let partA = categoryPart(distance, levels, a + denseBytes, space.categories)
    let partB = categoryPart(distance, levels, b + denseBytes, space.categories)
    if (half) {
      partA = v128.shuffle<u64>(partA, partA, 1, 0)
      partB = v128.shuffle<u64>(partB, partB, 1, 0)
    }
    a0 = widen<T>(partA); partA = nextBytes<T>(partA)
    a1 = widen<T>(partA); partA = nextBytes<T>(partA)
    a2 = widen<T>(partA); a3 = widen<T>(nextBytes<T>(partA))
    b0 = widen<T>(partB); partB = nextBytes<T>(partB)
    b1 = widen<T>(partB); partB = nextBytes<T>(partB)
    b2 = widen<T>(partB); b3 = widen<T>(nextBytes<T>(partB))
  }
  let cells = panel + half
  if (!distance && space.expanded) {
    const za = v128.load_splat<T>(a), zb = v128.load_splat<T>(b)
    a0 = plusNorms<T>(a0, cells, za); a1 = plusNorms<T>(a1, cells + 16, za)
    a2 = plusNorms<T>(a2, cells + 32, za); a3 = plusNorms<T>(a3, cells + 48, za)
    b0 = plusNorms<T>(b0, cells, zb); b1 = plusNorms<T>(b1, cells + 16, zb)
    b2 = plusNorms<T>(b2, cells + 32, zb); b3 = plusNorms<T>(b3, cells + 48, zb)
  }
  for (let at: usize = sizeof<T>(); at < denseBytes; at += sizeof<T>()) {
    cells += PANEL * sizeof<T>()
    const za = v128.load_splat<T>(a + at)
    const zb = v128.load_splat<T>(b + at)
    let x = v128.load(cells)
    a0 = term<T>(distance, x, za, a0); b0 = term<T>(distance, x, zb, b0)
    x = v128.load(cells, 16)
    a1 = term<T>(distance, x, za, a1); b1 = term<T>(distance, x, zb, b1)
    x = v128.load(cells, 32)
    a2 = term<T>(distance, x, za, a2); b2 = term<T>(distance, x, zb, b2)
    x = v128.load(cells, 48)
    a3 = term<T>(distance, x, za, a3); b3 = term<T>(distance, x, zb, b3)
  }
  outA += half
  outB += half
  v128.store(outA, a0); v128.store(outA, a1, 16); v128.store(outA, a2, 32); v128.store(outA, a3, 48)
  v128.store(outB, b0); v128.store(outB, b1, 16); v128.store(outB, b2, 32); v128.store(outB, b3, 48)
}

@inline
function tiles<T>(
  distance: bool, space: Space, panel: usize, count: usize, a: usize, b: usize, outA: usize, outB: usize
): void {
  const stride = PANEL * sizeof<T>()
  for (let at: usize = 0; at < count * stride; at += stride) {
    tile<T>(distance, space, panel, 0, a, b, outA + at, outB + at)
    if (sizeof<T>() == 8) tile<T>(distance, space, panel, 64, a, b, outA + at, outB + at)
    panel += space.panelBytes
  }
}

function distances<T>(space: Space, panel: usize, count: usize, a: usize, b: usize, outA: usize, outB: usize): void {
  tiles<T>(true, space, panel, count, a, b, outA, outB)
}

function products<T>(space: Space, panel: usize, count: usize, a: usize, b: usize, outA: usize, outB: usize): void {
  tiles<T>(false, space, panel, count, a, b, outA, outB)
}

/** Replaces a vector of ‖x − z‖² by its expanded sums, except where those pass the limit. */
@inline
function keepFar<T>(at: usize, expanded: v128, limit: v128): void {
  v128.store(at, v128.bitselect(v128.mul<T>(v128.load(at), splat<T>(-0.5)), expanded, v128.gt<T>(expanded, limit)))
}

/** Sums again, from differences, the expanded distances of the rows near a centre, so that equal rows are 0 apart. */
function resumNear<T>(space: Space, panels: usize, count: usize, centre: usize, out: usize): void {
  const limit = v128.mul<T>(v128.load_splat<T>(centre), splat<T>(NEAR)), stride = PANEL * sizeof<T>()
  for (let at: usize = 0; at < count * stride; at += 64) {
    const sums = out + at, half = at % stride
    const s0 = v128.load(sums), s1 = v128.load(sums, 16), s2 = v128.load(sums, 32), s3 = v128.load(sums, 48)
    if (!v128.any_true(v128.gt<T>(v128.pmax<T>(v128.pmax<T>(s0, s1), v128.pmax<T>(s2, s3)), limit))) continue
    tile<T>(true, space, panels + at / stride * space.panelBytes, half, centre, centre, sums - half, sums - half)
    keepFar<T>(sums, s0, limit); keepFar<T>(sums + 16, s1, limit)
    keepFar<T>(sums + 32, s2, limit); keepFar<T>(sums + 48, s3, limit)
  }
}

/** exp(−γ ‖x − z‖). */
@inline
function laplacian<T>(space: Space, from: usize, to: usize): void {
  powersOfTwoOfRoots<T>(from, to, (space.expanded ? -Math.SQRT2 : -1) * space.gamma * LOG2_E)
}

/** exp(−γ ‖x − z‖²). An expanded sum is −½ ‖x − z‖². */
@inline
function gaussian<T>(space: Space, from: usize, to: usize): void {
  powersOfTwo<T>(from, to, (space.expanded ? 2 : -1) * space.gamma * LOG2_E)
}

/** (γ x·z + c)^degree. */
function polynomial<T>(space: Space, from: usize, to: usize): void {
  const gamma = splat<T>(space.gamma)
  const coef0 = splat<T>(space.coef0)
  const degree = space.degree
  for (let at = from; at < to; at += 16) {
    const base = madd<T>(v128.load(at), gamma, coef0)
    let power = base
    for (let done = 1; done < degree; done++) power = v128.mul<T>(power, base)
    v128.store(at, power)
  }
}

/** tanh u = 1 − 2/(e^2u + 1), with u = γ x·z + c. */
function sigmoid<T>(space: Space, from: usize, to: usize): void {
  const gamma = splat<T>(space.gamma), coef0 = splat<T>(space.coef0)
  const one = held(splat<T>(1)), two = held(splat<T>(2)), ceiling = held(splat<T>(30))
  for (let at = from; at < to; at += 16) v128.store(at, v128.pmin<T>(ceiling, madd<T>(v128.load(at), gamma, coef0)))
  powersOfTwo<T>(from, to, 2 * LOG2_E)
  for (let at = from; at < to; at += 16)
    v128.store(at, v128.sub<T>(one, v128.div<T>(two, v128.add<T>(v128.load(at), one))))
}

@inline
export function finish<T>(space: Space, from: usize, to: usize): void {
  if (space.kind == Kind.Rbf) gaussian<T>(space, from, to)
  else if (space.kind == Kind.Laplace) laplacian<T>(space, from, to)
  else if (space.kind == Kind.Polynomial) polynomial<T>(space, from, to)
  else if (space.kind == Kind.Sigmoid) sigmoid<T>(space, from, to)
}

@inline
function twoSums<T>(space: Space, panel: usize, count: usize, a: usize, b: usize, outA: usize, outB: usize): void {
  if (space.isRadial && !space.expanded) distances<T>(space, panel, count, a, b, outA, outB)
  else products<T>(space, panel, count, a, b, outA, outB)
  if (space.sparseAt) addSparse<T>(space, panel, count, a, outA)
  if (space.sparseAt && outB != outA) addSparse<T>(space, panel, count, b, outB)
  if (space.kind != Kind.Laplace || !space.expanded) return
  resumNear<T>(space, panel, count, a, outA)
  if (outB != outA) resumNear<T>(space, panel, count, b, outB)
}

/** The kernel values of records a and b, which may be one and the same, against `count` panels. */
export function twoRows<T>(space: Space, panel: usize, count: usize, a: usize, b: usize, outA: usize, outB: usize): void {
  twoSums<T>(space, panel, count, a, b, outA, outB)
  const bytes = count * PANEL * sizeof<T>()
  finish<T>(space, outA, outA + bytes)
  if (outB != outA) finish<T>(space, outB, outB + bytes)
}

function fill<T>(
  space: Space, panels: usize, from: usize, to: usize, centres: usize, rows: usize, count: usize, finished: bool
): void {
  const run = max<usize>(4, RUN_BYTES / space.panelBytes)
  for (let start = from; start < to; start += run) {
    const offset = start * PANEL * sizeof<T>(), panel = panels + start * space.panelBytes, length = min(run, to - start)
    for (let a: usize = 0; a < count; a += 2) {
      const b = min(a + 1, count - 1), outA = wordAt(rows, a) + offset, outB = wordAt(rows, b) + offset
      if (finished) twoRows<T>(space, panel, length, wordAt(centres, a), wordAt(centres, b), outA, outB)
      else twoSums<T>(space, panel, length, wordAt(centres, a), wordAt(centres, b), outA, outB)
    }
  }
}

/** Writes each centre's kernel values against the panels `from` … `to` into its row. */
export function fillRows(
  space: Space, panels: usize, from: usize, to: usize, centres: usize, rows: usize, count: usize
): void {
  if (space.double) fill<f64>(space, panels, from, to, centres, rows, count, true)
  else fill<f32>(space, panels, from, to, centres, rows, count, true)
}

/** The first half of `fillRows` in single precision: the distances or dot products, which know nothing of γ. */
export function fillSums(space: Space, panels: usize, from: usize, to: usize, centres: usize, rows: usize, count: usize): void {
  fill<f32>(space, panels, from, to, centres, rows, count, false)
}

/** The second half. */
export function rowFromSums(space: Space, sums: usize, from: usize, to: usize, row: usize): void {
  const start = from * PANEL * 4, end = to * PANEL * 4
  for (let at = start; at < end; at += 16) v128.store(row + at, v128.load(sums + at))
  finish<f32>(space, row + start, row + end)
}

/** The `pair`th two values at an address, in double precision. */
@inline
function twoValues<T>(at: usize, pair: usize): v128 {
  if (sizeof<T>() == 8) return v128.load(at + pair * 16)
  return f64x2.promote_low_f32x4(v128.load64_zero(at + pair * 8))
}

function add<T>(rows: usize, weights: usize, count: usize, from: usize, to: usize, sums: usize): void {
  // Eight rows at a time: few enough streams for the processor to fetch ahead.
  for (let first: usize = 0; first < count; first += 8) {
    const last = min(first + 8, count)
    for (let panel = from; panel < to; panel++) {
      const out = sums + panel * PANEL * 8
      let s0 = v128.load(out), s1 = v128.load(out, 16), s2 = v128.load(out, 32), s3 = v128.load(out, 48)
      let s4 = v128.load(out, 64), s5 = v128.load(out, 80), s6 = v128.load(out, 96), s7 = v128.load(out, 112)
      for (let row = first; row < last; row++) {
        const at = wordAt(rows, row) + panel * PANEL * sizeof<T>()
        const weight = f64x2.splat(numberAt<f64>(weights, row))
        s0 = madd<f64>(twoValues<T>(at, 0), weight, s0); s1 = madd<f64>(twoValues<T>(at, 1), weight, s1)
        s2 = madd<f64>(twoValues<T>(at, 2), weight, s2); s3 = madd<f64>(twoValues<T>(at, 3), weight, s3)
        s4 = madd<f64>(twoValues<T>(at, 4), weight, s4); s5 = madd<f64>(twoValues<T>(at, 5), weight, s5)
        s6 = madd<f64>(twoValues<T>(at, 6), weight, s6); s7 = madd<f64>(twoValues<T>(at, 7), weight, s7)
      }
      v128.store(out, s0); v128.store(out, s1, 16); v128.store(out, s2, 32); v128.store(out, s3, 48)
      v128.store(out, s4, 64); v128.store(out, s5, 80); v128.store(out, s6, 96); v128.store(out, s7, 112)
    }
  }
}

/** sums += Σ weight × row over the panels `from` … `to`, in double precision and in the order listed. */
export function addRows(
  space: Space, rows: usize, weights: usize, count: usize, from: usize, to: usize, sums: usize
): void {
  if (space.double) add<f64>(rows, weights, count, from, to, sums)
  else add<f32>(rows, weights, count, from, to, sums)
}

@inline
function sumOver<T>(row: usize, weights: usize, panels: usize): f64 {
  let s0 = f64x2.splat(0), s1 = s0, s2 = s0, s3 = s0
  for (let end = weights + panels * PANEL * 8; weights < end; weights += 64, row += 8 * sizeof<T>()) {
    s0 = madd<f64>(twoValues<T>(row, 0), v128.load(weights), s0); s1 = madd<f64>(twoValues<T>(row, 1), v128.load(weights, 16), s1)
    s2 = madd<f64>(twoValues<T>(row, 2), v128.load(weights, 32), s2); s3 = madd<f64>(twoValues<T>(row, 3), v128.load(weights, 48), s3)
  }
  s0 = f64x2.add(f64x2.add(s0, s1), f64x2.add(s2, s3))
  return f64x2.extract_lane(s0, 0) + f64x2.extract_lane(s0, 1)
}

/** Σ weight × value along the first panels of one row, in double precision. */
@inline
export function weightedSum(space: Space, row: usize, weights: usize, panels: usize): f64 {
  return space.double ? sumOver<f64>(row, weights, panels) : sumOver<f32>(row, weights, panels)
}

/** out[k] = row[places[k]] for k from `from` to `to`. */
export function gather<T>(row: usize, places: usize, from: usize, to: usize, out: usize): void {
  for (let at = from; at < to; at++) store<T>(out + at * sizeof<T>(), load<T>(row + wordAt(places, at) * sizeof<T>()))
}

/** Turns each ‖x‖², an f64, into k(x, x). */
export function selfValues(space: Space, values: usize, count: usize): void {
  if (space.isRadial) memory.fill(values, 0, count << 3)
  finish<f64>(space, values, values + (count << 3))
}
