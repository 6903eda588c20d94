<script setup lang="ts">
// Shows a model's Features view on given axes. Charts that share one `viewport` zoom and pan together.
import type { Viewport } from '#core/numeric/axis'
import RequestFrame from '../ui/RequestFrame.vue'
import PictureChart from './PictureChart.vue'
import { usePicture } from './use-picture'

const props = defineProps<{
  modelId: number
  title: string
  x: string
  /** Null puts the target on the vertical axis. */
  y: string | null
  /** The slice passes through these rows, in place of typical values. */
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
