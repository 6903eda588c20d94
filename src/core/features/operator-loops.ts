// Applies an operator to many rows in place. A result that is not finite becomes missing.
// V8 inlines a call only where it always goes to the same function, so each of the common operators has a loop of its
// own. That makes them several times as fast as the shared loop.
import { type BinaryOperator, binaryOperators, type UnaryOperator, unaryOperators } from './operators'

/** Turns ±∞ into NaN without a branch: 0 × ∞ is NaN, and 0 times a finite number adds nothing. */
const finite = (value: number): number => value + 0 * value

type UnaryLoop = (x: Float64Array, count: number) => void
type BinaryLoop = (a: Float64Array, b: Float64Array) => void

const unaryLoops: Partial<Record<UnaryOperator, UnaryLoop>> = {
  abs(x, count) {
    for (let at = 0; at < count; at++) x[at] = finite(unaryOperators.abs(x[at]))
  },
  sqrt(x, count) {
    for (let at = 0; at < count; at++) x[at] = finite(unaryOperators.sqrt(x[at]))
  },
  ln(x, count) {
    for (let at = 0; at < count; at++) x[at] = finite(unaryOperators.ln(x[at]))
  },
  exp(x, count) {
    for (let at = 0; at < count; at++) x[at] = finite(unaryOperators.exp(x[at]))
  },
  floor(x, count) {
    for (let at = 0; at < count; at++) x[at] = finite(unaryOperators.floor(x[at]))
  },
  isMissing(x, count) {
    for (let at = 0; at < count; at++) x[at] = finite(unaryOperators.isMissing(x[at]))
  }
}

const binaryLoops: Partial<Record<BinaryOperator, BinaryLoop>> = {
  add(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.add(a[at], b[at]))
  },
  subtract(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.subtract(a[at], b[at]))
  },
  multiply(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.multiply(a[at], b[at]))
  },
  divide(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.divide(a[at], b[at]))
  },
  min(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.min(a[at], b[at]))
  },
  max(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.max(a[at], b[at]))
  },
  less(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.less(a[at], b[at]))
  },
  clearlyLess(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.clearlyLess(a[at], b[at]))
  },
  nearlyEqual(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.nearlyEqual(a[at], b[at]))
  },
  and(a, b) {
    for (let at = 0; at < b.length; at++) a[at] = finite(binaryOperators.and(a[at], b[at]))
  }
}

export function applyUnary(name: UnaryOperator, values: Float64Array, count: number): void {
  const loop = unaryLoops[name]
  const apply = unaryOperators[name]
  if (loop) loop(values, count)
  else for (let at = 0; at < count; at++) values[at] = finite(apply(values[at]))
}

/** Writes the results over `left`. There are as many as `right` has values. */
export function applyBinary(name: BinaryOperator, left: Float64Array, right: Float64Array): void {
  const loop = binaryLoops[name]
  const apply = binaryOperators[name]
  if (loop) loop(left, right)
  else for (let at = 0; at < right.length; at++) left[at] = finite(apply(left[at], right[at]))
}
