<script setup lang="ts">
// Paints any picture of a model.
import { scaleLinear } from 'd3-scale'
import { computed } from 'vue'
import type { Viewport } from '#core/numeric/axis'
import type { Picture } from '#core/view/picture'
import { mix } from '#presentation/colours'
import { classStyles, type PointGroup } from '../charts/class-style'
import PointChart from '../charts/points/PointChart.vue'
import type { LegendEntry } from '../charts/points/symbol-legend'
import { lineEntry, markSymbols } from '../charts/regions/key-entries'
import { shapeLayers } from '../charts/regions/shape-layers'
import { theme } from '../charts/theme'
import { useDataset } from '../state/dataset'
import { useSelection } from '../state/selection'
import { everything, type Shown, shownCaption, shownPoints } from '../model-state/shown'

const props = defineProps<{ picture: Picture; title?: string; untitled?: boolean }>()
const viewport = defineModel<Viewport | null>('viewport', { default: null })
const shown = defineModel<Shown>('shown', { default: () => everything })
const dataset = useDataset()
const selection = useSelection()

/** From low to high: blue, violet, pink, orange, gold. */
const RAMP = [0, 5, 3, 1, 4]

function bandColour(band: number, bands: number): string {
  const places = RAMP.map((_, stop) => (stop * Math.max(1, bands - 1)) / (RAMP.length - 1))
  const colours = RAMP.map((index) => theme.value.classes[index])
  return scaleLinear(places, colours).interpolate((from, to) => (share) => mix(from, to, share))(band)
}

const groups = computed((): PointGroup[] => {
  const { kind, names } = props.picture.groups
  if (kind === 'classes') return classStyles(names)
  return names.map((label, band) => ({ label, colour: bandColour(band, names.length), shape: 'circle' }))
})
const layers = computed(() =>
  shapeLayers(
    props.picture.shapes,
    groups.value,
    props.picture.groups.kind === 'bands' && groups.value.length > 1
  )
)
const points = computed(() => shownPoints(props.picture.points, shown.value))

const legend = computed((): LegendEntry[] => {
  const { points: all, shapes, key } = props.picture
  const mark = (
    marks: keyof typeof markSymbols & keyof typeof all,
    label: string,
    option: keyof Shown
  ): LegendEntry[] => {
    const toggle = (): void => {
      shown.value = { ...shown.value, [option]: !shown.value[option] }
    }
    return all[marks].includes(1)
      ? [{ label, draw: markSymbols[marks], hidden: !shown.value[option], toggle }]
      : []
  }
  const line = (kind: 'boundary' | 'margin'): LegendEntry[] =>
    shapes.lines.some((drawn) => drawn.kind === kind) ? [lineEntry(kind, key[kind])] : []
  return [
    ...mark('ringed', key.ring, 'rings'),
    ...mark('hollow', 'held out', 'heldOut'),
    ...mark('crossed', key.error, 'crosses'),
    ...line('boundary'),
    ...line('margin')
  ]
})

const details = computed(() => {
  const { details: own, points: all } = props.picture
  const role = (index: number): string =>
    all.hollow[index] ? 'held out' : all.ringed[index] ? `training, ${props.picture.key.ring}` : 'training'
  return [
    ...own.map(({ label, values, names }) => ({
      label,
      of: (index: number) => (names ? (names[values[index]] ?? null) : values[index])
    })),
    { label: 'Used for', of: role }
  ]
})
</script>

<template>
  <PointChart
    v-model:viewport="viewport"
    :title="title ?? picture.title"
    :untitled="untitled"
    :caption="shownCaption(picture, shown)"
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
