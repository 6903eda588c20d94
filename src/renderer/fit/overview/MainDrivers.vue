<script setup lang="ts">
// The few features that matter most to the model, by permutation importance.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import { clearlyImportant } from '#core/explain/clear-importance'
import { formatDifference } from '#presentation/evaluation'
import { useQuery } from '../../bridge/use-request'
import { useFit } from '../../model-state/use-fit'
import NameText from '../../ui/NameText.vue'
import { useScores } from '../performance/use-scores'

const MAX_DRIVERS = 5

const props = defineProps<{ model: ModelSummary }>()
const fit = useFit()
const { settledModel, validatedModel, requests } = useScores()

/**
 * The scores come first, so the measurement waits for the folds. If those are deferred, it goes ahead only for a model
 * that still has held-out rows. A refitted model would need another slow fit.
 */
const measuredModel = computed(() => {
  const { failure, answer } = requests.crossValidation
  const hasEnded = failure !== null || answer !== null
  return validatedModel.value ?? (hasEnded && props.model.holdoutRows > 0 ? settledModel.value : null)
})
const request = useQuery(
  'features.importance',
  () => (measuredModel.value ? { modelId: measuredModel.value.id, everyFeature: false } : undefined),
  { cancelWhenHidden: true }
)

const drivers = computed(() => {
  const importance = request.update ?? request.value
  if (!importance) return null
  const clearDrivers = clearlyImportant(importance).slice(0, MAX_DRIVERS)
  return clearDrivers.map(({ name, loss }) => ({
    name,
    share: loss / clearDrivers[0].loss,
    hint: `Shuffling “${name}” makes the score worse by ${formatDifference(importance.metric, loss)}`
  }))
})

const placeholder = computed(() => {
  if (request.value) return 'No feature stands out. The score stays about the same without any one of them.'
  if (request.failure) return request.failure.message
  const { failure, answer } = requests.crossValidation
  const isWaiting = measuredModel.value ? !request.cancelled : !failure && !answer
  return isWaiting ? 'Measuring…' : 'They have not been measured.'
})
</script>

<template>
  <section class="drivers stack gap-4" aria-label="Main drivers" :aria-busy="request.busy">
    <div class="row">
      <h3>Main drivers</h3>
      <button class="link small push" aria-label="More about the drivers" @click="fit.panel = 'importance'">
        More
      </button>
    </div>
    <ul v-if="drivers?.length" class="small">
      <li v-for="{ name, share, hint } in drivers" :key="name" class="row" :title="hint">
        <NameText class="grow" :name :title="undefined" />
        <span class="meter"><span :style="{ width: `${100 * share}%` }" /></span>
      </li>
    </ul>
    <p v-else class="small muted">{{ placeholder }}</p>
    <button v-if="request.slow" class="link small" @click="request.cancel()">Stop measuring</button>
  </section>
</template>

<style scoped>
/* The room for a full list is reserved, so that the links under it do not move when it arrives. */
.drivers {
  min-height: 124px;
}
.link {
  align-self: flex-start;
}
li {
  height: 20px;
}
.meter {
  width: 28%;
}
.meter > span {
  background: var(--accent);
}
</style>
