// In the search for unusual rows, a column that never varied has no spread to scale a new value by. So it is prepared
// as a mark of departure, which is 0 in every training row, and puts any row with another value far from them all.
import { binary, type Expression, unary } from './expression'
import type { Encoding } from './feature-kind'
import { knownLevels, type LevelSource, type ValueSource } from './source-column'

export interface Departure {
  kind: 'departure'
}

/** The mark has this size in prepared units. At that distance a kernel is 0, even with a tiny γ. */
const DISTANCE = 1e9
/** This share of a value is a little more than the rounding of a float, in which many databases store numbers. */
const RELATIVE_NOISE = 1e-7
/** Sums of ordinary amounts can leave this much where they should cancel. */
const NOISE_AT_ZERO = 1e-10
/** Training values this small, and on both sides of 0 or at it, are all 0 but for rounding. */
const NEGLIGIBLE = 1e-14

/** Says how far a value may lie from this one and still be the same. Whole numbers are told apart however large they are. */
export function roundingNoiseAt(value: number): number {
  if (Math.abs(value) < NEGLIGIBLE) return NOISE_AT_ZERO
  const noise = RELATIVE_NOISE * Math.abs(value)
  return Number.isInteger(value) ? Math.min(0.5, noise) : noise
}

export function neverVaried({ deciles, deviation }: ValueSource & { deviation: number }): boolean {
  const min = deciles[0]
  const max = deciles[10]
  return deviation === 0 || (min <= 0 && max >= 0 && max - min < NEGLIGIBLE)
}

function departureMark(name: string, expression: Expression): Encoding[] {
  return [{ names: [`${name} has changed`], expression, shift: 0, scale: 1 / DISTANCE, oneHot: false }]
}

/** `filled` is the column's value, with its median where it is missing. */
export function valueDeparture({ name, median }: ValueSource, filled: Expression): Encoding[] {
  const distance = unary('abs', binary('subtract', filled, median))
  return departureMark(name, binary('less', roundingNoiseAt(median), distance))
}

/** Any unknown level is a departure. A missing level is not, just as a missing number is not. */
export function levelDeparture(source: LevelSource): Encoding[] {
  const values = new Map([...knownLevels(source), null].map((level) => [level, 0]))
  return departureMark(source.name, { op: 'level', source, values, otherwise: 1 })
}
