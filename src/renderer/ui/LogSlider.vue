<script setup lang="ts">
// A slider for a positive number, on a logarithmic track. The box beside it takes exact values, also beyond the
// track's ends.
import { computed } from 'vue'
import NumberBox from './NumberBox.vue'

const props = defineProps<{
  symbol: string
  meaning: string
  /** The track's ends, as powers of ten. */
  powers: [number, number]
  /** What each end does to the model. */
  ends: [string, string]
  check: (value: number) => string | null
  /** The value used when the model value is null. If set, an empty box means "automatic". */
  automatic?: number
  disabled?: boolean
}>()
const model = defineModel<number | null>({ required: true })

const effectiveValue = computed(() => model.value ?? props.automatic ?? 1)
/** The slider's position. Moving it gives a value of two significant digits. */
const power = computed({
  get: () => Math.log10(effectiveValue.value),
  set: (exponent) => (model.value = Number((10 ** exponent).toPrecision(2)))
})
</script>

<template>
  <div class="slider stack">
    <div class="row">
      <strong class="symbol" :title="meaning">{{ symbol }}</strong>
      <input
        v-model.number="power"
        class="grow"
        type="range"
        :min="powers[0]"
        :max="powers[1]"
        step="0.05"
        :disabled="disabled"
        :title="`${symbol}: ${meaning}`"
        :aria-label="`${symbol} · ${meaning}`"
        :aria-valuetext="String(effectiveValue)"
      />
      <NumberBox
        v-model="model"
        :label="symbol"
        :check="check"
        :disabled="disabled"
        :placeholder="automatic === undefined ? undefined : 'auto'"
      />
    </div>
    <div class="row small muted ends">
      <span>{{ ends[0] }}</span>
      <span class="push">{{ ends[1] }}</span>
      <span class="aside"><slot /></span>
    </div>
  </div>
</template>

<style scoped>
.slider {
  gap: 0;
}
input[type='range'] {
  margin: 0;
}
.symbol {
  width: 10px;
}
.ends {
  gap: 6px;
  white-space: nowrap;
}
.aside {
  display: flex;
  justify-content: flex-end;
  gap: 8px;
  flex: 0 0 72px;
}
</style>
