<script setup lang="ts">
// Lists the pairs of columns that predict the target best. A click on a pair opens its scatter plot.
import { computed } from 'vue'
import { counted } from '#core/phrases'
import { byTask, type SupervisedTask } from '#core/tasks/by-task'
import { refuseWithoutTarget } from '#core/tasks/target'
import { formatPercent } from '#presentation/numbers'
import type { Query } from '../bridge/use-request'
import NameText from '../ui/NameText.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import { useExplore } from './use-explore'

const props = defineProps<{ request: Query<'explore.pairs'>; current: [string, string] | null }>()
const explore = useExplore()

const wordings: Record<SupervisedTask, { verb: string; metric: string; format(value: number): string }> = {
  classify: { verb: 'separate', metric: 'Balanced accuracy', format: (value) => formatPercent(value, 0) },
  regress: { verb: 'predict', metric: 'R²', format: (value) => value.toFixed(2).replace('-', '−') }
}
const wording = computed(() => {
  const result = props.request.value
  if (!result) return wordings.classify
  return byTask(result, {
    classify: () => wordings.classify,
    regress: () => wordings.regress,
    outliers: refuseWithoutTarget
  })
})

const methodNote = computed(() => {
  if (!props.request.value) return ''
  const { rows, baseline } = props.request.value
  const { metric, format } = wording.value
  const guessing = baseline === 0 ? '0' : format(baseline)
  return `${metric} of nearest neighbours, on ${counted(rows, 'training row')} not used to choose the pairs. Guessing gives ${guessing}.`
})
</script>

<template>
  <section class="stack pairs flex-none gap-5" aria-label="Best pairs">
    <h2 class="small">Pairs that {{ wording.verb }} the target best</h2>
    <RequestFrame :request="request">
      <p v-if="request.value?.pairs.length === 0" class="small muted">
        There are too few usable columns or rows to pair.
      </p>
      <template v-else-if="request.value">
        <p
          class="small muted"
          :title="`Every pair of the ${request.value.candidates} most related columns was tried.`"
        >
          {{ methodNote }}
        </p>
        <div class="list">
          <button
            v-for="({ columns, performance }, index) in request.value.pairs"
            :key="index"
            class="entry row"
            :aria-current="columns.every((name) => current?.includes(name))"
            :title="columns.join(' and ')"
            @click="explore.showPlane(columns)"
          >
            <span class="names gap-4 small row grow"
              ><NameText :name="columns[0]" /> <span class="muted">×</span> <NameText :name="columns[1]"
            /></span>
            <span class="small muted figures">{{ wording.format(performance) }}</span>
          </button>
        </div>
      </template>
    </RequestFrame>
  </section>
</template>

<style scoped>
.pairs {
  min-height: 182px;
}
.list {
  margin: 5px -6px 0;
}
.names .truncate {
  flex: 1 1 0;
  max-width: max-content;
}
</style>
