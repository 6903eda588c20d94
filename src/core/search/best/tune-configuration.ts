// Finds the best C and γ for one configuration on one rung, with a small grid and rough fits.
import { blocksOf } from '../../features/preparation'
import type { Matrix } from '../../numeric/matrix'
import { withBriefLearning } from '../../pipeline/learn-weights'
import { prepareTraining } from '../../pipeline/training'
import type { FitSettings } from '../../settings/settings'
import { stratifiedSample } from '../../splits/split'
import { hasClasses } from '../../tasks/by-task'
import { scaleFoldsToTotal } from '../../tasks/regression'
import type { Target } from '../../tasks/target'
import type { TestPredictions } from '../../tasks/test-predictions'
import { type CandidateFit, evaluateCandidates, type EvaluationRequest, isConstantModel } from '../evaluator'
import { GRID_STEP } from '../log-grid'
import { pickWinner } from '../ties'
import { type Direction, directionsToWiden, type GridPoint, widenGrid } from '../widening'
import { type Configuration, settingsOf } from './configuration'
import { axesFor, type GridAxes, type GridIndex, type IndexGrid, initialGrid, stepInCost } from './grid-axes'
import type { Rung } from './rung'
import { measureFolds, searchLoss } from './search-loss'
import type { BestSearchContext } from './search-space'

/** The result of one pair of C and γ. */
interface PointResult {
  gridIndex: GridIndex
  /** The search loss. Lower is better. */
  loss: number
  /** Each fold's predictions for its test rows. */
  folds: TestPredictions[]
  /** The share of a fold's training rows that are support vectors, in the fold where it is largest. */
  supportShare: number
}

/** A configuration at its best C and γ. Its `loss` is smoothed with the losses at the neighbouring values of C. */
export interface TunedConfiguration extends PointResult {
  configuration: Configuration
  settings: FitSettings
  /** The value of the goal's metric. */
  metricValue: number
  /** The number of values that each support vector has in exported SQL, where a category takes one. */
  sqlColumnCount: number
}

const ROWS_FOR_VARIANCE = 400
/**
 * A loose solver tolerance, which is enough to rank the candidates. The winner is fitted again at the user's
 * tolerance.
 */
const ROUGH_TOLERANCE = 0.01
/** A machine is small if its classes have fewer rows than this, on average. */
const SMALL_CLASS_ROWS = 500
/** Added to the loss of a constant model, so that it wins only if all models are constant. */
const CONSTANT_PENALTY = 10
/**
 * In smoothing, the maximum amount by which a neighbour's loss counts as higher. It limits the effect of one very bad
 * neighbour.
 */
const MAX_NEIGHBOUR_RISE = 0.1

/** Returns the number of classes. Regression counts as two, since it also fits one machine on all the rows. */
export function effectiveClassCount(target: Target): number {
  return hasClasses(target) ? target.classes.length : 2
}

/**
 * Averages each loss with its neighbours in C, in the ratio 1 : 2 : 1, so that a lucky point among poor ones does not
 * win.
 */
function smoothAlongCost(results: PointResult[]): PointResult[] {
  function riseTowards({ gridIndex: from, loss }: PointResult, direction: Direction): number {
    const costIndex = from.costIndex + direction * GRID_STEP
    const neighbour = results.find(
      ({ gridIndex }) => gridIndex.costIndex === costIndex && gridIndex.gammaIndex === from.gammaIndex
    )
    return neighbour ? Math.min(MAX_NEIGHBOUR_RISE, neighbour.loss - loss) : 0
  }
  return results.map((result) => ({
    ...result,
    loss: result.loss + (riseTowards(result, -1) + riseTowards(result, 1)) / 4
  }))
}

function asGridPoint({ costIndex, gammaIndex }: GridIndex): GridPoint {
  return { cost: costIndex, gamma: gammaIndex }
}

export class ConfigurationTuner {
  /** Every point that was fitted, whether or not it could be measured. */
  readonly tried: GridIndex[] = []
  /** The message of the latest failed fit, if any. */
  lastFailure: string | null = null

  private readonly results: PointResult[] = []
  private readonly settings: FitSettings
  /** The same settings with a looser tolerance, fewer steps of learning, and perhaps a quicker solver. */
  private readonly roughSettings: FitSettings
  private readonly axes: GridAxes
  private readonly sqlColumnCount: number
  /** The user's threshold on the score. If it is null, each candidate is measured at its best threshold. */
  private readonly threshold: number | null

