<script setup lang="ts">
// Why the ticked models cannot be compared, and the way to make them alike.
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

const key = `evaluate again ${dataset.value.id}`
const tested = ({ settings }: ModelSummary): boolean => settings.holdout + settings.folds > 0
const choices = computed(() => {
  const described = props.models.map((model) => ({
    value: model.id,
    label: `${describeTarget(model)} · ${tested(model) ? describeSplit(model) : 'the usual split'}`
  }))
  return described.filter(
    ({ label }, place) => described.findLastIndex((other) => other.label === label) === place
  )
})
const referenceId = useChoice<number>(
  (chosen) =>
    (choices.value.find(({ value }) => value === chosen) ?? choices.value[choices.value.length - 1]).value
)

function evaluate(): void {
  const modelIds = props.models.map(({ id }) => id)
  // Else the first new model would change the default ticks.
  emit('tick', modelIds)
  const { versionId, name } = dataset.value
  const input = { modelIds, referenceId: referenceId.value, versionId }
  void act({ key, title: `Evaluating models of “${name}” on one split` }, async ({ call }) => {
    const alike = await call('compare.evaluateAgain', input)
    emit('tick', alike)
    const added = alike.filter((id) => !modelIds.includes(id)).length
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
      <button class="button" :class="{ primary: reason }" :disabled="isActing(key)" @click="evaluate">
        Evaluate again on one split
      </button>
    </div>
    <p class="small muted">
      Each model’s own settings are fitted to that target and split of the current data, and saved as a new
      model. The old ones stay.
    </p>
  </div>
</template>
