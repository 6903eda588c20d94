<script setup lang="ts">
// Edits one feature's value in the user's units: a level, or a number or date with a slider over its training span.
import { computed } from 'vue'
import type { FeatureValue } from '#core/features/preparation'
import type { HeldFeature } from '#core/view/picture'
import DateBox from '../ui/DateBox.vue'
import NameText from '../ui/NameText.vue'
import NumberBox from '../ui/NumberBox.vue'
import SelectBox from '../ui/SelectBox.vue'

const props = defineProps<{ feature: HeldFeature; changed: boolean }>()
const value = defineModel<FeatureValue>({ required: true })

const SLIDER_STEPS = 100

const levels = computed(() =>
  [...new Set([...(props.feature.levels ?? []), value.value])].map((level) => ({
    value: level,
    label: String(level ?? '(gap)')
  }))
)
const amount = computed({
  get: () => (typeof value.value === 'number' ? value.value : null),
  set: (typed) => (value.value = typed)
})

/** A power of ten, so that the slider stops at round values. */
const track = computed(() => {
  const [least, most] = props.feature.range ?? [0, 0]
  const step = Math.max(
    props.feature.dates ? 1 : 0,
    10 ** Math.floor(Math.log10((most - least) / SLIDER_STEPS || 1))
  )
  const rounded = (end: number): number => Number((end * step).toPrecision(12))
  return { step, min: rounded(Math.floor(least / step)), max: rounded(Math.ceil(most / step)) }
})
</script>

<template>
  <div class="stack flex-none gap-0 small">
    <div class="row line gap-6">
      <NameText class="grow" :class="{ changed }" :name="feature.name" />
      <SelectBox v-if="feature.levels" v-model="value" class="wide" :label="feature.name" :choices="levels" />
      <DateBox v-else-if="feature.dates" v-model="amount" class="wide" :aria-label="feature.name" />
      <NumberBox v-else-if="!feature.text" v-model="amount" :label="feature.name" placeholder="gap" />
    </div>
    <textarea
      v-if="feature.text"
      class="input text"
      rows="4"
      maxlength="100000"
      placeholder="No text"
      :aria-label="feature.name"
      :value="value"
      @input="value = ($event.target as HTMLTextAreaElement).value || null"
    />
    <input
      v-if="track.min < track.max"
      v-bind="track"
      class="slider"
      type="range"
      :aria-label="`Move ${feature.name}`"
      :class="{ unset: amount === null }"
      :value="amount ?? (track.min + track.max) / 2"
      @input="amount = ($event.target as HTMLInputElement).valueAsNumber"
    />
  </div>
</template>

<style scoped>
.line > :deep(.input) {
  height: 24px;
  padding: 0 5px;
}
.wide {
  flex: none;
  width: 112px;
}
.text {
  height: auto;
  padding: 4px 6px;
  resize: vertical;
}
.changed {
  color: var(--accent);
  font-weight: 600;
}
.slider {
  height: 14px;
  margin: 2px 0 0;
}
.unset {
  opacity: 0.4;
}
</style>
