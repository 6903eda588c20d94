<script setup lang="ts">
import { computed, shallowRef, watch } from 'vue'
import { formatCount } from '#core/phrases'
import { type CandidateResult, inSubgrid, isScored, sameCandidate } from '#core/search/candidates'
import { defaultSearchOptions, type ExtraDimension } from '#core/search/options'
import type { Candidate } from '#core/settings/search-record'
import type { FitSettings } from '#core/settings/settings'
import { describeSubgrid } from '#presentation/search'
import ModalDialog from '../../ui/ModalDialog.vue'
import RequestFrame from '../../ui/RequestFrame.vue'
import GoalSelect from '../../model-parts/GoalSelect.vue'
import CellDetails from './CellDetails.vue'
import HeatMap from './HeatMap.vue'
import ReportedScore from './ReportedScore.vue'
import SubgridList from './SubgridList.vue'
import { useTuning } from './use-tuning'

const props = defineProps<{ settings: FitSettings }>()
const tuning = useTuning()
const { request } = tuning

const dimensionNames: Record<ExtraDimension, string> = {
  kernel: 'the kernel',
  degree: 'the degree',
  epsilon: 'ε'
}
const sampled = computed(
  () => tuning.allRows || (tuning.search?.trainingRows ?? 0) > (defaultSearchOptions.mostRows ?? 0)
)

/** The user's pick, at first the cell in use. Without one, the best cell is shown. */
const picked = shallowRef<Candidate | null>(request.busy ? null : (props.settings.tuned?.chosen ?? null))
watch(
  () => request.runs,
  () => (picked.value = null)
)
const cell = computed(() => {
  const { results: cells = [], best } = tuning.search ?? {}
  const find = (wanted?: Candidate | null): CandidateResult | undefined =>
    cells.find(({ candidate }) => wanted && sameCandidate(candidate, wanted))
  return find(picked.value) ?? find(best?.candidate) ?? cells.at(0)
})
const subgridCells = computed(
  () =>
    tuning.search?.results.filter(
      ({ candidate }) => cell.value && inSubgrid(candidate, cell.value.candidate)
    ) ?? []
)
const inUse = computed(() => {
  const { cost, tuned } = props.settings
  return (
    !!cell.value &&
    !!tuned &&
    cost !== 'hard' &&
    sameCandidate(cell.value.candidate, {
      ...props.settings,
      cost,
      nu: cell.value.candidate.nu && (props.settings.nu ?? 0)
    })
  )
})

function use(): void {
  if (!cell.value || !isScored(cell.value)) return
  // Else the winner would take its place when the search ends.
  if (request.busy) request.cancel()
  tuning.apply(cell.value)
}
</script>

<template>
  <ModalDialog title="Tune the settings" size="large" @close="tuning.showing = false">
    <div class="row wrap options flex-none">
      <GoalSelect />
      <div class="row" role="group" aria-label="Also search">
        <span class="small muted">Also search</span>
        <label v-for="dimension in tuning.variable" :key="dimension" class="check">
          <input v-model="tuning.wanted" type="checkbox" :value="dimension" />{{ dimensionNames[dimension] }}
        </label>
      </div>
      <label v-if="sampled" class="check">
        <input v-model="tuning.allRows" type="checkbox" />Use every training row, not
        {{ formatCount(defaultSearchOptions.mostRows ?? 0) }} (slower)
      </label>
    </div>
    <RequestFrame :request="request" live stoppable>
      <div v-if="tuning.search && cell" class="row grow columns stretch">
        <HeatMap
          :title="describeSubgrid(cell.candidate, tuning.task, settings.nu)"
          :search="tuning.search"
          :cells="subgridCells"
          :picked="cell"
          @pick="picked = $event.candidate"
        />
        <div class="stack side flex-none gap-14 scrolls">
          <CellDetails
            :search="tuning.search"
            :cell="cell"
            :running="request.busy"
            :task="tuning.task"
            :nu="settings.nu"
          >
            <button class="button" :disabled="inUse || cell.score === null" @click="use">
              {{ inUse ? 'In use' : 'Use these settings' }}
            </button>
            <button
              v-if="picked && tuning.search.best && !sameCandidate(picked, tuning.search.best.candidate)"
              class="link"
              @click="picked = null"
            >
              Show the best
            </button>
          </CellDetails>
          <ReportedScore v-if="inUse && !request.busy" />
          <SubgridList
            :search="tuning.search"
            :shown="cell.candidate"
            :task="tuning.task"
            :nu="settings.nu"
            @pick="picked = $event"
          />
        </div>
      </div>
    </RequestFrame>
    <template #actions>
      <button v-if="tuning.search?.stopped && !request.busy" class="button" @click="tuning.start()">
        Search again in full
      </button>
      <button v-if="tuning.before && !request.busy" class="button" @click="tuning.undo()">
        Restore the earlier settings
      </button>
      <button class="button primary" @click="tuning.showing = false">
        {{ request.busy ? 'Continue in the background' : 'Done' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.options {
  gap: 6px 24px;
}
.columns {
  gap: 20px;
}
.side {
  width: 280px;
  padding: 3px;
}
</style>
