<script setup lang="ts">
// The footer: the progress of a running fit or search, or else the solver's status, and the dataset's size.
import type { DatasetSummary } from '#contract/library'
import { counted } from '#core/phrases'
import { describeEffort } from '#presentation/model'
import { formatSeconds } from '#presentation/numbers'
import { useBest } from '../fit/best/use-best'
import { useFit } from '../model-state/use-fit'
import VerdictBadge from '../model-parts/VerdictBadge.vue'
import ProgressLine from '../ui/ProgressLine.vue'

const props = defineProps<{ dataset: DatasetSummary }>()
const fit = useFit(props.dataset)
const best = useBest(props.dataset)
</script>

<template>
  <footer class="row small">
    <ProgressLine v-if="fit.request.slow" :request="fit.request" stoppable />
    <ProgressLine v-else-if="best.request.slow" :request="best.request" stoppable />
    <p v-else class="truncate muted" role="status" aria-label="Solver status">
      <template v-if="fit.model && fit.stale">These settings have not been fitted</template>
      <template v-else-if="fit.model">
        Solver: <VerdictBadge :verdict="fit.model.status.verdict" /> · {{ describeEffort(fit.model) }} ·
        {{ formatSeconds(fit.model.fitSeconds) }}
      </template>
      <template v-else>No model fitted yet</template>
    </p>
    <span class="muted push truncate"
      >{{ counted(dataset.rowCount, 'row') }} · {{ counted(dataset.columnCount, 'column') }}</span
    >
  </footer>
</template>

<style scoped>
footer {
  grid-column: 1 / -1;
  height: 30px;
  padding: 0 14px;
  border-top: 1px solid var(--line);
  background: var(--surface);
}
</style>
