import { findNeglect } from '#core/pipeline/both-classes'
import type { NamedTable } from '#core/pipeline/fit'
import type { Model } from '#core/pipeline/model'
import { type BestOptions, type BestSearch, findBest } from '#core/search/best/find-best'
import type { SearchRunner } from '#core/search/evaluator'
import type { FitSettings } from '#core/settings/settings'
import { probabilityAt } from '#core/tasks/class-rule'
import { stage, unstoppable } from '#core/work'
import { trainModel, withDecision } from './train'

/** The search's share of the progress bar. The rest is for the final fit. */
const SEARCH_SHARE = 0.85
/** A probability threshold is clamped to at least this distance from 0 and from 1. */
const MIN_PROBABILITY = 1e-6

/**
 * Searches for the best model, and then fits the winner like any other model. Used by both the window and `margin
 * auto`.
 */
export async function findBestModel(
  data: NamedTable,
  settings: FitSettings,
  options: BestOptions,
  runner: SearchRunner<BestSearch>
): Promise<{ search: BestSearch; model: Model }> {
  const { engine, work } = runner
  const search = await findBest(data.table, settings, options, {
    ...runner,
    work: stage(work, 0, SEARCH_SHARE)
  })
  // A stop request ends only the search. The winner is still fitted completely.
  const fitting = stage(unstoppable(work), SEARCH_SHARE, 1, 'Fitting the winner')
  const model = await trainModel(
    data,
    { ...search.settings, refit: settings.refit },
    { engine, work: fitting }
  )
  // A flat calibration gives every row the same probability, so a threshold would be useless.
  const isCalibrationFlat = model.calibration?.[0]?.slope === 0
  if (search.threshold === null || isCalibrationFlat) return { search, model }
  const decision = { threshold: thresholdSetting(model, search.threshold), goal: search.goal }
  const decided = await withDecision(data.table, model, decision, fitting)
  // The final model's scores can be spread more narrowly than the folds', so that hardly any passes their threshold.
  const neglectsClass = (await findNeglect(decided, data.table, fitting)) !== null
  return { search, model: neglectsClass ? model : decided }
}

/**
 * Converts the search's score threshold to the `threshold` setting, which is a probability if the model is calibrated.
 */
function thresholdSetting({ calibration }: Model, score: number): number | null {
  const sigmoid = calibration?.at(0)
  if (!sigmoid) return score === 0 ? null : score
  const probability = Number(probabilityAt(sigmoid, score).toPrecision(3))
  return Math.min(1 - MIN_PROBABILITY, Math.max(MIN_PROBABILITY, probability))
}
