<script setup lang="ts">
import { DropdownMenuContent, DropdownMenuItem, DropdownMenuRoot, DropdownMenuTrigger } from 'reka-ui'

export interface MenuItem {
  label: string
  run: () => unknown
  disabled?: boolean
}

defineOptions({ inheritAttrs: false })
defineProps<{ items: MenuItem[] }>()
</script>

<template>
  <DropdownMenuRoot :modal="false">
    <DropdownMenuTrigger class="button" v-bind="$attrs"><slot /></DropdownMenuTrigger>
    <DropdownMenuContent class="menu" align="end" :side-offset="4" :collision-padding="8">
      <DropdownMenuItem
        v-for="item in items"
        :key="item.label"
        class="menu-item"
        :disabled="item.disabled"
        @select="item.run()"
        >{{ item.label }}</DropdownMenuItem
      >
    </DropdownMenuContent>
  </DropdownMenuRoot>
</template>

<style>
.menu {
  z-index: 20;
  min-width: 160px;
  padding: 4px;
  border: 1px solid var(--line);
  border-radius: 8px;
  background: var(--surface);
  color: var(--text);
  font-size: 13px;
  font-weight: 400;
  text-align: left;
  box-shadow: var(--shadow);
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
</style>
