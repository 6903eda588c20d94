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

const MIN_POWER = -100
const SINGLE_ROUNDER = 12582912
const DOUBLE_ROUNDER: f64 = 6755399441055744

/** Returns the coefficient of x^degree in a minimax polynomial for 2^x, which is exact at 0. */
@inline
function minimax(degree: i32): v128 {
  if (degree == 0) return splat<f32>(1)
  if (degree == 1) return splat<f32>(0.69314697)
  if (degree == 2) return splat<f32>(0.24022242)
  if (degree == 3) return splat<f32>(0.05550733)
  return degree == 4 ? splat<f32>(0.009671513) : splat<f32>(0.001326472)
}

/** Returns the coefficient of x^degree in the numerator of the Padé approximant of degree 6 for e^x. */
@inline
function pade(degree: i32): v128 {
  if (degree == 0) return splat<f64>(1)
  if (degree == 1) return splat<f64>(1.0 / 2)
  if (degree == 2) return splat<f64>(5.0 / 44)
  if (degree == 3) return splat<f64>(1.0 / 66)
  if (degree == 4) return splat<f64>(1.0 / 792)
  return degree == 5 ? splat<f64>(1.0 / 15840) : splat<f64>(1.0 / 665280)
}

/** The constants are parameters, so that a loop can keep them in registers. */
@inline
function powerInSingle(power: v128, rounder: v128, c0: v128, c1: v128, c2: v128, c3: v128, c4: v128, c5: v128): v128 {
  const rounded = f32x4.add(power, rounder)
  const x = f32x4.sub(power, f32x4.sub(rounded, rounder))
  const square = f32x4.mul(x, x)
  const high = mulAdd<f32>(mulAdd<f32>(c5, x, c4), square, mulAdd<f32>(c3, x, c2))
  const sum = mulAdd<f32>(mulAdd<f32>(high, x, c1), x, c0)
  return i32x4.add(sum, i32x4.shl(rounded, 23))
}

/** Uses e^x ≈ 1 + 2 odd / (even − odd), with x = remainder × ln 2. */
@inline
function powerInDouble(
  power: v128,
  rounder: v128,
  ln2: v128,
  one: v128,
  c1: v128,
  c2: v128,
  c3: v128,
  c4: v128,
  c5: v128,
  c6: v128
): v128 {
  const rounded = f64x2.add(power, rounder)
  const x = f64x2.mul(f64x2.sub(power, f64x2.sub(rounded, rounder)), ln2)
  const square = f64x2.mul(x, x)
  const odd = f64x2.mul(mulAdd<f64>(mulAdd<f64>(c5, square, c3), square, c1), x)
  const even = mulAdd<f64>(mulAdd<f64>(mulAdd<f64>(c6, square, c4), square, c2), square, one)
  const sum = f64x2.add(one, f64x2.div(f64x2.add(odd, odd), f64x2.sub(even, odd)))
  return i64x2.add(sum, i64x2.shl(rounded, 52))
}

/** Returns 2^power for one vector, within a loop that has no registers to spare. */
@inline
export function twoToThe<T>(unlimitedPower: v128): v128 {
  const power = v128.pmax<T>(splat<T>(MIN_POWER), unlimitedPower)
  if (sizeof<T>() == 4) {
    const rounder = splat<f32>(SINGLE_ROUNDER)
    return powerInSingle(power, rounder, minimax(0), minimax(1), minimax(2), minimax(3), minimax(4), minimax(5))
  }
  const rounder = splat<f64>(DOUBLE_ROUNDER)
  const ln2 = splat<f64>(Math.LN2)
  return powerInDouble(power, rounder, ln2, pade(0), pade(1), pade(2), pade(3), pade(4), pade(5), pade(6))
}

@inline
function powersInSingle(takesRoot: bool, from: usize, to: usize, scale: f64): void {
  const scales = splat<f32>(scale)
  const floor = inRegister(splat<f32>(MIN_POWER))
  const rounder = inRegister(splat<f32>(SINGLE_ROUNDER))
  const c0 = inRegister(minimax(0))
  const c1 = inRegister(minimax(1))
  const c2 = inRegister(minimax(2))
  const c3 = inRegister(minimax(3))
  const c4 = inRegister(minimax(4))
  const c5 = inRegister(minimax(5))
  for (let address = from; address < to; address += 16) {
    const power = f32x4.pmax(floor, f32x4.mul(operand<f32>(takesRoot, address), scales))
    v128.store(address, powerInSingle(power, rounder, c0, c1, c2, c3, c4, c5))
  }
}

@inline
function powersInDouble(takesRoot: bool, from: usize, to: usize, scale: f64): void {
  const scales = splat<f64>(scale)
  const floor = inRegister(splat<f64>(MIN_POWER))
  const rounder = inRegister(splat<f64>(DOUBLE_ROUNDER))
  const ln2 = inRegister(splat<f64>(Math.LN2))
  const c0 = inRegister(pade(0))
  const c1 = inRegister(pade(1))
  const c2 = inRegister(pade(2))
  const c3 = inRegister(pade(3))
  const c4 = inRegister(pade(4))
  const c5 = inRegister(pade(5))
  const c6 = inRegister(pade(6))
  for (let address = from; address < to; address += 16) {
    const power = f64x2.pmax(floor, f64x2.mul(operand<f64>(takesRoot, address), scales))
    v128.store(address, powerInDouble(power, rounder, ln2, c0, c1, c2, c3, c4, c5, c6))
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
