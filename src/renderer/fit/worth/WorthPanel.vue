<script setup lang="ts">
// How many rows to act on, from the top of the ranking, and what that gains.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted, formatCount } from '#core/phrases'
import { judgesRanking, rankingGoal } from '#core/settings/goal'
import { goalNames } from '#presentation/goal'
import { formatNumber } from '#presentation/numbers'
import {
  chartedCurve,
  decileTable,
  describePlan,
  describeRange,
  describeWorthBasis,
  measureOf,
  measureTitle,
  planRemarks,
  thresholdWarning,
  worthTiles,
  worthWarnings
} from '#presentation/worth'
import { useQuery } from '../../bridge/use-request'
import LineChart, { type Line } from '../../charts/LineChart.vue'
import { useDataset } from '../../state/dataset'
import { awaitsFolds } from '../../state/folds'
import NoticeBox from '../../ui/NoticeBox.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import ShortTable from '../../ui/ShortTable.vue'
import StatTile from '../../ui/StatTile.vue'
import { useBest } from '../best/use-best'
import DeferredFolds from '../../model-parts/DeferredFolds.vue'
import { modelLook } from '../../model-parts/model-lines'
import { useScores } from '../performance/use-scores'
import { classNames } from '../../model-state/classes'
import { useFit } from '../../model-state/use-fit'
import StakesForm from './StakesForm.vue'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const best = useBest()
const dataset = useDataset()
const { validated, requests } = useScores()
const folds = requests.crossValidation

const query = useQuery('scores.worth', () => (validated.value ? { modelId: validated.value.id } : undefined))
const positive = computed(() => classNames(props.model)[1])

const worth = computed(() => query.value)
const plan = computed(() => worth.value?.plan)
const deciles = computed(() => worth.value && decileTable(worth.value, positive.value))

const astray = computed(() => plan.value && worth.value && thresholdWarning(plan.value, worth.value))
const thresholdWords = computed(() => {
  const { threshold = null, heldOut } = plan.value ?? {}
  if (threshold === null) return null
  const rule = `${props.model.hasProbabilities ? 'from a probability of' : 'above a score of'} ${formatNumber(threshold)}`
  const taken = heldOut?.rowsAtThreshold ?? null
  const { goal } = props.model.settings
  const sentences = [
    `“${positive.value}” ${rule}.`,
    taken !== null && !astray.value && `By the held-out rows, that takes about ${counted(taken, 'row')}.`,
    goal !== rankingGoal(goal) &&
      props.model.threshold !== threshold &&
      `The goal becomes “${goalNames[rankingGoal(goal)]}”, which no threshold changes.`
  ]
  return sentences.filter(Boolean).join(' ')
})

async function searchForRanking(): Promise<void> {
  await fit.setGoal(rankingGoal(props.model.settings.goal))
  best.start()
}

const curve = computed(() => (worth.value ? chartedCurve(worth.value) : []))
const mostRows = computed(() => curve.value.at(-1)?.rows ?? 0)
const lines = computed((): Line[] => {
  const points = curve.value.map((action) => ({
    x: action.rows,
    y: measureOf(action).value,
    interval: measureOf(action).interval,
    note: `95%: ${describeRange(action)}`,
    radius: action.rows === plan.value?.rows ? 5 : 0
  }))
  const heights = points.flatMap(({ interval }) => interval)
  const { capacity } = props.model.settings
  const limit =
    capacity !== null && capacity < mostRows.value
      ? [Math.min(...heights), Math.max(...heights)].map((y) => ({ x: capacity, y }))
      : null
  return [
    { ...modelLook(0), label: 'from the top, with 95% interval', marker: 'circle', points },
    {
      label: 'at random',
      points: curve.value.map((action) => ({ x: action.rows, y: measureOf(action).atRandom }))
    },
    ...(limit ? [{ ...modelLook(1), dash: [2, 2], label: 'capacity', points: limit }] : [])
  ]
})
</script>

