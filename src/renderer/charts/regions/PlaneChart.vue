<script setup lang="ts">
// Two classes on a plane, from a grid of scores that the caller has: for a machine that is not a stored model.
import { computed } from 'vue'
import type { Axis } from '#core/numeric/axis'
import { type ScoreGrid, twoClassShapes } from '#core/view/score-shapes'
import { classStyles } from '../class-style'
import type { PointSet } from '../points/point-layer'
import PointChart from '../points/PointChart.vue'
import { lineEntry, markSymbols } from './key-entries'
import { shapeLayers } from './shape-layers'

const props = defineProps<{
  x: Axis
  y: Axis
  title: string
  /** The negative class, then the positive one. A point's group is 0 or 1. */
  classes: string[]
  /** It should span the axes' ranges. */
  grid: ScoreGrid
  points: PointSet
  /** Rows to draw with a halo, and the legend's words for them. */
  marked?: { rows: number[]; label: string }
}>()

const groups = computed(() =>
  classStyles(props.classes).map((look, group) => ({ ...look, label: props.classes[group] }))
)
const layers = computed(() => shapeLayers(twoClassShapes(props.grid), groups.value, false))
const legend = computed(() => [
  ...(props.points.ringed ? [{ label: 'support vector', draw: markSymbols.ringed }] : []),
  ...(props.marked ? [{ label: props.marked.label, draw: markSymbols.marked }] : []),
  lineEntry('boundary', 'boundary'),
  lineEntry('margin', 'margins')
])
</script>

<template>
  <PointChart
    :title="title"
    :x="x"
    :y="y"
    :points="points"
    :groups="groups"
    :layers="layers"
    :legend="legend"
    :marked="marked?.rows"
    fixed
  />
</template>
