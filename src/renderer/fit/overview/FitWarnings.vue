<script setup lang="ts">
// The displayed model's warnings, with their remedies.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { useFit } from '../../model-state/use-fit'
import NoticeBox from '../../ui/NoticeBox.vue'
import { useLabelling } from '../labels/use-labelling'

const COLLAPSED_WARNING_COUNT = 2
/** These warnings are informational, so they are shown in the `info` tone. */
const INFORMATIVE_CODES = new Set(['missing-target', 'moved-threshold'])

/** These warnings show above every panel, since a change of settings or threshold can cause them at any time. */
const GRAVE_CODES = new Set(['unfinished', 'one-prediction', 'threshold-astray'])

const props = defineProps<{
  model: ModelSummary
  /** If set, only the warnings that make the model useless or unfinished are shown. */
  onlyGrave?: boolean
}>()
const fit = useFit()
const labelling = useLabelling()
const expanded = ref(false)

/** The warnings are hidden while the settings form differs from this model, because their remedies edit the form. */
const warnings = computed(() => {
  if (fit.request.failure || fit.showsOutdatedModel) return []
  return props.model.warnings.filter(({ code }) => !props.onlyGrave || GRAVE_CODES.has(code))
})
const listedWarnings = computed(() =>
  expanded.value ? warnings.value : warnings.value.slice(0, COLLAPSED_WARNING_COUNT)
)
</script>

<template>
  <NoticeBox
    v-for="(warning, index) in listedWarnings"
    :key="warning.code"
    class="small"
    :tone="INFORMATIVE_CODES.has(warning.code) ? 'info' : 'warning'"
    :message="warning.message"
    :remedies="warning.remedies"
    @remedy="fit.apply"
  >
    <button
      v-if="warning.code === 'unfinished'"
      class="button small"
      :disabled="fit.request.busy"
      @click="fit.resume()"
    >
      Continue
    </button>
    <button
      v-if="warning.code === 'missing-target' && labelling.unlabelledCount > 0 && !fit.search"
      class="button small"
      @click="labelling.isOpen = true"
    >
      Label more rows…
    </button>
    <button
      v-if="index === listedWarnings.length - 1 && warnings.length > COLLAPSED_WARNING_COUNT"
      class="link"
      @click="expanded = !expanded"
    >
      {{ expanded ? 'Show fewer' : `${warnings.length - COLLAPSED_WARNING_COUNT} more` }}
    </button>
  </NoticeBox>
</template>
