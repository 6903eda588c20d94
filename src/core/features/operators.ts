// The arithmetic of expressions, on one row. NaN is a gap, and 1 and 0 are true and false.

const MILLISECONDS_IN_A_DAY = 86_400_000
/** The standard score that `softClip` never passes. */
export const CLIP_LIMIT = 4

const dateOf = (days: number): Date => new Date(days * MILLISECONDS_IN_A_DAY)

/** `ln` and `sqrt` are given only what they are defined for, since a database may fail on the rest. */
export const unaryOperators = {
  abs: Math.abs,
  ln: Math.log,
  exp: Math.exp,
  sqrt: Math.sqrt,
  floor: Math.floor,
  /** It is given no exact half, which each database rounds in its own way. */
  round: Math.round,
  isGap: (x) => Number(Number.isNaN(x)),
  signedLog: (x) => Math.sign(x) * Math.log1p(Math.abs(x)),
  softClip: (z) => z / Math.sqrt(1 + (z / CLIP_LIMIT) ** 2),
  /** Of whole days since 1970. January is 1. */
  month: (days) => dateOf(days).getUTCMonth() + 1,
  year: (days) => dateOf(days).getUTCFullYear()
} satisfies Record<string, (x: number) => number>

const either = (a: number, b: number, test: boolean): number => (Number.isNaN(a + b) ? NaN : Number(test))

export const binaryOperators = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  power: (a, b) => (Number.isNaN(a) ? NaN : a ** b),
  // These two pass over a gap, as a spreadsheet's do.
  min: (a, b) => (Number.isNaN(a) || b < a ? b : a),
  max: (a, b) => (Number.isNaN(a) || b > a ? b : a),
  less: (a, b) => either(a, b, a < b),
  equal: (a, b) => either(a, b, a === b),
  /** False if either is, even where the other is a gap. */
  and: (a, b) => (a === 0 || b === 0 ? 0 : either(a, b, true))
} satisfies Record<string, (a: number, b: number) => number>

export type UnaryOperator = keyof typeof unaryOperators
export type BinaryOperator = keyof typeof binaryOperators
