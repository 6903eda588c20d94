// Which configurations are worth trying on a table.
import { valuesAt } from '../../numeric/arrays'
import { quantilesOf } from '../../numeric/statistics'
import type { FitPlan } from '../../pipeline/fit'
import { conflictIn } from '../../settings/settings'
import { isProse, textFeatures } from '../../settings/text-defaults'
import { hasLevels } from '../../table/table'
import { hasClasses, isRegression } from '../../tasks/by-task'
import type { Goal } from '../../tasks/metrics'
import {
  type Configuration,
  hasManyLevels,
  knotsFor,
  needsMeans,
  openColumns,
  type SearchSpace
} from './configuration'

export type Change = Partial<Configuration>

const LEAST_ROWS_FOR_FINE_RAMPS = 4000
/** Ranks double the columns. */
const MOST_RANKED = 300

export interface Proposals {
  /** The simplest, which the others are changes of. */
  first: Configuration
  /** Each is tried from its kernel's opening grid. */
  openings: Change[]
  /** Each is tried on the leader so far, and kept if it helps. */
  additions: Change[]
  /** These need more rows than the first rung has. */
  late: Change[]
  /** Likewise for the winner, on the last rung. */
  adjustments: Change[]
  learnsScales: boolean
}

export function proposalsFor({ target, trainingRows }: FitPlan, space: SearchSpace, goal: Goal): Proposals {
  const { settings, fixed } = space
  const columns = openColumns(space)
  const numbers = columns.filter((column) => !hasLevels(column)).length
  const text = columns.some(isProse) || textFeatures(settings).length > 0
  const ramps = knotsFor(space, 'ramps') >= 3
  const balanced = hasClasses(target) && goal !== 'accuracy'
  const first: Configuration = {
    kernel: fixed.includes('kernel') ? settings.kernel : text ? 'linear' : 'rbf',
    loss: settings.loss,
    numbers: 'values',
    scaleRounds: 0,
    epsilon: 0.1,
    dates: space.dates.length > 0,
    means: false,
    letters: false,
    logTarget: false,
    balanced
  }
  const otherLoss = settings.loss === 'hinge' ? 'squared' : 'hinge'
  const freeLoss =
    !fixed.includes('loss') && !conflictIn({ ...settings, kernel: first.kernel, loss: otherLoss })
  const ranked = numbers > 0 && numbers <= MOST_RANKED
  const kernels = (changes: (Change | false)[]): Change[] =>
    changes.flatMap((change) =>
      !change ? [] : fixed.includes('kernel') || text ? [{ ...change, kernel: first.kernel }] : [change]
    )
  const only = (changes: (Change | false)[]): Change[] => changes.filter((change) => !!change)
  const loggable =
    isRegression(target) &&
    !settings.transforms.some(({ column }) => column === target.name) &&
    leansRight(valuesAt(target.values, trainingRows))
  const freeEpsilon = isRegression(target) && !fixed.includes('epsilon') && settings.nu === null
  return {
    first,
    openings: kernels([
      numbers > 0 && { numbers: 'clipped' },
      ramps && { numbers: 'ramps' },
      { kernel: 'laplace', ...(ranked && { numbers: 'ranks' }) },
      { kernel: 'linear', ...(numbers > 0 && { numbers: 'clipped' }) },
      ramps && { kernel: 'linear', numbers: 'ramps' }
    ]),
    additions: only([
      loggable && { logTarget: true },
      columns.some((column) => hasManyLevels(column) && !needsMeans(column)) && { means: true },
      columns.some(isProse) && { letters: true },
      first.dates && { dates: false },
      freeLoss && { loss: otherLoss }
    ]),
    late: kernels([
      trainingRows.length >= LEAST_ROWS_FOR_FINE_RAMPS &&
        knotsFor(space, 'fineRamps') > 2 * knotsFor(space, 'ramps') && {
          kernel: 'linear',
          numbers: 'fineRamps',
          scaleRounds: 0
        }
    ]),
    adjustments: only([
      // Equal weights already aim at accuracy. Others could win there only by noise, and would flatten the top of the ranking.
      balanced && !fixed.includes('classWeights') && !text && { balanced: false },
      freeEpsilon && { epsilon: 0.03 },
      freeEpsilon && { epsilon: 0.3 }
    ]),
    learnsScales: !text && !fixed.includes('scaleRounds') && settings.features.length > 1
  }
}

/** No value is negative, and the upper tail is the longer. */
function leansRight(values: Float64Array): boolean {
  const [least, low, median, high] = quantilesOf(values, [0, 0.02, 0.5, 0.98])
  return least >= 0 && high - median > 1.3 * (median - low)
}
