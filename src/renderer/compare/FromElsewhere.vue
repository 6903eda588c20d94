<script setup lang="ts">
// Compares one of this dataset's models with a model that has the same target, but was imported or belongs to another
// dataset.
import { computed, watch } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { MetricName } from '#core/tasks/metrics'
import { useQuery } from '../bridge/use-request'
import { useComparing } from '../state/comparing'
import { useLibrary } from '../state/library'
import { orNone } from '../ui/choice'
import SelectField from '../ui/SelectField.vue'
import { metricOf } from './model-columns'
import OldAndNewVerdict from './OldAndNewVerdict.vue'

const props = defineProps<{ model: ModelSummary; metric: MetricName }>()
const library = useLibrary()
const comparing = useComparing()

const otherModels = useQuery('compare.elsewhere', () => ({ modelId: props.model.id }))
watch(() => library.revision, otherModels.retry)
const choices = computed(() =>
  orNone(
    'Choose a model…',
    (otherModels.value ?? []).map(({ id, name, dataName, datasetId }) => ({
      value: id,
      label: `${name} (${datasetId === null ? 'imported' : dataName})`
    }))
  )
)
const chosenModel = computed(() => otherModels.value?.find(({ id }) => id === comparing.elsewhere))
</script>

<template>
  <section
    v-if="otherModels.value?.length"
    class="card stack flex-none gap-14"
    aria-label="Comparison with a model from elsewhere"
  >
    <SelectField
      :model-value="chosenModel?.id ?? null"
      label="Compare with a model from elsewhere"
      inline
      :choices
      @update:model-value="comparing.elsewhere = $event"
    />
    <OldAndNewVerdict
      v-if="chosenModel"
      :key="`${chosenModel.id} ${model.id}`"
      :older="chosenModel"
      :newer="model"
      :metric="metricOf(model, metric)"
    />
  </section>
</template>
