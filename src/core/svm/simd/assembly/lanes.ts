// Arithmetic on one vector: four f32 lanes or two f64 lanes, chosen by T when compiling.

/**
 * The number of rows in a panel. A panel interleaves its rows, so that one load reads the same cell of several
 * rows.
 */
export const PANEL: usize = 16

/** Returns a × b + c, in one fused instruction where the engine has relaxed SIMD. */
@inline
export function mulAdd<T>(a: v128, b: v128, c: v128): v128 {
  if (ASC_FEATURE_RELAXED_SIMD) return v128.relaxed_madd<T>(a, b, c)
  return v128.add<T>(v128.mul<T>(a, b), c)
}

@inline
export function splat<T>(value: f64): v128 {
  return v128.splat<T>(<T>value)
}

/** Returns zeros that the compiler cannot treat as a constant, by reading the heap's first word, which is always 0. */
@inline
function unknownZero(): v128 {
  return v128.load32_splat(0)
}

/** Keeps a constant vector in a register. V8 rebuilds one that it knows to be constant wherever a loop uses it. */
@inline
export function inRegister(constant: v128): v128 {
  return v128.or(constant, unknownZero())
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

// To find where a maximum lies without a branch, each value is tagged: it carries its index in its lowest bits.
const TAG_MASK = 2047

/** Returns the indexes of the values in the first vector. */
@inline
export function firstTags<T>(): v128 {
  return sizeof<T>() == 4 ? i32x4(0, 1, 2, 3) : i64x2(0, 1)
}

/** Returns what must be added to the tags to move on by one vector. */
@inline
export function tagStep<T>(): v128 {
  return inRegister(sizeof<T>() == 4 ? i32x4(4, 4, 4, 4) : i64x2(2, 2))
}

/** Returns a mask of the bits of a value that are not used by its tag. */
@inline
export function valueBits<T>(): v128 {
  return inRegister(sizeof<T>() == 4 ? i32x4.splat(~TAG_MASK) : i64x2.splat(~(<i64>TAG_MASK)))
}

@inline
export function tagged(values: v128, bits: v128, tags: v128): v128 {
  return v128.or(v128.and(values, bits), tags)
}

/** Brings the largest lane to lane 0. */
@inline
export function largestLane<T>(values: v128): v128 {
  const half = v128.pmax<T>(values, v128.shuffle<f64>(values, values, 1, 0))
  if (sizeof<T>() == 8) return half
  return f32x4.pmax(half, v128.shuffle<f32>(half, half, 1, 0, 3, 2))
}

/** Returns the index that the largest of some tagged values carries. */
@inline
export function tagOfLargest<T>(values: v128): usize {
  return <usize>(i32x4.extract_lane(largestLane<T>(values), 0) & TAG_MASK)
}

/** Returns the larger of two numbers, without a branch. Unlike `max`, it has no special handling of NaN. */
@inline
export function fastMax(first: f64, second: f64): f64 {
  return f64x2.extract_lane(f64x2.pmax(f64x2.splat(first), f64x2.splat(second)), 0)
}

@inline
export function fastMin(first: f64, second: f64): f64 {
  return -fastMax(-first, -second)
}

/** Returns the middle of an interval, or its one finite end. */
@inline
export function midpoint(low: f64, high: f64): f64 {
  if (low == -Infinity) return high
  return high == Infinity ? low : (low + high) / 2
}
