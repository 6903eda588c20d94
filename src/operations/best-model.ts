import { type BestOptions, type BestSearch, findBest } from '#core/search/best/find-best'
import type { NamedTable } from '#core/pipeline/fit'
import type { Model } from '#core/pipeline/model'
import type { FitSettings } from '#core/settings/settings'
import type { Engine } from '#core/svm/engine'
import { probabilityAt } from '#core/tasks/class-rule'
import { stage, unstoppable, type Work } from '#core/work'
import { trainModel, withDecision } from './train'

/** The search's share of the time. */
const SEARCHING = 0.85
/** A threshold on the probability must lie between 0 and 1. */
const LEAST_PROBABILITY = 1e-6

/** The search, and then the ordinary fit of its winner. The window and the command both start here. */
export async function findBestModel(
  data: NamedTable,
  settings: FitSettings,
  options: BestOptions,
  engine: Engine,
  work: Work,
  onUpdate?: (search: BestSearch) => Promise<void>
): Promise<{ search: BestSearch; model: Model }> {
  const search = await findBest(data.table, settings, options, engine, stage(work, 0, SEARCHING), onUpdate)
  // A stop ends the search, and its winner is still fitted to the end.
  const rest = stage(unstoppable(work), SEARCHING, 1, 'Fitting the winner')
  const model = await trainModel(data, { ...search.settings, refit: settings.refit }, engine, rest)
  const [sigmoid] = model.calibration ?? []
  if (search.threshold === null || sigmoid?.slope === 0) return { search, model }
  const probability =
    sigmoid &&
    Math.min(
      1 - LEAST_PROBABILITY,
      Math.max(LEAST_PROBABILITY, Number(probabilityAt(sigmoid, search.threshold).toPrecision(3)))
    )
  const threshold = sigmoid ? probability : search.threshold || null
  return { search, model: await withDecision(data.table, model, { threshold, goal: search.goal }, rest) }
}
