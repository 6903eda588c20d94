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
  /** Makes it a switch, which leaves the menu open. */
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
.menu {
  z-index: 20;
  min-width: 160px;
  padding: 4px;
  border-radius: 8px;
  font-size: 13px;
  font-weight: 400;
  text-align: left;
}
.menu-item {
  padding: 5px 10px;
  border-radius: 4px;
  outline: none;
  white-space: nowrap;
  cursor: pointer;
}
.menu-item[data-highlighted] {
  background: var(--accent-soft);
}
.menu-item[data-disabled] {
  opacity: 0.5;
  cursor: default;
}
.menu-item .tick {
  display: inline-block;
  width: 16px;
  color: var(--accent);
}
</style>
