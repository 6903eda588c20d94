<script setup lang="ts">
// Commits on Enter or on leaving. What `check` refuses stays on show with its reason, and is not committed.
import { ref, useId, watch } from 'vue'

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
  const typed = text.value.trim().replace('−', '-')
  refusal.value = null
  if (typed === written()) return
  if (typed === '' && props.placeholder !== undefined) {
    model.value = null
    return
  }
  // "1,000" could be one or a thousand, so it is refused; any other comma is a decimal mark.
  const value = typed === '' || /^-?[1-9]\d{0,2},\d{3}$/.test(typed) ? NaN : Number(typed.replace(',', '.'))
  refusal.value = Number.isFinite(value)
    ? (props.check?.(value) ?? null)
    : `${props.label ?? 'This'} must be a number, such as 0.5 or 1000.`
  if (!refusal.value) model.value = value
}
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
    @blur="commit"
    @keydown.enter="commit"
    @keydown.esc="reset"
  />
  <span v-if="refusal" :id="refusalId" class="refusal small bad" role="alert">{{ refusal }}</span>
</template>

<style scoped>
.number-box {
  width: 72px;
  text-align: right;
}
.refusal {
  flex-basis: 100%;
}
</style>

<style>
/* A refusal takes a line of its own under whatever row holds the box. */
:has(> .number-box[aria-invalid='true']) {
  flex-wrap: wrap;
}
</style>
