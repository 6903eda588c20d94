// The settings form. It holds only what the user has chosen, and the defaults follow from that and from the table.
import { until } from '@vueuse/core'
import { computed, type Ref, shallowRef, watch } from 'vue'
import type { FitColumn } from '#contract/fit'
import type { DatasetSummary } from '#contract/library'
import { type Choices, decideSettings } from '#core/defaults/decide'
import { choicesBehind, editChoices, reopened } from '#core/defaults/edit-choices'
import { profiledChoices, type TableProfile } from '#core/defaults/profile'
import { isProfileOf, standInFor } from '#core/defaults/reuse-profile'
import { type FitSettings, settingsKey } from '#core/settings/settings'
import type { Goal } from '#core/tasks/metrics'
import { type DescribedDefault, describeDefaults, reasonsThatHold } from '#presentation/defaults'
import { type Query, type Request, useRequest, useStandingQuery } from '../bridge/use-request'
import { toast } from '../state/toasts'

export interface SettingsState {
  /** The choices with their defaults. Null until the dataset's columns are known. Replaced on each change, never edited. */
  settings: Readonly<Ref<FitSettings | null>>
  choices: Readonly<Ref<Choices | null>>
  /** Why the defaults are what they are. */
  defaults: Readonly<Ref<DescribedDefault[]>>
  /** The table is being looked over for a new target or split, so the defaults are not final yet. */
  deciding: Readonly<Ref<boolean>>
  profile: Readonly<Ref<TableProfile | null>>
  columns: Readonly<Ref<FitColumn[]>>
  starting: Request<'fit.start'>
  target: Query<'fit.target'>
  goal: Readonly<Ref<Goal | null>>
  /** Takes up earlier choices, if there are any, and keeps them suited to each version of the dataset. */
  begin(earlier: Choices | null, options?: { areComplete: boolean }): Promise<unknown>
  /** Takes up complete settings, such as a model's. Those that equal their defaults count as left open. */
  adopt(settings: FitSettings): void
  change(change: Partial<FitSettings>): void
  /** True if the form holds these settings. Those of a model from an earlier release may leave a default open. */
  holds(settings: FitSettings): boolean
  /** Waits until the defaults are final. */
  decided(): Promise<unknown>
}

export function useFitSettings(dataset: Readonly<Ref<DatasetSummary>>): SettingsState {
  const choices = shallowRef<Choices | null>(null)
  const profile = shallowRef<TableProfile | null>(null)
  /** The choices are complete settings, and which of those are defaults is not known until their profile comes. */
  let areAdopted = false
  let displaced: string[] = []

  const starting = useRequest('fit.start', {
    onResult(start) {
      choices.value = start.choices
      takeProfile(start.profile)
    }
  })
  const profiling = useRequest('fit.profile', { onResult: takeProfile })
  const isProfiled = computed(
    () => !!profile.value && !!choices.value && isProfileOf(profile.value, choices.value)
  )
  const deciding = computed(() => starting.busy || profiling.busy)

  const profileInForce = computed(() =>
    profile.value && choices.value ? standInFor(profile.value, choices.value) : null
  )
  const decision = computed(() =>
    profileInForce.value && choices.value ? decideSettings(profileInForce.value, choices.value) : null
  )
  // Equal settings stay the same object, so that nothing takes them for a change.
  const settings = computed((before?: FitSettings | null): FitSettings | null => {
    const now = decision.value?.settings ?? null
    return before && now && settingsKey(before) === settingsKey(now) ? before : now
  })
  const defaults = computed(() => {
    if (!decision.value) return []
    return describeDefaults({
      ...decision.value,
      reasons: reasonsThatHold(decision.value, decision.value.settings)
    })
  })

  function takeProfile(found: TableProfile): void {
    profile.value = found
    reopenDefaults()
  }

  function reopenDefaults(): void {
    if (!areAdopted || !isProfiled.value || !profile.value || !settings.value) return
    choices.value = choicesBehind(profile.value, settings.value)
    areAdopted = false
  }

  function choose(next: Choices): void {
    choices.value = next
    // A start that is under way, or is tried again, would come back with the choices from before this one.
    if (starting.busy || starting.cancelled || starting.failure || !profile.value) {
      void begin(next, { areComplete: areAdopted })
      return
    }
    if (isProfiled.value) profiling.clear()
    else void profiling.run({ versionId: dataset.value.versionId, choices: profiledChoices(next) })
    reopenDefaults()
  }

  function begin(earlier: Choices | null, { areComplete } = { areComplete: false }): Promise<unknown> {
    areAdopted = areComplete
    profiling.clear()
    return starting.run({ versionId: dataset.value.versionId, name: dataset.value.name, earlier })
  }

  function adopt(adopted: FitSettings): void {
    areAdopted = true
    displaced = []
    choose(adopted)
  }

  function noteDroppedThreshold(): void {
    toast('The threshold is back at its default, since it was chosen for another model’s scores.')
  }

  watch(
    () => dataset.value.versionId,
    () => {
      const hasScoreThreshold =
        !!settings.value && settings.value.threshold !== null && !settings.value.probability
      if (hasScoreThreshold) noteDroppedThreshold()
      const kept = choices.value && reopened(choices.value, hasScoreThreshold ? ['threshold'] : [])
      void begin(kept, { areComplete: areAdopted })
    }
  )

  const target = useStandingQuery('fit.target', () => {
    if (!settings.value || starting.busy) return undefined
    const { target, task, positive } = settings.value
    return { versionId: dataset.value.versionId, target, task, positive }
  })

  function change(wanted: Partial<FitSettings>): void {
    if (!profileInForce.value || !choices.value) return
    const hadThreshold = settings.value?.threshold !== null
    const edited = editChoices(profileInForce.value, { choices: choices.value, displaced }, wanted)
    displaced = edited.displaced
    choose(edited.choices)
    if (hadThreshold && settings.value?.threshold === null && !('threshold' in wanted)) noteDroppedThreshold()
  }

  function holds(other: FitSettings): boolean {
    if (!settings.value || !profileInForce.value) return false
    const key = settingsKey(settings.value)
    return (
      key === settingsKey(other) || key === settingsKey(decideSettings(profileInForce.value, other).settings)
    )
  }

  return {
    settings,
    choices,
    defaults,
    deciding,
    profile,
    columns: computed(() => profile.value?.columns ?? []),
    starting,
    target,
    goal: computed(() => settings.value?.goal ?? null),
    begin,
    adopt,
    change,
    holds,
    decided: () => until(deciding).toBe(false)
  }
}
