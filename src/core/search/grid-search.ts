// The strategy behind `margin tune`: evaluate a full grid, widen it where the best lies on an edge, and refine around
// the best.
import { MarginError } from '../errors'
import { trainableFolds } from '../pipeline/folds'
import { selectFeatures } from '../pipeline/select'
import { prepareTraining } from '../pipeline/training'
import { withChange } from '../settings/change'
import type { FitSettings } from '../settings/settings'
import { searchedRows } from '../settings/tuned'
import { type Split, stratifiedSample } from '../splits/split'
import { hasClasses } from '../tasks/by-task'
import { thresholdFor } from '../tasks/class-rule'
import { type Goal, metrics } from '../tasks/metrics'
import { scaleFoldsToTotal } from '../tasks/regression'
import type { TestPredictions } from '../tasks/test-predictions'
import { stage, type Work } from '../work'
import { bestCandidates, inSubgrid } from './candidates'
import {
  countCandidates,
  evaluateCandidates,
  type EvaluationRequest,
  isConstantModel,
  noCandidateError,
  type SearchContext,
  type StepBudget
} from './evaluator'
import { type FoldResult, FoldResults } from './fold-results'
import { type Block, buildInitialGrid, refiningBlocks, type SubgridState, wideningBlocks } from './grid'
import type { SearchOptions } from './options'
import type { FinishedGridSearch, GridSearch } from './record'
import { MAX_WIDENINGS, widenGrid } from './widening'

const MILLISECONDS_BETWEEN_UPDATES = 120
/** The progress fractions at the end of the initial grid and at the end of the widening. */
const PROGRESS_AFTER_GRID = 0.7
const PROGRESS_AFTER_WIDENING = 0.88

export interface GridSearchPlan {
  /** The only rows that the search may use. */
  trainingRows: Int32Array
  settings: FitSettings
  options: SearchOptions
  metric: Goal
}

/** Finds the best candidate by cross-validation. */
export async function searchGrid(
  context: SearchContext,
  plan: GridSearchPlan,
  onUpdate?: (search: GridSearch) => unknown
): Promise<FinishedGridSearch> {
  const { table, target, work } = context
  const { trainingRows, settings, options } = plan
  const rows = stratifiedSample(target, trainingRows, options.mostRows ?? Infinity, settings.seed)
  const withSelection = await selectFeatures(context, rows, settings, work)
  const initialBlocks = buildInitialGrid(
    prepareTraining(table, target, rows, withSelection),
    settings,
    options
  )
  const splits = trainableFolds(context, rows, settings)
  return new GridSearchStrategy(context, { ...plan, rows, splits, initialBlocks }, onUpdate).run()
}

interface GridSearchSetup extends GridSearchPlan {
  /** The training rows, or a sample of them. */
  rows: Int32Array
  splits: Split[]
  initialBlocks: Block[]
}

class GridSearchStrategy {
  private readonly foldResults = new FoldResults()
  private lastUpdateTime = 0

  constructor(
    private readonly context: SearchContext,
    private readonly setup: GridSearchSetup,
    private readonly onUpdate?: (search: GridSearch) => unknown
  ) {}

  async run(): Promise<FinishedGridSearch> {
    const { work } = this.context
    const { initialBlocks, options, metric } = this.setup
    await this.evaluate(initialBlocks, stage(work, 0, PROGRESS_AFTER_GRID, 'Searching the grid'))

    const widening = stage(work, PROGRESS_AFTER_GRID, PROGRESS_AFTER_WIDENING, 'Widening past the edge')
    await widenGrid(
      work,
      () => this.subgridStates().flatMap((state) => wideningBlocks(state, options)),
      (blocks, round) =>
        this.evaluate(blocks, stage(widening, round / MAX_WIDENINGS, (round + 1) / MAX_WIDENINGS))
    )

    const refinements = this.subgridStates().flatMap((state) => refiningBlocks(state, options))
    await this.evaluate(refinements, stage(work, PROGRESS_AFTER_WIDENING, 1, 'Refining around the best'))

    const search = this.comparableSearch()
    if (search.best) return { ...search, best: search.best }
    if (search.stopped) throw new MarginError('cancelled', 'Stopped before any candidate was scored.')
    const failure = search.results.find((result) => result.failure)?.failure ?? null
    throw noCandidateError(failure, metric, 'Use fewer folds, or another goal.')
  }

