<script setup lang="ts">
import { computed } from 'vue'
import { counted } from '#core/phrases'
import { formatPercent } from '#presentation/numbers'
import type { Request } from '../bridge/use-request'
import RequestFrame from '../ui/RequestFrame.vue'
import { useExplore } from './use-explore'

const props = defineProps<{ request: Request<'explore.pairs'>; current: [string, string] | null }>()
const explore = useExplore()

const ofClasses = computed(() => props.request.value?.baseline !== 0)
const method = computed(() => {
  if (!props.request.value) return ''
  const { rows, baseline } = props.request.value
  const score = ofClasses.value ? 'Balanced accuracy' : 'R²'
  return `${score} by neighbours, on ${counted(rows, 'training row')}; guessing gives ${ofClasses.value ? formatPercent(baseline, 0) : 0}.`
})
const scoreWords = (score: number): string =>
  ofClasses.value ? formatPercent(score, 0) : score.toFixed(2).replace('-', '−')
</script>

<template>
  <section class="stack pairs" aria-label="Best pairs">
    <h2 class="small">Pairs that {{ ofClasses ? 'separate' : 'predict' }} it best</h2>
    <RequestFrame :request="request">
      <p v-if="request.value?.pairs.length === 0" class="small muted">
        There are too few usable columns or rows to pair.
      </p>
      <template v-else-if="request.value">
        <p
          class="small muted"
          :title="`Every pair of the ${request.value.candidates} most related columns was tried.`"
        >
          {{ method }}
        </p>
        <div class="list">
          <button
            v-for="({ columns, performance }, index) in request.value.pairs"
            :key="index"
            class="entry"
            :aria-current="columns.every((name) => current?.includes(name))"
            :title="columns.join(' and ')"
            @click="explore.showPlane(columns)"
          >
            <span class="names row grow"
              ><span class="truncate">{{ columns[0] }}</span> <span class="muted">×</span>
              <span class="truncate">{{ columns[1] }}</span></span
            >
            <span class="small muted figures">{{ scoreWords(performance) }}</span>
          </button>
        </div>
      </template>
    </RequestFrame>
  </section>
</template>

<style scoped>
.pairs {
  flex: none;
  gap: 5px;
  min-height: 182px;
}
.list {
  margin: 5px -6px 0;
}
.names {
  gap: 4px;
  font-size: 12px;
}
.names .truncate {
  flex: 1 1 0;
  max-width: max-content;
}
</style>
