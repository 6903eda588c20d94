// Chooses the candidates of a grid search: the initial grid, extensions beyond its edges, and refinements around the
// best.
import type { Matrix } from '../numeric/matrix'
import { meanAndDeviation } from '../numeric/statistics'
import type { Training } from '../pipeline/training'
import type { Candidate } from '../settings/search-record'
import type { FitSettings } from '../settings/settings'
import { largestNu } from '../svm/formulations/formulations'
import { gammaLikeRbf, hasGamma, isRadial, type KernelKind, plainKernelKinds } from '../svm/kernel'
import type { CandidateResult, Subgrid } from './candidates'
import { axisAround, GRID_STEP, gridIndexOf, valuesAround } from './log-grid'
import type { SearchOptions } from './options'
import { type Axis, type Direction, directionsToWiden, otherAxis } from './widening'

/** A rectangle of candidates: every pair of its values of C and γ, which both ascend. Without γ, its only γ is null. */
export interface Block {
  subgrid: Subgrid
  origin: CandidateResult['origin']
  costs: number[]
  gammas: (number | null)[]
}

/** The state of the search in one subgrid. */
export interface SubgridState {
  subgrid: Subgrid
  tried: Candidate[]
  /** The candidates that tie for best, the simplest first. */
  best: Candidate[]
}

/** How many values of ν the initial grid has. */
const NU_VALUES = 4
/** ν is kept below this share of the largest feasible ν, since the limit in a fold may be slightly lower. */
const FEASIBLE_NU_SHARE = 0.9
const DEGREES = [2, 3, 4]
/** The values of ε, in standard deviations of the target. */
const EPSILONS = [0.03, 0.1, 0.3]
/**
 * The number of columns that all text features together count as, when the range of C is chosen for the linear kernel.
 */
const COLUMNS_FOR_TEXT = 10
/**
 * When the grid is widened along one axis, the new candidates extend this many grid steps to each side of the best on
 * the other axis.
 */
const WIDENING_REACH = 2
/** The offsets in grid indexes of the values that refinement tries. */
const REFINING_OFFSETS = [-1, 0, 1]

function distinctAscending<Value extends number | null>(values: Value[]): Value[] {
  return [...new Set(values)].sort((a, b) => (a ?? 0) - (b ?? 0))
}

function subgridsFor(settings: FitSettings, { vary }: SearchOptions, targetSpread: number | null): Subgrid[] {
  const kernels = vary.includes('kernel') ? plainKernelKinds : [settings.kernel]
  const epsilons =
    vary.includes('epsilon') && targetSpread !== null
      ? EPSILONS.map((share) => Number((share * targetSpread).toPrecision(1)))
      : [settings.epsilon]
  return kernels.flatMap((kernel) => {
    const degrees = kernel === 'polynomial' && vary.includes('degree') ? DEGREES : [settings.degree]
    return degrees.flatMap((degree) => epsilons.map((epsilon) => ({ kernel, degree, epsilon })))
  })
}

function effectiveColumns({ columns, sparse }: Matrix): number {
  return sparse ? columns + COLUMNS_FOR_TEXT : columns
}

function initialCosts(kernel: KernelKind, training: Training, targetSpread: number): number[] {
  // The learnt kernel is scaled so that the best C is near 1.
  if (kernel === 'learnt') return axisAround(1, { below: 3, above: 3 })
  if (kernel !== 'linear') return axisAround(targetSpread, { below: 2, above: 4 })
  // The default γ is 1 / (columns × variance), and the linear kernel's values grow with the variance.
  const inverseVariance = training.defaultGamma * effectiveColumns(training.matrix)
  return axisAround(targetSpread * inverseVariance, { below: 4, above: 2 })
}

function initialGammas(kernel: KernelKind, { defaultGamma }: Training): number[] {
  const extent = isRadial(kernel) ? { below: 4, above: 2 } : { below: 5, above: 1 }
  return axisAround(gammaLikeRbf(kernel, defaultGamma), extent)
}

/**
 * Builds a 7 × 7 grid for each subgrid. Its position depends on the scale of the encoded rows, so it also suits
 * unscaled data.
 */
