// The best C and γ for one configuration, on one rung.
import { sumOf } from '../../numeric/statistics'
import { sweepFolds } from '../../pipeline/folds'
import { variances } from '../../pipeline/sensitivity'
import { type FitContext, prepareTraining } from '../../pipeline/training'
import { type FitSettings, replacedByNu } from '../../settings/settings'
import { stratifiedSample } from '../../splits/split'
import { gammaLikeRbf, type KernelKind } from '../../svm/kernel'
import { hasClasses } from '../../tasks/by-task'
import type { Goal } from '../../tasks/metrics'
import { matchedToTotal } from '../../tasks/regression'
import { isNearlyConstant } from '../../tasks/signal'
import { interpret, testPredictionsOf } from '../../tasks/tasks'
import type { TestPredictions } from '../../tasks/test-predictions'
import { unreported, type Work } from '../../work'
import { GRID_STEP, gridIndexOf, gridValue } from '../log-grid'
import { type Configuration, type SearchSpace, settingsOf } from './configuration'
import type { Rung } from './rung'
import { scoreOf, searchLoss } from './search-loss'

export interface Judge extends FitContext {
  space: SearchSpace
  goal: Goal
  work: Work
  /** How many pairs of C and γ have been tried, and why a fit last failed. */
  tally: { candidates: number; failure: string | null }
}

/** Steps along the grid of C from 1, and of γ from the one that suits the columns' total variance. */
export interface Place {
  cost: number
  gamma: number
}

export interface TunedConfiguration {
  configuration: Configuration
  place: Place
  settings: FitSettings
  /** The search loss, on average with that at the neighbouring values of C. */
  loss: number
  /** In the goal's metric. */
  score: number
  /** Each fold's tested rows. */
  parts: TestPredictions[]
  /** The share of a fold's training rows that are support vectors. */
  supportShare: number
}

const steps = (from: number, to: number, step = GRID_STEP): number[] =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, at) => from + at * step)

/** Laplace's γ hardly matters once it is small, since the kernel is then the distance itself. */
const opening: Record<KernelKind, { costs: number[]; gammas: number[] }> = {
  linear: { costs: steps(-8, -4), gammas: [0] },
  polynomial: { costs: steps(-4, 4), gammas: [-4, -1] },
  rbf: { costs: steps(-2, 6), gammas: [-5, -2, 1] },
  laplace: { costs: steps(0, 8), gammas: [-4] },
  sigmoid: { costs: steps(-2, 6), gammas: [-6, -3] }
}
const LEAST_COST = -14
const MOST_COST = 12
const LEAST_GAMMA = -7
const MOST_GAMMA = 7
const MOST_WIDENINGS = 3
const ROWS_FOR_VARIANCE = 400
/** Rankings settle long before the optimum does. The winner is fitted at the user's tolerance. */
const TOLERANCE = 0.01
const STEPS_PER_ROW = 20
const SMALL_CLASS = 500
/** Added to the search loss of a constant model, so that it wins only if all are constant. */
const CONSTANT_PENALTY = 10

interface Cell extends Place {
  loss: number
  parts: TestPredictions[]
  supportShare: number
}

/** The least on average with its neighbours in C, so that a lucky cell among poor ones does not win. */
function bestOf(cells: Cell[]): Cell | undefined {
  const smoothed = cells.map((cell) => {
    const beside = (side: number): number =>
      cells.find(({ cost, gamma }) => gamma === cell.gamma && cost === cell.cost + side * GRID_STEP)?.loss ??
      cell.loss
    // A cliff beside a cell counts against it no more than a slope would.
    const rise = (side: number): number => Math.min(0.1, beside(side) - cell.loss)
    return { ...cell, loss: cell.loss + (rise(-1) + rise(1)) / 4 }
  })
  return smoothed.sort((a, b) => a.loss - b.loss || a.cost - b.cost || a.gamma - b.gamma).at(0)
}

