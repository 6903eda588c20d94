// Arithmetic that never leaves the range of a double. As in Margin, a result that is too large is missing, and one that
// is too small is 0. A database would give infinity, or fail the whole query.
import type { Dialect } from './dialect'

const LARGEST = 1.79e308
const SMALLEST = 1e-300
/** The exponents of e that give about those two. */
const MAX_EXPONENT = 709.78
const MIN_EXPONENT = -690

/** Matches a literal or a column of an earlier layer, which costs nothing to repeat. */
const SIMPLE_OPERAND = /^[\w.]+$|^\(?-?[\d.e+-]+\)?(::float8|D)?$/

/** Names the operands, so that `body` can use each several times. */
export function withNames(sql: Dialect, operands: string[], body: (...names: string[]) => string): string {
  const areSimple = operands.every((operand) => SIMPLE_OPERAND.test(operand))
  return areSimple ? body(...operands) : sql.withValues('operand', operands, body)
}

export function guardedExp(sql: Dialect, operand: string): string {
  return withNames(
    sql,
    [operand],
    (x) =>
      `CASE WHEN ${x} < ${MIN_EXPONENT} THEN ${sql.number(0)} WHEN ${x} < ${MAX_EXPONENT} THEN exp(${x}) END`
  )
}

/** The power must be defined for `a` and `b`, which must be names. */
export function guardedPower(sql: Dialect, a: string, b: string): string {
  const boundedB = `${sql.greatest}(${sql.number(-1e100)}, ${sql.least}(${sql.number(1e100)}, ${b}))`
  const exponent = `${boundedB} * ${sql.ln(`abs(nullif(${a}, 0))`)}`
  const arms = [
    `WHEN ${b} IS NULL OR ${exponent} > ${MAX_EXPONENT} THEN NULL`,
    `WHEN ${exponent} < ${MIN_EXPONENT} THEN ${sql.number(0)}`
  ]
  return `CASE ${arms.join(' ')} ELSE power(${a}, ${b}) END`
}

/** `b` is added or subtracted. Halving first keeps the test itself in range. */
export function guardedSum(sql: Dialect, operands: string[], sign: '+' | '-'): string {
  return withNames(sql, operands, (a, b) => {
    const areLarge = `abs(${a}) > 1 AND abs(${b}) > 1`
    const fits = `abs(${a} / 2 ${sign} ${b} / 2) < ${sql.number(LARGEST / 2)}`
    return `CASE WHEN ${areLarge} THEN CASE WHEN ${fits} THEN ${a} ${sign} ${b} END ELSE ${a} ${sign} ${b} END`
  })
}

export function guardedProduct(sql: Dialect, operands: string[], sign: '*' | '/'): string {
  return withNames(sql, operands, (a, b) => {
    const [logOfA, logOfB] = [a, b].map((factor) => sql.ln(`abs(nullif(${factor}, 0))`))
    const exponent = `${logOfA} ${sign === '*' ? '+' : '-'} ${logOfB}`
    const result = sign === '*' ? `${a} * ${b}` : `${a} / nullif(${b}, 0)`
    return `CASE WHEN ${exponent} > ${MAX_EXPONENT} THEN NULL WHEN ${exponent} < ${MIN_EXPONENT} THEN 0 ELSE ${result} END`
  })
}

/**
 * Clips a feature's value as `predict` does, so that no later step can leave the range. `value` must be a name. A value
 * under `negligible` becomes 0.
 */
export function clipped(
  sql: Dialect,
  value: string,
  [min, max]: [number, number],
  negligible: number
): string {
  const arms = [
    `WHEN abs(${value}) > ${sql.number(LARGEST)} THEN NULL`,
    `WHEN ${value} > ${sql.number(max)} THEN ${sql.number(max)}`,
    `WHEN ${value} < ${sql.number(min)} THEN ${sql.number(min)}`,
    `WHEN abs(${value}) < ${sql.number(Math.max(SMALLEST, negligible))} THEN ${sql.number(0)}`
  ]
  return `CASE ${arms.join(' ')} ELSE ${value} END`
}
