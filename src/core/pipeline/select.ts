import type { FitContext } from './folds'
import type { FitSettings } from '../settings/settings'
import { columnNamed } from '../table/table'
import type { Work } from '../work'
import { rankByElimination } from './eliminate'
import { rankByRelevance } from '../relevance/relevance'
import type { Selection } from '../settings/selection'

/** The settings' features, the best first, judged on `rows` alone. Enough is done to keep `count` or more. */
export async function rankFeatures(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  { method, count }: Selection,
  work: Work
): Promise<string[]> {
  if (method === 'eliminate') return rankByElimination(context, rows, settings, count, work)
  const { table, target } = context
  const byName = new Map(table.columns.map((column) => [column.name, column]))
  const columns = settings.features.map((name) => byName.get(name) ?? columnNamed(table, name))
  return (await rankByRelevance(table, columns, target, rows, work)).columns.map(({ name }) => name)
}

/** Settings that have just these of their features, still in their own order, and nothing left to select. */
export function keepFeatures(settings: FitSettings, names: string[]): FitSettings {
  const kept = new Set(names)
  return { ...settings, features: settings.features.filter((name) => kept.has(name)), select: null }
}

/** Carries out the settings' selection, if they have one, on one set of training rows. */
export async function selectFeatures(
  context: FitContext,
  rows: Int32Array,
  settings: FitSettings,
  work: Work
): Promise<FitSettings> {
  const { select, features } = settings
  if (!select || select.count >= features.length) return settings
  return keepFeatures(
    settings,
    (await rankFeatures(context, rows, settings, select, work)).slice(0, select.count)
  )
}
