// Arithmetic on one vector: four f32 lanes or two f64 lanes, chosen by T when compiling.

/** Rows are stored side by side in panels of this many, so that one load serves several rows. */
export const PANEL: usize = 16

/** a·b + c, fused where the engine has relaxed SIMD. */
@inline
export function madd<T>(a: v128, b: v128, c: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return v128.relaxed_madd<T>(a, b, c)
  return v128.add<T>(v128.mul<T>(a, b), c)
}

@inline
export function splat<T>(value: f64): v128 {
  return v128.splat<T>(<T>value)
}

@inline
export function wordAt(array: usize, index: usize): usize {
  return load<usize>(array + (index << 2))
}

@inline
export function setWord(array: usize, index: usize, value: usize): void {
  store<usize>(array + (index << 2), value)
}

@inline
export function numberAt<T>(array: usize, index: usize): f64 {
  return <f64>load<T>(array + index * sizeof<T>())
}

@inline
export function setNumber<T>(array: usize, index: usize, value: f64): void {
  store<T>(array + index * sizeof<T>(), <T>value)
}

/**
 * 2^x for x between −100 and 100. Adding 1.5 × 2^mantissa rounds x to a whole number that sits in the
 * low bits, ready to shift into the exponent; a polynomial covers the remaining −½ … ½.
 */
@inline
export function exp2<T>(x: v128): v128 {
  const rounder = splat<T>(sizeof<T>() == 4 ? 12582912.0 : 6755399441055744.0)
  const whole = v128.add<T>(x, rounder)
  const rest = v128.sub<T>(x, v128.sub<T>(whole, rounder))
  if (sizeof<T>() == 4) return i32x4.add(exp2Single(rest), i32x4.shl(whole, 23))
  return i64x2.add(exp2Double(rest), i64x2.shl(whole, 52))
}

/** A minimax fit, exact at 0. */
@inline
function exp2Single(x: v128): v128 {
  let sum = madd<f32>(splat<f32>(0.001326472), x, splat<f32>(0.009671513))
  sum = madd<f32>(sum, x, splat<f32>(0.05550733))
  sum = madd<f32>(sum, x, splat<f32>(0.24022242))
  sum = madd<f32>(sum, x, splat<f32>(0.69314697))
  return madd<f32>(sum, x, splat<f32>(1))
}

/** The Taylor series of e^(x ln 2). */
@inline
function exp2Double(power: v128): v128 {
  const x = f64x2.mul(power, splat<f64>(0.6931471805599453))
  let sum = madd<f64>(splat<f64>(1.0 / 479001600), x, splat<f64>(1.0 / 39916800))
  sum = madd<f64>(sum, x, splat<f64>(1.0 / 3628800))
  sum = madd<f64>(sum, x, splat<f64>(1.0 / 362880))
  sum = madd<f64>(sum, x, splat<f64>(1.0 / 40320))
  sum = madd<f64>(sum, x, splat<f64>(1.0 / 5040))
  sum = madd<f64>(sum, x, splat<f64>(1.0 / 720))
  sum = madd<f64>(sum, x, splat<f64>(1.0 / 120))
  sum = madd<f64>(sum, x, splat<f64>(1.0 / 24))
  sum = madd<f64>(sum, x, splat<f64>(1.0 / 6))
  sum = madd<f64>(sum, x, splat<f64>(0.5))
  sum = madd<f64>(sum, x, splat<f64>(1))
  return madd<f64>(sum, x, splat<f64>(1))
}

// To find where a maximum lies, each value carries its own index in its lowest bits.
const TAG_MASK = 2047

@inline
export function firstTags<T>(): v128 {
  return sizeof<T>() == 4 ? i32x4(0, 1, 2, 3) : i64x2(0, 1)
}

/** What to add to the tags to move on by one vector. */
@inline
export function tagStep<T>(): v128 {
  return sizeof<T>() == 4 ? i32x4(4, 4, 4, 4) : i64x2(2, 2)
}

@inline
export function tagged<T>(values: v128, tags: v128): v128 {
  const keep = sizeof<T>() == 4 ? i32x4.splat(~TAG_MASK) : i64x2.splat(~(<i64>TAG_MASK))
  return v128.or(v128.and(values, keep), tags)
}

/** Brings the largest lane to lane 0. */
@inline
export function largestLane<T>(values: v128): v128 {
  const half = v128.pmax<T>(values, v128.shuffle<f64>(values, values, 1, 0))
  if (sizeof<T>() == 8) return half
  return f32x4.pmax(half, v128.shuffle<f32>(half, half, 1, 0, 3, 2))
}

@inline
export function tagOfLargest<T>(values: v128): usize {
  return <usize>(i32x4.extract_lane(largestLane<T>(values), 0) & TAG_MASK)
}
