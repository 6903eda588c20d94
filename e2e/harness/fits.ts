import type { Input } from '#contract/index'
import type { DatasetSummary } from '#contract/library'
import { decideSettings } from '#core/defaults/decide'
import type { FitSettings } from '#core/settings/settings'
import type { Margin } from './margin'

// The defaults are decided with this function, which Electron has. Playwright may run on Node 20, which lacks it.
Map.groupBy ??= <Key, Item>(items: Iterable<Item>, keyOf: (item: Item, index: number) => Key) => {
  const groups = new Map<Key, Item[]>()
  for (const [index, item] of [...items].entries()) {
    const key = keyOf(item, index)
    groups.set(key, [...(groups.get(key) ?? []), item])
  }
  return groups
}

/** The input of "fit.run" for some chosen settings, with the defaults that follow from them. */
export async function fitInput(
  margin: Margin,
  { versionId, name }: DatasetSummary,
  chosen: Partial<FitSettings> = {}
): Promise<Input<'fit.run'>> {
  const start = await margin.call('fit.start', { versionId, name, earlier: null })
  const choices = { ...start.choices, ...chosen }
  const { settings } = decideSettings(await margin.call('fit.profile', { versionId, choices }), choices)
  return { versionId, name, settings, startFrom: null, allowSlowFit: true }
}