  constructor(
    private readonly context: BestSearchContext,
    private readonly rung: Rung,
    private readonly configuration: Configuration
  ) {
    const { table, target, space } = context
    const settings = settingsOf(space, configuration)
    const lastSplit = rung.splits[rung.splits.length - 1]
    const sample = stratifiedSample(target, lastSplit.train, ROWS_FOR_VARIANCE, settings.seed)
    const { matrix, preparation } = prepareTraining(table, target, sample, settings)
    const tolerance = Math.max(ROUGH_TOLERANCE * Math.min(1, space.targetSpread), settings.tolerance)

    this.settings = settings
    this.sqlColumnCount = preparation.features.flatMap(blocksOf).length
    this.roughSettings = {
      ...withBriefLearning(settings),
      tolerance,
      solver: this.prefersSmo(matrix) ? 'dual' : settings.solver
    }
    this.axes = axesFor(context, configuration, settings, matrix)
    this.threshold = space.fixed.includes('threshold') && !settings.probability ? settings.threshold : null
  }

  /**
   * Tunes C and γ, beginning around `start` or else with the kernel's initial grid. Returns null after a stop, or if
   * no point could be measured.
   */
  async tune(start?: GridIndex): Promise<TunedConfiguration | null> {
    const { axes, settings, configuration } = this
    const { goal, work } = this.context
    await this.evaluate(initialGrid(settings, axes, start))
    await widenGrid(
      work,
      () => this.pointsPastEdge(),
      ([{ costIndex, gammaIndex }]) => this.evaluate({ costIndexes: [costIndex], gammaIndexes: [gammaIndex] })
    )

    const best = this.bestResult()
    if (!best || work.stopping) return null
    const { costIndex, gammaIndex } = best.gridIndex
    return {
      ...best,
      configuration,
      sqlColumnCount: this.sqlColumnCount,
      metricValue: measureFolds(best.folds, goal, this.threshold),
      settings: { ...settings, cost: axes.costAt(costIndex), gamma: axes.gammaAt(gammaIndex) }
    }
  }

  /**
   * On small machines, SMO with a warm start from the previous C is faster than the primal solver with a cold start.
   */
  private prefersSmo(matrix: Matrix): boolean {
    const { target, space } = this.context
    const isSmall = this.rung.rows.length / effectiveClassCount(target) < SMALL_CLASS_ROWS
    return isSmall && !matrix.sparse && this.configuration.basis === null && !space.fixed.includes('solver')
  }

  private bestResult(): PointResult | undefined {
    return pickWinner(smoothAlongCost(this.results), {
      lossOf: ({ loss }) => loss,
      tolerance: () => 0,
      compareSimplicity: ({ gridIndex: a }, { gridIndex: b }) =>
        a.costIndex - b.costIndex || a.gammaIndex - b.gammaIndex
    })
  }

  /** Returns at most one new point beyond the edge of the grid in C. γ is adjusted later, and only for the winner. */
  private pointsPastEdge(): GridIndex[] {
    const best = this.bestResult()?.gridIndex
    if (!best || !this.axes.isCostFree) return []
    const directions = directionsToWiden('cost', [asGridPoint(best)], this.tried.map(asGridPoint))
    return directions
      .slice(0, 1)
      .flatMap((direction) => stepInCost(this.settings.kernel, best, direction) ?? [])
  }

  private async evaluate({ costIndexes, gammaIndexes }: IndexGrid): Promise<void> {
    const { axes } = this
    const costs = costIndexes.map(axes.costAt)
    const gammas = gammaIndexes.map(axes.gammaAt)
    const request: EvaluationRequest = {
      grids: [{ settings: this.roughSettings, costs, gammas }],
      splits: this.rung.splits,
      stepBudget: axes.isCostFree ? 'rough' : 'unlimited',
      thresholdFor: () => 0
    }
    const points = gammaIndexes.map((gammaIndex) =>
      costIndexes.map((costIndex) => ({ gridIndex: { costIndex, gammaIndex }, fits: [] as CandidateFit[] }))
    )
    await evaluateCandidates(this.context, request, (fit) => {
      points[fit.gammaIndex][fit.costIndex].fits.push(fit)
      this.lastFailure = fit.failure ?? this.lastFailure
    })
    for (const { gridIndex, fits } of points.flat()) {
      this.tried.push(gridIndex)
      const result = this.measure(gridIndex, fits)
      if (result) this.results.push(result)
      await this.context.work.checkpoint()
    }
  }

  /** Returns null unless the point converged in every fold, and the goal is defined on its predictions. */
  private measure(gridIndex: GridIndex, fits: CandidateFit[]): PointResult | null {
    const { settings } = this
    const { splits } = this.rung
    const predictions = fits
      .filter(({ converged }) => converged)
      .sort((a, b) => a.fold - b.fold)
      .flatMap((fit) => fit.predictions ?? [])
    if (predictions.length < splits.length) return null

    const folds = settings.total === 'match' ? scaleFoldsToTotal(predictions) : predictions
    const penalty = folds.some((fold) => isConstantModel(settings, fold)) ? CONSTANT_PENALTY : 0
    const loss = searchLoss(folds, this.context.goal, this.threshold) + penalty
    if (Number.isNaN(loss)) return null
    const supportShares = fits.map(({ fold, supportVectors }) => supportVectors / splits[fold].train.length)
    return { gridIndex, loss, folds, supportShare: Math.max(...supportShares) }
  }
}
