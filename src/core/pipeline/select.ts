import { among, without } from '../named'
import { rankByRelevance } from '../relevance/relevance'
import type { Selection } from '../settings/selection'
import { type FitSettings, settingsKey } from '../settings/settings'
import { textFeatures } from '../settings/text-defaults'
import { columnsNamed } from '../table/table'
import type { Work } from '../work'
import { eliminationSettings, rankByElimination } from './eliminate'
import type { FitContext } from './training'

/** Ranks the settings' features on `rows` alone, the best first. The ranking is good for keeping `select.count` or more. */
export async function rankFeatures(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings & { select: Selection },
  work: Work
): Promise<string[]> {
  const { method, count } = settings.select
  // Neither method can judge a text, whose worth lies in thousands of words. It is kept, and the rest are ranked.
  const texts = textFeatures(settings)
  if (texts.length > 0) {
    const features = without(settings.features, texts)
    const select = { method, count: Math.max(1, count - texts.length) }
    const others = await rankFeatures(context, rows, { ...settings, features, select }, work)
    return [...texts, ...others]
  }
  if (method === 'eliminate') return rankByElimination(context, rows, { settings, keepCount: count }, work)
  const { table, target } = context
  const columns = columnsNamed(table, settings.features)
  const relevance = await rankByRelevance(columns, { table, target, rows }, work)
  return relevance.columns.map(({ name }) => name)
}

/** Narrows the settings to these features, which keep their order, and leaves nothing more to select. */
export function keepFeatures(settings: FitSettings, names: string[]): FitSettings {
  return { ...settings, features: among(settings.features, names), select: null }
}

/** A search returns to the same folds with other values of C and γ, so the rankings are kept, by rows and settings. */
const rankingsByRows = new WeakMap<Int32Array, Map<string, string[]>>()

/** Carries out the settings' selection, if they have one, on one set of training rows. */
export async function selectFeatures(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<FitSettings> {
  const { select, features } = settings
  if (!select || select.count >= features.length) return settings
  const cache = rankingsByRows.get(rows) ?? new Map<string, string[]>()
  const cacheKey = settingsKey({ ...eliminationSettings(settings, features), select, seed: settings.seed })
  const ranking = cache.get(cacheKey) ?? (await rankFeatures(context, rows, { ...settings, select }, work))
  if (!work.stopping) {
    cache.set(cacheKey, ranking)
    rankingsByRows.set(rows, cache)
  }
  return keepFeatures(settings, ranking.slice(0, select.count))
}
