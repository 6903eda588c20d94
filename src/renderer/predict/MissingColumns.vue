<script setup lang="ts">
import { computed } from 'vue'
import type { PredictionPreview } from '#contract/predict'
import { quotedList } from '#core/phrases'
import type { ColumnMapping } from '#core/predict/match-columns'
import NoticeBox from '../ui/NoticeBox.vue'
import PairingList from './PairingList.vue'

const props = defineProps<{ name: string; preview: PredictionPreview }>()
defineEmits<{ pair: [pairs: ColumnMapping] }>()

const missing = computed(() => props.preview.pairings.filter((pairing) => pairing.missing))
const message = computed(
  () =>
    `The model needs ${quotedList(missing.value.map(({ name }) => name))}, which “${props.name}” lacks. Choose the ${missing.value.length > 1 ? 'columns' : 'column'} to read instead.`
)
const remedies = computed(() => {
  const likely = missing.value.flatMap(({ name, likely }) =>
    likely === null ? [] : [{ name, column: likely }]
  )
  return likely.length > 0
    ? [
        {
          label: `Use ${quotedList(
            likely.map(({ column }) => column),
            2
          )}`,
          change: likely
        }
      ]
    : []
})
</script>

<template>
  <section class="card stack scrolls" aria-label="Missing columns">
    <NoticeBox tone="error" :message="message" :remedies="remedies" @remedy="$emit('pair', $event)" />
    <div class="stack pairings">
      <PairingList :pairings="missing" :columns="preview.inputColumns" @pair="$emit('pair', $event)" />
    </div>
  </section>
</template>

<style scoped>
.pairings {
  max-width: 480px;
}
</style>
