<script setup lang="ts">
// Shows the ROC, precision–recall and calibration curves, or the errors of a regression. Several models are overlaid.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { curveCharts, type ModelCurves } from '#presentation/charts/curves'
import { describeRows } from '#presentation/evaluation'
import { useQuery } from '../bridge/use-request'
import LineChart from '../charts/LineChart.vue'
import { theme } from '../charts/theme'
import { namedChoices, useChoice } from '../ui/choice'
import RequestFrame from '../ui/RequestFrame.vue'
import SelectField from '../ui/SelectField.vue'

const props = defineProps<{
  /** Null while the models are still changing. */
  models: ModelSummary[] | null
  source: TestSet
  /** The evaluation of any one of the models on these rows. */
  scores: Evaluation
}>()

const classes = computed(() => props.scores.classes.map(({ name }) => name))
const testedClasses = computed(() => props.scores.classes.filter(({ rows }) => rows > 0))

/**
 * The class whose curves are shown. With two classes, it is the positive class. With more, it defaults to the class
 * with the lowest F1.
 */
const className = useChoice<string | null>((chosen) => {
  if (classes.value.length <= 2) return classes.value[1] ?? null
  if (testedClasses.value.some(({ name }) => name === chosen)) return chosen
  const [weakest] = testedClasses.value.toSorted((a, b) => a.f1 - b.f1)
  return weakest.name
})

const request = useQuery('scores.curves', () => {
  const { models, source } = props
  if (!models) return undefined
  return { modelIds: models.map(({ id }) => id), source, className: className.value }
})

/** Null until the curves of these rows have arrived. */
const charts = computed(() => {
  const { models, source, scores } = props
  if (!models || request.answer?.asked.source !== source) return null
  const modelCurves: ModelCurves[] = []
  for (const [index, curves] of request.answer.value.entries()) {
    if (!curves) continue
    modelCurves.push(models.length > 1 ? { curves, model: { name: models[index].name, index } } : { curves })
  }
  if (modelCurves.length === 0) return []
  return curveCharts(modelCurves, {
    target: models[0].fittedTarget.name,
    classes: classes.value,
    rows: describeRows(scores),
    palette: theme.value.classes
  })
})
</script>

<template>
  <RequestFrame class="curves flex-none" :request="request">
    <div class="stack">
      <SelectField
        v-if="classes.length > 2"
        v-model="className"
        class="which"
        label="Curves for the class"
        inline
        :choices="namedChoices(testedClasses.map(({ name }) => name))"
      />
      <div class="charts row wrap stretch">
        <LineChart v-for="chart in charts" :key="chart.title" v-bind="chart" />
        <p v-if="charts?.length === 0" class="small muted">
          These rows hold only one class, so there are no curves to draw.
        </p>
        <slot />
      </div>
    </div>
  </RequestFrame>
</template>

<style scoped>
.which {
  align-self: flex-start;
  max-width: 100%;
}
.charts {
  gap: 14px 20px;
}
.curves .charts > :deep(figure) {
  flex: 1 1 max(280px, 26%);
}
/* Four charts make two rows of two. */
.curves .charts:has(> :nth-child(4)) > :deep(figure) {
  flex-basis: 40%;
}
</style>
