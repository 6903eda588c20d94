// Which candidates a search tries: the opening grid, then more past an edge, then more around the best.
import type { MetricName } from '../evaluate/metrics'
import type { FitSettings } from '../model/settings'
import type { Training } from '../model/training'
import { meanAndDeviation } from '../statistics'
import { kernelKinds } from '../svm/kernel'
import { type Cell, leaders, onSheet, type Sheet } from './cell'
import { GRID_STEP, gridAround, rungOf, rungsFrom } from './ladder'
import type { SearchOptions } from './options'

/** Every pair of its costs and γs, both ascending. The linear kernel's one γ is null. */
export interface Block {
  sheet: Sheet
  origin: Cell['origin']
  costs: number[]
  gammas: (number | null)[]
}

const DEGREES = [2, 3, 4]
/** In standard deviations of the target. */
const EPSILONS = [0.03, 0.1, 0.3]
/** How many grid steps to either side of the best cell a widening reaches. */
const WIDENING_REACH = 2

function ascending<Value extends number | null>(values: Value[]): Value[] {
  return [...new Set(values)].sort((a, b) => (a ?? 0) - (b ?? 0))
}

function sheetsFor(settings: FitSettings, { vary }: SearchOptions, targetSpread: number | null): Sheet[] {
  const epsilons =
    vary.includes('epsilon') && targetSpread !== null
      ? EPSILONS.map((share) => Number((share * targetSpread).toPrecision(1)))
      : [settings.epsilon]
  return (vary.includes('kernel') ? kernelKinds : [settings.kernel]).flatMap((kernel) =>
    (kernel === 'polynomial' && vary.includes('degree') ? DEGREES : [settings.degree]).flatMap((degree) =>
      epsilons.map((epsilon) => ({ kernel, degree, epsilon }))
    )
  )
}

/** Seven by seven for each sheet, placed by the scale of the prepared rows, so that unscaled data is searched as well. */
export function openingBlocks(
  { matrix, goal, defaultGamma }: Training,
  settings: FitSettings,
  options: SearchOptions
): Block[] {
  const targetSpread = goal.task === 'regress' ? meanAndDeviation(goal.targets).deviation || 1 : null
  return sheetsFor(settings, options, targetSpread).map((sheet) => {
    const linear = sheet.kernel === 'linear'
    const unitCost = (targetSpread ?? 1) * (linear ? defaultGamma * matrix.columns : 1)
    const gammas = options.gammas ?? gridAround(defaultGamma, sheet.kernel === 'rbf' ? 4 : 5)
    const costs = options.costs ?? gridAround(unitCost, linear ? 4 : 2)
    return { sheet, origin: 'grid', costs: ascending(costs), gammas: linear ? [null] : ascending(gammas) }
  })
}

type Axis = 'cost' | 'gamma'

function freeAxes({ kernel }: Sheet, { costs, gammas }: SearchOptions): Axis[] {
  return [
    ...(costs ? [] : (['cost'] as const)),
    ...(gammas || kernel === 'linear' ? [] : (['gamma'] as const))
  ]
}

/** Two more lines past each edge on which all the sheet's best cells lie. A tie further in shows a plateau, not a slope. */
export function wideningBlocks(
  sheet: Sheet,
  all: Cell[],
  metric: MetricName,
  options: SearchOptions
): Block[] {
  const cells = all.filter(({ candidate }) => onSheet(candidate, sheet))
  const best = leaders(cells, metric).map(({ candidate }) => candidate)
  const free = freeAxes(sheet, options)
  return free.flatMap((axis) =>
    [-1, 1].flatMap((direction): Block[] => {
      const other = axis === 'cost' ? 'gamma' : 'cost'
      const beyond = (from: Cell['candidate']): boolean =>
        cells.some(
          ({ candidate }) =>
            candidate[other] === from[other] && direction * ((candidate[axis] ?? 0) - (from[axis] ?? 0)) > 0
        )
      if (best.length === 0 || best.some(beyond)) return []
      const lines = ascending(
        rungsFrom(best[0][axis] ?? 1, [direction * GRID_STEP, 2 * direction * GRID_STEP])
      )
      const near = (value: number | null): boolean =>
        Math.abs(rungOf(value ?? 1) - rungOf(best[0][other] ?? 1)) <= WIDENING_REACH * GRID_STEP
      const across = ascending(cells.map(({ candidate }) => candidate[other]).filter(near))
      const [costs, gammas] =
        axis === 'cost' ? [lines, across] : [across.filter((cost) => cost !== null), lines]
      return [{ sheet, origin: 'widened', costs, gammas }]
    })
  )
}

/** The half steps around the sheet's best cell. */
export function refiningBlocks(
  sheet: Sheet,
  all: Cell[],
  metric: MetricName,
  options: SearchOptions
): Block[] {
  const best = leaders(
    all.filter(({ candidate }) => onSheet(candidate, sheet)),
    metric
  ).at(0)?.candidate
  const free = freeAxes(sheet, options)
  if (!best || free.length === 0) return []
  const costs = free.includes('cost') ? rungsFrom(best.cost, [-1, 0, 1]) : [best.cost]
  const gammas = free.includes('gamma') ? rungsFrom(best.gamma ?? 1, [-1, 0, 1]) : [best.gamma]
  return [{ sheet, origin: 'refined', costs, gammas }]
}
