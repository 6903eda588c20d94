<script setup lang="ts">
// Paints any picture of a model.
import { computed } from 'vue'
import type { Viewport } from '#core/numeric/axis'
import type { Detail, Picture } from '#core/view/picture'
import { bandStyle } from '#presentation/charts/styles'
import { classStyles, type PointGroup } from '../charts/class-style'
import PointChart from '../charts/points/PointChart.vue'
import type { LegendEntry } from '../charts/points/symbol-legend'
import { lineEntry, markSymbols } from '../charts/regions/legend-entries'
import { shapeLayers } from '../charts/regions/shape-layers'
import { theme } from '../charts/theme'
import { useDataset } from '../state/dataset'
import { useSelection } from '../state/selection'
import {
  defaultLayers,
  type PictureLayers,
  captionWithHiddenLayers,
  visiblePoints
} from '../model-state/picture-layers'

const props = defineProps<{ picture: Picture; title?: string; untitled?: boolean }>()
const viewport = defineModel<Viewport | null>('viewport', { default: null })
const shown = defineModel<PictureLayers>('shown', { default: () => defaultLayers })
const dataset = useDataset()
const selection = useSelection()

const groups = computed((): PointGroup[] => {
  const { kind, names } = props.picture.groups
  if (kind === 'classes') return classStyles(names)
  return names.map((label, band) => ({ label, ...bandStyle(theme.value.classes, band, names.length) }))
})
const layers = computed(() => {
  const hasBands = props.picture.groups.kind === 'bands' && groups.value.length > 1
  return shapeLayers(props.picture.shapes, groups.value, hasBands)
})
const points = computed(() => visiblePoints(props.picture.points, shown.value))

/** Makes an entry of the legend that shows or hides something when it is clicked. */
function toggleEntry(label: string, draw: LegendEntry['draw'], option: keyof PictureLayers): LegendEntry {
  function toggle(): void {
    shown.value = { ...shown.value, [option]: !shown.value[option] }
  }
  return { label, draw, hidden: !shown.value[option], toggle }
}

const legend = computed((): LegendEntry[] => {
  const { shapes, key } = props.picture
  const { ringed, hollow, crossed } = props.picture.points
  const entries: LegendEntry[] = []
  if (ringed.includes(1)) entries.push(toggleEntry(key.ring, markSymbols.ringed, 'rings'))
  if (hollow.includes(1)) entries.push(toggleEntry('held out', markSymbols.hollow, 'heldOut'))
  if (crossed.includes(1)) entries.push(toggleEntry(key.error, markSymbols.crossed, 'crosses'))
  for (const kind of ['boundary', 'margin'] as const) {
    if (shapes.lines.some((line) => line.kind === kind)) entries.push(lineEntry(kind, key[kind]))
  }
  return entries
})

function detailValue({ values, names }: Detail, index: number): string | number | null {
  if (!names) return values[index]
  return names[values[index]] ?? null
}

function describeRole(index: number): string {
  const { hollow, ringed } = props.picture.points
  if (hollow[index]) return 'held out'
  return ringed[index] ? `training, ${props.picture.key.ring}` : 'training'
}

const details = computed(() => [
  ...props.picture.details.map((detail) => ({
    label: detail.label,
    valueAt: (index: number) => detailValue(detail, index)
  })),
  { label: 'Used for', valueAt: describeRole }
])
</script>

<template>
  <PointChart
    v-model:viewport="viewport"
    :title="title ?? picture.title"
    :untitled="untitled"
    :caption="captionWithHiddenLayers(picture, shown)"
    :x="picture.x"
    :y="picture.y"
    :points="points"
    :groups="groups"
    :selection="picture.rowCount === dataset.rowCount ? selection : undefined"
    :details="details"
    :legend="legend"
    :layers="layers"
  />
</template>
