// The arithmetic of expressions, on one row. NaN is a missing value, and 1 and 0 are true and false.
import { MILLISECONDS_PER_DAY } from '../numeric/calendar'

/** `softClip` keeps a z-score between −4 and 4. */
export const CLIP_LIMIT = 4

/**
 * Two numbers count as equal if they differ by at most this share of their summed sizes. That covers the rounding
 * errors of a few operations, and still tells apart any two numbers of 15 digits.
 */
export const RELATIVE_TOLERANCE = 2 ** -51
/** `wholePart` never moves a number further than this before it rounds down. */
export const MAX_NUDGE = 1e-3

const toleranceFor = (a: number, b: number): number => RELATIVE_TOLERANCE * (Math.abs(a) + Math.abs(b))

const dateOf = (days: number): Date => new Date(days * MILLISECONDS_PER_DAY)

/**
 * Callers must keep the operands of `ln` and `sqrt` within their domains, since a database may otherwise raise an
 * error.
 */
export const unaryOperators = {
  abs: Math.abs,
  ln: Math.log,
  exp: Math.exp,
  sqrt: Math.sqrt,
  floor: Math.floor,
  /** Like `floor`, but a number that a rounding error has left just below a whole number gives that number. */
  wholePart: (x) => Math.floor(x + Math.min(toleranceFor(x, x), MAX_NUDGE)),
  /**
   * The operand is never an exact half, which databases round in different ways. See `round` in formulas/functions.ts.
   */
  round: Math.round,
  isMissing: (x) => (Number.isNaN(x) ? 1 : 0),
  signedLog: (x) => Math.sign(x) * Math.log1p(Math.abs(x)),
  softClip: (z) => z / Math.sqrt(1 + (z / CLIP_LIMIT) ** 2),
  /** The month and the year take whole days since 1970. January is 1. */
  month: (days) => dateOf(days).getUTCMonth() + 1,
  year: (days) => dateOf(days).getUTCFullYear()
} satisfies Record<string, (x: number) => number>

/** Converts a condition to 1 or 0. Returns NaN if either operand is missing. */
function truthOf(condition: boolean, a: number, b: number): number {
  if (Number.isNaN(a + b)) return NaN
  return condition ? 1 : 0
}

export const binaryOperators = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  power: (a, b) => (Number.isNaN(a) ? NaN : a ** b),
  /** Like `power`, for any operands. 0 to the power of 0 is missing, as in a spreadsheet. */
  anyPower: (a, b) => (Number.isNaN(a) || (a === 0 && b === 0) ? NaN : a ** b),
  // `min` and `max` ignore a missing operand, as in a spreadsheet.
  min: (a, b) => (Number.isNaN(a) || b < a ? b : a),
  max: (a, b) => (Number.isNaN(a) || b > a ? b : a),
  less: (a, b) => truthOf(a < b, a, b),
  equal: (a, b) => truthOf(a === b, a, b),
  // These two comparisons ignore rounding errors, so that 0.1 + 0.2 equals 0.3.
  clearlyLess: (a, b) => truthOf(b - a > toleranceFor(a, b), a, b),
  nearlyEqual: (a, b) => truthOf(Math.abs(a - b) <= toleranceFor(a, b), a, b),
  /** False if either operand is false, even if the other is missing. */
  and: (a, b) => (a === 0 || b === 0 ? 0 : truthOf(true, a, b))
} satisfies Record<string, (a: number, b: number) => number>

export type UnaryOperator = keyof typeof unaryOperators
export type BinaryOperator = keyof typeof binaryOperators
