// In outlier detection, a column that was constant in training has no spread by which to scale a new value. It is
// prepared as a "departure" indicator instead. The indicator is 0 in every training row and huge for any other value,
// which puts such a row far from all the training rows.
import { binary, type Expression, unary } from './expression'
import type { Encoding } from './feature-kind'
import { knownLevels, type LevelSource, type ValueSource } from './source-column'

export interface Departure {
  kind: 'departure'
}

/**
 * The indicator's value for a row that differs, in prepared units. At that distance a kernel is 0, even with a tiny γ.
 */
const DISTANCE = 1e9
/** A relative tolerance slightly above the rounding error of a 32-bit float, which many databases use. */
const RELATIVE_NOISE = 1e-7
/** The absolute tolerance at 0. A sum that should cancel exactly can leave an error of this size. */
const NOISE_AT_ZERO = 1e-10
/** Training values count as all 0 if their range includes 0 and is narrower than this. */
const NEGLIGIBLE = 1e-14

/**
 * Returns the largest difference from `value` that counts as a rounding error. Distinct whole numbers always differ by
 * more.
 */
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

function departureIndicator(name: string, expression: Expression): Encoding[] {
  return [{ names: [`${name} has changed`], expression, shift: 0, scale: 1 / DISTANCE, oneHot: false }]
}

/** `filled` is the column's value, with its median where it is missing. */
export function valueDeparture({ name, median }: ValueSource, filled: Expression): Encoding[] {
  const distance = unary('abs', binary('subtract', filled, median))
  return departureIndicator(name, binary('less', roundingNoiseAt(median), distance))
}

/** An unseen level counts as a departure. A missing value does not, as with numbers. */
export function levelDeparture(source: LevelSource): Encoding[] {
  const values = new Map([...knownLevels(source), null].map((level) => [level, 0]))
  return departureIndicator(source.name, { op: 'level', source, values, otherwise: 1 })
}