  /** Fits the blocks' candidates in every fold, records their results, and reports to `progress`. */
  private async evaluate(blocks: Block[], progress: Work): Promise<void> {
    if (blocks.length === 0 || progress.stopping) return
    const { settings, splits } = this.setup
    const candidates = blocks.map(({ subgrid, origin, costs, gammas }) =>
      gammas.map((gamma) => costs.map((cost) => this.foldResults.add({ ...subgrid, cost, gamma }, origin)))
    )
    const request: EvaluationRequest = {
      grids: blocks.map(({ subgrid, costs, gammas }) => ({
        settings: withChange(settings, subgrid),
        costs,
        gammas
      })),
      splits,
      stepBudget: this.stepBudget(),
      thresholdFor: (fittedTarget) => thresholdFor(settings, fittedTarget, false)
    }
    const fitCount = splits.length * countCandidates(request.grids)
    let finishedFits = 0
    this.report(progress, 0)
    await evaluateCandidates(this.context, request, (fit) => {
      const { fold, converged, failure, supportVectors } = fit
      const { byFold } = candidates[fit.gridIndex][fit.gammaIndex][fit.costIndex]
      const rows = splits[fold].test.length
      byFold[fold] ??= { ...this.measure(fit.predictions), rows, converged, failure, supportVectors }
      finishedFits++
      this.report(progress, finishedFits / fitCount)
    })
  }

  /** Removes the step limit if the user listed all the candidates explicitly. */
  private stepBudget(): StepBudget {
    const { options, initialBlocks } = this.setup
    const needsGamma = initialBlocks.some(({ subgrid }) => subgrid.kernel !== 'linear')
    const areAllListed = options.costs !== null && (options.gammas !== null || !needsGamma)
    return areAllListed ? 'unlimited' : 'full'
  }

  /** Measures one fold's predictions by the search's metric and, for two classes, by the ROC area. */
  private measure(fitted: TestPredictions | null): Pick<FoldResult, 'metricValue' | 'rocAuc'> {
    if (!fitted) return { metricValue: null, rocAuc: null }
    const { settings, metric } = this.setup
    const predictions = settings.total === 'match' ? scaleFoldsToTotal([fitted])[0] : fitted
    if (!hasClasses(predictions) || !predictions.scores) {
      return { metricValue: metrics[metric].compute(predictions), rocAuc: null }
    }
    // Set a constant model's scores to 0, so that rounding errors do not count as a ranking.
    const measured = isConstantModel(settings, predictions)
      ? { ...predictions, scores: predictions.scores.map(() => 0) }
      : predictions
    return { metricValue: metrics[metric].compute(measured), rocAuc: metrics.rocAuc.compute(measured) }
  }

  private subgridStates(): SubgridState[] {
    const allResults = this.foldResults.allResults()
    return this.setup.initialBlocks.map(({ subgrid }) => {
      const results = allResults.filter(({ candidate }) => inSubgrid(candidate, subgrid))
      return {
        subgrid,
        tried: results.map(({ candidate }) => candidate),
        best: bestCandidates(results, this.setup.metric).map(({ candidate }) => candidate)
      }
    })
  }

  private report(progress: Work, fraction: number): void {
    progress.report({ message: '', fraction })
    if (!this.onUpdate || Date.now() - this.lastUpdateTime < MILLISECONDS_BETWEEN_UPDATES) return
    // An update includes unfinished candidates, so that the heat map fills in during the search.
    const results = this.foldResults.allResults()
    this.onUpdate({ ...this.comparableSearch(), results, folds: this.setup.splits.length })
    this.lastUpdateTime = Date.now()
  }

  /** Returns the state of the search, with only the results that are based on the same folds. */
  private comparableSearch(): GridSearch {
    const { metric, rows, trainingRows, settings } = this.setup
    const { results, foldCount } = this.foldResults.comparableResults()
    const best = bestCandidates(results, metric)
    return {
      metric,
      rows: rows.length,
      trainingRows: trainingRows.length,
      folds: foldCount,
      searchedRows: searchedRows(this.context.table, settings),
      nested: null,
      results,
      best: best.at(0) ?? null,
      tied: best.length,
      stopped: this.context.work.stopping
    }
  }
}
