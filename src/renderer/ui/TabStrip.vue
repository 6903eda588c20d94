<script setup lang="ts" generic="Value extends string">
// Tabs with one panel. The default slot shows the chosen tab; `actions` sits beside the strip.
import { TabsList, TabsRoot, TabsTrigger } from 'reka-ui'
import { useId } from 'vue'
import type { Choice } from './choice'

defineProps<{
  label: string
  choices: readonly Choice<Value>[]
  underlined?: boolean
  /** Makes underlined tabs smaller, for a second row of tabs within a tab. */
  compact?: boolean
}>()
const model = defineModel<Value>({ required: true })
const id = useId()
</script>

<template>
  <TabsRoot v-model="model" class="tabs stack" :class="{ 'underlined gap-0': underlined, compact }">
    <div class="bar row" :class="{ wrap: !underlined }">
      <TabsList :class="underlined ? 'strip' : 'pills'" :aria-label="label">
        <TabsTrigger
          v-for="choice in choices"
          :key="choice.value"
          as-child
          :value="choice.value"
          :disabled="choice.disabled"
        >
          <button :id="`${id}-${choice.value}`" :aria-controls="id">{{ choice.label }}</button>
        </TabsTrigger>
      </TabsList>
      <slot name="actions" />
    </div>
    <div :id="id" class="stack grow gap-0" role="tabpanel" :aria-labelledby="`${id}-${model}`"><slot /></div>
  </TabsRoot>
</template>

<style scoped>
.tabs {
  min-height: 0;
}
.underlined > .bar {
  flex: none;
  height: 47px;
  padding: 0 16px 0 4px;
  border-bottom: 1px solid var(--line);
  background: var(--surface);
  --tab-padding: 12px;
}
.compact > .bar {
  gap: 0;
  height: 36px;
  padding: 0 10px 0 calc(14px - var(--tab-padding));
  font-size: 12.5px;
  --tab-padding: clamp(5px, 2vw - 17px, 11px);
}
.strip {
  display: flex;
  align-self: stretch;
}
.strip > button {
  position: relative;
  padding: 0 var(--tab-padding);
  white-space: nowrap;
  color: var(--muted);
  outline-offset: -6px;
}
.strip > button:hover,
.strip > button[aria-selected='true'] {
  color: var(--text);
}
.strip > button[aria-selected='true'] {
  text-shadow: 0 0 0.6px currentColor;
}
.strip > button[aria-selected='true']::after {
  content: '';
  position: absolute;
  inset: auto var(--tab-padding) -1px;
  height: 2px;
  background: var(--accent);
}
</style>
