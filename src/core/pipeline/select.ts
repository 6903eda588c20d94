import { among, without } from '../named'
import { rankByRelevance } from '../relevance/relevance'
import type { Selection } from '../settings/selection'
import { type FitSettings, settingsKey } from '../settings/settings'
import { columnsNamed } from '../table/table'
import type { Work } from '../work'
import { judgeSettings, rankByElimination } from './eliminate'
import type { FitContext } from './training'
import { textFeatures } from '../settings/text-defaults'

/** The settings' features, the best first, judged on `rows` alone. Enough is done to keep `count` or more. */
export async function rankFeatures(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  { method, count }: Selection,
  work: Work
): Promise<string[]> {
  // Neither method can judge a text, whose worth lies in thousands of words. It is kept, and the rest are ranked.
  const texts = textFeatures(settings)
  if (texts.length > 0) {
    const features = without(settings.features, texts)
    const rest = { method, count: Math.max(1, count - texts.length) }
    return [...texts, ...(await rankFeatures(context, rows, { ...settings, features }, rest, work))]
  }
  if (method === 'eliminate') return rankByElimination(context, rows, settings, count, work)
  const { table, target } = context
  const columns = columnsNamed(table, settings.features)
  return (await rankByRelevance(table, columns, target, rows, work)).columns.map(({ name }) => name)
}

/** Settings that have just these of their features, still in their own order, and nothing left to select. */
export function keepFeatures(settings: FitSettings, names: string[]): FitSettings {
  return { ...settings, features: among(settings.features, names), select: null }
}

/** A search returns to the same folds again and again, with other values of C and γ. */
const selections = new WeakMap<Int32Array, Map<string, string[]>>()

/** Carries out the settings' selection, if they have one, on one set of training rows. */
export async function selectFeatures(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<FitSettings> {
  const { select, features } = settings
  if (!select || select.count >= features.length) return settings
  const known = selections.get(rows) ?? new Map<string, string[]>()
  const key = settingsKey({ ...judgeSettings(settings, features), select, seed: settings.seed })
  const ranking = known.get(key) ?? (await rankFeatures(context, rows, settings, select, work))
  if (!work.stopping) selections.set(rows, known.set(key, ranking))
  return keepFeatures(settings, ranking.slice(0, select.count))
}
