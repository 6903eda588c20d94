<script setup lang="ts">
// One of this dataset's models against an imported one, or another dataset's, of the same target.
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

const others = useQuery('compare.elsewhere', () => ({ modelId: props.model.id }))
watch(() => library.revision, others.retry)
const choices = computed(() =>
  orNone(
    'Choose a model…',
    (others.value ?? []).map(({ id, name, dataName, datasetId }) => ({
      value: id,
      label: `${name} (${datasetId === null ? 'imported' : dataName})`
    }))
  )
)
const older = computed(() => others.value?.find(({ id }) => id === comparing.elsewhere))
</script>

<template>
  <section
    v-if="others.value?.length"
    class="card stack flex-none gap-14"
    aria-label="Comparison with a model from elsewhere"
  >
    <SelectField
      :model-value="older?.id ?? null"
      label="Compare with a model from elsewhere"
      inline
      :choices
      @update:model-value="comparing.elsewhere = $event"
    />
    <OldAndNewVerdict
      v-if="older"
      :key="`${older.id} ${model.id}`"
      :older
      :newer="model"
      :metric="metricOf(model, metric)"
    />
  </section>
</template>
