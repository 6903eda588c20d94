// 2^(scale × value), or 2^(scale × √|value|) if `rooted`, in place,
// for powers up to 100. Adding 1.5 × 2^mantissa rounds the power to a whole
// number that sits in the low bits, ready to shift into the exponent. A polynomial covers the rest, −½ … ½.
// Powers below −100 count as −100, because smaller results slow the processor down.
import { held, madd, splat } from './lanes'

@inline
function operand<T>(rooted: bool, at: usize): v128 {
  return rooted ? v128.sqrt<T>(v128.abs<T>(v128.load(at))) : v128.load(at)
}

/** A minimax polynomial, exact at 0. */
@inline
function single(rooted: bool, from: usize, to: usize, scale: f64): void {
  const scales = splat<f32>(scale), floor = held(splat<f32>(-100)), rounder = held(splat<f32>(12582912))
  const c0 = held(splat<f32>(1)), c1 = held(splat<f32>(0.69314697)), c2 = held(splat<f32>(0.24022242))
  const c3 = held(splat<f32>(0.05550733)), c4 = held(splat<f32>(0.009671513)), c5 = held(splat<f32>(0.001326472))
  for (let at = from; at < to; at += 16) {
    const power = f32x4.pmax(floor, f32x4.mul(operand<f32>(rooted, at), scales))
    const whole = f32x4.add(power, rounder)
    const x = f32x4.sub(power, f32x4.sub(whole, rounder))
    const square = f32x4.mul(x, x)
    const high = madd<f32>(madd<f32>(c5, x, c4), square, madd<f32>(c3, x, c2))
    const sum = madd<f32>(madd<f32>(high, x, c1), x, c0)
    v128.store(at, i32x4.add(sum, i32x4.shl(whole, 23)))
  }
}

/** The Padé approximant e^x ≈ 1 + 2 odd / (even − odd) of degree 6, with x = rest × ln 2. */
@inline
function double(rooted: bool, from: usize, to: usize, scale: f64): void {
  const scales = splat<f64>(scale), floor = held(splat<f64>(-100)), rounder = held(splat<f64>(6755399441055744))
  const one = held(splat<f64>(1)), ln2 = held(splat<f64>(0.6931471805599453))
  const c1 = held(splat<f64>(1.0 / 2)), c2 = held(splat<f64>(5.0 / 44)), c3 = held(splat<f64>(1.0 / 66))
  const c4 = held(splat<f64>(1.0 / 792)), c5 = held(splat<f64>(1.0 / 15840)), c6 = held(splat<f64>(1.0 / 665280))
  for (let at = from; at < to; at += 16) {
    const power = f64x2.pmax(floor, f64x2.mul(operand<f64>(rooted, at), scales))
    const whole = f64x2.add(power, rounder)
    const x = f64x2.mul(f64x2.sub(power, f64x2.sub(whole, rounder)), ln2)
    const square = f64x2.mul(x, x)
    const odd = f64x2.mul(madd<f64>(madd<f64>(c5, square, c3), square, c1), x)
    const even = madd<f64>(madd<f64>(madd<f64>(c6, square, c4), square, c2), square, one)
    const sum = f64x2.add(one, f64x2.div(f64x2.add(odd, odd), f64x2.sub(even, odd)))
    v128.store(at, i64x2.add(sum, i64x2.shl(whole, 52)))
  }
}

export function powersOfTwo<T>(from: usize, to: usize, scale: f64): void {
  if (sizeof<T>() == 4) single(false, from, to, scale)
  else double(false, from, to, scale)
}

export function powersOfTwoOfRoots<T>(from: usize, to: usize, scale: f64): void {
  if (sizeof<T>() == 4) single(true, from, to, scale)
  else double(true, from, to, scale)
}
