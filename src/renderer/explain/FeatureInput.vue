<script setup lang="ts">
// Edits one feature's value, in its original units. A number or a date also gets a slider over its range in the
// training data.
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

/** The current value is always included, because it may be missing or a level that did not occur in training. */
const levelChoices = computed(() => {
  const levels = new Set([...(props.feature.levels ?? []), value.value])
  return Array.from(levels, (level) => ({ value: level, label: String(level ?? '(missing)') }))
})
const amount = computed({
  get: () => (typeof value.value === 'number' ? value.value : null),
  set: (typed) => (value.value = typed)
})

/**
 * The slider's limits and step. The step is a power of ten, so that values are round. For dates it is at least one
 * day.
 */
const track = computed(() => {
  const [min, max] = props.feature.range ?? [0, 0]
  const exactStep = (max - min) / SLIDER_STEPS || 1
  const roundStep = 10 ** Math.floor(Math.log10(exactStep))
  const step = props.feature.dates ? Math.max(1, roundStep) : roundStep
  // Rounding to 12 digits removes the floating-point noise of the product.
  const stepMultiple = (count: number): number => Number((count * step).toPrecision(12))
  return { step, min: stepMultiple(Math.floor(min / step)), max: stepMultiple(Math.ceil(max / step)) }
})

function setText({ target }: Event): void {
  value.value = (target as HTMLTextAreaElement).value || null
}

function setFromSlider({ target }: Event): void {
  amount.value = (target as HTMLInputElement).valueAsNumber
}
</script>

<template>
  <div class="stack flex-none gap-0 small">
    <div class="row line gap-6">
      <NameText class="grow" :class="{ changed }" :name="feature.name" />
      <SelectBox
        v-if="feature.levels"
        v-model="value"
        class="wide"
        :label="feature.name"
        :choices="levelChoices"
      />
      <DateBox v-else-if="feature.dates" v-model="amount" class="wide" :aria-label="feature.name" />
      <NumberBox v-else-if="!feature.text" v-model="amount" :label="feature.name" placeholder="missing" />
    </div>
    <textarea
      v-if="feature.text"
      class="input text"
      rows="4"
      maxlength="100000"
      placeholder="No text"
      :aria-label="feature.name"
      :value="value"
      @input="setText"
    />
    <input
      v-if="track.min < track.max"
      v-bind="track"
      class="slider"
      type="range"
      :aria-label="`Move ${feature.name}`"
      :class="{ unset: amount === null }"
      :value="amount ?? (track.min + track.max) / 2"
      @input="setFromSlider"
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
