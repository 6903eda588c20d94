import type { Input } from '#contract/index'
import type { DatasetSummary } from '#contract/library'
import type { FitSettings } from '#core/settings/settings'
import type { Margin } from './margin'

/** The input of "fit.run" for a dataset's default settings, with some changed. */
export async function fitInput(
  margin: Margin,
  { versionId, name }: DatasetSummary,
  changes: Partial<FitSettings> = {}
): Promise<Input<'fit.run'>> {
  const { settings } = await margin.call('fit.start', { versionId, name, remembered: null })
  return { versionId, name, settings: { ...settings, ...changes }, startFrom: null, allowSlowFit: true }
}
