<script setup lang="ts">
import type { ModelSummary } from '#contract/models'
import MenuButton from '../ui/MenuButton.vue'
import { exportMenuItems } from './model-actions'

defineProps<{ model: ModelSummary }>()
</script>

<template>
  <MenuButton :items="exportMenuItems(model)">Export model <span aria-hidden="true">▾</span></MenuButton>
</template>
