// The state of the settings form. It stores only the user's choices. The other settings get defaults, which are
// derived from those choices and from a profile of the table.
import { until } from '@vueuse/core'
import { computed, type Ref, shallowRef, watch } from 'vue'
import type { FitColumn } from '#contract/fit'
import type { DatasetSummary } from '#contract/library'
import { type Choices, decideSettings } from '#core/defaults/decide'
import { inferChoices, editChoices, reopenSettings } from '#core/defaults/edit-choices'
import { profiledChoices, type TableProfile } from '#core/defaults/profile'
import { isProfileOf, provisionalProfile } from '#core/defaults/reuse-profile'
import { type FitSettings, settingsKey } from '#core/settings/settings'
import type { Goal } from '#core/tasks/metrics'
import { type DescribedDefault, describeDefaults, reasonsThatHold } from '#presentation/defaults'
import { type Query, type Request, useRequest, useStoreQuery } from '../bridge/use-request'
import { toast } from '../state/toasts'

export interface SettingsState {
  /**
   * The choices completed with defaults, or null until the dataset's columns are known. Each change makes a new
   * object.
   */
  settings: Readonly<Ref<FitSettings | null>>
  choices: Readonly<Ref<Choices | null>>
  /** The explanation of each default. */
  defaults: Readonly<Ref<DescribedDefault[]>>
  /** True while the table is being profiled for a new target or split, so that the defaults are not final yet. */
  isDecidingDefaults: Readonly<Ref<boolean>>
  profile: Readonly<Ref<TableProfile | null>>
  columns: Readonly<Ref<FitColumn[]>>
  /** The request that profiles a version of the dataset and adapts the choices to it. */
  startRequest: Request<'fit.start'>
  target: Query<'fit.target'>
  goal: Readonly<Ref<Goal | null>>
  /**
   * Fills the form for the dataset's current version, and keeps the earlier choices that are still valid. Set
   * `areComplete` if `earlier` is a full set of settings, as in `adopt`.
   */
  initialise(earlier: Choices | null, options?: { areComplete: boolean }): Promise<unknown>
  /**
   * Copies complete settings, such as a model's, into the form. A setting that equals its default counts as not
   * chosen.
   */
  adopt(settings: FitSettings): void
  change(change: Partial<FitSettings>): void
  /**
   * True if the form has these settings. A model from an earlier release may lack some, which then get their
   * defaults.
   */
  matches(settings: FitSettings): boolean
  /** Waits until the defaults are final. */
  waitForDefaults(): Promise<unknown>
}

