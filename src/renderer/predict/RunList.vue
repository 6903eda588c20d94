<script setup lang="ts">
// Lists the earlier scoring runs, of which one can be chosen.
import { useId } from 'vue'
import type { RunSummary } from '#contract/runs'
import { counted } from '#core/phrases'
import { formatMoment } from '#presentation/moments'

defineProps<{ runs: RunSummary[] }>()
const runId = defineModel<number | null>({ required: true })
const groupId = useId()
</script>

<template>
  <div class="stack gap-6" role="radiogroup" aria-label="Earlier runs">
    <label v-for="run in runs" :key="run.id" class="row top gap-6 small">
      <input v-model="runId" type="radio" :name="groupId" :value="run.id" />
      <span class="stack gap-0 grow breaks">
        {{ run.name }}
        <span class="muted">
          {{ formatMoment(run.scoredAt) }} · {{ counted(run.rowCount, 'row')
          }}{{ run.outcomesName ? ' · with outcomes' : '' }}
        </span>
      </span>
    </label>
  </div>
</template>
