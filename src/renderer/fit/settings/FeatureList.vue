<script setup lang="ts">
// The list of columns to tick as features, with each one's relevance to the target.
import { computed, onActivated, ref, shallowRef, watch } from 'vue'
import type { FitColumn } from '#contract/fit'
import { counted, formatCount } from '#core/phrases'
import { settingsAffecting, type FitSettings, pickSettings } from '#core/settings/settings'
import { textFeatures } from '#core/settings/text-defaults'
import { splitColumn } from '#core/splits/split'
import { columnsTiedToTarget } from '#core/table/lineage'
import { needsTarget } from '#core/tasks/by-task'
import { describeSelection, exclusionWords } from '#presentation/settings'
import { describeTransforms } from '#presentation/transforms'
import { useQuery } from '../../bridge/use-request'
import { useDataset } from '../../state/dataset'
import { choicesOf } from '../../ui/choice'
import SearchBox from '../../ui/SearchBox.vue'
import SelectBox from '../../ui/SelectBox.vue'
import BestFeaturesDialog from '../select/BestFeaturesDialog.vue'
import { useFit } from '../../model-state/use-fit'
import PrepareMenu from '../../steps/PrepareMenu.vue'
import FeatureRows, { type FeatureRow } from './FeatureRows.vue'

/**
 * The minimum relevance of a full bar. Without it, the best column would get a full bar even if all columns were
 * useless.
 */
const MIN_FULL_BAR = 0.15

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()
const dataset = useDataset()

const orderChoices = choicesOf({ relevance: 'Relevance', file: 'File order' })
const order = ref<'relevance' | 'file'>('relevance')
const search = ref('')
const isBestDialogOpen = ref(false)

const hasTarget = computed(() => needsTarget(props.settings))
const ranking = useQuery('features.relevance', () => {
  if (fit.startRequest.busy || !hasTarget.value) return undefined
  return {
    versionId: dataset.value.versionId,
    ...pickSettings(props.settings, settingsAffecting('target', 'holdout'))
  }
})
const relevanceByName = computed(() => {
  const columns = hasTarget.value && !ranking.failure ? (ranking.value?.columns ?? []) : []
  return new Map(columns.map(({ name, relevance }, rank) => [name, { relevance, rank }]))
})
/** Says which rows the bars of relevance were measured on. */
const relevanceNote = computed(() => {
  if (!ranking.value) return undefined
  const { rows, sampled } = ranking.value
  return `The bars show relevance on ${counted(rows, sampled ? 'sampled row' : 'training row')}`
})

const target = computed(() => props.settings.target)
const candidates = computed(() => fit.columns.filter(({ name }) => name !== target.value))
const ticked = computed(() => new Set(props.settings.features))

/**
 * A snapshot of the ticked features, used for sorting. It is updated only when the list is shown or reordered, so
 * that a row does not move when it is clicked.
 */
const tickedWhenSorted = shallowRef(ticked.value)
function sortByCurrentTicks(): void {
  tickedWhenSorted.value = ticked.value
}
watch([order, relevanceByName], sortByCurrentTicks)
onActivated(sortByCurrentTicks)

/** Sort key: ticked columns first, then other usable columns, then columns that are excluded by default. */
function sortGroup({ name, exclusion }: FitColumn): number {
  if (tickedWhenSorted.value.has(name)) return 0
  return exclusion ? 2 : 1
}

const ordered = computed(() => {
  if (order.value === 'file') return candidates.value
  const rank = ({ name }: FitColumn): number => relevanceByName.value.get(name)?.rank ?? 0
  return candidates.value.toSorted((a, b) => sortGroup(a) - sortGroup(b) || rank(a) - rank(b))
})
const matches = computed(() => {
  const words = search.value.toLowerCase().split(/\s+/)
  return ordered.value.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)))
})
const searchQualifier = computed(() =>
  matches.value.length < candidates.value.length ? ' that matches the search' : ''
)

/** The relevance that fills a bar: the highest relevance of any usable column. */
const fullBar = computed(() => {
  let highest = MIN_FULL_BAR
  for (const { name, exclusion } of candidates.value) {
    if (!exclusion) highest = Math.max(highest, relevanceByName.value.get(name)?.relevance ?? 0)
  }
  return highest
})

/**
 * The features that automatic feature selection kept in the current model. Null if selection is off or the model is
 * outdated.
 */
