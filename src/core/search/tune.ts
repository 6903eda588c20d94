import { metricInWords } from '#presentation/metrics'
import { MarginError } from '../errors'
import { planFit } from '../pipeline/fit'
import type { FitContext } from '../pipeline/folds'
import type { FitSettings } from '../settings/settings'
import type { Candidate } from '../settings/tuned'
import { foldSplits } from '../splits/split'
import type { Engine } from '../svm/engine'
import type { Table } from '../table/table'
import { headlineMetric, metrics } from '../tasks/metrics'
import type { Target } from '../tasks/target'
import { stage, type Work } from '../work'
import type { SearchOptions } from './options'
import type { FinishedSearch, Search } from './record'
import { search, type SearchPlan } from './search'

/**
 * Searches on the training rows. Without a holdout it then searches again inside each fold, so that
 * cross-validation can score the whole procedure on rows that it never saw.
 */
export async function tune(
  table: Table,
  given: FitSettings,
  options: SearchOptions,
  engine: Engine,
  work: Work,
  onUpdate?: (search: Search) => void
): Promise<FinishedSearch> {
  const { settings, target, trainingRows, holdoutRows } = planFit(table, {
    ...given,
    cost: 1,
    gamma: null,
    tuned: null
  })
  const plan = planFor(options, settings, target)
  const context = { table, target, engine }
  const nesting = holdoutRows.length === 0 && settings.folds > 0
  const share = nesting ? 1 / (1 + 0.7 * settings.folds) : 1
  const found = await search(context, trainingRows, settings, plan, stage(work, 0, share), onUpdate)
  onUpdate?.(found)
  const nested = nesting
    ? await nestedWinners(context, trainingRows, settings, plan, stage(work, share, 1))
    : null
  return { ...found, nested, stopped: work.stopping }
}

function planFor(options: SearchOptions, { kernel }: FitSettings, { task, name }: Target): SearchPlan {
  const refuse = (message: string): never => {
    throw new MarginError('bad-settings', message, { usage: true })
  }
  const metric = options.metric ?? headlineMetric(task)
  const holds = task === 'classify' ? 'classes' : 'numbers'
  if (metrics[metric].task !== task)
    refuse(`“${name}” holds ${holds}, which ${metricInWords(metric)} cannot judge. Choose another metric.`)
  const { vary } = options
  if (vary.includes('epsilon') && task === 'classify')
    refuse(`ε (epsilon) is for regression, and “${name}” holds classes. Leave it out of the search.`)
  if (vary.includes('degree') && kernel !== 'polynomial' && !vary.includes('kernel')) {
    refuse('Only the polynomial kernel has a degree. Choose that kernel, or search the kernel too.')
  }
  return { ...options, metric }
}

/** Null after a stop. */
async function nestedWinners(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  plan: SearchPlan,
  work: Work
): Promise<Candidate[] | null> {
  const splits = foldSplits(context.table, context.target, rows, settings, settings.folds)
  const { kernel, degree, epsilon } = settings
  const winners: Candidate[] = []
  for (const [fold, { train }] of splits.entries()) {
    const share = stage(
      work,
      fold / splits.length,
      (fold + 1) / splits.length,
      `Searching again inside fold ${fold + 1} of ${splits.length}`
    )
    try {
      winners.push((await search(context, train, settings, plan, share)).best.candidate)
    } catch (error) {
      if (!(error instanceof MarginError) || (error.code === 'cancelled' && !work.stopping)) throw error
      // Too few rows to search on. The defaults have seen none of the fold's test rows either.
      winners.push({ kernel, degree, epsilon, cost: 1, gamma: null })
    }
    await work.checkpoint()
    if (work.stopping) return null
  }
  return winners
}
