import { MarginError } from '../errors'
import { trainableFolds } from '../pipeline/folds'
import { selectFeatures } from '../pipeline/select'
import { type FitContext, prepareTraining } from '../pipeline/training'
import type { FitSettings } from '../settings/settings'
import { searchedRows } from '../settings/tuned'
import { stratifiedSample } from '../splits/split'
import { type Goal, metricInWords } from '../tasks/metrics'
import type { Work } from '../work'
import { type CandidateResult, leaders } from './candidates'
import { fitBlocks } from './fit-blocks'
import { FoldResults } from './fold-results'
import { type Block, openingBlocks, refiningBlocks, wideningBlocks } from './grid'
import type { SearchOptions } from './options'
import type { FinishedSearch, Search } from './record'

const MOST_WIDENINGS = 3
const MILLISECONDS_BETWEEN_UPDATES = 120

export interface SearchPlan extends SearchOptions {
  metric: Goal
}

/** Finds the best candidate by cross-validation on `trainingRows`. No other row is looked at. */
export async function search(
  context: FitContext,
  trainingRows: Int32Array,
  settings: FitSettings,
  plan: SearchPlan,
  work: Work,
  onUpdate?: (search: Search) => void
): Promise<FinishedSearch> {
  const { table, target } = context
  const { metric } = plan
  const rows = stratifiedSample(target, trainingRows, plan.mostRows ?? Infinity, settings.seed)
  const opening = openingBlocks(
    prepareTraining(table, target, rows, await selectFeatures(context, rows, settings, work)),
    settings,
    plan
  )
  const splits = trainableFolds(context, rows, settings)

  const foldResults = new FoldResults(splits.map(({ test }) => test.length))
  const unlimited =
    plan.costs !== null &&
    (plan.gammas !== null || opening.every(({ subgrid }) => subgrid.kernel === 'linear'))
  const searchFolds = { ...context, splits, settings, metric, unlimited }
  const soFar = (shown?: CandidateResult[]): Search => {
    const { results, folds } = foldResults.comparableResults()
    const tied = leaders(results, metric)
    const counts = {
      rows: rows.length,
      trainingRows: trainingRows.length,
      folds: shown ? splits.length : folds
    }
    return {
      metric,
      ...counts,
      searched: searchedRows(table, settings),
      nested: null,
      results: shown ?? results,
      best: tied.at(0) ?? null,
      tied: tied.length,
      stopped: work.stopping
    }
  }

  let updated = 0
  const run = async (blocks: Block[], message: string, from: number, to: number): Promise<void> => {
    if (blocks.length === 0 || work.stopping) return
    await fitBlocks(searchFolds, blocks, foldResults, work, (share) => {
      work.report({ message, fraction: from + (to - from) * share })
      if (!onUpdate || Date.now() - updated < MILLISECONDS_BETWEEN_UPDATES) return
      onUpdate(soFar(foldResults.results()))
      updated = Date.now()
    })
  }
  const forEachSubgrid = (next: typeof wideningBlocks): Block[] =>
    opening.flatMap(({ subgrid }) => next(subgrid, foldResults.results(), metric, plan))

  await run(opening, 'Searching the grid', 0, 0.7)
  for (let round = 0; round < MOST_WIDENINGS; round++) {
    const from = 0.7 + 0.06 * round
    await run(forEachSubgrid(wideningBlocks), 'Widening past the edge', from, from + 0.06)
  }
  await run(forEachSubgrid(refiningBlocks), 'Refining around the best', 0.88, 1)

  const { best, ...rest } = soFar()
  if (!best) throw noWinner(rest)
  return { ...rest, best }
}

function noWinner({ results, metric, stopped }: Omit<Search, 'best'>): MarginError {
  if (stopped) return new MarginError('cancelled', 'Stopped before any candidate was scored.')
  const failure = results.find((result) => result.failure)?.failure
  const cause =
    failure ??
    `No fold has test rows varied enough to measure ${metricInWords(metric)}. Use fewer folds, or another goal.`
  return new MarginError('no-candidate', `The search could score no candidate. ${cause}`)
}
