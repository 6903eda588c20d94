<script setup lang="ts">
// What to know before trusting the table: the scores if the truth is there, the notes, and the shifted columns.
import { computed, ref } from 'vue'
import type { Output } from '#contract/index'
import type { PredictionResult, RowsToScore } from '#contract/predict'
import { wilson } from '#core/numeric/intervals'
import { counted, formatCount } from '#core/phrases'
import type { Top } from '#core/predict/listing'
import type { NoteCode } from '#core/predict/notes'
import type { ReadOptions } from '#core/table/read-options'
import type { SupervisedTask } from '#core/tasks/by-task'
import { metricInWords, type MetricName, metrics } from '#core/tasks/metrics'
import { describeContext, formatInterval, scoreTitle } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { formatPercent } from '#presentation/numbers'
import { describeDrift, describeNoteCount, targetWarnings } from '#presentation/predictions'
import NoticeBox from '../ui/NoticeBox.vue'
import StatTile from '../ui/StatTile.vue'

const props = defineProps<{
  result: PredictionResult
  from: RowsToScore['from']
  classes: string[]
  /** Null while the table lists every row. */
  listed: Output<'predict.count'> | null
  top: Top | null
}>()
defineEmits<{ reread: [change: Partial<ReadOptions>]; show: [kind: NoteCode] }>()

const FEW_SHIFTS = 3
const shownMetrics: Record<SupervisedTask, MetricName[]> = {
  classify: ['accuracy', 'balancedAccuracy'],
  regress: ['rmse', 'r2']
}
const allShifts = ref(false)

const mix = computed(() => {
  const { predicted, cachedRows, rowCount, scoredRows, notedRows } = props.result
  if (predicted.length !== 2 || scoredRows === 0 || cachedRows < rowCount)
    return `${notedRows > 0 ? formatCount(notedRows) : 'none'} with a note`
  return `${formatPercent(predicted[1].rows / scoredRows)} predicted ${predicted[1].name}`
})

const evaluation = computed(() => (props.listed ? props.listed.scores : props.result.target?.evaluation))

const tiles = computed(() => {
  const { from } = props
  const scores = evaluation.value
  if (!scores) return []
  // Among the top rows, the usual scores would say only how they are ordered among themselves.
  const [ranked, all] = [scores, props.result.target?.evaluation].map(
    (own) => props.listed && props.top && own?.classes[props.top.label]
  )
  if (ranked && all) {
    const share = ranked.rows / scores.rows
    const overall = formatPercent(all.rows / (props.result.target?.evaluation?.rows ?? 1))
    const context = `95%: ${formatInterval('accuracy', wilson(share, scores.rows))} · ${overall} of all rows`
    return [{ label: `Are “${ranked.name}”`, value: formatPercent(share), context }]
  }
  return [...new Set([scores.goal, ...shownMetrics[scores.task]])]
    .filter((name) => scores[name] !== undefined)
    .slice(0, 2)
    .map((name) => ({
      label:
        from === 'file' || from === 'dataset'
          ? metrics[name].label
          : scoreTitle(from, scores, metricInWords(name)),
      value: formatMetric(name, scores[name]),
      context: describeContext(scores, name)
    }))
})

const partlyLearnt = computed(() => {
  const { learnt, judgedRows = 0 } = props.result.target ?? {}
  return !!learnt && learnt.rows < judgedRows
})

/** The one about learnt rows counts all rows. For the listed ones, `basis` says as much. */
const warnings = computed(() => {
  const { result, listed, classes } = props
  const target = result.target && { ...result.target, learnt: null }
  return targetWarnings(
    listed && partlyLearnt.value ? { ...result, target, isTrainingData: false } : result,
    classes
  )
})

const basis = computed(() => {
  const { target, scoredRows } = props.result
  if (props.listed && target?.evaluation) {
    const { rows } = props.listed
    const scores = evaluation.value
    const judged = `have a known target${partlyLearnt.value ? ' and are new to the model' : ''}`
    if (!scores) return `No listed rows ${judged}, so they have no scores.`
    if (scores.rows === 1 && rows > 1)
      return `The scores are of the one listed row that has a known target${partlyLearnt.value ? ' and is new to the model' : ''}.`
    const some =
      scores.rows < rows ? `the ${formatCount(scores.rows)} listed rows that ${judged}` : 'the listed rows'
    return `The scores are of ${some}.`
  }
  if (!target || target.judgedRows === scoredRows) return null
  return `The scores rest on the ${target.judgedRows < target.knownRows ? 'first ' : ''}${counted(target.judgedRows, 'row')} whose target is known.`
})
</script>

<template>
  <section class="card stack summary flex-none gap-6 scrolls" aria-label="Summary" tabindex="0">
    <div class="row wrap stat-tiles top">
      <StatTile
        v-if="listed"
        label="Rows listed"
        :value="formatCount(listed.rows)"
        :context="`of ${formatCount(result.rowCount)}${result.scoredRows < result.rowCount ? '' : ' scored'}`"
      />
      <StatTile v-else label="Rows scored" :value="formatCount(result.scoredRows)" :context="mix" />
      <StatTile v-for="tile in tiles" :key="tile.label" v-bind="tile" />
    </div>
    <NoticeBox v-for="message in warnings" :key="message" class="small" :message="message" />
    <NoticeBox
      v-for="{ message, remedies } in result.warnings"
      :key="message"
      class="small"
      :message="message"
      :remedies="remedies"
      @remedy="$emit('reread', $event)"
    />
    <ul class="small breaks">
      <li v-if="basis" class="muted">{{ basis }}</li>
      <li v-if="result.notes.length + result.drift.length === 0" class="muted">
        No row has a note, and no column is seen to have shifted since training.
      </li>
      <li v-for="count in result.notes" :key="count.code">
        {{ describeNoteCount(count) }}.
        <button
          class="link"
          :aria-label="`Show ${describeNoteCount(count)}`"
          @click="$emit('show', count.code)"
        >
          Show
        </button>
      </li>
      <li
        v-for="drift in result.drift.slice(0, allShifts ? undefined : FEW_SHIFTS)"
        :key="`shift ${drift.column}`"
      >
        <span class="warn">“{{ drift.column }}” has shifted:</span> {{ describeDrift(drift) }}.
      </li>
      <li v-if="result.drift.length > FEW_SHIFTS && !allShifts">
        <button class="link" @click="allShifts = true">
          {{ counted(result.drift.length - FEW_SHIFTS, 'more shifted column') }}
        </button>
      </li>
    </ul>
  </section>
</template>

<style scoped>
.summary {
  max-height: 40%;
}
</style>
