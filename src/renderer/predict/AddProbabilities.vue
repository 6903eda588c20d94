<script setup lang="ts">
// Offers probabilities for a model of this dataset that has none.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { hasClasses } from '#core/tasks/by-task'
import { useFit } from '../model-state/use-fit'
import { act, isActing } from '../state/actions'

const props = defineProps<{ model: ModelSummary }>()
const emit = defineEmits<{ saved: [modelId: number] }>()
const fit = useFit()

const key = computed(() => `probabilities ${props.model.id}`)
/** One that was asked for them and has none says why in Fit. */
const offered = computed(
  () =>
    hasClasses(props.model.fittedTarget) &&
    !props.model.settings.probability &&
    props.model.versionId !== null
)

function add({ id, versionId, name, dataName, settings }: ModelSummary): void {
  if (versionId === null) return
  void act({ key: key.value, title: `Adding probabilities to “${name}”` }, async ({ call }) => {
    const calibrated = await call('fit.run', {
      versionId,
      name: dataName,
      settings: { ...settings, probability: true, threshold: null },
      startFrom: null,
      allowSlowFit: true
    })
    const lacking = calibrated.warnings.find(({ code }) => code === 'no-probabilities')
    if (lacking) return lacking.message
    const reset = settings.threshold === null ? '' : ' Its threshold was on the score, so set it again.'
    if (fit.model?.id === id && !fit.outdated) {
      fit.show(calibrated)
      return `The current fit now gives probabilities.${reset}`
    }
    // Another fit, or other settings, are on show in Fit, and must not be lost.
    const saved = await call('model.save', { modelId: calibrated.id })
    emit('saved', saved.id)
    return `Saved with probabilities, as “${saved.name}”.${reset}`
  })
}
</script>

<template>
  <div v-if="offered" class="row wrap small">
    <button class="button small" :disabled="isActing(key)" @click="add(model)">Add probabilities</button>
    <span class="muted">It ranks rows, but gives no chances.</span>
  </div>
</template>
