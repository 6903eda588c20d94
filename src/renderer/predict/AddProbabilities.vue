<script setup lang="ts">
// A button that refits a classifier of this dataset with probabilities, if it has none.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { hasClasses } from '#core/tasks/by-task'
import { useFit } from '../model-state/use-fit'
import { act, isActing } from '../state/actions'

const props = defineProps<{ model: ModelSummary }>()
const emit = defineEmits<{ saved: [modelId: number] }>()
const fit = useFit()

const actionKey = computed(() => `probabilities ${props.model.id}`)
/** The button is hidden if probabilities were already requested but could not be fitted. The Fit tab explains why. */
const isOffered = computed(
  () =>
    hasClasses(props.model.fittedTarget) &&
    !props.model.settings.probability &&
    props.model.versionId !== null
)

function addProbabilities({ id, versionId, name, dataName, settings }: ModelSummary): void {
  if (versionId === null) return
  void act({ key: actionKey.value, title: `Adding probabilities to “${name}”` }, async ({ call }) => {
    const calibrated = await call('fit.run', {
      versionId,
      name: dataName,
      settings: { ...settings, probability: true, threshold: null },
      startFrom: null,
      allowSlowFit: true
    })
    const refusal = calibrated.warnings.find(({ code }) => code === 'no-probabilities')
    if (refusal) return refusal.message
    const thresholdNote =
      settings.threshold === null ? '' : ' Its threshold was on the score, so set it again.'
    if (fit.model?.id === id && !fit.outdated) {
      fit.show(calibrated)
      return `The current fit now gives probabilities.${thresholdNote}`
    }
    // The Fit tab has another model or other settings. Save the new model instead of replacing them.
    const saved = await call('model.save', { modelId: calibrated.id })
    emit('saved', saved.id)
    return `Saved with probabilities, as “${saved.name}”.${thresholdNote}`
  })
}
</script>

<template>
  <div v-if="isOffered" class="row wrap small">
    <button class="button small" :disabled="isActing(actionKey)" @click="addProbabilities(model)">
      Add probabilities
    </button>
    <span class="muted">This model ranks rows, but gives no probabilities.</span>
  </div>
</template>