const keptBySelection = computed(() => {
  if (!props.settings.select || !fit.model || fit.outdated) return null
  return new Set(fit.model.features.map(({ name }) => name))
})
const tiedToTarget = computed(() => new Set(columnsTiedToTarget(fit.columns, target.value)))
const textFeatureNames = computed(() => new Set(textFeatures(props.settings)))
const transformsByName = computed(() => describeTransforms(props.settings.transforms))

/** Returns why a column should not be a feature, or null if there is no such reason. */
function reasonToExclude({ name, exclusion }: FitColumn): string | null {
  const { split, weightBy } = props.settings
  if (name === weightBy) return 'weights the rows'
  if (splitColumn(split) === name) return 'splits the rows'
  if (tiedToTarget.value.has(name)) return exclusionWords.tied
  return exclusion && exclusionWords[exclusion]
}

function rowAt(index: number): FeatureRow {
  const column = matches.value[index]
  const { name } = column
  const isTicked = ticked.value.has(name)
  const transform = isTicked ? transformsByName.value.get(name) || null : null

  let note: string | null = null
  if (isTicked && keptBySelection.value?.has(name) === false) note = 'not kept'
  else if (!transform) note = reasonToExclude(column)

  const isText = column.exclusion === 'text' || textFeatureNames.value.has(name)
  const relevance = isText ? null : (relevanceByName.value.get(name)?.relevance ?? null)
  return { name, ticked: isTicked, note, transform, relevance }
}

function setTicks(columns: FitColumn[], isTicked: boolean): void {
  const names = new Set(columns.map(({ name }) => name))
  const others = props.settings.features.filter((name) => !names.has(name))
  fit.change({ features: isTicked ? [...others, ...names] : others })
}

function setTicksBetween(first: number, last: number, isTicked: boolean): void {
  setTicks(matches.value.slice(first, last + 1), isTicked)
}

function tickAllUsable(): void {
  const usable = matches.value.filter((column) => !reasonToExclude(column))
  setTicks(usable, true)
}
</script>

<template>
  <div class="stack gap-4" role="group" aria-label="Features">
    <div class="row small heading">
      <h2 class="small">Features</h2>
      <span class="muted push figures truncate"
        >{{ formatCount(ticked.size) }} of {{ formatCount(candidates.length) }}</span
      >
      <button class="link" :title="`Tick every usable column${searchQualifier}`" @click="tickAllUsable">
        All
      </button>
      <button class="link" :title="`Untick every column${searchQualifier}`" @click="setTicks(matches, false)">
        None
      </button>
      <button
        v-if="hasTarget"
        class="link"
        title="Keep only the best of the ticked features"
        aria-haspopup="dialog"
        @click="isBestDialogOpen = true"
      >
        Best…
      </button>
    </div>
    <div class="row small finding">
      <SearchBox v-model="search" class="grow" label="Search the features" placeholder="Search" />
      <SelectBox
        v-if="hasTarget"
        v-model="order"
        label="Order of the features"
        :title="relevanceNote"
        :choices="orderChoices"
      />
      <PrepareMenu class="small" />
    </div>
    <FeatureRows
      v-if="matches.length > 0"
      :key="order + search"
      :count="matches.length"
      :row-at="rowAt"
      :full-bar="fullBar"
      @tick="setTicksBetween"
    />
    <p v-else class="small muted none breaks" role="status">No column’s name contains “{{ search }}”.</p>
    <p v-if="settings.select" class="row small selecting">
      <span class="grow">Keeps {{ describeSelection(settings.select) }}.</span>
      <button class="link" @click="fit.change({ select: null })">Keep all</button>
    </p>
    <p v-else-if="hasTarget && ranking.failure" class="small muted">
      No relevance: {{ ranking.failure.message }}
    </p>
    <BestFeaturesDialog v-if="isBestDialogOpen" :settings="settings" @close="isBestDialogOpen = false" />
  </div>
</template>

<style scoped>
.heading {
  gap: 7px;
}
.finding {
  gap: 4px;
}
.finding .input {
  height: 24px;
}
.finding select {
  flex: none;
  padding: 0 0 0 2px;
}
.none {
  padding: 3px 0;
}
.selecting {
  padding: 3px 8px;
  border-radius: 4px;
  background: var(--accent-soft);
}
</style>
