// Sums up the shape of a feature's effect, so that it can be put into words.
import { type Effect, isByLevel, spanOf } from './effects'

/** The shape of an effect's first line. */
export interface Direction {
  /** A line that peaks or dips turns once, and one that wavers turns several times. */
  shape: 'flat' | 'levels' | 'rises' | 'falls' | 'peaks' | 'dips' | 'wavers'
  /** The indexes of the values at which the prediction is lowest and highest. */
  lowest: number
  highest: number
}

type Move = 'up' | 'down'

/** A level with a smaller share of the rows is too rare to be reported as the lowest or the highest. */
const MIN_LEVEL_SHARE = 0.02
/** A change of direction counts only if it exceeds this share of the line's span. */
const MIN_TURN_SHARE = 0.3
/** A line is flat if its span is at most this share of the span of the actual values. */
const FLAT_SHARE = 0.02

/** Lists, in order, the rises and falls that are larger than `minSize`. */
function largeMoves(values: number[], minSize: number): Move[] {
  const moves: Move[] = []
  // The extremes since the last move was found.
  let max = values[0]
  let min = values[0]
  for (const value of values) {
    const startsRise = moves.at(-1) !== 'up' && value - min > minSize
    const startsFall = moves.at(-1) !== 'down' && max - value > minSize
    if (startsRise || startsFall) {
      moves.push(startsRise ? 'up' : 'down')
      max = value
      min = value
    } else {
      max = Math.max(max, value)
      min = Math.min(min, value)
    }
  }
  return moves
}

function curveShape(predicted: number[], span: number): Direction['shape'] {
  const moves = largeMoves(predicted, MIN_TURN_SHARE * span)
  const startsUp = moves[0] === 'up'
  if (moves.length === 1) return startsUp ? 'rises' : 'falls'
  if (moves.length === 2) return startsUp ? 'peaks' : 'dips'
  return 'wavers'
}

export function directionOf(effect: Effect): Direction {
  const { predicted, actual } = effect.lines[0]
  const byLevel = isByLevel(effect)
  const allIndexes = [...effect.values.keys()]
  const commonIndexes = allIndexes.filter((index) => !byLevel || effect.shares[index] >= MIN_LEVEL_SHARE)
  const candidates = commonIndexes.length > 1 ? commonIndexes : allIndexes
  const ascending = candidates.toSorted((a, b) => predicted[a] - predicted[b])
  const lowest = ascending[0]
  const highest = ascending[ascending.length - 1]

  const span = predicted[highest] - predicted[lowest]
  if (span <= FLAT_SHARE * spanOf(actual)) return { shape: 'flat', lowest, highest }
  return { shape: byLevel ? 'levels' : curveShape(predicted, span), lowest, highest }
}
