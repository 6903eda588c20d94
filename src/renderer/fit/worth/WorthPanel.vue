<script setup lang="ts">
// Says how many rows to act on, from the top of the ranking, and what that gains.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { counted, formatCount } from '#core/phrases'
import { judgesRanking, rankingGoal } from '#core/settings/goal'
import { ranksByGain } from '#core/settings/stakes'
import { shortenedApart } from '#core/short-names'
import { gainChart } from '#presentation/charts/gain'
import { goalNames } from '#presentation/goal'
import { formatNumber } from '#presentation/numbers'
import {
  decileTable,
  describePlan,
  planRemarks,
  thresholdWarning,
  worthTiles,
  worthWarnings
} from '#presentation/worth'
import { useQuery } from '../../bridge/use-request'
import LineChart from '../../charts/LineChart.vue'
import { theme } from '../../charts/theme'
import { useDataset } from '../../state/dataset'
import NoticeBox from '../../ui/NoticeBox.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import ShortTable from '../../ui/ShortTable.vue'
import StatTile from '../../ui/StatTile.vue'
import { useBest } from '../best/use-best'
import NeedsFolds from '../performance/NeedsFolds.vue'
import { useScores } from '../performance/use-scores'
import { classNames } from '../../model-state/classes'
import { useFit } from '../../model-state/use-fit'
import StakesForm from './StakesForm.vue'

/** The index of a decile's interval among the cells that follow its name. */
const INTERVAL_CELL = 1
/** The positive class is named in tiles and in a table's heading, which have room for this many characters. */
const MAX_CLASS_LENGTH = 28

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const best = useBest()
const dataset = useDataset()
const { validatedModel, requests } = useScores()
const folds = requests.crossValidation

const query = useQuery('scores.worth', () =>
  validatedModel.value ? { modelId: validatedModel.value.id } : undefined
)
const positive = computed(() => shortenedApart(classNames(props.model), MAX_CLASS_LENGTH)[1])

const worth = computed(() => query.value)
const plan = computed(() => worth.value?.plan)
const deciles = computed(() => worth.value && decileTable(worth.value, positive.value))

const chart = computed(() => {
  if (!worth.value) return null
  const { capacity } = props.model.settings
  return gainChart(worth.value, { positive: positive.value, capacity, palette: theme.value.classes })
})

const thresholdCaveat = computed(() => plan.value && worth.value && thresholdWarning(plan.value, worth.value))

/** Says what setting the plan's threshold does. It is null if the plan has none. */
const thresholdSummary = computed(() => {
  if (!plan.value || plan.value.threshold === null) return null
  const { threshold, heldOut } = plan.value
  const { model } = props
  const condition = model.hasProbabilities ? 'from a probability of' : 'above a score of'
  const sentences = [`It predicts “${positive.value}” ${condition} ${formatNumber(threshold)}.`]

  const rowsTaken = heldOut?.rowsAtThreshold ?? null
  if (rowsTaken !== null && !thresholdCaveat.value)
    sentences.push(`By the held-out rows, that takes about ${counted(rowsTaken, 'row')}.`)

  const newGoal = rankingGoal(model.settings.goal)
  if (newGoal !== model.settings.goal && model.threshold !== threshold)
    sentences.push(`The goal becomes “${goalNames[newGoal]}”, which does not depend on the threshold.`)
  return sentences.join(' ')
})

async function searchForRanking(): Promise<void> {
  await fit.setGoal(rankingGoal(props.model.settings.goal))
  best.start()
}
</script>

<template>
  <div class="stack">
    <h3 v-if="ranksByGain(model.settings)">
      What is it worth to act on the rows with the greatest expected gain?
    </h3>
    <h3 v-else>What is it worth to act on the rows likeliest to be “{{ positive }}”?</h3>
    <StakesForm
      :stakes="fit.settings ?? model.settings"
      :positive="positive"
      :table-rows="formatCount(dataset.rowCount)"
    />
    <NeedsFolds
      :model
      reason="The gain is estimated from cross-validated scores, so that the held-out rows are left to check it."
    >
      <RequestFrame :request="folds">
        <RequestFrame :request="query">
          <p v-if="!query.answer" class="small muted">The gain appears once cross-validation is done.</p>
          <p v-else-if="!worth || !deciles || !chart" class="small muted">
            The folds tested no rows of one class.
          </p>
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
              <div v-if="thresholdSummary" class="row">
                <button
                  class="button flex-none"
                  :disabled="fit.outdated || model.threshold === plan.threshold"
                  @click="fit.setThreshold(plan.threshold, rankingGoal(model.settings.goal))"
                >
                  {{ model.threshold === plan.threshold ? 'The threshold is set' : 'Set the threshold' }}
                </button>
                <span class="small muted">{{ thresholdSummary }}</span>
              </div>
              <NoticeBox v-if="thresholdCaveat" class="small" :message="thresholdCaveat" />
              <NoticeBox
                v-if="!judgesRanking(model.settings.tuned?.metric)"
                class="small"
                tone="info"
                message="The gain depends on how well the rows are ranked, and this model was not chosen for its ranking."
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
              To see how many rows to act on, enter what a success is worth, or your capacity.
            </p>
            <div class="evidence auto-columns">
              <LineChart v-bind="chart" untitled />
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
                  <th scope="row" class="truncate">{{ name }}</th>
                  <td
                    v-for="(cell, index) in cells"
                    :key="index"
                    class="number"
                    :class="{ muted: index === INTERVAL_CELL }"
                  >
                    {{ cell }}
                  </td>
                </tr>
              </ShortTable>
            </div>
          </div>
        </RequestFrame>
      </RequestFrame></NeedsFolds
    >
  </div>
</template>

<style scoped>
.evidence {
  gap: 14px 28px;
  align-items: start;
  --column: 380px;
}
</style>