export function buildInitialGrid(training: Training, settings: FitSettings, options: SearchOptions): Block[] {
  const { formulation } = training
  const targetSpread = 'targets' in formulation ? meanAndDeviation(formulation.targets).deviation || 1 : null
  return subgridsFor(settings, options, targetSpread).flatMap((subgrid) => {
    const { kernel } = subgrid
    const block: Block = {
      subgrid,
      origin: 'grid',
      costs: distinctAscending(options.costs ?? initialCosts(kernel, training, targetSpread ?? 1)),
      gammas: hasGamma(kernel) ? distinctAscending(options.gammas ?? initialGammas(kernel, training)) : [null]
    }
    if (formulation.kind !== 'nu-classification') return [block]
    const limit = FEASIBLE_NU_SHARE * largestNu(formulation)
    const feasible = axisAround(1, { below: 6, above: 0 }).filter((nu) => nu < limit)
    return blocksAtNus(block, feasible.length > 0 ? feasible.slice(-NU_VALUES) : [formulation.nu])
  })
}

/**
 * Replaces a block's C axis with values of ν. Each ν is a separate block, since a fit at one ν cannot warm-start the
 * next.
 */
function blocksAtNus(block: Block, nus: number[]): Block[] {
  return nus.map((nu) => ({ ...block, subgrid: { ...block.subgrid, nu }, costs: [1] }))
}

/** Returns the axes for which the user did not list values. */
function freeAxes({ kernel }: Subgrid, { costs, gammas }: SearchOptions): Axis[] {
  const axes: Axis[] = []
  if (!costs) axes.push('cost')
  if (!gammas && kernel !== 'linear') axes.push('gamma')
  return axes
}

/** Returns a block that extends the grid by two steps beyond one edge, near the best candidate. */
function blockPastEdge({ subgrid, tried, best }: SubgridState, axis: Axis, direction: Direction): Block {
  const [simplest] = best
  const offsets = [direction * GRID_STEP, 2 * direction * GRID_STEP]
  const newValues = distinctAscending(valuesAround(simplest[axis] ?? 1, offsets))

  const across = otherAxis(axis)
  const centre = gridIndexOf(simplest[across] ?? 1)
  const nearbyValues = distinctAscending(tried.map((candidate) => candidate[across])).filter(
    (value) => Math.abs(gridIndexOf(value ?? 1) - centre) <= WIDENING_REACH * GRID_STEP
  )
  if (axis === 'cost') return { subgrid, origin: 'widened', costs: newValues, gammas: nearbyValues }
  const costs = nearbyValues.filter((cost) => cost !== null)
  return { subgrid, origin: 'widened', costs, gammas: newValues }
}

/** Returns one block for each edge of the grid on which all the subgrid's best candidates lie. */
export function wideningBlocks(state: SubgridState, options: SearchOptions): Block[] {
  const { subgrid, tried, best } = state
  // Each ν has its own block. Only the block with the best ν is widened, and only along γ.
  if (best.at(0)?.nu !== subgrid.nu) return []
  const axes = freeAxes(subgrid, options).filter((axis) => axis === 'gamma' || subgrid.nu === undefined)
  return axes.flatMap((axis) =>
    directionsToWiden(axis, best, tried).map((direction) => blockPastEdge(state, axis, direction))
  )
}

/** The candidates half a grid step around the subgrid's best one. */
export function refiningBlocks(state: SubgridState, options: SearchOptions): Block[] {
  const { subgrid } = state
  const best = state.best.at(0)
  const axes = freeAxes(subgrid, options)
  if (!best || axes.length === 0 || best.nu !== subgrid.nu) return []
  const costs = axes.includes('cost') ? valuesAround(best.cost, REFINING_OFFSETS) : [best.cost]
  const gammas = axes.includes('gamma') ? valuesAround(best.gamma ?? 1, REFINING_OFFSETS) : [best.gamma]
  const block: Block = { subgrid, origin: 'refined', costs, gammas }
  return best.nu === undefined ? [block] : blocksAtNus(block, valuesAround(best.nu, REFINING_OFFSETS))
}
