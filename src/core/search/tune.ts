import { MarginError } from '../errors'
import { planFit } from '../pipeline/fit'
import { mapFolds } from '../pipeline/folds'
import type { FitContext } from '../pipeline/training'
import { goalOf, shapeOf } from '../settings/goal'
import type { Candidate } from '../settings/search-record'
import { applies, badSettings, type FitSettings, replacedByNu, settingTable } from '../settings/settings'
import { foldSplits } from '../splits/split'
import type { Engine } from '../svm/engine'
import type { Table } from '../table/table'
import { findsOutliers } from '../tasks/by-task'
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
  const context = planFit(table, { ...given, cost: 1, gamma: null, tuned: null }, engine)
  const { settings, target, trainingRows, holdoutRows } = context
  const plan = planFor(options, settings, target)

  const nesting = holdoutRows.length === 0 && settings.folds > 0
  const share = nesting ? 1 / (1 + 0.7 * settings.folds) : 1
  const found = await search(context, trainingRows, settings, plan, stage(work, 0, share), onUpdate)
  onUpdate?.(found)
  const nested = nesting
    ? await nestedWinners(context, trainingRows, settings, plan, stage(work, share, 1))
    : null
  return { ...found, nested, stopped: work.stopping }
}

function planFor(options: SearchOptions, settings: FitSettings, target: Target): SearchPlan {
  const { vary } = options
  const { kernel } = settings
  const { task, name } = target
  if (findsOutliers(target))
    throw badSettings(
      'A search for unusual rows has no target to tune for. Set the share to flag, and γ if you wish.'
    )
  if (vary.includes('epsilon') && !applies('epsilon', kernel, task))
    throw badSettings(
      `ε (epsilon) is for regression, and “${name}” holds classes. Leave it out of the search.`
    )
  const replaced = replacedByNu(settings, task)
  if ((replaced === 'cost' && options.costs) || (replaced === 'epsilon' && vary.includes('epsilon')))
    throw badSettings(
      `ν takes the place of ${settingTable[replaced].label}, so that cannot be searched. Leave out one or the other.`
    )
  if (vary.includes('degree') && !applies('degree', kernel, task) && !vary.includes('kernel'))
    throw badSettings(
      'Only the polynomial kernel has a degree. Choose that kernel, or search the kernel too.'
    )
  return { ...options, metric: goalOf(settings, shapeOf(target)) }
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
  const winners = await mapFolds(
    splits,
    work,
    'Searching again inside fold',
    async ({ train }, _fold, share) => {
      try {
        return (await search(context, train, settings, plan, share)).best.candidate
      } catch (error) {
        if (!(error instanceof MarginError) || (error.code === 'cancelled' && !work.stopping)) throw error
        // Too few rows to search on. The defaults have seen none of the fold's test rows either.
        return { kernel, degree, epsilon, cost: 1, gamma: null }
      }
    }
  )
  await work.checkpoint()
  return work.stopping ? null : winners
}
