import type { Dependence } from '../numeric/intervals'
import { sumOf } from '../numeric/statistics'
import { hasClasses, isRegression } from '../tasks/by-task'
import { squaredErrors } from '../tasks/number-metrics'
import type { TestPredictions } from '../tasks/test-predictions'

/** What is known against a score or its interval, as figures. presentation/evaluation-notes.ts words each. */
export type ScoreWarning =
  /** `without` is the goal's metric on the rows that are no copies. */
  | { code: 'copied-rows'; count: number; without: number | null }
  | { code: 'shared-identifier'; column: string; count: number }
  | { code: 'few-groups' | 'few-times'; count: number }
  | { code: 'class-in-few-groups'; name: string; count: number }
  | { code: 'autocorrelated'; worth: number }
  /** The largest errors, so many of them, that make up half of the squared error. */
  | { code: 'heavy-tails'; count: number }
  | { code: 'holdout-share'; share: number }

// These limits are where the benchmark's `coverage` suite finds intervals falling short.
export const FEW_GROUPS = 10
const FEW_INDEPENDENT_ROWS = 40
const NOTABLE_MEMORY = 2
/** The kurtosis of normal errors is 3. The squared error rests on about rows / kurtosis rows. */
const HEAVY_KURTOSIS = 5
const FEW_LARGE_ERRORS = 25

/** Why the intervals on these rows may hold the truth less often than they claim. */
export function intervalWarnings(tested: TestPredictions, dependence: Dependence): ScoreWarning[] {
  return [fewUnits(tested, dependence), heavyTails(tested)].filter((doubt) => doubt !== null)
}

function fewUnits(tested: TestPredictions, { groups, memory }: Dependence): ScoreWarning | null {
  if (memory !== undefined) {
    const worth = Math.ceil(tested.rows.length / memory)
    return memory > NOTABLE_MEMORY && worth < FEW_INDEPENDENT_ROWS ? { code: 'autocorrelated', worth } : null
  }
  if (!groups) return null
  const count = new Set(groups).size
  if (count < FEW_GROUPS) return { code: 'few-groups', count }
  if (!hasClasses(tested)) return null
  const counts = tested.classes.map(
    (_, label) => new Set(groups.filter((_, at) => tested.actual[at] === label)).size || Infinity
  )
  const fewest = Math.min(...counts)
  return fewest < FEW_GROUPS
    ? { code: 'class-in-few-groups', name: tested.classes[counts.indexOf(fewest)], count: fewest }
    : null
}

function heavyTails(tested: TestPredictions): ScoreWarning | null {
  if (!isRegression(tested)) return null
  const squares = squaredErrors(tested).map((square, at) => square * (tested.weights?.[at] ?? 1))
  let left = sumOf(squares) / 2
  const worth = 1 / sumOf(squares.map((square) => (square / (2 * left)) ** 2))
  if (!(worth < Math.min(FEW_LARGE_ERRORS, squares.length / HEAVY_KURTOSIS))) return null
  return {
    code: 'heavy-tails',
    count:
      1 +
      squares
        .sort()
        .reverse()
        .findIndex((square) => (left -= square) <= 0)
  }
}
