<script setup lang="ts">
// Lists the columns by their relevance to the target, and offers to fit on the best ones.
import { computed, ref } from 'vue'
import { findNamed } from '#core/named'
import { counted, formatCount } from '#core/phrases'
import { formatPercent } from '#presentation/numbers'
import { exclusionWords } from '#presentation/settings'
import type { Query } from '../bridge/use-request'
import { useFit } from '../model-state/use-fit'
import { useChoice, wholeNumberCheck, filterByName } from '../ui/choice'
import NameText from '../ui/NameText.vue'
import NumberBox from '../ui/NumberBox.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import SearchBox from '../ui/SearchBox.vue'
import { useExplore } from './use-explore'

const PAGE_SIZE = 100
/** A longer list than this gets a search box. */
const MAX_ENTRIES_WITHOUT_SEARCH = 15
const MAX_SUGGESTED_FEATURES = 10
/** Less relevance than this is shown as 0%. */
const MIN_RELEVANCE = 0.005

const props = defineProps<{
  ranking: Query<'features.relevance'>
  leakingColumns: string[]
  current: string | null
}>()

const fit = useFit()
const explore = useExplore()
const search = ref('')
const visibleCount = ref(PAGE_SIZE)

/** The usable columns come first, since the relevance of an identifier reflects only the order of the rows. */
const entries = computed(() => {
  const exclusions = new Map(fit.columns.map(({ name, exclusion }) => [name, exclusion]))
  const all = (props.ranking.value?.columns ?? []).map((column) => ({
    ...column,
    exclusion: exclusions.get(column.name)
  }))
  const usable = all.filter(({ exclusion }) => !exclusion)
  const excluded = all.filter(({ exclusion }) => exclusion)
  return [...usable, ...excluded]
})
const matching = computed(() => filterByName(entries.value, search.value))
const candidates = computed(() =>
  entries.value
    .filter(({ name, exclusion }) => !exclusion && !findNamed(props.leakingColumns, name))
    .map(({ name }) => name)
)
const suggestedCount = computed(() => {
  const relatedCount = entries.value.filter(
    ({ exclusion, relevance }) => !exclusion && relevance >= MIN_RELEVANCE
  ).length
  return Math.max(1, Math.min(MAX_SUGGESTED_FEATURES, relatedCount, Math.ceil(candidates.value.length / 2)))
})
const count = useChoice<number>((chosen) => Math.min(candidates.value.length, chosen ?? suggestedCount.value))
const checkCount = computed(() =>
  wholeNumberCheck(candidates.value.length, (max) => `Give a whole number from 1 to ${max}.`)
)

const explanation = computed(() => {
  const meaning = 'Share of the target’s variation that each column explains alone'
  const ranking = props.ranking.value
  return ranking ? `${meaning}, on ${counted(ranking.rows, 'training row')}.` : `${meaning}.`
})

/**
 * Opens the Fit tab with the top features. The fit repeats the ranking inside each fold, so that the
 * selection does not bias cross-validation.
 */
function fitOnBest(): void {
  explore.sendToFit(
    { features: candidates.value, select: { method: 'top', count: count.value } },
    `the best ${count.value} of ${formatCount(candidates.value.length)}`
  )
}
</script>

<template>
  <section class="stack ranking gap-5" aria-label="Features by relevance">
    <h2 class="small">Most related to the target</h2>
    <p class="small muted">
      {{ explanation }}
    </p>
    <SearchBox v-if="entries.length > MAX_ENTRIES_WITHOUT_SEARCH" v-model="search" label="Find a column" />
    <RequestFrame :request="ranking">
      <div class="list scrolls">
        <button
          v-for="{ name, relevance, exclusion } in matching.slice(0, visibleCount)"
          :key="name"
          class="entry row"
          :aria-current="name === current"
          :title="name"
          @click="explore.showColumn(name)"
        >
          <NameText class="grow" :name />
          <span v-if="exclusion" class="small muted">{{ exclusionWords[exclusion] }}</span>
          <span v-else-if="leakingColumns.includes(name)" class="small warn">possible leakage</span>
          <template v-else>
            <span class="meter" aria-hidden="true"><i :style="{ width: `${100 * relevance}%` }" /></span>
            <span class="share flex-none small muted figures">{{ formatPercent(relevance, 0) }}</span>
          </template>
        </button>
        <button
          v-if="matching.length > visibleCount"
          class="entry row muted"
          @click="visibleCount += PAGE_SIZE"
        >
          {{ formatCount(matching.length - visibleCount) }} more…
        </button>
        <p v-if="search && matching.length === 0" class="small muted">No column has that name.</p>
      </div>
    </RequestFrame>
    <div v-if="candidates.length > 1" class="row">
      <button class="button grow" :disabled="ranking.busy" @click="fitOnBest">
        Fit on the best {{ count }}
      </button>
      <NumberBox v-model="count" label="How many features" :check="checkCount" />
    </div>
  </section>
</template>

<style scoped>
.ranking {
  flex: 0 1 auto;
  min-height: 290px;
}
.ranking > :not(.frame) {
  flex: none;
}
.ranking > .frame,
.ranking :deep(.result) {
  flex: 0 1 auto;
}
.list {
  margin: 0 -6px;
}
.meter {
  width: 48px;
}
.share {
  width: 34px;
  text-align: right;
}
</style>