<template>
  <div class="stack">
    <h3>What is it worth to act on the rows likeliest to be “{{ positive }}”?</h3>
    <StakesForm
      :stakes="fit.settings ?? model.settings"
      :positive="positive"
      :table-rows="formatCount(dataset.rowCount)"
    />
    <NoticeBox
      v-if="model.settings.folds === 0"
      class="small"
      tone="info"
      message="The gain is reckoned from cross-validated scores, so that the held-out rows are left to check it."
      :remedies="[{ label: 'Use 5 folds', change: { folds: 5 } }]"
      @remedy="fit.apply"
    />
    <DeferredFolds
      v-else-if="awaitsFolds(folds)"
      class="small"
      :models="[model]"
      :message="folds.failure?.message"
    />
    <RequestFrame v-else :request="folds">
      <RequestFrame :request="query">
        <p v-if="!query.answer" class="small muted">The gain appears once cross-validation is done.</p>
        <p v-else-if="!worth || !deciles" class="small muted">The folds tested no rows of one class.</p>
        <div v-else class="stack" :class="{ stale: fit.outdated && fit.request.busy }">
          <section v-if="plan" class="stack gap-8" aria-label="The plan">
            <p class="breaks" role="status">
              <strong>{{ describePlan(plan, worth, positive) }}</strong>
              {{ planRemarks(plan, worth, model.settings).join(' ') }}
            </p>
            <div v-if="plan.rows > 0" class="row wrap stat-tiles top">
              <StatTile v-for="tile in worthTiles(plan, positive)" :key="tile.label" v-bind="tile" />
            </div>
            <NoticeBox
              v-for="{ code, message } in worthWarnings(plan, worth, model.settings)"
              :key="code"
              class="small"
              :message="message"
            />
            <div v-if="thresholdWords" class="row">
              <button
                class="button flex-none"
                :disabled="fit.outdated || model.threshold === plan.threshold"
                @click="fit.setThreshold(plan.threshold, rankingGoal(model.settings.goal))"
              >
                {{ model.threshold === plan.threshold ? 'The threshold is set' : 'Set the threshold' }}
              </button>
              <span class="small muted">{{ thresholdWords }}</span>
            </div>
            <NoticeBox v-if="astray" class="small" :message="astray" />
            <NoticeBox
              v-if="!judgesRanking(model.settings.tuned?.metric)"
              class="small"
              tone="info"
              message="The gain rests on how well the rows are ranked, which this model was not chosen for."
            >
              <button
                class="button small"
                :disabled="fit.outdated || best.request.busy"
                @click="searchForRanking"
              >
                Find the best ranking
              </button>
            </NoticeBox>
          </section>
          <p v-else class="small muted">
            Give the worth of a success, or the most rows that you can act on, to see how many to take.
          </p>
          <div class="evidence auto-columns">
            <LineChart
              title="Gain by the number of rows acted on"
              untitled
              :caption="describeWorthBasis(worth)"
              :x="{
                title: `Rows acted on, of ${formatCount(worth.population)}`,
                min: 0,
                max: mostRows,
                whole: true
              }"
              :y="{ title: measureTitle(worth.curve[0], positive) }"
              :lines="lines"
            />
            <ShortTable
              aria-label="Gains and lift by decile"
              :headings="deciles.headings"
              :hints="{
                Decile: 'A tenth of the rows, from the highest score down',
                Lift: 'How many times as common the class is here as among all rows',
                'Found so far': 'The share of the class that lies in this decile or above it'
              }"
            >
              <tr v-for="[name, ...cells] in deciles.rows" :key="name">
                <th scope="row">{{ name }}</th>
                <td
                  v-for="(cell, place) in cells"
                  :key="place"
                  class="number"
                  :class="{ muted: place === 1 }"
                >
                  {{ cell }}
                </td>
              </tr>
            </ShortTable>
          </div>
        </div>
      </RequestFrame>
    </RequestFrame>
  </div>
</template>

<style scoped>
.evidence {
  gap: 14px 28px;
  align-items: start;
  --column: 380px;
}
</style>
