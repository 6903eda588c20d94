<script setup lang="ts">
// Summarises the model's performance on the user's goal, and warns of anything that makes the result optimistic.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { flattersScore, isFair } from '#presentation/evaluation'
import { describeOutcome } from '#presentation/goal'
import { describeYardsticks, losesToYardstick } from '#presentation/yardsticks'
import DeferredFolds from '../../model-parts/DeferredFolds.vue'
import { awaitsFolds } from '../../state/folds'
import NoticeBox from '../../ui/NoticeBox.vue'
import { useFit } from '../../model-state/use-fit'
import { useScores } from '../performance/use-scores'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const { displayed, requests, leadingTestSet, yardsticks } = useScores()

const scores = computed(() => displayed[leadingTestSet.value]?.scores)
const isStandIn = computed(() => !!displayed[leadingTestSet.value]?.isStandIn)
const summary = computed(() => scores.value && describeOutcome(scores.value, props.model.fittedTarget.name))
const yardstickResults = computed(() => yardsticks.value)

/** Says why there is no result to show. */
const placeholder = computed(() => {
  const { holdout, folds } = props.model.settings
  const { failure, cancelled } = requests[leadingTestSet.value]
  if (awaitsFolds({ failure })) return 'This model has no score until it is cross-validated'
  if (holdout === 0 && folds === 0) return 'No rows were set aside to test this model'
  return failure || cancelled ? 'This model has no score' : 'Scoring…'
})
</script>

<template>
  <section
    class="stack gap-6 flex-none"
    :class="{ stale: fit.stale || isStandIn }"
    :inert="isStandIn"
    aria-label="How good it is"
  >
    <div class="answer breaks">
      <h2 :class="{ muted: !summary }">{{ summary?.outcome ?? placeholder }}</h2>
      <p v-if="scores" class="small" :class="scores.beatsBaseline && isFair(scores) ? 'muted' : 'warn'">
        {{ summary?.standing }}.
        <span v-if="yardstickResults" :class="{ warn: losesToYardstick(yardstickResults) }"
          >{{ describeYardsticks(yardstickResults) }}.</span
        >
      </p>
    </div>
    <DeferredFolds
      v-if="awaitsFolds(requests.crossValidation)"
      class="small"
      :models="[model]"
      :message="requests.crossValidation.failure?.message"
    />
    <NoticeBox
      v-for="note in scores?.notes.filter(flattersScore)"
      :key="note.code"
      class="small"
      :message="note.message"
      :remedies="note.remedies"
      @remedy="fit.apply"
    />
  </section>
</template>

<style scoped>
/* Reserves two lines, so that the picture does not move when the score arrives. */
.answer {
  min-height: 38px;
  padding: 0 2px;
}
h2 {
  font-size: 15px;
}
</style>
