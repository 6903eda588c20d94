// Which candidates a search tries: the opening grid, then more past an edge, then more around the best.
import type { MetricName } from '../tasks/metrics'
import type { FitSettings } from '../settings/settings'
import type { Training } from '../pipeline/training'
import { meanAndDeviation } from '../numeric/statistics'
import { largestNu } from '../svm/formulations/formulations'
import { gammaLikeRbf, isRadial, kernelKinds } from '../svm/kernel'
import { type CandidateResult, leaders, inSubgrid, type Subgrid } from './candidates'
import { GRID_STEP, gridAround, gridIndexOf, valuesAround } from './log-grid'
import type { SearchOptions } from './options'

/** Every pair of its costs and γs, both ascending. The linear kernel's one γ is null. */
export interface Block {
  subgrid: Subgrid
  origin: CandidateResult['origin']
  costs: number[]
  gammas: (number | null)[]
}

const NU_STEPS = 4
/** Of the largest ν that the rows allow, since a fold's may be a little smaller. */
const FEASIBLE_SHARE = 0.9
const DEGREES = [2, 3, 4]
/** In standard deviations of the target. */
const EPSILONS = [0.03, 0.1, 0.3]
/** How many grid steps to either side of the best candidate a widening reaches. */
const WIDENING_REACH = 2

function ascending<Value extends number | null>(values: Value[]): Value[] {
  return [...new Set(values)].sort((a, b) => (a ?? 0) - (b ?? 0))
}

function subgridsFor(settings: FitSettings, { vary }: SearchOptions, targetSpread: number | null): Subgrid[] {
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

/** Seven by seven for each subgrid, placed by the scale of the prepared rows, so that unscaled data is searched as well. */
export function openingBlocks(
  { matrix, formulation, defaultGamma }: Training,
  settings: FitSettings,
  options: SearchOptions
): Block[] {
  const targetSpread = 'targets' in formulation ? meanAndDeviation(formulation.targets).deviation || 1 : null
  return subgridsFor(settings, options, targetSpread).flatMap((subgrid) => {
    const linear = subgrid.kernel === 'linear'
    const unitCost =
      (targetSpread ?? 1) * (linear ? defaultGamma * (matrix.columns + (matrix.sparse ? 10 : 0)) : 1)
    const gammas =
      options.gammas ??
      gridAround(gammaLikeRbf(subgrid.kernel, defaultGamma), isRadial(subgrid.kernel) ? 4 : 5)
    const costs = options.costs ?? gridAround(unitCost, linear ? 4 : 2)
    const block: Block = {
      subgrid,
      origin: 'grid',
      costs: ascending(costs),
      gammas: linear ? [null] : ascending(gammas)
    }
    if (formulation.kind !== 'nu-classification') return [block]
    const nus = gridAround(1, 6).filter((nu) => nu < FEASIBLE_SHARE * largestNu(formulation))
    return blocksAtNus(block, nus.length > 0 ? nus.slice(-NU_STEPS) : [formulation.nu])
  })
}

/** Where ν takes the place of C, it takes its axis too. Each value is a block, since a fit at one is no start for the next. */
function blocksAtNus(block: Block, nus: number[]): Block[] {
  return nus.map((nu) => ({ ...block, subgrid: { ...block.subgrid, nu }, costs: [1] }))
}

type Axis = 'cost' | 'gamma'

function freeAxes({ kernel }: Subgrid, { costs, gammas }: SearchOptions): Axis[] {
  return [
    ...(costs ? [] : (['cost'] as const)),
    ...(gammas || kernel === 'linear' ? [] : (['gamma'] as const))
  ]
}

/** Two more lines past each edge on which all the subgrid's best candidates lie. A tie further in shows a plateau, not a slope. */
export function wideningBlocks(
  subgrid: Subgrid,
  all: CandidateResult[],
  metric: MetricName,
  options: SearchOptions
): Block[] {
  const results = all.filter(({ candidate }) => inSubgrid(candidate, subgrid))
  const best = leaders(results, metric).map(({ candidate }) => candidate)
  // Each ν has a block, and only the best one's is widened.
  if (best.at(0)?.nu !== subgrid.nu) return []
  const free = freeAxes(subgrid, options).filter((axis) => axis === 'gamma' || subgrid.nu === undefined)
  return free.flatMap((axis) =>
    [-1, 1].flatMap((direction): Block[] => {
      const other = axis === 'cost' ? 'gamma' : 'cost'
      const beyond = (from: CandidateResult['candidate']): boolean =>
        results.some(
          ({ candidate }) =>
            candidate[other] === from[other] && direction * ((candidate[axis] ?? 0) - (from[axis] ?? 0)) > 0
        )
      if (best.length === 0 || best.some(beyond)) return []
      const lines = ascending(
        valuesAround(best[0][axis] ?? 1, [direction * GRID_STEP, 2 * direction * GRID_STEP])
      )
      const near = (value: number | null): boolean =>
        Math.abs(gridIndexOf(value ?? 1) - gridIndexOf(best[0][other] ?? 1)) <= WIDENING_REACH * GRID_STEP
      const across = ascending(results.map(({ candidate }) => candidate[other]).filter(near))
      const [costs, gammas] =
        axis === 'cost' ? [lines, across] : [across.filter((cost) => cost !== null), lines]
      return [{ subgrid, origin: 'widened', costs, gammas }]
    })
  )
}

/** The half steps around the subgrid's best candidate. */
export function refiningBlocks(
  subgrid: Subgrid,
  all: CandidateResult[],
  metric: MetricName,
  options: SearchOptions
): Block[] {
  const best = leaders(
    all.filter(({ candidate }) => inSubgrid(candidate, subgrid)),
    metric
  ).at(0)?.candidate
  const free = freeAxes(subgrid, options)
  if (!best || free.length === 0 || best.nu !== subgrid.nu) return []
  const costs = free.includes('cost') ? valuesAround(best.cost, [-1, 0, 1]) : [best.cost]
  const gammas = free.includes('gamma') ? valuesAround(best.gamma ?? 1, [-1, 0, 1]) : [best.gamma]
  const block: Block = { subgrid, origin: 'refined', costs, gammas }
  return best.nu === undefined ? [block] : blocksAtNus(block, valuesAround(best.nu, [-1, 0, 1]))
}