/** Starts from the kernel's opening grid or around `near`, and widens past an edge. Null if nothing could be scored. */
export async function tuneConfiguration(
  judge: Judge,
  rung: Rung,
  configuration: Configuration,
  near?: Place
): Promise<TunedConfiguration | null> {
  const { table, target, space, goal, work } = judge
  const settings = settingsOf(space, configuration)
  const { kernel } = settings
  const sample = stratifiedSample(
    target,
    rung.splits[rung.splits.length - 1].train,
    ROWS_FOR_VARIANCE,
    settings.seed
  )
  const { matrix } = prepareTraining(table, target, sample, settings)
  const variance = sumOf(variances(matrix)) + Number(!!matrix.sparse) || 1
  const freeCost = !space.fixed.includes('cost') && replacedByNu(settings, target.task) !== 'cost'
  const freeGamma = !space.fixed.includes('gamma') && kernel !== 'linear'
  const unit =
    gridIndexOf(configuration.logTarget ? 1 : space.spread) + (matrix.sparse && kernel === 'linear' ? 6 : 0)
  const costAt = (step: number): FitSettings['cost'] => (freeCost ? gridValue(unit + step) : settings.cost)
  const gammaAt = (step: number): number | null =>
    freeGamma
      ? Number((gammaLikeRbf(kernel, 1 / variance) * 10 ** (step / 4)).toPrecision(2))
      : settings.gamma
  const threshold = space.fixed.includes('threshold') && !settings.probability ? settings.threshold : null

  // On small machines, SMO from the last C's answer is quicker than the primal solver from nothing.
  const small =
    rung.rows.length / (hasClasses(target) ? target.classes.length : 2) < SMALL_CLASS && !matrix.sparse
  const solver = small && !space.fixed.includes('solver') ? 'dual' : settings.solver

  const cells: Cell[] = []
  async function score(costs: number[], gammas: number[]): Promise<void> {
    const found = gammas.map(() => costs.map((): TestPredictions[] => []))
    const shares = gammas.map(() => costs.map(() => 0))
    const grid = {
      settings: {
        ...settings,
        solver,
        tolerance: Math.max(TOLERANCE * Math.min(1, space.spread), settings.tolerance)
      },
      costs: costs.map(costAt),
      gammas: gammas.map(gammaAt)
    }
    const stepLimit = freeCost ? Math.max(20_000, STEPS_PER_ROW * rung.rows.length) : undefined
    await sweepFolds(
      judge,
      rung.splits,
      () => [{ ...grid, stepLimit }],
      unreported(work),
      (fit) => {
        const rule = { fittedTarget: fit.fittedTarget, calibration: null, threshold: 0 }
        judge.tally.failure = fit.failure ?? judge.tally.failure
        shares[fit.kernel][fit.cost] = Math.max(
          shares[fit.kernel][fit.cost],
          fit.supportVectors / rung.splits[fit.fold].train.length
        )
        if (fit.scores && fit.converged)
          found[fit.kernel][fit.cost][fit.fold] = testPredictionsOf(
            target,
            rung.splits[fit.fold].test,
            interpret(rule, fit.scores)
          )
      }
    )
    for (const [row, gamma] of gammas.entries()) {
      for (const [column, cost] of costs.entries()) {
        const fitted = found[row][column].filter(Boolean)
        const parts = settings.total === 'match' ? matchedToTotal(fitted) : fitted
        const isUsable = parts.length === rung.splits.length
        const penalty = settings.loss === 'hinge' && parts.some(isNearlyConstant) ? CONSTANT_PENALTY : 0
        const loss = isUsable ? searchLoss(parts, goal, threshold) + penalty : NaN
        if (!Number.isNaN(loss)) cells.push({ cost, gamma, loss, parts, supportShare: shares[row][column] })
        await work.checkpoint()
      }
    }
    judge.tally.candidates += costs.length * gammas.length
  }

  const around = (cost: number): number[] => (freeCost ? steps(cost - GRID_STEP, cost + GRID_STEP) : [0])
  const costs = near || !freeCost ? around(near?.cost ?? 0) : opening[kernel].costs
  const gammas = !freeGamma ? [0] : near ? [near.gamma] : opening[kernel].gammas
  await score(costs, gammas)
  for (let widening = 0; widening < MOST_WIDENINGS && freeCost && !work.stopping; widening++) {
    const best = bestOf(cells)
    const tried = cells.filter(({ gamma }) => gamma === best?.gamma).map(({ cost }) => cost)
    const side = !best ? 0 : best.cost === Math.min(...tried) ? -1 : Number(best.cost === Math.max(...tried))
    if (
      !best ||
      side === 0 ||
      best.cost + side * GRID_STEP < LEAST_COST ||
      best.cost + side * GRID_STEP > MOST_COST
    )
      break
    await score([best.cost + side * GRID_STEP], [best.gamma])
  }
  const best = bestOf(cells)
  if (!best || work.stopping) return null
  const { cost, gamma, loss, parts, supportShare } = best
  return {
    configuration,
    place: { cost, gamma },
    loss,
    parts,
    supportShare,
    score: scoreOf(parts, goal, threshold),
    settings: { ...settings, cost: costAt(cost), gamma: gammaAt(gamma) }
  }
}

/** The next place towards a larger γ, or with −1 a smaller. Null where γ is not the search's, or has gone as far as it may. */
export function nextInGamma(
  { fixed }: SearchSpace,
  { settings, place }: TunedConfiguration,
  side: number
): Place | null {
  const laplace = settings.kernel === 'laplace'
  const gamma = place.gamma + side * (laplace ? 4 : 2)
  if (
    settings.kernel === 'linear' ||
    fixed.includes('gamma') ||
    gamma < (laplace ? -4 : LEAST_GAMMA) ||
    gamma > MOST_GAMMA
  )
    return null
  // A larger γ stands in for a larger C.
  return { cost: place.cost - side * (laplace ? GRID_STEP : 0), gamma }
}
