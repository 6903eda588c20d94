<script setup lang="ts">
import type { PointGroup } from './class-style'
import ClassMark from './ClassMark.vue'

defineProps<{ group: PointGroup }>()
</script>

<template>
  <span class="row">
    <ClassMark :look="group" /><span class="truncate" :title="group.label">{{ group.label }}</span>
  </span>
</template>
