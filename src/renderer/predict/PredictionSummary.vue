<script setup lang="ts">
// The summary above the predictions: metrics if the actual values are known, counts of rows with notes, and the
// columns whose distribution has shifted since training.
import { computed, ref } from 'vue'
import type { Output } from '#contract/index'
import type { PredictionResult, RowsToScore } from '#contract/predict'
import { wilsonInterval } from '#core/numeric/intervals'
import { counted, formatCount } from '#core/phrases'
import type { TopRowsRequest } from '#core/predict/listing'
import type { NoteCode } from '#core/predict/notes'
import type { ReadOptions } from '#core/table/read-options'
import type { SupervisedTask } from '#core/tasks/by-task'
import { metricInWords, type MetricName, metrics } from '#core/tasks/metrics'
import { describeContext, formatInterval, scoreTitle } from '#presentation/evaluation'
import { formatMetric } from '#presentation/metrics'
import { formatPercent } from '#presentation/numbers'
import { describeDrift, describeNoteCount, scoringWarnings } from '#presentation/predictions'
import NoticeBox from '../ui/NoticeBox.vue'
import StatTile from '../ui/StatTile.vue'

const props = defineProps<{
  result: PredictionResult
  from: RowsToScore['from']
  classes: string[]
  /** The count and metrics of the listed rows, or null while the table lists every row. */
  listed: Output<'predict.count'> | null
  top: TopRowsRequest | null
}>()
defineEmits<{ reread: [change: Partial<ReadOptions>]; show: [kind: NoteCode] }>()

interface Tile {
  label: string
  value: string
  context: string
}

const COLLAPSED_DRIFT_COUNT = 3
const MAX_METRIC_TILES = 2
/** The metrics shown after the model's goal, up to `MAX_METRIC_TILES` in total. */
const usualMetrics: Record<SupervisedTask, MetricName[]> = {
  classify: ['accuracy', 'balancedAccuracy'],
  regress: ['rmse', 'r2']
}

const showsAllDrifts = ref(false)
const listedDrifts = computed(() =>
  showsAllDrifts.value ? props.result.drift : props.result.drift.slice(0, COLLAPSED_DRIFT_COUNT)
)

const listedContext = computed(() => {
  const { rowCount, scoredRows } = props.result
  return scoredRows < rowCount ? `of ${formatCount(rowCount)}` : `of ${formatCount(rowCount)} scored`
})

/**
 * The caption of the "Rows scored" tile: the share predicted positive if it is known for all rows, otherwise the
 * number of rows with a note.
 */
const scoredContext = computed(() => {
  const { predicted, cachedRows, rowCount, scoredRows, notedRows } = props.result
  if (predicted.length === 2 && scoredRows > 0 && cachedRows >= rowCount) {
    const positive = predicted[1]
    return `${formatPercent(positive.rows / scoredRows)} predicted ${positive.name}`
  }
  return `${notedRows > 0 ? formatCount(notedRows) : 'none'} with a note`
})

/** The evaluation of the rows that the table lists. */
const evaluation = computed(() => (props.listed ? props.listed.scores : props.result.target?.evaluation))

/**
 * The share of the top rows that really have the class they are ranked for. It replaces the usual metrics, which
 * would measure only the order within the top rows.
 */
const hitRateTile = computed((): Tile | null => {
  const topEvaluation = props.listed?.scores
  const fullEvaluation = props.result.target?.evaluation
  if (!props.top || !topEvaluation || !fullEvaluation) return null
  const classInTop = topEvaluation.classes[props.top.label]
  const classInAll = fullEvaluation.classes[props.top.label]
  if (!classInTop || !classInAll) return null
  const hitRate = classInTop.rows / topEvaluation.rows
  const interval = formatInterval('accuracy', wilsonInterval(hitRate, topEvaluation.rows))
  const baseRate = formatPercent(classInAll.rows / fullEvaluation.rows)
  return {
    label: `Are “${classInTop.name}”`,
    value: formatPercent(hitRate),
    context: `95%: ${interval} · ${baseRate} of all rows`
  }
})

const metricTiles = computed((): Tile[] => {
  const { from } = props
  const results = evaluation.value
  if (!results) return []
  if (hitRateTile.value) return [hitRateTile.value]
  const areNewRows = from !== 'holdout' && from !== 'crossValidation'
  return [...new Set([results.goal, ...usualMetrics[results.task]])]
    .filter((name) => results[name] !== undefined)
    .slice(0, MAX_METRIC_TILES)
    .map((name) => ({
      label: areNewRows ? metrics[name].label : scoreTitle(from, results, metricInWords(name)),
      value: formatMetric(name, results[name]),
      context: describeContext(results, name)
    }))
})

/** True if the model learnt from some of the rows whose target is known, but not from all. */
const hasSomeTrainingRows = computed(() => {
  const { trainingOverlap, evaluatedRows = 0 } = props.result.target ?? {}
  return !!trainingOverlap && trainingOverlap.rows < evaluatedRows
})

const warnings = computed(() => {
  const { result, listed, classes } = props
  if (!listed || !hasSomeTrainingRows.value) return scoringWarnings(result, classes)
  // Omit the warning about training rows, because it counts all rows rather than the listed rows. `metricsScope`
  // gives that information instead.
  const target = result.target && { ...result.target, trainingOverlap: null }
  return scoringWarnings({ ...result, target, isTrainingData: false }, classes)
})

function describeListedScope(listedRows: number): string {
  const evaluatedRows = evaluation.value?.rows
  const condition = hasSomeTrainingRows.value
    ? {
        one: 'has a known target and is new to the model',
        many: 'have a known target and are new to the model'
      }
    : { one: 'has a known target', many: 'have a known target' }
  if (evaluatedRows === undefined) return `No listed rows ${condition.many}, so they have no scores.`
  if (evaluatedRows >= listedRows) return 'The scores are of the listed rows.'
  if (evaluatedRows === 1) return `The scores are of the one listed row that ${condition.one}.`
  return `The scores are of the ${formatCount(evaluatedRows)} listed rows that ${condition.many}.`
}

/** Says which rows the metrics were computed on, unless that is simply all of them. */
const metricsScope = computed(() => {
  const { target, scoredRows } = props.result
  if (props.listed && target?.evaluation) return describeListedScope(props.listed.rows)
  if (!target || target.evaluatedRows === scoredRows) return null
  const first = target.evaluatedRows < target.knownRows ? 'first ' : ''
  return `The scores rest on the ${first}${counted(target.evaluatedRows, 'row')} whose target is known.`
})
</script>

<template>
  <section class="card stack summary flex-none gap-6 scrolls" aria-label="Summary" tabindex="0">
    <div class="row wrap stat-tiles top">
      <StatTile
        v-if="listed"
        label="Rows listed"
        :value="formatCount(listed.rows)"
        :context="listedContext"
      />
      <StatTile v-else label="Rows scored" :value="formatCount(result.scoredRows)" :context="scoredContext" />
      <StatTile v-for="tile in metricTiles" :key="tile.label" v-bind="tile" />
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
      <li v-if="metricsScope" class="muted">{{ metricsScope }}</li>
      <li v-if="result.notes.length + result.drift.length === 0" class="muted">
        No row has a note, and no column seems to have shifted since training.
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
      <li v-for="drift in listedDrifts" :key="`shift ${drift.column}`">
        <span class="warn">“{{ drift.column }}” has shifted:</span> {{ describeDrift(drift) }}.
      </li>
      <li v-if="result.drift.length > listedDrifts.length">
        <button class="link" @click="showsAllDrifts = true">
          {{ counted(result.drift.length - listedDrifts.length, 'more shifted column') }}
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