export function useFitSettings(dataset: Readonly<Ref<DatasetSummary>>): SettingsState {
  const choices = shallowRef<Choices | null>(null)
  const profile = shallowRef<TableProfile | null>(null)
  /**
   * True while `choices` is a full set of settings. The settings that equal their defaults can be identified only
   * after the matching profile arrives.
   */
  let choicesAreComplete = false
  /**
   * The features that were unticked because they became the target, the split column or the weight column. Each is
   * ticked again when it no longer has that role.
   */
  let displaced: string[] = []

  const startRequest = useRequest('fit.start', {
    onResult(start) {
      choices.value = start.choices
      receiveProfile(start.profile)
    }
  })
  const profileRequest = useRequest('fit.profile', { onResult: receiveProfile })
  const isProfiled = computed(
    () => !!profile.value && !!choices.value && isProfileOf(profile.value, choices.value)
  )
  const isDecidingDefaults = computed(() => startRequest.busy || profileRequest.busy)

  /** The latest profile, adapted to the current choices until their own profile arrives. */
  const effectiveProfile = computed(() =>
    profile.value && choices.value ? provisionalProfile(profile.value, choices.value) : null
  )
  const decision = computed(() =>
    effectiveProfile.value && choices.value ? decideSettings(effectiveProfile.value, choices.value) : null
  )
  // Reuse the previous object if the settings are equal, so that watchers are not triggered.
  const settings = computed((previous?: FitSettings | null): FitSettings | null => {
    const latest = decision.value?.settings ?? null
    return previous && latest && settingsKey(previous) === settingsKey(latest) ? previous : latest
  })
  const defaults = computed(() => {
    if (!decision.value) return []
    return describeDefaults({
      ...decision.value,
      reasons: reasonsThatHold(decision.value, decision.value.settings)
    })
  })

  function receiveProfile(latest: TableProfile): void {
    profile.value = latest
    dropChoicesThatAreDefaults()
  }

  /** Removes the choices that equal their defaults, so that those settings adapt to changes in the table again. */
  function dropChoicesThatAreDefaults(): void {
    if (!choicesAreComplete || !isProfiled.value || !profile.value || !settings.value) return
    choices.value = inferChoices(profile.value, settings.value)
    choicesAreComplete = false
  }

  function setChoices(next: Choices): void {
    choices.value = next
    // A running or retried `fit.start` request would return the old choices, so send it again with the new ones.
    if (startRequest.busy || startRequest.cancelled || startRequest.failure || !profile.value) {
      void initialise(next, { areComplete: choicesAreComplete })
      return
    }
    if (isProfiled.value) profileRequest.clear()
    else void profileRequest.run({ versionId: dataset.value.versionId, choices: profiledChoices(next) })
    dropChoicesThatAreDefaults()
  }

  function initialise(earlier: Choices | null, { areComplete } = { areComplete: false }): Promise<unknown> {
    choicesAreComplete = areComplete
    profileRequest.clear()
    return startRequest.run({ versionId: dataset.value.versionId, name: dataset.value.name, earlier })
  }

  function adopt(adopted: FitSettings): void {
    choicesAreComplete = true
    displaced = []
    setChoices(adopted)
  }

  function reportDroppedThreshold(): void {
    toast('The threshold is back at its default, since it was chosen for another model’s scores.')
  }

  // A threshold on the score is valid for one fit only, so it is dropped when the data changes. A threshold on a
  // probability is kept.
  watch(
    () => dataset.value.versionId,
    () => {
      const hasScoreThreshold =
        !!settings.value && settings.value.threshold !== null && !settings.value.probability
      if (hasScoreThreshold) reportDroppedThreshold()
      const kept = choices.value && reopenSettings(choices.value, hasScoreThreshold ? ['threshold'] : [])
      void initialise(kept, { areComplete: choicesAreComplete })
    }
  )

  const target = useStoreQuery('fit.target', () => {
    if (!settings.value || startRequest.busy) return undefined
    const { target, task, positive } = settings.value
    return { versionId: dataset.value.versionId, target, task, positive }
  })

  function change(wanted: Partial<FitSettings>): void {
    if (!effectiveProfile.value || !choices.value) return
    const hadThreshold = settings.value?.threshold !== null
    const edited = editChoices(effectiveProfile.value, { choices: choices.value, displaced }, wanted)
    displaced = edited.displaced
    setChoices(edited.choices)
    const lostThreshold = hadThreshold && settings.value?.threshold === null
    if (lostThreshold && !('threshold' in wanted)) reportDroppedThreshold()
  }

  function matches(other: FitSettings): boolean {
    if (!settings.value || !effectiveProfile.value) return false
    const key = settingsKey(settings.value)
    return (
      key === settingsKey(other) ||
      key === settingsKey(decideSettings(effectiveProfile.value, other).settings)
    )
  }

  return {
    settings,
    choices,
    defaults,
    isDecidingDefaults,
    profile,
    columns: computed(() => profile.value?.columns ?? []),
    startRequest,
    target,
    goal: computed(() => settings.value?.goal ?? null),
    initialise,
    adopt,
    change,
    matches,
    waitForDefaults: () => until(isDecidingDefaults).toBe(false)
  }
}
