<script setup lang="ts">
// What a learnt kernel found: each feature's share of it, beside the curve of one feature.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import { levelCurveChart, sharesChart, valueCurveChart } from '#presentation/charts/learnt-kernel'
import { useQuery } from '../../bridge/use-request'
import type { DataTable } from '../../charts/ChartFrame.vue'
import LineChart from '../../charts/LineChart.vue'
import { theme } from '../../charts/theme'
import { classNames } from '../../model-state/classes'
import { namedChoices } from '../../ui/choice'
import RequestFrame from '../../ui/RequestFrame.vue'
import SelectBox from '../../ui/SelectBox.vue'
import RankedBars from './RankedBars.vue'

const props = defineProps<{ model: ModelSummary }>()

const shares = useQuery('features.shares', () => ({ modelId: props.model.id }))
const names = computed(() => shares.value?.map(({ name }) => name) ?? [])
const classChoices = computed(() => classNames(props.model).map((label, value) => ({ value, label })))

const chosenName = ref('')
const chosenLabel = ref(0)
/** The choices outlast a refit, unless the new model lacks them. */
const name = computed(() => (names.value.includes(chosenName.value) ? chosenName.value : names.value.at(0)))
const label = computed(() => (chosenLabel.value < classChoices.value.length ? chosenLabel.value : 0))

const curve = useQuery('features.learntCurve', () =>
  name.value === undefined ? undefined : { modelId: props.model.id, name: name.value, label: label.value }
)
const context = computed(() => ({
  feature: name.value ?? '',
  fittedTarget: props.model.fittedTarget,
  label: label.value,
  colour: theme.value.accent
}))

function sharesTable(): DataTable {
  return {
    columns: ['Feature', 'Share'],
    rows: (shares.value ?? []).map((feature) => [feature.name, feature.share])
  }
}

function levelsTable(): DataTable {
  const levels = curve.value?.type === 'category' ? curve.value.levels : []
  return { columns: ['Level', 'Added'], rows: levels.map((level) => [level.name, level.y]) }
}
</script>

<template>
  <RequestFrame :request="shares">
    <RankedBars
      v-bind="sharesChart(shares.value ?? [], theme.accent)"
      :data-table="sharesTable"
      @open="chosenName = $event"
    />
  </RequestFrame>
  <section v-if="name !== undefined" class="stack gap-4" aria-label="Learnt curve">
    <div class="row">
      <h3 class="flex-none">Learnt curve of</h3>
      <SelectBox
        label="Feature whose curve is drawn"
        :choices="namedChoices(names)"
        :model-value="name"
        @update:model-value="chosenName = $event"
      />
      <SelectBox
        v-if="classChoices.length > 2"
        label="Class whose curve is drawn"
        :choices="classChoices"
        :model-value="label"
        @update:model-value="chosenLabel = $event"
      />
    </div>
    <RequestFrame :request="curve">
      <RankedBars
        v-if="curve.value?.type === 'category'"
        v-bind="levelCurveChart(curve.value, context)"
        untitled
        :data-table="levelsTable"
      />
      <LineChart v-else-if="curve.value" v-bind="valueCurveChart(curve.value, context)" untitled />
    </RequestFrame>
  </section>
</template>
