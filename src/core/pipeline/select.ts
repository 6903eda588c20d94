// Selects features within one set of training rows.
import { among, without } from '../named'
import { rankByRelevance } from '../relevance/relevance'
import type { Selection } from '../settings/selection'
import { type FitSettings, settingsKey } from '../settings/settings'
import { textFeatures } from '../settings/text-defaults'
import { columnsNamed } from '../table/table'
import type { Work } from '../work'
import { eliminationSettings, rankByElimination } from './eliminate'
import type { FitContext } from './training'

/**
 * Ranks the settings' features using only `rows`, best first. Elimination stops at `select.count` features, so do not
 * use its ranking to keep fewer than that.
 */
export async function rankFeatures(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings & { select: Selection },
  work: Work
): Promise<string[]> {
  const { method, count } = settings.select
  // Neither method can rank a text feature, whose information is spread over thousands of words. Texts are always kept.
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

/** Returns settings with only these features, in their original order, and with selection turned off. */
export function keepFeatures(settings: FitSettings, names: string[]): FitSettings {
  return { ...settings, features: among(settings.features, names), select: null }
}

/** Caches the rankings by rows and settings, because a search fits the same folds with many values of C and γ. */
const rankingsByRows = new WeakMap<Int32Array, Map<string, string[]>>()

/** Runs the settings' feature selection, if any, on one set of training rows. */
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
