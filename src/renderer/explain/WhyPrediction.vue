<script setup lang="ts">
// Explains a model's prediction for any record, which the user can edit. It needs no dataset.
import { computed, shallowRef, watch } from 'vue'
import type { FeatureValue } from '#core/features/preparation'
import { findNamed } from '#core/named'
import { findsOutliers } from '#core/tasks/by-task'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { intervalName } from '#presentation/prediction-intervals'
import { describeReason } from '#presentation/reasons'
import { useQuery } from '../bridge/use-request'
import { stylesByName } from '../charts/class-style'
import ClassMark from '../charts/ClassMark.vue'
import { theme } from '../charts/theme'
import PairPicker from '../model-parts/PairPicker.vue'
import { pairAmong } from '../model-state/use-view-choices'
import type { Selection } from '../state/selection'
import FoldOut from '../ui/FoldOut.vue'
import RequestFrame from '../ui/RequestFrame.vue'
import FeatureInputs from './FeatureInputs.vue'
import ContributionTable from './ContributionTable.vue'
import ReasonTable from './ReasonTable.vue'
import { vectorTerms } from './terms'
import TermSum from './TermSum.vue'

/** So many fit beside the reasons, and need no scrollbar of their own. */
const LISTED_INPUTS = 8

const props = defineProps<{
  modelId: number
  /** A value for each of the model's features, in their order. */
  record: FeatureValue[]
  /** What to say of the record as it came: "Row 12 · held out · actually benign". */
  about?: string
  /** Lets the user pick the support vectors' rows. */
  selection?: Selection
}>()

const edits = shallowRef(new Map<string, FeatureValue>())
const chosenPair = shallowRef<[string, string] | null>(null)
const edited = shallowRef(props.record)
watch(() => JSON.stringify([props.record, props.about]), reset)

const request = useQuery('explain.record', () => ({
  modelId: props.modelId,
  record: edits.value.size > 0 ? edited.value : props.record,
  pair: chosenPair.value
}))
const why = computed(() => request.value)

/** The features that count most for the record as it came. They keep their places while it is edited. */
const leadingNames = shallowRef<string[]>([])
watch(why, (latest) => {
  if (latest && edits.value.size === 0)
    leadingNames.value = latest.shares.reasons.map(({ feature }) => feature.name)
})
const inputs = computed(() => {
  const all = why.value?.features ?? []
  const first =
    all.length > LISTED_INPUTS ? leadingNames.value.flatMap((name) => findNamed(all, name) ?? []) : []
  return [...new Set([...first, ...all])]
})

function reset(): void {
  edits.value = new Map()
}

function edit(name: string, value: FeatureValue): void {
  const changed = new Map(edits.value).set(name, value)
  edited.value = (why.value?.features ?? []).map((feature, at) =>
    changed.has(feature.name) ? (changed.get(feature.name) ?? null) : props.record[at]
  )
  edits.value = changed
}

const looks = computed(() => stylesByName(why.value?.classes ?? []))
/** Of negative and of positive terms. */
const coloursOf = (sides: (string | null)[] | null): string[] =>
  [0, 1].map((side) =>
    sides ? (looks.value.get(sides[side])?.colour ?? theme.value.muted) : theme.value.classes[side]
  )

const reading = computed(() => {
  if (!why.value) return ''
  const { shares, cut, classes, log } = why.value
  const start = `Each line is what its value ${log ? 'multiplies the prediction by' : 'adds'}, against a typical value.`
  if (!shares.sides) return start
  const [lower, higher] = shares.sides
  if (classes.length === 2)
    return `${start} A score over ${formatNumber(cut, 3)} means ${higher}, and one under it ${lower}.`
  return lower === null
    ? `${start} The score is the mean of ${higher}’s scores against each other class.`
    : `${start} A score over 0 favours ${higher}, and one under 0 favours ${lower}.`
})

const summary = computed(() => {
  if (!why.value) return ''
  const { leading, sides, score, typical } = why.value.shares
  const { prediction, classes } = why.value
  const favoured = classes.length > 2 && sides?.[0] ? sides[Number(score > 0)] : prediction
  const way = sides ? `Towards ${favoured}` : score >= typical ? 'Raised by' : 'Lowered by'
  return leading.length > 0
    ? `${way}: ${leading.map(describeReason).join('; ')}.`
    : 'No one column makes it so: a typical row is predicted alike.'
})
</script>

<template>
  <RequestFrame :request="request">
    <div v-if="why" class="why">
      <div class="stack">
        <div class="row wrap">
          <div class="grow">
            <p class="small muted">{{ edits.size > 0 ? 'With your changes' : (about ?? 'This record') }}</p>
            <h2 class="row gap-6" role="status">
              <span class="truncate">{{
                findsOutliers(why) ? 'This row is' : `Predicted ${why.target}:`
              }}</span>
              <ClassMark :look="looks.get(why.prediction)" />
              <span class="truncate">{{
                typeof why.prediction === 'number' ? formatNumber(why.prediction, 5) : why.prediction
              }}</span>
              <span v-if="why.probability !== null" class="muted">{{ formatPercent(why.probability) }}</span>
            </h2>
            <p v-if="why.interval" class="small muted">
              {{ intervalName(why.interval.share) }}: {{ formatNumber(why.interval.low, 5) }} to
              {{ formatNumber(why.interval.high, 5) }}
            </p>
          </div>
          <PairPicker
            v-if="why.classes.length > 2"
            :model-value="pairAmong(why.classes, chosenPair)"
            :classes="why.classes"
            none="All classes"
            @update:model-value="chosenPair = $event"
          />
        </div>
        <p class="breaks">{{ summary }}</p>
        <ReasonTable :why="why" :colours="coloursOf(why.shares.sides)" />
        <p class="small muted">{{ reading }}</p>
      </div>
      <section class="stack values gap-8" aria-label="The record’s values">
        <div class="row">
          <h3>Try other values</h3>
          <button v-if="edits.size > 0" class="link small push" @click="reset">Reset</button>
        </div>
        <FeatureInputs :features="inputs" :edits="edits" :most="LISTED_INPUTS" @edit="edit" />
      </section>
      <div v-if="why.contributions.length > 0" class="stack vectors gap-6">
        <ContributionTable :why="why" :colours="coloursOf(why.sides)" :selection="selection" />
        <FoldOut title="How the pulls add up">
          <TermSum label="By support vector" :sum="vectorTerms(why)" :colours="coloursOf(why.sides)" />
        </FoldOut>
      </div>
    </div>
  </RequestFrame>
</template>

<style scoped>
.why {
  display: grid;
  grid-template-columns: minmax(0, 1fr) clamp(200px, 32%, 280px);
  gap: 14px 18px;
}
.values {
  padding-left: 16px;
  border-left: 1px solid var(--line);
}
.vectors {
  grid-column: 1 / -1;
}
</style>
