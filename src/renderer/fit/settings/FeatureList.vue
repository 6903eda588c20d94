<script setup lang="ts">
import { computed, onActivated, ref, shallowRef, watch } from 'vue'
import type { FitColumn } from '#contract/fit'
import { counted, formatCount } from '#core/phrases'
import { affecting, type FitSettings, pickSettings } from '#core/settings/settings'
import { textFeatures } from '#core/settings/text-defaults'
import { splitColumn } from '#core/splits/split'
import { tiedTo } from '#core/table/table'
import { describeSelection, exclusionWords } from '#presentation/settings'
import { describeTransforms, transformLines } from '#presentation/transforms'
import { useQuery } from '../../bridge/use-request'
import { useDataset } from '../../state/dataset'
import { choicesOf } from '../../ui/choice'
import SearchBox from '../../ui/SearchBox.vue'
import SelectBox from '../../ui/SelectBox.vue'
import BestFeaturesDialog from '../select/BestFeaturesDialog.vue'
import { useFit } from '../../model-state/use-fit'
import TransformsDialog from '../transforms/TransformsDialog.vue'
import FeatureRows, { type FeatureRow } from './FeatureRows.vue'
import { findsOutliers } from '#core/tasks/by-task'

const LEAST_FULL_BAR = 0.15

const props = defineProps<{ settings: FitSettings }>()
const fit = useFit()
const dataset = useDataset()

const orders = choicesOf({ relevance: 'Relevance', file: 'File order' })
const order = ref<'relevance' | 'file'>('relevance')
const wanted = ref('')
const choosingBest = ref(false)
const transforming = ref(false)

const hasTarget = computed(() => !findsOutliers(props.settings))
const ranking = useQuery('features.relevance', () =>
  fit.starting.busy || !hasTarget.value
    ? undefined
    : { versionId: dataset.value.versionId, ...pickSettings(props.settings, affecting('target', 'holdout')) }
)
const ranked = computed(
  () =>
    new Map(
      (ranking.failure || !hasTarget.value ? null : ranking.value)?.columns.map(
        ({ name, relevance }, rank) => [name, { relevance, rank }]
      )
    )
)

const target = computed(() => props.settings.target)
const candidates = computed(() => fit.columns.filter(({ name }) => name !== target.value))
const ticked = computed(() => new Set(props.settings.features))
/** As they were when the list was shown or ordered, so that a row never jumps from under the pointer. */
const tickedEarlier = shallowRef(ticked.value)
const noteTicks = (): void => {
  tickedEarlier.value = ticked.value
}
watch([order, ranked], noteTicks)
onActivated(noteTicks)

const ordered = computed(() => {
  if (order.value === 'file') return candidates.value
  const trails = ({ name, exclusion }: FitColumn): number =>
    tickedEarlier.value.has(name) ? 0 : exclusion ? 2 : 1
  const rank = ({ name }: FitColumn): number => ranked.value.get(name)?.rank ?? 0
  return candidates.value.toSorted((a, b) => trails(a) - trails(b) || rank(a) - rank(b))
})
const matches = computed(() => {
  const words = wanted.value.toLowerCase().split(/\s+/)
  return ordered.value.filter(({ name }) => words.every((word) => name.toLowerCase().includes(word)))
})

/** The best usable column fills its bar, unless it is so weak that it would pass off chance as a finding. */
const fullBar = computed(() =>
  candidates.value.reduce(
    (most, { name, exclusion }) => Math.max(most, exclusion ? 0 : (ranked.value.get(name)?.relevance ?? 0)),
    LEAST_FULL_BAR
  )
)

/** The features that the model on show kept, if it was fitted with the selection that is set. */
const kept = computed(() =>
  props.settings.select && fit.model && !fit.outdated
    ? new Set(fit.model.features.map(({ name }) => name))
    : null
)

const tied = computed(() => new Set(tiedTo(fit.columns, target.value)))

function reasonAgainst({ name, exclusion }: FitColumn): string | null {
  const { split, weightBy } = props.settings
  if (name === weightBy) return 'weights the rows'
  if (splitColumn(split) === name) return 'splits the rows'
  if (tied.value.has(name)) return exclusionWords.tied
  return exclusion && exclusionWords[exclusion]
}

