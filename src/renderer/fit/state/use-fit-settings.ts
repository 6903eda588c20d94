import { computed, type Ref, shallowRef, watch } from 'vue'
import type { FitSettings } from '#core/settings/settings'
import type { FitColumn } from '#contract/fit'
import type { DatasetSummary } from '#contract/library'
import { type Request, useRequest, useStandingQuery } from '../../bridge/use-request'

export interface SettingsState {
  /** Null until the dataset's columns are known. Replaced on each change, never edited. */
  settings: Ref<FitSettings | null>
  columns: Readonly<Ref<FitColumn[]>>
  starting: Request<'fit.start'>
  target: Request<'fit.target'>
  /** Takes up remembered settings, or the defaults, and keeps them suited to each version of the dataset. */
  begin(remembered: unknown): Promise<unknown>
  change(change: Partial<FitSettings>): void
}

/** What a change implies for the other settings, so that they never contradict it. */
function consequences(
  before: FitSettings,
  change: Partial<FitSettings>,
  columns: FitColumn[]
): Partial<FitSettings> {
  const changed = (key: keyof FitSettings): boolean => key in change && change[key] !== before[key]
  // Refitting on all rows is a last step: any other change goes back to the split.
  const implied: Partial<FitSettings> = { refit: false }
  if (changed('target')) {
    const usable = columns.filter(({ name, exclusion }) => !exclusion && name !== before.target)
    // Someone who has chosen features by hand would not want the old target slipped in among them.
    const usesAll = usable.length <= before.features.length
    const features = [
      ...before.features,
      ...(usesAll && columns.some(({ name, exclusion }) => name === before.target && !exclusion)
        ? [before.target]
        : [])
    ]
    Object.assign(implied, { features, task: null, positive: null, classWeights: 'equal', tuned: null })
  }
  if (changed('target') || changed('task') || changed('positive') || changed('probability'))
    implied.threshold = null
  if (changed('kernel') && before.solver === 'primal') implied.solver = 'auto'
  if (changed('kernel')) implied.coef0 = null
  if (change.split && change.split.by !== 'random') {
    const { column } = change.split
    implied.features = before.features.filter((name) => name !== column)
  }
  return implied
}

export function useFitSettings(dataset: Readonly<Ref<DatasetSummary>>): SettingsState {
  const settings = shallowRef<FitSettings | null>(null)
  const starting = useRequest('fit.start', { onResult: (start) => (settings.value = start.settings) })
  const columns = computed(() => starting.value?.columns ?? [])

  function begin(remembered: unknown): Promise<unknown> {
    return starting.run({ versionId: dataset.value.versionId, name: dataset.value.name, remembered })
  }
  watch(
    () => dataset.value.versionId,
    () => begin(settings.value)
  )

  const target = useStandingQuery('fit.target', () => {
    if (!settings.value || starting.busy) return undefined
    const { target, task, positive } = settings.value
    return { versionId: dataset.value.versionId, target, task, positive }
  })

  function change(wanted: Partial<FitSettings>): void {
    if (!settings.value) return
    const next = { ...settings.value, ...consequences(settings.value, wanted, columns.value), ...wanted }
    // The table's order, so that the same choice of features always gives the same model.
    const chosen = new Set(next.features)
    const features = columns.value
      .map(({ name }) => name)
      .filter((name) => chosen.has(name) && name !== next.target)
    settings.value = { ...next, features }
  }

  return { settings, columns, starting, target, begin, change }
}
