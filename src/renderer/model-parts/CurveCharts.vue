<script setup lang="ts">
// ROC, precision–recall and calibration, or the errors of a regression: of one model, or of like ones overlaid.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { ClassCurves } from '#core/evaluate/curves'
import type { Evaluation, TestSet } from '#core/evaluate/evaluation'
import { counted } from '#core/phrases'
import { hasClasses, isRegression } from '#core/tasks/by-task'
import { describeRows, formatInterval } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { useQuery } from '../bridge/use-request'
import { classStyles } from '../charts/class-style'
import LineChart, { type Line, type LineAxis } from '../charts/LineChart.vue'
import { namedChoices, useChoice } from '../ui/choice'
import RequestFrame from '../ui/RequestFrame.vue'
import SelectField from '../ui/SelectField.vue'
import { modelLook } from './model-lines'

const props = defineProps<{
  /** Null while they are still changing. */
  models: ModelSummary[] | null
  source: TestSet
  /** Any one of the models' scores on these rows. */
  scores: Evaluation
}>()

const classes = computed(() => props.scores.classes.map(({ name }) => name))
/** Of more than two classes, the weakest is the first on show. */
const className = useChoice<string | null>((chosen) => {
  const present = props.scores.classes.filter(({ rows }) => rows > 0)
  if (classes.value.length <= 2) return classes.value[1] ?? null
  return (present.find(({ name }) => name === chosen) ?? present.toSorted((a, b) => a.f1 - b.f1)[0]).name
})

const request = useQuery('scores.curves', () =>
  props.models
    ? { modelIds: props.models.map(({ id }) => id), source: props.source, className: className.value }
    : undefined
)
/** The curves that each model has on these rows. */
const drawn = computed(() => {
  const { models, source } = props
  if (!models || request.answer?.asked.source !== source) return null
  return request.answer.value.flatMap((curves, place) =>
    curves ? [{ model: models[place], curves, place }] : []
  )
})

const overlaid = computed(() => (props.models?.length ?? 0) > 1)
const first = computed(() => drawn.value?.[0])
const subject = computed(() => (hasClasses(first.value?.curves) ? first.value.curves : null))
const caption = computed(
  () =>
    `${describeRows(props.scores)}${subject.value && classes.value.length > 2 ? ` · ${subject.value.name} against the rest` : ''}`
)

function classLines(
  lineOf: (curves: ClassCurves) => (Partial<Line> & Pick<Line, 'points'> & { area?: number }) | null
): Line[] {
  return (drawn.value ?? []).flatMap(({ model, curves, place }) => {
    const line = hasClasses(curves) && lineOf(curves)
    if (!line) return []
    const look = overlaid.value
      ? modelLook(place)
      : { colour: classStyles(classes.value)[classes.value.indexOf(curves.name)]?.colour }
    const area = line.area === undefined ? '' : ` · area ${formatMetric('rocAuc', line.area)}`
    return [{ ...look, ...line, label: (overlaid.value ? model.name : curves.name) + area }]
  })
}

const straight = (label: string, from: number, to: number): Line => ({
  label,
  points: [
    { x: 0, y: from },
    { x: 1, y: to }
  ]
})
const shareAxis = (title: string): LineAxis => ({ title, share: true, min: 0, max: 1 })

const roc = computed(() => [
  ...classLines(({ roc, rocAuc }) => ({ points: roc, area: rocAuc })),
  straight('chance', 0, 1)
])
const precisionRecall = computed(() => [
  ...classLines((curves) => ({
    points: curves.precisionRecall,
    area: curves.averagePrecision,
    stepped: true
  })),
  straight('chance', subject.value?.share ?? 0, subject.value?.share ?? 0)
])
const calibration = computed(() =>
  classLines(
    ({ calibration }) =>
      calibration && {
        marker: 'circle',
        points: calibration.map(({ predicted, observed, rows, interval }) => ({
          x: predicted,
          y: observed,
          radius: Math.min(7, 1.5 + Math.log(rows)),
          note: `${counted(rows, 'row')} · 95%: ${formatInterval('accuracy', interval)}`
        }))
      }
  )
)
const errors = computed(() =>
  (drawn.value ?? []).flatMap(({ model, curves, place }): Line[] =>
    isRegression(curves)
      ? [{ ...modelLook(place), label: overlaid.value ? model.name : 'this model', points: curves.errors }]
      : []
  )
)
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
        :choices="namedChoices(scores.classes.filter(({ rows }) => rows > 0).map(({ name }) => name))"
      />
      <div class="charts row wrap stretch">
        <template v-if="subject">
          <LineChart
            title="ROC curve"
            :caption="caption"
            :x="shareAxis('False-alarm rate')"
            :y="shareAxis('Found · recall')"
            :lines="roc"
          />
          <LineChart
            title="Precision–recall curve"
            :caption="caption"
            :x="shareAxis('Found · recall')"
            :y="shareAxis('Right · precision')"
            :lines="precisionRecall"
          />
          <LineChart
            v-if="calibration.length > 0"
            title="Calibration"
            :caption="`${caption} · larger marks hold more`"
            :x="shareAxis('Probability given')"
            :y="shareAxis(`Share that are ${subject.name}`)"
            :lines="[...calibration, straight('perfect', 0, 1)]"
          />
        </template>
        <LineChart
          v-else-if="first && errors.length > 0"
          title="How large the errors are"
          :caption="caption"
          :x="{ title: `Error in ${first.model.fittedTarget.name}`, min: 0 }"
          :y="shareAxis('Rows within that error')"
          :lines="errors"
        />
        <p v-else-if="drawn" class="small muted">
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
