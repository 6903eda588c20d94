<script setup lang="ts">
// The dialog that runs a grid search, shows its heat maps, and lets the user apply a cell.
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
const sampleSize = defaultSearchOptions.mostRows ?? 0
const offersAllRows = computed(() => tuning.usesAllRows || (tuning.search?.trainingRows ?? 0) > sampleSize)

/** The cell that the user picked, initially the one in use. If null, the best cell is shown. */
const picked = shallowRef<Candidate | null>(request.busy ? null : (props.settings.tuned?.chosen ?? null))
watch(
  () => request.runs,
  () => {
    picked.value = null
  }
)

const allCells = computed(() => tuning.search?.results ?? [])

function findCell(wanted: Candidate | null | undefined): CandidateResult | undefined {
  if (!wanted) return undefined
  return allCells.value.find(({ candidate }) => sameCandidate(candidate, wanted))
}

/** The cell whose details are shown. */
const cell = computed(
  () => findCell(picked.value) ?? findCell(tuning.search?.best?.candidate) ?? allCells.value.at(0)
)
const subgridCells = computed(() => {
  const subgrid = cell.value?.candidate
  return subgrid ? allCells.value.filter(({ candidate }) => inSubgrid(candidate, subgrid)) : []
})
const isInUse = computed(() => {
  const { cost, nu, tuned } = props.settings
  if (!cell.value || !tuned || cost === 'hard') return false
  const { candidate } = cell.value
  // A candidate has a ν only if ν replaces C.
  const comparableNu = candidate.nu === undefined ? undefined : (nu ?? 0)
  return sameCandidate(candidate, { ...props.settings, cost, nu: comparableNu })
})

function applyCell(): void {
  if (!cell.value || !isScored(cell.value)) return
  // Cancel the search, or its winner would replace this cell when it ends.
  if (request.busy) request.cancel()
  tuning.apply(cell.value)
}
</script>

<template>
  <ModalDialog help="reference/tuning" title="Tune the settings" size="large" @close="tuning.isOpen = false">
    <div class="row wrap options flex-none">
      <GoalSelect />
      <div class="row" role="group" aria-label="Also search">
        <span class="small muted">Also search</span>
        <label v-for="dimension in tuning.offeredDimensions" :key="dimension" class="check">
          <input v-model="tuning.tickedDimensions" type="checkbox" :value="dimension" />{{
            dimensionNames[dimension]
          }}
        </label>
      </div>
      <label v-if="offersAllRows" class="check">
        <input v-model="tuning.usesAllRows" type="checkbox" />Use every training row, not
        {{ formatCount(sampleSize) }} (slower)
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
            :regression-nu="settings.nu"
          >
            <button class="button" :disabled="isInUse || cell.metricValue === null" @click="applyCell">
              {{ isInUse ? 'In use' : 'Use these settings' }}
            </button>
            <button
              v-if="picked && tuning.search.best && !sameCandidate(picked, tuning.search.best.candidate)"
              class="link"
              @click="picked = null"
            >
              Show the best
            </button>
          </CellDetails>
          <ReportedScore v-if="isInUse && !request.busy" />
          <SubgridList
            :search="tuning.search"
            :picked="cell.candidate"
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
      <button v-if="tuning.earlierSettings && !request.busy" class="button" @click="tuning.undo()">
        Restore the earlier settings
      </button>
      <button class="button primary" @click="tuning.isOpen = false">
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
