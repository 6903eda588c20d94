import type { Input } from '#contract/index'
import type { DatasetSummary } from '#contract/library'
import { decideSettings } from '#core/defaults/decide'
import type { FitSettings } from '#core/settings/settings'
import type { Margin } from './margin'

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
