<script setup lang="ts">
// Shows one model's predictions for the chosen rows. The slot takes the model selector.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { ScoringRequest } from '#contract/predict'
import { formatCount } from '#core/phrases'
import type { ReadOptions } from '#core/table/read-options'
import { needsTarget } from '#core/tasks/by-task'
import { useQuery } from '../bridge/use-request'
import { claimIncomingFiles } from '../state/incoming-files'
import EmptyState from '../ui/EmptyState.vue'
import FailureNotice from '../ui/FailureNotice.vue'
import FoldOut from '../ui/FoldOut.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import FileReading from './FileReading.vue'
import MissingColumns from './MissingColumns.vue'
import ModelCard from './ModelCard.vue'
import PairingList from './PairingList.vue'
import PasteDialog from './PasteDialog.vue'
import PredictionResults from './PredictionResults.vue'
import RowsPicker from './RowsPicker.vue'
import RunNotice from './RunNotice.vue'
import StepsNotice from './StepsNotice.vue'
import TypedRow from './TypedRow.vue'
import type { PredictChoices } from './use-predict-choices'
import { useRowsToScore } from './use-rows-to-score'
import VerdictNotice from './VerdictNotice.vue'

const props = defineProps<{ model: ModelSummary; choices: PredictChoices }>()

const choice = useRowsToScore(() => props.model, props.choices)
const pasting = ref(false)
claimIncomingFiles(choice.receive)

/**
 * The scoring parameters, or null until all are known. They are JSON, so that equal parameters do not trigger a new
 * request.
 */
const scoringJson = computed(() => {
  const { rows, mapping, remembered, reasons } = choice
  if (!rows || !remembered) return null
  return JSON.stringify({ modelId: choice.model.id, rows, mapping, remembered, reasons })
})
/** Each new scoring gets a key of its own, by which later requests find its result. */
const scoringInput = computed((): ScoringRequest | undefined =>
  scoringJson.value ? { resultKey: crypto.randomUUID(), scoring: JSON.parse(scoringJson.value) } : undefined
)

const preview = useQuery('predict.score', () => scoringInput.value)
/**
 * The request that produced the displayed result. Null after the user chooses other rows, until they have been
 * scored.
 */
const scored = computed((): ScoringRequest | null => {
  if (!preview.answer) return null
  const { resultKey, scoring } = preview.answer.asked
  if (JSON.stringify(scoring.rows) !== JSON.stringify(choice.rows)) return null
  // With the file's stamp, a later request can tell that the file has changed since it was scored.
  const stamp = preview.value?.result?.stamp
  const rows = scoring.rows.from === 'file' ? { ...scoring.rows, stamp } : scoring.rows
  return { resultKey, scoring: { ...scoring, rows } }
})
function applyRemedy(change: Partial<ReadOptions> & { allRows?: boolean }): void {
  if (change.allRows) choice.allRows = true
  else choice.reading.change(change)
}

const matchSummary = computed(() => {
  const features = preview.value?.pairings.filter(({ isTarget }) => !isTarget) ?? []
  const matched = features.filter(({ column }) => column !== null)
  return `${formatCount(matched.length)} of ${formatCount(features.length)} matched`
})
const dropHint = computed(() => {
  const { fittedTarget } = props.model
  const outcome = needsTarget(fittedTarget)
    ? `Every row gets a prediction of “${fittedTarget.name}”.`
    : 'Every row is called usual or unusual, with a score.'
  return `${outcome} The columns can be in any order, and any extra ones are kept as they are.`
})
</script>

<template>
  <div class="predict with-side-panel grow" :data-named-model="choice.model.id">
    <section class="choices side-panel scrolls stack" aria-label="What to predict">
      <ModelCard :model="choice.model"
        ><p v-if="choice.run" class="breaks">{{ choice.run.modelName }}</p>
        <slot v-else /><template v-if="!choice.run" #remark><slot name="remark" /></template
      ></ModelCard>
      <RowsPicker
        v-model:origin="choice.origin"
        v-model:dataset-id="choice.datasetId"
        v-model:run-id="choice.runId"
        :choice="choice"
        @paste="pasting = true"
      />
      <div v-if="choice.rows?.from === 'file' || choice.rows?.from === 'dataset'">
        <FileReading
          v-if="choice.origin === 'file' && choice.file"
          :file="choice.file"
          :options="choice.reading.options"
          @change="choice.reading.change"
        />
        <FoldOut v-if="preview.value?.result && !preview.failure" title="Columns" :summary="matchSummary">
          <PairingList
            :pairings="preview.value.pairings"
            :columns="preview.value.inputColumns"
            @pair="choice.pair"
          />
        </FoldOut>
      </div>
    </section>
    <div class="tab-body stack gap-0">
      <RunNotice v-if="choice.run" class="notice-above" :run="choice.run" :model="choice.model" />
      <TypedRow v-if="choice.origin === 'typed'" :model="choice.model" />
      <FailureNotice
        v-else-if="preview.failure"
        :failure="preview.failure"
        :on-remedy="choice.origin === 'file' ? applyRemedy : undefined"
        @retry="preview.retry"
      />
      <RequestFrame v-else-if="scoringInput" :request="preview">
        <StepsNotice
          v-if="scored && preview.value?.result?.steps"
          v-model:all-rows="choice.allRows"
          class="notice-above"
          :run="preview.value.result.steps"
        />
        <VerdictNotice
          v-if="
            scored && preview.value?.result && ['file', 'dataset', 'run'].includes(scored.scoring.rows.from)
          "
          class="notice-above"
          :model="choice.model"
          :result="preview.value.result"
          :choice
        />
        <PredictionResults
          v-if="scored && preview.value?.result"
          :key="JSON.stringify(scored.scoring.mapping)"
          v-model:top="choice.top"
          v-model:reasons="choice.reasons"
          :scored="scored"
          :model="choice.model"
          :name="choice.name"
          :rescoring="preview.busy"
          :input-columns="preview.value.inputColumns"
          :result="preview.value.result"
          @reread="choice.reading.change"
        />
        <MissingColumns
          v-else-if="scored && preview.value"
          :name="choice.name"
          :preview="preview.value"
          @pair="choice.pair"
        />
      </RequestFrame>
      <EmptyState
        v-else-if="choice.origin === 'dataset'"
        class="card grow"
        title="Choose a dataset"
        detail="Any dataset in the library that has the model’s columns can be scored."
      />
      <EmptyState v-else-if="!choice.run" class="card grow" title="Drop a file to score" :detail="dropHint">
        <button class="button primary" @click="choice.browse()">Choose a file…</button>
        <button class="button" @click="pasting = true">Paste rows…</button>
      </EmptyState>
    </div>
    <PasteDialog v-if="pasting" :model="choice.model" @pasted="choice.receive" @close="pasting = false" />
  </div>
</template>

<style scoped>
.predict {
  --side-panel: clamp(250px, 20vw, 300px);
}
.notice-above {
  margin-bottom: 10px;
}
.choices {
  gap: 18px;
}
.choices > * {
  flex: none;
}
</style>
