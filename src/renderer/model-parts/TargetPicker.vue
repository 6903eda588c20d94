<script setup lang="ts">
// Chooses the column to predict, or none, and says what kind of target it is.
import { computed } from 'vue'
import type { TargetSummary } from '#contract/fit'
import type { Remedy } from '#core/errors'
import { findNamed } from '#core/named'
import { counted, quoted } from '#core/phrases'
import type { FitSettings } from '#core/settings/settings'
import { shortenedApart } from '#core/short-names'
import { byTask, findsOutliers, isRegression, needsTarget } from '#core/tasks/by-task'
import { RARE_SHARE } from '#core/tasks/target'
import { formatPercent } from '#presentation/numbers'
import { NO_TARGET } from '#presentation/settings'
import { type Choice, namedChoices } from '../ui/choice'
import NoticeBox from '../ui/NoticeBox.vue'
import SelectBox from '../ui/SelectBox.vue'
import GoalSelect from './GoalSelect.vue'
import { useFit } from '../model-state/use-fit'
import OutlierSettings from './OutlierSettings.vue'

const MAX_CLASS_LENGTH = 28

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()

const choices = computed((): Choice<string | null>[] => [
  ...namedChoices(fit.columns.filter(({ type }) => type !== 'date').map(({ name }) => name)),
  { value: null, label: NO_TARGET }
])
const classes = computed(() => fit.target.value?.classes ?? [])
const isNumeric = computed(() => findNamed(fit.columns, props.settings.target)?.type === 'number')
const remedies = computed(() => fit.target.failure?.remedies as Remedy<Partial<FitSettings>>[] | undefined)

/**
 * Sets the target, or switches to finding unusual rows if it is null. In that case, a two-class target with a rare
 * class becomes the column of known cases, because as a feature it would leak the answer.
 */
function choose(target: string | null): void {
  if (target !== null) {
    fit.change({ target, task: null })
    return
  }
  const [usual, rare] = classes.value.map(({ rows }) => rows)
  const identifiesKnownCases = classes.value.length === 2 && rare < RARE_SHARE * (usual + rare)
  fit.change({ task: 'outliers', target: identifiesKnownCases ? props.settings.target : '' })
}

function describeClasses({ classes, rows }: TargetSummary): string {
  if (classes.length > 2) return counted(classes.length, 'class', 'classes')
  const [, positive] = shortenedApart(
    classes.map(({ name }) => name),
    MAX_CLASS_LENGTH
  )
  return `Looking for ${quoted(positive)} (${formatPercent(classes[1].rows / rows, 0)} of rows)`
}
const summary = computed(() => {
  const target = fit.target.value
  return target
    ? byTask(target, { classify: describeClasses, regress: () => 'A number: regression', outliers: () => '' })
    : '…'
})
</script>

<template>
  <div class="stack gap-4">
    <div class="row">
      <h2 class="small flex-none">Predict</h2>
      <SelectBox
        class="grow"
        label="Target: the column to predict"
        :model-value="needsTarget(settings) ? settings.target : null"
        :choices="choices"
        @update:model-value="choose"
      />
    </div>
    <OutlierSettings v-if="findsOutliers(settings)" :settings />
    <NoticeBox
      v-if="fit.target.failure"
      class="small"
      :message="fit.target.failure.message"
      :remedies="remedies"
      @remedy="fit.change"
    />
    <div v-else-if="needsTarget(settings)" class="row small">
      <span class="muted breaks grow">{{ summary }}</span>
      <button
        v-if="classes.length === 2"
        class="link"
        :aria-label="`Swap: make ${classes[0].name} the positive class`"
        @click="fit.change({ positive: classes[0].name })"
      >
        Swap
      </button>
      <button
        v-else-if="isNumeric && classes.length > 2"
        class="link"
        @click="fit.change({ task: 'regress' })"
      >
        Treat as a number
      </button>
      <button
        v-else-if="isNumeric && isRegression(fit.target.value)"
        class="link"
        @click="fit.change({ task: 'classify' })"
      >
        Treat as classes
      </button>
    </div>
    <GoalSelect v-if="!fit.target.failure && needsTarget(settings)" />
  </div>
</template>
