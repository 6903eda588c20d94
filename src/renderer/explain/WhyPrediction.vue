<script setup lang="ts">
// Explains a model's prediction for any record, which the user can edit. It does not need a dataset.
import { computed, shallowRef, watch } from 'vue'
import type { Explanation } from '#core/explain/explain'
import type { FeatureValue } from '#core/features/preparation'
import { findNamed } from '#core/named'
import { needsTarget } from '#core/tasks/by-task'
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
import { type SignColours, supportVectorSum } from './terms'
import TermSum from './TermSum.vue'

/** The number of inputs that fit beside the table of reasons without scrolling. */
const MAX_LISTED_INPUTS = 8
const PREDICTION_DIGITS = 5

const props = defineProps<{
  modelId: number
  /** A value for each of the model's features, in their order. */
  record: FeatureValue[]
  /** Describes the record before any edit, such as "Row 12 · held out · actually benign". */
  caption?: string
  /** If set, the user can select the rows of the support vectors. */
  selection?: Selection
}>()

/** The values that the user has changed, by the feature's name. */
const edits = shallowRef(new Map<string, FeatureValue>())
const isEdited = computed(() => edits.value.size > 0)
const editedRecord = shallowRef(props.record)
const chosenPair = shallowRef<[string, string] | null>(null)
watch(() => JSON.stringify([props.record, props.caption]), reset)

const request = useQuery('explain.record', () => ({
  modelId: props.modelId,
  record: isEdited.value ? editedRecord.value : props.record,
  pair: chosenPair.value
}))
const explanation = computed(() => request.value)

/**
 * The names of the features that contribute most to the unedited record's score. Their order stays fixed during
 * editing.
 */
const leadingNames = shallowRef<string[]>([])
watch(explanation, (latest) => {
  if (latest && !isEdited.value) leadingNames.value = latest.shares.reasons.map(({ feature }) => feature.name)
})
/** If not all of the features fit, the leading ones come first. */
const editableFeatures = computed(() => {
  const features = explanation.value?.features ?? []
  if (features.length <= MAX_LISTED_INPUTS) return features
  const leading = leadingNames.value.flatMap((name) => findNamed(features, name) ?? [])
  return [...new Set([...leading, ...features])]
})

function reset(): void {
  edits.value = new Map()
}

function edit(name: string, value: FeatureValue): void {
  const newEdits = new Map(edits.value).set(name, value)
  editedRecord.value = (explanation.value?.features ?? []).map((feature, at) =>
    newEdits.has(feature.name) ? (newEdits.get(feature.name) ?? null) : props.record[at]
  )
  edits.value = newEdits
}

const stylesByClass = computed(() => stylesByName(explanation.value?.classes ?? []))

/** `sides` names the classes that a negative and a positive term favour. A regression has none. */
function signColours(sides: (string | null)[] | null): SignColours {
  if (!sides) return { negative: theme.value.classes[0], positive: theme.value.classes[1] }
  const [negative, positive] = sides.map((name) => stylesByClass.value.get(name)?.colour ?? theme.value.muted)
  return { negative, positive }
}

const recordCaption = computed(() =>
  isEdited.value ? 'With your changes' : (props.caption ?? 'This record')
)

const headline = computed(() => {
  if (!explanation.value) return null
  const { target, prediction } = explanation.value
  return {
    label: needsTarget(explanation.value) ? `Predicted ${target}:` : 'This row is',
    prediction: typeof prediction === 'number' ? formatNumber(prediction, PREDICTION_DIGITS) : prediction
  }
})

const intervalText = computed(() => {
  if (!explanation.value?.interval) return null
  const { share, low, high } = explanation.value.interval
  return `${intervalName(share)}: ${formatNumber(low, PREDICTION_DIGITS)} to ${formatNumber(high, PREDICTION_DIGITS)}`
})

/** Describes the direction in which the main reasons move the prediction. */
function describeDirection({ shares, prediction, classes }: Explanation): string {
  const { sides, score, typical } = shares
  if (!sides) return score >= typical ? 'Raised by' : 'Lowered by'
  const [negativeSide, positiveSide] = sides
  const isChosenPair = classes.length > 2 && negativeSide
  if (!isChosenPair) return `Towards ${prediction}`
  return `Towards ${score > 0 ? positiveSide : negativeSide}`
}

const summary = computed(() => {
  if (!explanation.value) return ''
  const { leading } = explanation.value.shares
  if (leading.length === 0)
    return 'No single column explains this. A typical row gets much the same prediction.'
  return `${describeDirection(explanation.value)}: ${leading.map(describeReason).join('; ')}.`
})

/** Says how to read the table of reasons. */
const tableGuide = computed(() => {
  if (!explanation.value) return ''
  const { shares, cut, classes, log } = explanation.value
  const effect = log ? 'multiplies the prediction by' : 'adds'
  const lineGuide = `Each line shows what that value ${effect}, compared with a typical value.`
  if (!shares.sides) return lineGuide
  const [lower, higher] = shares.sides
  if (classes.length === 2)
    return `${lineGuide} A score over ${formatNumber(cut, 3)} means ${higher}, and a lower one means ${lower}.`
  if (lower === null)
    return `${lineGuide} The score is the mean of ${higher}’s scores against each other class.`
  return `${lineGuide} A score over 0 favours ${higher}, and one under 0 favours ${lower}.`
})
</script>

<template>
  <RequestFrame :request="request">
    <div v-if="explanation && headline" class="why">
      <div class="stack">
        <div class="row wrap">
          <div class="answer">
            <p class="small muted">{{ recordCaption }}</p>
            <h2 class="row wrap gap-6 breaks" role="status">
              <span>{{ headline.label }}</span>
              <ClassMark :look="stylesByClass.get(explanation.prediction)" />
              <span>{{ headline.prediction }}</span>
              <span v-if="explanation.probability !== null" class="muted">{{
                formatPercent(explanation.probability)
              }}</span>
            </h2>
            <p v-if="intervalText" class="small muted">{{ intervalText }}</p>
          </div>
          <PairPicker
            v-if="explanation.classes.length > 2"
            :model-value="pairAmong(explanation.classes, chosenPair)"
            :classes="explanation.classes"
            none="All classes"
            @update:model-value="chosenPair = $event"
          />
        </div>
        <p class="breaks">{{ summary }}</p>
        <ReasonTable :explanation :colours="signColours(explanation.shares.sides)" />
        <p class="small muted">{{ tableGuide }}</p>
      </div>
      <section class="stack values gap-8" aria-label="The record’s values">
        <div class="row">
          <h3>Try other values</h3>
          <button v-if="isEdited" class="link small push" @click="reset">Reset</button>
        </div>
        <FeatureInputs
          :features="editableFeatures"
          :edits="edits"
          :max-listed="MAX_LISTED_INPUTS"
          @edit="edit"
        />
      </section>
      <div v-if="explanation.contributions.length > 0" class="stack vectors gap-6">
        <ContributionTable :explanation :colours="signColours(explanation.sides)" :selection="selection" />
        <FoldOut title="How the pulls add up">
          <TermSum
            label="By support vector"
            :sum="supportVectorSum(explanation)"
            :colours="signColours(explanation.sides)"
          />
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
.answer {
  flex: 1 1 240px;
}
.values {
  padding-left: 16px;
  border-left: 1px solid var(--line);
}
.vectors {
  grid-column: 1 / -1;
}
</style>
