<script setup lang="ts">
// A number input that commits on Enter or blur. A value that fails `check` is not committed, and stays in the box
// with an error message.
import { ref, useId, watch } from 'vue'
import { describeAmbiguousNumber, mayGroupThousands, parseNumber } from '#core/table/parse-number'
import { onAppEvent } from '../bridge/client'

defineOptions({ inheritAttrs: false })
const props = defineProps<{
  label?: string
  /** Returns an error message for an invalid value, or null for a valid one. */
  check?: (value: number) => string | null
  /** What an empty box means. Without it, a number is required. */
  placeholder?: string
  /** True if the data has decimal commas. 1.250 and 1,250 are then refused, since each may mean 1250 or 1.25. */
  decimalCommas?: boolean
}>()
const model = defineModel<number | null>({ required: true })

const text = ref('')
const refusal = ref<string | null>(null)
const refusalId = useId()

/** The committed value as text. Rounding to ten digits hides floating-point noise. */
function committedText(): string {
  return model.value === null ? '' : String(Number(model.value.toPrecision(10)))
}

function reset(): void {
  text.value = committedText()
  refusal.value = null
}
watch(model, reset, { immediate: true })

function commit(): void {
  const typed = text.value.trim()
  refusal.value = null
  if (typed === committedText()) return
  if (typed === '' && props.placeholder !== undefined) {
    model.value = null
    return
  }
  if (mayGroupThousands(typed, props.decimalCommas)) {
    refusal.value = describeAmbiguousNumber(typed)
    return
  }
  // Otherwise the comma in 250,000 separates thousands, as it does when Margin displays a number.
  const value = parseNumber(typed)
  refusal.value = Number.isFinite(value)
    ? (props.check?.(value) ?? null)
    : `${props.label ?? 'This'} must be a number, such as 0.5 or 1000.`
  if (refusal.value) return
  if (value === model.value) reset()
  else model.value = value
}

// Menu shortcuts do not blur the box, so commit the typed value before they act.
onAppEvent(({ type }) => {
  if (type === 'command' || type === 'show-tab') commit()
})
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
  min-width: 72px;
  field-sizing: content;
  text-align: right;
}
/*
 * The error message is positioned out of flow. It appears on blur, and must not move the button that the user is
 * clicking.
 */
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
