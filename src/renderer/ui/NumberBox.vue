<script setup lang="ts">
// Commits on Enter or on leaving. What `check` refuses stays on show with its reason, and is not committed.
import { ref, useId, watch } from 'vue'
import { parseNumber } from '#core/table/parse-number'
import { onAppEvent } from '../bridge/client'

defineOptions({ inheritAttrs: false })
const props = defineProps<{
  label?: string
  /** Gives the sentence that refuses a value, or null to accept it. */
  check?: (value: number) => string | null
  /** What an empty box means. Without it, a number is required. */
  placeholder?: string
}>()
const model = defineModel<number | null>({ required: true })

const text = ref('')
const refusal = ref<string | null>(null)
const refusalId = useId()
const written = (): string => (model.value === null ? '' : String(Number(model.value.toPrecision(10))))

function reset(): void {
  text.value = written()
  refusal.value = null
}
watch(model, reset, { immediate: true })

function commit(): void {
  const typed = text.value.trim()
  refusal.value = null
  if (typed === written()) return
  if (typed === '' && props.placeholder !== undefined) {
    model.value = null
    return
  }
  // Where it could be either, as in 250,000, a comma means what it does in Margin's own numbers.
  const value = parseNumber(typed)
  refusal.value = Number.isFinite(value)
    ? (props.check?.(value) ?? null)
    : `${props.label ?? 'This'} must be a number, such as 0.5 or 1000.`
  if (refusal.value) return
  if (value === model.value) reset()
  else model.value = value
}

// The menu's shortcuts take no focus from the box, and must act on what it shows.
onAppEvent(({ type }) => (type === 'command' || type === 'show-tab') && commit())
</script>

<template>
  <input
    v-model="text"
    v-bind="$attrs"
    class="input figures number-box flex-none"
    inputmode="decimal"
    :aria-label="label"
    :placeholder="placeholder"
    :aria-invalid="refusal !== null"
    :aria-describedby="refusal ? refusalId : undefined"
    :style="{ anchorName: `--${refusalId}` }"
    @input="refusal = null"
    @blur="commit"
    @keydown.enter="commit"
    @keydown.esc="reset"
  />
  <span
    v-if="refusal"
    :id="refusalId"
    class="refusal floating small bad"
    :style="{ positionAnchor: `--${refusalId}` }"
    role="alert"
    >{{ refusal }}</span
  >
</template>

<style scoped>
.number-box {
  width: 72px;
  text-align: right;
}
/* Out of the flow: it comes and goes as the box is left, and must not move the button that is being pressed. */
.refusal {
  position: fixed;
  z-index: 1;
  position-area: bottom span-left;
  position-try-fallbacks: flip-inline;
  max-width: 240px;
  margin-top: 3px;
  padding: 4px 8px;
  border-color: var(--bad);
  pointer-events: none;
}
</style>
