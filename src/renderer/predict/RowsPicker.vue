<script setup lang="ts">
// The radio buttons that choose which rows to score.
import { computed, useId } from 'vue'
import { useLibrary } from '../state/library'
import SelectBox from '../ui/SelectBox.vue'
import RunList from './RunList.vue'
import type { RowsOrigin } from './use-predict-choices'
import type { RowsChoice } from './use-rows-to-score'

const props = defineProps<{ choice: RowsChoice }>()
defineEmits<{ paste: [] }>()
const origin = defineModel<RowsOrigin>('origin', { required: true })
const runId = defineModel<number | null>('runId', { required: true })
const datasetId = defineModel<number | null>('datasetId', { required: true })

const allOrigins: { value: RowsOrigin; label: string; meaning?: string }[] = [
  { value: 'file', label: 'A file, or pasted rows' },
  { value: 'dataset', label: 'A dataset in the library' },
  {
    value: 'unlabelled',
    label: 'The rows without a target',
    meaning: 'The rows of the model’s own dataset whose target is missing.'
  },
  { value: 'run', label: 'An earlier run, to follow up' },
  { value: 'typed', label: 'One row, typed in' },
  {
    value: 'holdout',
    label: 'The held-out rows',
    meaning: 'The rows that were kept out of the fit, to score it.'
  },
  {
    value: 'crossValidation',
    label: 'The training rows, out of fold',
    meaning: 'Each row is predicted by the cross-validation fit that did not see it.'
  }
]

const origins = computed(() =>
  allOrigins.filter(({ value }) => value !== 'unlabelled' || props.choice.unlabelledCount > 0)
)
const library = useLibrary()
const groupId = useId()
const datasetChoices = computed(() => [
  { value: null, label: 'Choose…', disabled: true },
  ...library.datasets.map(({ id, name }) => ({ value: id, label: name }))
])
</script>

<template>
  <div class="stack origins" role="group" :aria-labelledby="groupId">
    <h2 :id="groupId" class="small">Rows to score</h2>
    <template v-for="{ value, label, meaning } in origins" :key="value">
      <label class="check" :class="{ muted: choice.unavailable[value] }" :title="choice.unavailable[value]">
        <input
          v-model="origin"
          type="radio"
          :name="groupId"
          :value="value"
          :disabled="!!choice.unavailable[value]"
        />{{ label }}
      </label>
      <template v-if="origin === value">
        <div v-if="value === 'file' && choice.file" class="detail small">
          <p class="truncate" :title="choice.file.name">{{ choice.file.name }}</p>
          <div class="row">
            <button class="link" @click="choice.browse()">Another file…</button>
            <button class="link" @click="$emit('paste')">Paste rows…</button>
          </div>
        </div>
        <SelectBox
          v-else-if="value === 'dataset'"
          v-model="datasetId"
          class="detail"
          label="Dataset to score"
          :choices="datasetChoices"
        />
        <RunList
          v-else-if="value === 'run'"
          class="detail"
          :model-value="choice.run?.id ?? null"
          :runs="choice.runs"
          @update:model-value="runId = $event"
        />
        <p v-else-if="meaning" class="detail small muted">{{ meaning }}</p>
      </template>
    </template>
  </div>
</template>

<style scoped>
.origins {
  gap: 7px;
}
.detail {
  margin-left: 20px;
}
</style>
