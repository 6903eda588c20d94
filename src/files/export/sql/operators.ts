// The operators of core/features/operators.ts, with NULL for a missing value.
// An operator that formulas can nest prints each operand only once, or the SQL would grow exponentially. Those that
// need an operand several times give it a name first.
import {
  type BinaryOperator,
  CLIP_LIMIT,
  MAX_NUDGE,
  RELATIVE_TOLERANCE,
  type UnaryOperator
} from '#core/features/operators'
import type { Dialect } from './dialect'
import { guardedExp, guardedPower, guardedProduct, guardedSum, withNames } from './guards'

const HUGE = 1e308

/** Turns a condition into 1, 0 or NULL. */
export const asNumber = (sql: Dialect, condition: string): string =>
  `CASE ${sql.truth(condition, sql.number(1), sql.number(0))} END`

/**
 * Databases disagree on whether the minimum of a number and NULL is NULL. So NULL is replaced by a `filler` that is
 * never picked.
 */
function minOrMax(sql: Dialect, functionName: string, filler: number, operands: string[]): string {
  const filled = operands.map((operand) => `coalesce(${operand}, ${sql.number(filler)})`)
  return `nullif(${functionName}(${filled.join(', ')}), ${sql.number(filler)})`
}

/** Adding 10⁻²⁰⁰ keeps the product from underflowing. */
const toleranceFor = (sql: Dialect, a: string, b: string): string =>
  [a, b].map((x) => `${sql.number(RELATIVE_TOLERANCE)} * (abs(${x}) + ${sql.number(1e-200)})`).join(' + ')

export const unaryInSql: Record<UnaryOperator, (sql: Dialect, x: string) => string> = {
  abs: (_, x) => `abs(${x})`,
  ln: (sql, x) => sql.ln(x),
  exp: guardedExp,
  sqrt: (_, x) => `sqrt(${x})`,
  floor: (_, x) => `floor(${x})`,
  wholePart: (sql, operand) =>
    withNames(
      sql,
      [operand],
      (x) => `floor(${x} + ${sql.least}(${toleranceFor(sql, x, x)}, ${sql.number(MAX_NUDGE)}))`
    ),
  round: (sql, x) => `floor(${x} + ${sql.number(0.5)})`,
  isMissing: (sql, x) => asNumber(sql, `${x} IS NULL`),
  signedLog: (sql, x) => `(sign(${x}) * ${sql.ln(`1 + abs(${x})`)})`,
  softClip: (_, z) => `(${z} / sqrt(1 + ${z} * ${z} / ${CLIP_LIMIT ** 2}))`,
  month: (sql, days) => sql.datePart('month', days),
  year: (sql, days) => sql.datePart('year', days)
}

export const binaryInSql: Record<BinaryOperator, (sql: Dialect, a: string, b: string) => string> = {
  add: (_, a, b) => `(${a} + ${b})`,
  subtract: (_, a, b) => `(${a} - ${b})`,
  multiply: (_, a, b) => `(${a} * ${b})`,
  divide: (_, a, b) => `(${a} / nullif(${b}, 0))`,
  power: (sql, ...operands) => withNames(sql, operands, (a, b) => guardedPower(sql, a, b)),
  anyPower: (sql, ...operands) =>
    withNames(sql, operands, (a, b) => {
      const isDefined = `${a} > 0 OR (${a} = 0 AND ${b} > 0) OR (${a} < 0 AND ${b} = floor(${b}))`
      return `CASE WHEN ${isDefined} THEN ${guardedPower(sql, a, b)} END`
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

/** A formula's operands can be as extreme as a cell, so these replace the plain operators where the range matters. */
export const guardedInSql: Partial<typeof binaryInSql> = {
  add: (sql, ...operands) => guardedSum(sql, operands, '+'),
  subtract: (sql, ...operands) => guardedSum(sql, operands, '-'),
  multiply: (sql, ...operands) => guardedProduct(sql, operands, '*'),
  divide: (sql, ...operands) => guardedProduct(sql, operands, '/')
}
