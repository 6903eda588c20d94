<script setup lang="ts">
// Explains why the ticked models cannot be compared, and offers to refit them all with the same target and split.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted } from '#core/phrases'
import { describeSplit, describeTarget } from '#presentation/comparison'
import { act, isActing } from '../state/actions'
import { useDataset } from '../state/dataset'
import { useChoice } from '../ui/choice'
import NoticeBox from '../ui/NoticeBox.vue'
import SelectField from '../ui/SelectField.vue'

const props = defineProps<{ models: ModelSummary[]; reason: string | null }>()
const emit = defineEmits<{ tick: [modelIds: number[]] }>()
const dataset = useDataset()

const actionKey = `evaluate again ${dataset.value.id}`

function describeTargetAndSplit(model: ModelSummary): string {
  const wasTested = model.settings.holdout + model.settings.folds > 0
  return `${describeTarget(model)} · ${wasTested ? describeSplit(model) : 'the usual split'}`
}

/**
 * One choice for each combination of target and split. Its value is the id of the newest model with that combination.
 */
const choices = computed(() => {
  const labels = props.models.map(describeTargetAndSplit)
  return props.models
    .map((model, index) => ({ value: model.id, label: labels[index] }))
    .filter(({ label }, index) => labels.lastIndexOf(label) === index)
})
/** The model whose target and split are used to refit the other models. */
const referenceId = useChoice<number>((chosen) => {
  const ids = choices.value.map(({ value }) => value)
  return chosen !== null && ids.includes(chosen) ? chosen : ids[ids.length - 1]
})

function evaluate(): void {
  const modelIds = props.models.map(({ id }) => id)
  // Store the current selection explicitly. Otherwise saving the first new model would change the default selection.
  emit('tick', modelIds)
  const { versionId, name } = dataset.value
  const input = { modelIds, referenceId: referenceId.value, versionId }
  void act({ key: actionKey, title: `Evaluating models of “${name}” on one split` }, async ({ call }) => {
    const comparableIds = await call('compare.evaluateAgain', input)
    emit('tick', comparableIds)
    const added = comparableIds.filter((id) => !modelIds.includes(id)).length
    return `Saved ${counted(added, 'model')} of “${name}”, evaluated again on one split.`
  })
}
</script>

<template>
  <NoticeBox v-if="reason" :message="reason" />
  <h3 v-else>Or compare their settings alone</h3>
  <div class="stack flex-none">
    <div class="row wrap">
      <SelectField v-model="referenceId" label="Target and split" inline :choices="choices" />
      <button class="button" :class="{ primary: reason }" :disabled="isActing(actionKey)" @click="evaluate">
        Evaluate again on one split
      </button>
    </div>
    <p class="small muted">
      Each model is fitted again on the current data, with that target and split, and saved as a new model.
      The old ones stay.
    </p>
  </div>
</template>
