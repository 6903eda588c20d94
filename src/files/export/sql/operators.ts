// The operators of core/features/operators.ts, with NULL for a missing value.
// An operator that formulas can nest prints each operand only once, or the SQL would grow exponentially. Those that need
// an operand several times give it a name first.
import {
  type BinaryOperator,
  CLIP_LIMIT,
  MAX_NUDGE,
  RELATIVE_TOLERANCE,
  type UnaryOperator
} from '#core/features/operators'
import type { Dialect } from './dialect'

const HUGE = 1e308

/** Turns a condition into 1, 0 or NULL. */
export const asNumber = (sql: Dialect, condition: string): string =>
  `CASE (${condition}) WHEN true THEN ${sql.number(1)} WHEN false THEN ${sql.number(0)} END`

/**
 * Databases disagree on whether the minimum of a number and NULL is NULL. So NULL is replaced by a `filler` that is
 * never picked.
 */
function minOrMax(sql: Dialect, functionName: string, filler: number, operands: string[]): string {
  const filled = operands.map((operand) => `coalesce(${operand}, ${sql.number(filler)})`)
  return `nullif(${functionName}(${filled.join(', ')}), ${sql.number(filler)})`
}

/** Matches a literal or a column of an earlier layer, which costs nothing to repeat. */
const SIMPLE_OPERAND = /^[\w.]+$|^\(?-?[\d.e+-]+\)?(::float8|D)?$/

function withNames(sql: Dialect, operands: string[], body: (...names: string[]) => string): string {
  const areSimple = operands.every((operand) => SIMPLE_OPERAND.test(operand))
  return areSimple ? body(...operands) : sql.withValues('operand', operands, body)
}

const toleranceFor = (sql: Dialect, a: string, b: string): string =>
  `${sql.number(RELATIVE_TOLERANCE)} * (abs(${a}) + abs(${b}))`

export const unaryInSql: Record<UnaryOperator, (sql: Dialect, x: string) => string> = {
  abs: (_, x) => `abs(${x})`,
  ln: (_, x) => `ln(${x})`,
  exp: (_, x) => `exp(${x})`,
  sqrt: (_, x) => `sqrt(${x})`,
  floor: (_, x) => `floor(${x})`,
  wholePart: (sql, operand) =>
    withNames(
      sql,
      [operand],
      (x) => `floor(${x} + ${sql.least}(${toleranceFor(sql, x, x)}, ${sql.number(MAX_NUDGE)}))`
    ),
  round: (_, x) => `round(${x})`,
  isMissing: (sql, x) => asNumber(sql, `${x} IS NULL`),
  signedLog: (_, x) => `(sign(${x}) * ln(1 + abs(${x})))`,
  softClip: (_, z) => `(${z} / sqrt(1 + ${z} * ${z} / ${CLIP_LIMIT ** 2}))`,
  month: (sql, days) => sql.datePart('month', days),
  year: (sql, days) => sql.datePart('year', days)
}

export const binaryInSql: Record<BinaryOperator, (sql: Dialect, a: string, b: string) => string> = {
  add: (_, a, b) => `(${a} + ${b})`,
  subtract: (_, a, b) => `(${a} - ${b})`,
  multiply: (_, a, b) => `(${a} * ${b})`,
  divide: (_, a, b) => `(${a} / nullif(${b}, 0))`,
  power: (_, a, b) => `power(${a}, ${b})`,
  anyPower: (sql, ...operands) =>
    withNames(sql, operands, (a, b) => {
      const isDefined = `${a} > 0 OR (${a} = 0 AND ${b} > 0) OR (${a} < 0 AND ${b} = floor(${b}))`
      return `CASE WHEN ${isDefined} THEN power(${a}, ${b}) END`
    }),
  min: (sql, a, b) => minOrMax(sql, sql.least, HUGE, [a, b]),
  max: (sql, a, b) => minOrMax(sql, sql.greatest, -HUGE, [a, b]),
  less: (sql, a, b) => asNumber(sql, `${a} < ${b}`),
  equal: (sql, a, b) => asNumber(sql, `${a} = ${b}`),
  clearlyLess: (sql, ...operands) =>
    withNames(sql, operands, (a, b) => asNumber(sql, `${b} - ${a} > ${toleranceFor(sql, a, b)}`)),
  nearlyEqual: (sql, ...operands) =>
    withNames(sql, operands, (a, b) => asNumber(sql, `abs(${a} - ${b}) <= ${toleranceFor(sql, a, b)}`)),
  and: (sql, a, b) => asNumber(sql, `${a} <> 0 AND ${b} <> 0`)
}
