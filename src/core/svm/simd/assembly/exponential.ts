// Replaces each value between two addresses by 2^(scale × value), or by 2^(scale × √|value|). The power may be
// up to 100.
//
// The power is split into a whole number and a remainder between −½ and ½. Adding the "rounder", which is 1.5
// × 2^(bits of the mantissa), leaves the whole number in the low bits, ready to be shifted into the exponent.
// An approximation gives 2^remainder. A power below −100 counts as −100, because smaller results slow the
// processor down.
import { inRegister, mulAdd, splat } from './lanes'

@inline
function operand<T>(takesRoot: bool, address: usize): v128 {
  return takesRoot ? v128.sqrt<T>(v128.abs<T>(v128.load(address))) : v128.load(address)
}

/** Approximates 2^remainder by a minimax polynomial of degree 5, which is exact at 0. */
@inline
function powersInSingle(takesRoot: bool, from: usize, to: usize, scale: f64): void {
  const scales = splat<f32>(scale)
  const floor = inRegister(splat<f32>(-100))
  const rounder = inRegister(splat<f32>(12582912))
  const c0 = inRegister(splat<f32>(1))
  const c1 = inRegister(splat<f32>(0.69314697))
  const c2 = inRegister(splat<f32>(0.24022242))
  const c3 = inRegister(splat<f32>(0.05550733))
  const c4 = inRegister(splat<f32>(0.009671513))
  const c5 = inRegister(splat<f32>(0.001326472))
  for (let address = from; address < to; address += 16) {
    const power = f32x4.pmax(floor, f32x4.mul(operand<f32>(takesRoot, address), scales))
    const rounded = f32x4.add(power, rounder)
    const x = f32x4.sub(power, f32x4.sub(rounded, rounder))
    const square = f32x4.mul(x, x)
    const high = mulAdd<f32>(mulAdd<f32>(c5, x, c4), square, mulAdd<f32>(c3, x, c2))
    const sum = mulAdd<f32>(mulAdd<f32>(high, x, c1), x, c0)
    v128.store(address, i32x4.add(sum, i32x4.shl(rounded, 23)))
  }
}

/**
 * Approximates 2^remainder by the Padé approximant of degree 6: e^x ≈ 1 + 2 odd / (even − odd), with x =
 * remainder × ln 2.
 */
@inline
function powersInDouble(takesRoot: bool, from: usize, to: usize, scale: f64): void {
  const scales = splat<f64>(scale)
  const floor = inRegister(splat<f64>(-100))
  const rounder = inRegister(splat<f64>(6755399441055744))
  const one = inRegister(splat<f64>(1))
  const ln2 = inRegister(splat<f64>(0.6931471805599453))
  const c1 = inRegister(splat<f64>(1.0 / 2))
  const c2 = inRegister(splat<f64>(5.0 / 44))
  const c3 = inRegister(splat<f64>(1.0 / 66))
  const c4 = inRegister(splat<f64>(1.0 / 792))
  const c5 = inRegister(splat<f64>(1.0 / 15840))
  const c6 = inRegister(splat<f64>(1.0 / 665280))
  for (let address = from; address < to; address += 16) {
    const power = f64x2.pmax(floor, f64x2.mul(operand<f64>(takesRoot, address), scales))
    const rounded = f64x2.add(power, rounder)
    const x = f64x2.mul(f64x2.sub(power, f64x2.sub(rounded, rounder)), ln2)
    const square = f64x2.mul(x, x)
    const odd = f64x2.mul(mulAdd<f64>(mulAdd<f64>(c5, square, c3), square, c1), x)
    const even = mulAdd<f64>(mulAdd<f64>(mulAdd<f64>(c6, square, c4), square, c2), square, one)
    const sum = f64x2.add(one, f64x2.div(f64x2.add(odd, odd), f64x2.sub(even, odd)))
    v128.store(address, i64x2.add(sum, i64x2.shl(rounded, 52)))
  }
}

export function powersOfTwo<T>(from: usize, to: usize, scale: f64): void {
  if (sizeof<T>() == 4) powersInSingle(false, from, to, scale)
  else powersInDouble(false, from, to, scale)
}

export function powersOfTwoOfRoots<T>(from: usize, to: usize, scale: f64): void {
  if (sizeof<T>() == 4) powersInSingle(true, from, to, scale)
  else powersInDouble(true, from, to, scale)
}
