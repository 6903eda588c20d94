<script setup lang="ts">
import {
  DropdownMenuCheckboxItem,
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuRoot,
  DropdownMenuTrigger
} from 'reka-ui'

export interface MenuItem {
  label: string
  run: () => unknown
  disabled?: boolean
  /** If set, the item is a checkbox, and choosing it leaves the menu open. */
  checked?: boolean
}

defineOptions({ inheritAttrs: false })
defineProps<{ items: MenuItem[] }>()
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger class="button" v-bind="$attrs"><slot /></DropdownMenuTrigger>
    <DropdownMenuContent class="menu floating" align="end" :side-offset="4" :collision-padding="8">
      <template v-for="{ label, run, disabled, checked } in items" :key="label">
        <DropdownMenuItem v-if="checked === undefined" class="menu-item" :disabled="disabled" @select="run()">
          {{ label }}
        </DropdownMenuItem>
        <DropdownMenuCheckboxItem
          v-else
          class="menu-item"
          :model-value="checked"
          :disabled="disabled"
          @select.prevent="run()"
        >
          <span class="tick" aria-hidden="true">{{ checked ? '✓' : '' }}</span>
          {{ label }}
        </DropdownMenuCheckboxItem>
      </template>
    </DropdownMenuContent>
  </DropdownMenuRoot>
</template>

<style>
.menu-item .tick {
  display: inline-block;
  width: 16px;
  color: var(--accent);
}
</style>
