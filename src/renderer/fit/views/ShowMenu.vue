<script setup lang="ts">
import { DropdownMenuCheckboxItem, DropdownMenuContent, DropdownMenuRoot, DropdownMenuTrigger } from 'reka-ui'
import { type Shown, shownLabels } from '../state/shown'

defineProps<{ hasHoldout: boolean }>()
const shown = defineModel<Shown>({ required: true })
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger class="button">Show…</DropdownMenuTrigger>
    <DropdownMenuContent class="menu" align="end" :side-offset="4" :collision-padding="8">
      <DropdownMenuCheckboxItem
        v-for="(label, option) in shownLabels"
        :key="option"
        class="menu-item"
        :model-value="shown[option]"
        :disabled="option === 'heldOut' && !hasHoldout"
        @update:model-value="shown = { ...shown, [option]: $event }"
        @select.prevent
      >
        <span class="tick" aria-hidden="true">{{ shown[option] ? '✓' : '' }}</span>
        {{ label }}
      </DropdownMenuCheckboxItem>
    </DropdownMenuContent>
  </DropdownMenuRoot>
</template>

<style scoped>
.tick {
  display: inline-block;
  width: 16px;
  color: var(--accent);
}
</style>
