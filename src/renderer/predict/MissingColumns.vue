<script setup lang="ts">
// Lists the model's columns that are missing from the input, and lets the user choose an input column for each.
import { computed } from 'vue'
import type { PredictionPreview } from '#contract/predict'
import { quotedList } from '#core/phrases'
import type { ColumnMapping } from '#core/predict/match-columns'
import NoticeBox from '../ui/NoticeBox.vue'
import PairingList from './PairingList.vue'

const props = defineProps<{ name: string; preview: PredictionPreview }>()
defineEmits<{ pair: [pairs: ColumnMapping] }>()

const MAX_NAMES_ON_BUTTON = 2

const missing = computed(() => props.preview.pairings.filter((pairing) => pairing.missing))
const message = computed(() => {
  const names = quotedList(missing.value.map(({ name }) => name))
  const columns = missing.value.length > 1 ? 'columns' : 'column'
  return `The model needs ${names}, which “${props.name}” lacks. Choose the ${columns} to read instead.`
})
/** One button accepts all of the likely pairings. */
const remedies = computed(() => {
  const pairs = missing.value.flatMap(({ name, likely }) =>
    likely === null ? [] : [{ name, column: likely }]
  )
  if (pairs.length === 0) return []
  const columns = pairs.map(({ column }) => column)
  return [{ label: `Use ${quotedList(columns, MAX_NAMES_ON_BUTTON)}`, change: pairs }]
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
