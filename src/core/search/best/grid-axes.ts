// The grid of C and γ in the search for the best model. Its indexes are relative to the scale of the data, so the best
// point for one configuration is a good starting point for another.
import { sumOf } from '../../numeric/statistics'
import { variances } from '../../pipeline/sensitivity'
import type { Matrix } from '../../numeric/matrix'
import { type FitSettings, replacedByNu } from '../../settings/settings'
import { gammaLikeRbf, hasGamma, type KernelKind } from '../../svm/kernel'
import { GRID_STEP, gridIndexOf, gridIndexRange, gridValue, INDEXES_PER_DECADE } from '../log-grid'
import type { Direction } from '../widening'
import type { Configuration } from './configuration'
import type { BestSearchContext } from './search-space'

/** A grid point. At index 0, C equals the target's spread, and γ is the default for the columns' total variance. */
export interface GridIndex {
  costIndex: number
  gammaIndex: number
}

/** A grid with one point for each combination of a C index and a γ index. */
export interface IndexGrid {
  costIndexes: number[]
  gammaIndexes: number[]
}

/**
 * Converts grid indexes to values for one configuration. An axis is "free" if the search may vary it, and is
 * otherwise constant.
 */
export interface GridAxes {
  isCostFree: boolean
  isGammaFree: boolean
  costAt(index: number): FitSettings['cost']
  gammaAt(index: number): FitSettings['gamma']
}

const initialGrids: Record<KernelKind, IndexGrid> = {
  linear: { costIndexes: gridIndexRange(-8, -4), gammaIndexes: [0] },
  polynomial: { costIndexes: gridIndexRange(-4, 4), gammaIndexes: [-4, -1] },
  rbf: { costIndexes: gridIndexRange(-2, 6), gammaIndexes: [-5, -2, 1] },
  // The Laplace kernel needs only one γ. For any small γ, the kernel is nearly linear in the distance.
  laplace: { costIndexes: gridIndexRange(0, 8), gammaIndexes: [-4] },
  sigmoid: { costIndexes: gridIndexRange(-2, 6), gammaIndexes: [-6, -3] },
  learnt: { costIndexes: gridIndexRange(-2, 2), gammaIndexes: [0] }
}
const MIN_COST_INDEX = -14
const MAX_COST_INDEX = 12
const MIN_GAMMA_INDEX = -7
const MIN_LAPLACE_GAMMA_INDEX = -4
const MAX_GAMMA_INDEX = 7
/** Added to the C index for a linear kernel on text. Text features have small values, so they need a larger C. */
const TEXT_COST_OFFSET = 6

function isGammaFree({ space }: BestSearchContext, { kernel }: FitSettings): boolean {
  return !space.fixed.includes('gamma') && hasGamma(kernel)
}

/** Returns the axes for one configuration. `matrix` is a sample of the rows, encoded with `settings`. */
export function axesFor(
  context: BestSearchContext,
  { logTarget }: Configuration,
  settings: FitSettings,
  matrix: Matrix
): GridAxes {
  const { space, target } = context
  const { kernel } = settings
  const isCostFree = !space.fixed.includes('cost') && replacedByNu(settings, target.task) !== 'cost'
  const textOffset = matrix.sparse && kernel === 'linear' ? TEXT_COST_OFFSET : 0
  // The learnt kernel is scaled so that C = 1 suits it, whatever the target's spread.
  const targetSpread = logTarget || kernel === 'learnt' ? 1 : space.targetSpread
  const costOrigin = gridIndexOf(targetSpread) + textOffset

  // All the sparse columns together count as one column of variance 1.
  const totalVariance = sumOf(variances(matrix)) + (matrix.sparse ? 1 : 0)
  const gammaOrigin = gammaLikeRbf(kernel, 1 / (totalVariance || 1))
  const freeGammaAt = (index: number): number =>
    Number((gammaOrigin * 10 ** (index / INDEXES_PER_DECADE)).toPrecision(2))
  return {
    isCostFree,
    isGammaFree: isGammaFree(context, settings),
    costAt: (index) => (isCostFree ? gridValue(costOrigin + index) : settings.cost),
    gammaAt: (index) => (isGammaFree(context, settings) ? freeGammaAt(index) : settings.gamma)
  }
}

function gridAround({ kernel, basis }: FitSettings, { costIndex, gammaIndex }: GridIndex): IndexGrid {
  if (kernel !== 'learnt')
    return {
      costIndexes: gridIndexRange(costIndex - GRID_STEP, costIndex + GRID_STEP),
      gammaIndexes: [gammaIndex]
    }
  // The learnt kernel keeps to its own grid. On a basis, where its fits are slow, it keeps its C too.
  return basis === null ? initialGrids.learnt : { costIndexes: [costIndex], gammaIndexes: [gammaIndex] }
}

/** The kernel's full initial grid or, given a start, that point and its neighbours in C. */
export function initialGrid(settings: FitSettings, axes: GridAxes, start?: GridIndex): IndexGrid {
  const { costIndexes, gammaIndexes } = start ? gridAround(settings, start) : initialGrids[settings.kernel]
  return {
    costIndexes: axes.isCostFree ? costIndexes : [0],
    gammaIndexes: axes.isGammaFree ? gammaIndexes : [0]
  }
}

/** Returns the next point along C, or null if it would be out of range. */
export function stepInCost(kernel: KernelKind, from: GridIndex, direction: Direction): GridIndex | null {
  // A learnt kernel has learnt its own C. A distant one would only make up for the search's brief learning.
  if (kernel === 'learnt') return null
  const costIndex = from.costIndex + direction * GRID_STEP
  if (costIndex < MIN_COST_INDEX || costIndex > MAX_COST_INDEX) return null
  return { costIndex, gammaIndex: from.gammaIndex }
}

/** Returns the next point along γ, or null if γ is fixed or would be out of range. */
export function stepInGamma(
  context: BestSearchContext,
  { settings, gridIndex: from }: { settings: FitSettings; gridIndex: GridIndex },
  direction: Direction
): GridIndex | null {
  if (!isGammaFree(context, settings)) return null
  const isLaplace = settings.kernel === 'laplace'
  const gammaIndex = from.gammaIndex + direction * (isLaplace ? 2 * GRID_STEP : GRID_STEP)
  const minIndex = isLaplace ? MIN_LAPLACE_GAMMA_INDEX : MIN_GAMMA_INDEX
  if (gammaIndex < minIndex || gammaIndex > MAX_GAMMA_INDEX) return null
  // In the Laplace kernel, a larger γ has a similar effect to a larger C, so C moves in the opposite direction.
  return { costIndex: isLaplace ? from.costIndex - direction * GRID_STEP : from.costIndex, gammaIndex }
}
