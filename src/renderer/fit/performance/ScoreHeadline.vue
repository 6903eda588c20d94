<script setup lang="ts">
// How good the model is by the user's goal, and whatever flatters that.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { flatters, isFair } from '#presentation/evaluation'
import { describeOutcome } from '#presentation/goal'
import { describeYardsticks, losesToYardstick } from '#presentation/yardsticks'
import { awaitsFolds } from '../../state/folds'
import NoticeBox from '../../ui/NoticeBox.vue'
import { useFit } from '../../model-state/use-fit'
import { useScores } from './use-scores'

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const { shown, requests, leading, yardsticks } = useScores()

const scores = computed(() => shown[leading.value]?.scores)
const isStandIn = computed(() => !!shown[leading.value]?.isStandIn)
const words = computed(() => scores.value && describeOutcome(scores.value, props.model.fittedTarget.name))
const rivals = computed(() => yardsticks.value)
const absence = computed(() => {
  const { holdout, folds } = props.model.settings
  const { failure, cancelled } = requests[leading.value]
  if (awaitsFolds({ failure })) return 'This model has no score until it is cross-validated'
  return holdout + folds === 0
    ? 'No rows were set aside to test this model'
    : failure || cancelled
      ? 'This model has no score'
      : 'Scoring…'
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
      <h2 :class="{ muted: !words }">{{ words?.outcome ?? absence }}</h2>
      <p v-if="scores" class="small" :class="scores.beatsBaseline && isFair(scores) ? 'muted' : 'warn'">
        {{ words?.standing }}.
        <span v-if="rivals" :class="{ warn: losesToYardstick(rivals) }"
          >{{ describeYardsticks(rivals) }}.</span
        >
      </p>
    </div>
    <NoticeBox
      v-for="note in scores?.notes.filter(flatters)"
      :key="note.code"
      class="small"
      :message="note.message"
      :remedies="note.remedies"
      @remedy="fit.apply"
    />
  </section>
</template>

<style scoped>
/* Two lines from the start, so that the picture does not move when the score arrives. */
.answer {
  min-height: 38px;
  padding: 0 2px;
}
h2 {
  font-size: 15px;
}
</style>
