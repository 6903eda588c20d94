import type { NamedTable } from '#core/pipeline/fit'
import type { Model } from '#core/pipeline/model'
import { type BestOptions, type BestSearch, findBest } from '#core/search/best/find-best'
import type { SearchRunner } from '#core/search/evaluator'
import type { FitSettings } from '#core/settings/settings'
import { probabilityAt } from '#core/tasks/class-rule'
import { stage, unstoppable } from '#core/work'
import { trainModel, withDecision } from './train'

/** The search's share of the progress bar. The final fit has the rest. */
const SEARCH_SHARE = 0.85
/** A threshold on the probability keeps at least this far from 0 and from 1. */
const MIN_PROBABILITY = 1e-6

/** Searches for the best model, and then fits its winner in the ordinary way. The window and the command both start here. */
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
  // A stop ends the search, and its winner is still fitted to the end.
  const fitting = stage(unstoppable(work), SEARCH_SHARE, 1, 'Fitting the winner')
  const model = await trainModel(
    data,
    { ...search.settings, refit: settings.refit },
    { engine, work: fitting }
  )
  // A flat calibration gives every row the same probability, which no threshold can divide.
  const isCalibrationFlat = model.calibration?.[0]?.slope === 0
  if (search.threshold === null || isCalibrationFlat) return { search, model }
  const decision = { threshold: thresholdSetting(model, search.threshold), goal: search.goal }
  return { search, model: await withDecision(data.table, model, decision, fitting) }
}

/** The search finds a threshold on the score. A model with probabilities states its threshold as a probability. */
function thresholdSetting({ calibration }: Model, score: number): number | null {
  const sigmoid = calibration?.at(0)
  if (!sigmoid) return score === 0 ? null : score
  const probability = Number(probabilityAt(sigmoid, score).toPrecision(3))
  return Math.min(1 - MIN_PROBABILITY, Math.max(MIN_PROBABILITY, probability))
}
