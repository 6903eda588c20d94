// Applies the scales of pipeline/learn-weights.ts to a feature's prepared columns.
import { binary, type Expression } from './expression'
import type { Encoding } from './feature-kind'

/** Multiplies each of a feature's prepared columns by its scale. */
export function applyScales(encodings: Encoding[], scales: number[]): Encoding[] {
  return encodings
    .flatMap(splitOneHot)
    .map((encoding, column) => ({ ...encoding, scale: encoding.scale / scales[column] }))
}

/** Scaled columns are no longer 0 or 1, so each column of a one-hot encoding becomes a number of its own. */
function splitOneHot(encoding: Encoding): Encoding[] {
  if (!encoding.oneHot) return [encoding]
  return encoding.names.map((name, offset) => ({
    ...encoding,
    names: [name],
    expression: indicator(encoding.expression, offset),
    oneHot: false
  }))
}

/** Makes an expression that is 1 where a one-hot expression picks this offset, and 0 elsewhere. */
function indicator(expression: Expression, offset: number): Expression {
  if (expression.op !== 'level') return binary('equal', expression, offset)
  const values = new Map<string | null, number>()
  for (const [level, levelOffset] of expression.values) {
    if (levelOffset === offset) values.set(level, 1)
  }
  return { ...expression, values, otherwise: 0 }
}
