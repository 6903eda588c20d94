<script setup lang="ts">
// A model's Features view on given axes. Charts that share one `viewport` zoom and pan together.
import type { Viewport } from '#core/numeric/axis'
import RequestFrame from '../ui/RequestFrame.vue'
import PictureChart from './PictureChart.vue'
import { usePicture } from './use-picture'

const props = defineProps<{
  modelId: number
  title: string
  x: string
  /** Null puts the target there. */
  y: string | null
  /** Rows for the slice to pass through, in place of typical values. */
  through?: number[]
}>()
const viewport = defineModel<Viewport | null>('viewport', { default: null })

const { request, drawn } = usePicture(() => {
  const { modelId, x, y, through } = props
  return { modelId, view: 'features', x, y, slice: { through }, viewport: viewport.value }
})
</script>

<template>
  <RequestFrame :request="request">
    <PictureChart v-if="drawn" v-model:viewport="viewport" :picture="drawn.picture" :title="title" />
  </RequestFrame>
</template>
