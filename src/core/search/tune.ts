// The entry point of a grid search: validates the options, runs the search, and repeats it in nested folds if needed.
import { MarginError } from '../errors'
import { planFit } from '../pipeline/fit'
import { mapFolds } from '../pipeline/folds'
import { goalOf, targetShapeOf } from '../settings/goal'
import type { Candidate } from '../settings/search-record'
import { applies, badSettings, type FitSettings, replacedByNu, settingTable } from '../settings/settings'
import { foldSplits, type Split } from '../splits/split'
import type { Table } from '../table/table'
import { needsTarget } from '../tasks/by-task'
import type { Target } from '../tasks/target'
import { stage, type Work } from '../work'
import type { SearchContext, SearchRunner } from './evaluator'
import { type GridSearchPlan, searchGrid } from './grid-search'
import type { SearchOptions } from './options'
import type { FinishedGridSearch, GridSearch } from './record'

/** A search inside a fold takes about this share of the time of the search on all the training rows. */
const NESTED_SEARCH_TIME = 0.7

/**
 * Runs a grid search on the training rows. Without a holdout it then searches again inside each fold, so that
 * cross-validation can measure the whole procedure on rows that it never saw.
 */
export async function tune(
  table: Table,
  userSettings: FitSettings,
  options: SearchOptions,
  { engine, work, onUpdate }: SearchRunner<GridSearch>
): Promise<FinishedGridSearch> {
  const fitPlan = planFit(table, { ...userSettings, cost: 1, gamma: null, tuned: null }, engine)
  const { settings, target, trainingRows, holdoutRows } = fitPlan
  checkOptions(options, settings, target)
  const plan = { trainingRows, settings, options, metric: goalOf(settings, targetShapeOf(target)) }

  const isNested = holdoutRows.length === 0 && settings.folds > 0
  const mainShare = isNested ? 1 / (1 + NESTED_SEARCH_TIME * settings.folds) : 1
  const search = await searchGrid({ ...fitPlan, work: stage(work, 0, mainShare) }, plan, onUpdate)
  onUpdate?.(search)
  const nested = isNested ? await searchEachFold({ ...fitPlan, work: stage(work, mainShare, 1) }, plan) : null
  return { ...search, nested, stopped: work.stopping }
}

function checkOptions({ vary, costs }: SearchOptions, settings: FitSettings, target: Target): void {
  const { kernel } = settings
  const { task, name } = target
  if (!needsTarget(target))
    throw badSettings(
      'A search for unusual rows has no target to tune for. Set the share to flag, and γ if you wish.'
    )
  if (vary.includes('epsilon') && !applies('epsilon', kernel, task))
    throw badSettings(
      `ε (epsilon) is for regression, and “${name}” holds classes. Leave it out of the search.`
    )
  const replaced = replacedByNu(settings, task)
  if ((replaced === 'cost' && costs) || (replaced === 'epsilon' && vary.includes('epsilon')))
    throw badSettings(
      `ν takes the place of ${settingTable[replaced].label}, so that cannot be searched. Leave out one or the other.`
    )
  if (vary.includes('degree') && !applies('degree', kernel, task) && !vary.includes('kernel'))
    throw badSettings(
      'Only the polynomial kernel has a degree. Choose that kernel, or search the kernel too.'
    )
}

/** Returns the winner of a search on each fold's training rows, or null after a stop. */
async function searchEachFold(context: SearchContext, plan: GridSearchPlan): Promise<Candidate[] | null> {
  const { table, target, work } = context
  const { trainingRows, settings } = plan

  async function searchFold({ train }: Split, _fold: number, foldWork: Work): Promise<Candidate> {
    try {
      const { best } = await searchGrid({ ...context, work: foldWork }, { ...plan, trainingRows: train })
      return best.candidate
    } catch (error) {
      if (!(error instanceof MarginError) || (error.code === 'cancelled' && !work.stopping)) throw error
      // The fold has too few rows for a search. Use the defaults, which are fair because they do not depend on its test
      // rows.
      const { kernel, degree, epsilon } = settings
      return { kernel, degree, epsilon, cost: 1, gamma: null }
    }
  }

  const splits = foldSplits(table, target, trainingRows, settings)
  const winners = await mapFolds(splits, work, 'Searching again inside fold', searchFold)
  await work.checkpoint()
  return work.stopping ? null : winners
}
