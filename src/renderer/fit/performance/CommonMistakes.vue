<script setup lang="ts">
// The fullest cells off a large confusion matrix's diagonal.
import { computed } from 'vue'
import type { Evaluation } from '#core/evaluate/evaluation'
import { counted } from '#core/phrases'
import { describeRows } from '#presentation/evaluation'
import NameText from '../../ui/NameText.vue'

const props = defineProps<{ scores: Evaluation; most: number }>()
defineEmits<{ open: [actual: number, predicted: number] }>()

const mistakes = computed(() => {
  const { confusion, classes } = props.scores
  return confusion
    .flatMap((counts, actual) =>
      counts.flatMap((count, predicted) =>
        count > 0 && actual !== predicted ? [{ actual, predicted, count }] : []
      )
    )
    .sort((a, b) => b.count - a.count)
    .slice(0, props.most)
    .map((cell) => ({
      ...cell,
      words: `${classes[cell.actual].name} taken for ${classes[cell.predicted].name}`
    }))
})
</script>

<template>
  <div class="mistakes small" role="group" aria-label="Commonest mistakes">
    <p class="muted">
      {{ mistakes.length > 0 ? 'Most confused' : 'No mistakes' }} in {{ describeRows(scores) }}
    </p>
    <div v-for="{ actual, predicted, count, words } in mistakes" :key="`${actual},${predicted}`" class="row">
      <NameText :name="words" />
      <button
        class="link push figures"
        :aria-label="`${words}: ${counted(count, 'row')}`"
        @click="$emit('open', actual, predicted)"
      >
        {{ counted(count, 'row') }}
      </button>
    </div>
  </div>
</template>

<style scoped>
.mistakes {
  min-width: 0;
  flex: 0 1 clamp(220px, 28%, 320px);
}
.row {
  height: 24px;
  border-bottom: 1px solid var(--line);
}
</style>