const transforms = computed(() => describeTransforms(props.settings.transforms))
const transformed = computed(() =>
  transformLines(props.settings.transforms, [target.value, ...props.settings.features])
)

const texts = computed(() => new Set(textFeatures(props.settings)))

function rowAt(index: number): FeatureRow {
  const column = matches.value[index]
  const { name } = column
  const isTicked = ticked.value.has(name)
  const transform = (isTicked && transforms.value.get(name)) || null
  const note =
    isTicked && kept.value?.has(name) === false ? 'not kept' : transform ? null : reasonAgainst(column)
  return {
    name,
    note,
    transform,
    ticked: isTicked,
    relevance:
      column.exclusion === 'text' || texts.value.has(name)
        ? null
        : (ranked.value.get(name)?.relevance ?? null)
  }
}

function tick(columns: FitColumn[], on: boolean): void {
  const names = new Set(columns.map(({ name }) => name))
  const others = props.settings.features.filter((name) => !names.has(name))
  fit.change({ features: on ? [...others, ...names] : others })
}

const scope = computed(() =>
  matches.value.length < candidates.value.length ? ' that matches the search' : ''
)
</script>

<template>
  <div class="stack gap-4" role="group" aria-label="Features">
    <div class="row small heading">
      <h2 class="small">Features</h2>
      <span class="muted push figures truncate"
        >{{ formatCount(ticked.size) }} of {{ formatCount(candidates.length) }}</span
      >
      <button
        class="link"
        :title="`Tick every usable column${scope}`"
        @click="
          tick(
            matches.filter((column) => !reasonAgainst(column)),
            true
          )
        "
      >
        All
      </button>
      <button class="link" :title="`Untick every column${scope}`" @click="tick(matches, false)">None</button>
      <button
        v-if="hasTarget"
        class="link"
        title="Keep only the best of the ticked features"
        aria-haspopup="dialog"
        @click="choosingBest = true"
      >
        Best…
      </button>
    </div>
    <div class="row small finding">
      <SearchBox v-model="wanted" class="grow" label="Search the features" placeholder="Search" />
      <SelectBox v-if="hasTarget" v-model="order" label="Order of the features" :choices="orders" />
    </div>
    <FeatureRows
      v-if="matches.length > 0"
      :key="order + wanted"
      :count="matches.length"
      :row-at="rowAt"
      :full-bar="fullBar"
      @tick="(first, last, on) => tick(matches.slice(first, last + 1), on)"
    />
    <p v-else class="small muted none breaks" role="status">No column’s name contains “{{ wanted }}”.</p>
    <p v-if="settings.select" class="row small selecting">
      <span class="grow">Keeps {{ describeSelection(settings.select) }}.</span>
      <button class="link" @click="fit.change({ select: null })">Keep all</button>
    </p>
    <p v-else-if="hasTarget" class="small muted truncate" :title="ranking.failure?.message">
      <template v-if="ranking.failure">No relevance: {{ ranking.failure.message }}</template>
      <template v-else-if="ranking.value && !ranking.slow"
        >Bars: relevance on
        {{ counted(ranking.value.rows, ranking.value.sampled ? 'sampled row' : 'training row') }}</template
      >
      <template v-else>Measuring relevance…</template>
    </p>
    <p class="row small">
      <button class="link" aria-haspopup="dialog" @click="transforming = true">Transforms…</button>
      <span class="muted truncate" :title="transformed.join('\n')">{{
        transformed.join('; ') || 'logarithm, rank, weekday and more'
      }}</span>
    </p>
    <TransformsDialog v-if="transforming" :settings="settings" @close="transforming = false" />
    <BestFeaturesDialog v-if="choosingBest" :settings="settings" @close="choosingBest = false" />
  </div>
</template>

<style scoped>
.heading,
.finding {
  gap: 7px;
}
.finding .input {
  height: 24px;
}
.finding select {
  flex: none;
  padding: 0 2px 0 4px;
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
