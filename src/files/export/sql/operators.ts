// The operators of core/features/operators.ts, NULL being a gap. Only those that a formula cannot nest repeat an operand.
import { type BinaryOperator, CLIP_LIMIT, type UnaryOperator } from '#core/features/operators'
import type { Dialect } from './dialect'

const LARGEST = 1e308

const truth = (sql: Dialect, test: string): string =>
  `CASE (${test}) WHEN true THEN ${sql.number(1)} WHEN false THEN ${sql.number(0)} END`

/** Databases differ in whether the least of a number and NULL is NULL. */
function extreme(sql: Dialect, pick: string, never: number, operands: string[]): string {
  const filled = operands.map((operand) => `coalesce(${operand}, ${sql.number(never)})`)
  return `nullif(${pick}(${filled.join(', ')}), ${sql.number(never)})`
}

export const unaryInSql: Record<UnaryOperator, (sql: Dialect, x: string) => string> = {
  abs: (_, x) => `abs(${x})`,
  ln: (_, x) => `ln(${x})`,
  exp: (_, x) => `exp(${x})`,
  sqrt: (_, x) => `sqrt(${x})`,
  floor: (_, x) => `floor(${x})`,
  round: (_, x) => `round(${x})`,
  isGap: (sql, x) => truth(sql, `${x} IS NULL`),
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
  min: (sql, a, b) => extreme(sql, sql.least, LARGEST, [a, b]),
  max: (sql, a, b) => extreme(sql, sql.greatest, -LARGEST, [a, b]),
  less: (sql, a, b) => truth(sql, `${a} < ${b}`),
  equal: (sql, a, b) => truth(sql, `${a} = ${b}`),
  and: (sql, a, b) => truth(sql, `${a} <> 0 AND ${b} <> 0`)
}
