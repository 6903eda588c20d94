<script setup lang="ts">
// Explains a model's prediction for any record, which the user can edit. It needs no dataset.
import { computed, shallowRef, watch } from 'vue'
import type { FeatureValue } from '#core/features/preparation'
import { findsOutliers } from '#core/tasks/by-task'
import { formatNumber, formatPercent } from '#presentation/numbers'
import { useQuery } from '../bridge/use-request'
import { stylesByName } from '../charts/class-style'
import ClassMark from '../charts/ClassMark.vue'
import { theme } from '../charts/theme'
import PairPicker from '../fit/controls/PairPicker.vue'
import { pairAmong } from '../fit/state/use-view-choices'
import type { Selection } from '../state/selection'
import RequestFrame from '../ui/RequestFrame.vue'
import FeatureInputs from './FeatureInputs.vue'
import ContributionTable from './ContributionTable.vue'
import { featureTerms, vectorTerms } from './terms'
import TermSum from './TermSum.vue'
import WordEffects from './WordEffects.vue'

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
const colours = computed(() =>
  [0, 1].map((side) => looks.value.get(why.value?.sides?.[side])?.colour ?? theme.value.classes[side])
)

const reading = computed(() => {
  if (!why.value?.sides) return ''
  const { sides, cut, classes } = why.value
  return classes.length > 2
    ? `Every pair of classes has its say. In this one, a score over 0 favours ${sides[1]} and one under 0 favours ${sides[0]}.`
    : `A score over ${formatNumber(cut, 3)} means ${sides[1]}, and one under it ${sides[0]}.`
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
          </div>
          <PairPicker
            v-if="why.classes.length > 2"
            :model-value="pairAmong(why.classes, chosenPair)"
            :classes="why.classes"
            none="Closest pair"
            @update:model-value="chosenPair = $event"
          />
        </div>
        <TermSum label="By column" :sum="featureTerms(why)" :colours="colours" />
        <template v-for="{ feature, words } in why.shares.reasons" :key="feature.name">
          <WordEffects v-if="words?.length" :words="words" :colours="colours" />
        </template>
        <TermSum label="By support vector" :sum="vectorTerms(why)" :colours="colours" />
        <p v-if="reading" class="small muted">{{ reading }}</p>
      </div>
      <section class="values" aria-label="The record’s values">
        <div class="stack inputs gap-8">
          <div class="row">
            <h3>Try other values</h3>
            <button v-if="edits.size > 0" class="link small push" @click="reset">Reset</button>
          </div>
          <FeatureInputs :features="why.features" :edits="edits" @edit="edit" />
        </div>
      </section>
      <ContributionTable class="contributions" :why="why" :colours="colours" :selection="selection" />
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
  position: relative;
  min-height: 220px;
  border-left: 1px solid var(--line);
}
.inputs {
  position: absolute;
  inset: 0 0 0 16px;
}
.contributions {
  grid-column: 1 / -1;
}
</style>
