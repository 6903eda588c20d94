<script setup lang="ts">
import NameText from '../ui/NameText.vue'
import type { PointGroup } from './class-style'
import ClassMark from './ClassMark.vue'

defineProps<{ group: PointGroup }>()
</script>

<template>
  <span class="row"> <ClassMark :look="group" /><NameText :name="group.label" /> </span>
</template>
