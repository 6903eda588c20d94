import { MarginError } from '../errors'
import { metricInWords } from '../evaluate/metrics'
import { stratifiedSample } from '../evaluate/split'
import type { Study } from '../model/fold-scores'
import type { FitSettings } from '../model/settings'
import { prepareTraining } from '../model/training'
import { selectFeatures } from '../select/select'
import { trainableFolds } from '../select/trainable-folds'
import type { Work } from '../work'
import { type Cell, leaders } from './cell'
import { FoldRunner } from './fold-runner'
import { type Block, openingBlocks, refiningBlocks, wideningBlocks } from './grid'
import type { SearchMetric, SearchOptions } from './options'
import type { FinishedSearch, Search } from './record'
import { Scoreboard } from './scoreboard'
import { searchedRows } from './tuned'

const MOST_WIDENINGS = 3
const MILLISECONDS_BETWEEN_UPDATES = 120

export interface SearchPlan extends SearchOptions {
  metric: SearchMetric
}

/** Finds the best candidate by cross-validation on `trainingRows`. No other row is looked at. */
export async function search(
  study: Study,
  trainingRows: Int32Array,
  settings: FitSettings,
  plan: SearchPlan,
  work: Work,
  onUpdate?: (search: Search) => void
): Promise<FinishedSearch> {
  const { table, target } = study
  const { metric } = plan
  const rows = stratifiedSample(target, trainingRows, plan.mostRows ?? Infinity, settings.seed)
  const opening = openingBlocks(
    prepareTraining(table, target, rows, await selectFeatures(study, rows, settings, work)),
    settings,
    plan
  )
  const splits = trainableFolds(study, rows, settings)

  const board = new Scoreboard(splits.map(({ test }) => test.length))
  const patient =
    plan.costs !== null && (plan.gammas !== null || opening.every(({ sheet }) => sheet.kernel === 'linear'))
  const runner = new FoldRunner(study, { splits, settings, metric, patient }, board)
  const standing = (shown?: Cell[]): Search => {
    const { cells, folds } = board.comparableCells()
    const tied = leaders(cells, metric)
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
      cells: shown ?? cells,
      best: tied.at(0) ?? null,
      tied: tied.length,
      stopped: work.stopping
    }
  }

  let updated = 0
  const run = async (blocks: Block[], message: string, from: number, to: number): Promise<void> => {
    if (blocks.length === 0 || work.stopping) return
    await runner.run(blocks, work, (share) => {
      work.report({ message, fraction: from + (to - from) * share })
      if (!onUpdate || Date.now() - updated < MILLISECONDS_BETWEEN_UPDATES) return
      onUpdate(standing(board.cells()))
      updated = Date.now()
    })
  }
  const forEachSheet = (next: typeof wideningBlocks): Block[] =>
    opening.flatMap(({ sheet }) => next(sheet, board.cells(), metric, plan))

  await run(opening, 'Searching the grid', 0, 0.7)
  for (let round = 0; round < MOST_WIDENINGS; round++) {
    await run(forEachSheet(wideningBlocks), 'Widening past the edge', 0.7 + 0.06 * round, 0.76 + 0.06 * round)
  }
  await run(forEachSheet(refiningBlocks), 'Refining around the best', 0.88, 1)

  const { best, ...rest } = standing()
  if (!best) throw noWinner(rest)
  return { ...rest, best }
}

function noWinner({ cells, metric, stopped }: Omit<Search, 'best'>): MarginError {
  if (stopped) return new MarginError('cancelled', 'Stopped before any candidate was scored.')
  const failure = cells.find((cell) => cell.failure)?.failure
  const cause =
    failure ??
    `No fold has test rows varied enough to measure ${metricInWords(metric)}. Use fewer folds, or another metric.`
  return new MarginError('no-candidate', `The search could score no candidate. ${cause}`)
}
