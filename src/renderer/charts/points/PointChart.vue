<script setup lang="ts">
// Thousands of rows as points, with tooltips, click and lasso selection, zoom and pan.
import type { ChartArea, Plugin } from 'chart.js'
import { computed, shallowRef, useTemplateRef, watch } from 'vue'
import type { Axis, Viewport } from '#core/numeric/axis'
import type { Loop } from '#core/numeric/loop'
import { formatCount } from '#core/phrases'
import { formatNumber } from '#presentation/numbers'
import type { Selection } from '../../state/selection'
import ChartFrame, { type Figures } from '../ChartFrame.vue'
import type { PointGroup } from '../class-style'
import { axisScale, axisValue } from './axis-scale'
import { drawMarker } from './markers'
import PlotSurface from './PlotSurface.vue'
import {
  drawPoints,
  type Layers,
  nearestPoint,
  type Placed,
  placePoints,
  type PointScene,
  type PointSet,
  pointsInside
} from './point-layer'
import { drawSymbols, type LegendEntry, symbolLegend } from './symbol-legend'
import { panned, zoomed } from './viewport'

const props = defineProps<{
  title: string
  caption?: string
  untitled?: boolean
  x: Axis
  y: Axis
  points: PointSet
  groups: PointGroup[]
  /** Without it, points cannot be picked. */
  selection?: Selection
  /** What else to say of a point, in its tooltip and in the table of figures. */
  details?: { label: string; of: (index: number) => string | number | null }[]
  /** Entries after those of the groups. */
  legend?: LegendEntry[]
  layers?: Layers
  /** Rows with a halo, in place of the selection's. */
  marked?: number[]
  /** No zoom or pan. */
  fixed?: boolean
  /** Where the points are a sample: gives all the rows within a loop that is in the axes' units. */
  rowsInLoop?: (loop: Loop, hiddenGroups: number[]) => Promise<ArrayLike<number> | undefined>
}>()
/** Null shows the axes' whole ranges. */
const viewport = defineModel<Viewport | null>('viewport', { default: null })

const frame = useTemplateRef('frame')
const area = shallowRef<ChartArea | null>(null)
const hiddenGroups = shallowRef<ReadonlySet<number>>(new Set())
const hovered = shallowRef<{ index: number; x: number; y: number } | null>(null)
let placed: Placed = { indexes: [], x: [], y: [] }

const full = computed((): Viewport => ({ x: props.x.range, y: props.y.range }))
const shown = computed(() => (props.fixed ? null : viewport.value) ?? full.value)
const scene = computed((): PointScene => {
  const { points, groups, selection, marked } = props
  return {
    points,
    groups,
    hiddenGroups: hiddenGroups.value,
    highlighted: marked || !selection?.rows.length ? new Set(marked) : selection
  }
})

function toggleGroup(group: number): void {
  const hidden = new Set(hiddenGroups.value)
  if (!hidden.delete(group)) hidden.add(group)
  hiddenGroups.value = hidden
}

const entries = computed((): LegendEntry[] => [
  ...props.groups.map((group, index): LegendEntry => ({
    label: group.label,
    hidden: hiddenGroups.value.has(index),
    draw: (ctx, x, y) => drawMarker(ctx, x, y, { ...group, radius: 4.2 }),
    toggle: () => toggleGroup(index)
  })),
  ...(props.legend ?? [])
])

const plugin: Plugin = {
  id: 'points',
  afterLayout: (chart) => {
    area.value = { ...chart.chartArea }
  },
  beforeDraw: (chart) => props.layers?.ground?.(chart),
  afterDatasetsDraw(chart) {
    props.layers?.under?.(chart)
    placed = placePoints(chart, scene.value)
    drawPoints(chart, scene.value, placed)
    props.layers?.over?.(chart)
  },
  afterDraw: (chart) => drawSymbols(chart, entries.value)
}

const config = computed(() => ({
  type: 'scatter',
  data: { datasets: [] },
  plugins: [plugin],
  /** The plugin draws these, and naming them here makes a change to them a new configuration. */
  drawn: [scene.value, props.layers],
  options: {
    events: ['click'],
    layout: { padding: { top: 4, right: 6 } },
    scales: { x: axisScale(props.x, shown.value.x), y: axisScale(props.y, shown.value.y) },
    plugins: { legend: symbolLegend(entries.value), tooltip: { enabled: false } }
  }
}))

watch(
  () => JSON.stringify(props.groups.map(({ label }) => label)),
  () => (hiddenGroups.value = new Set())
)
watch(config, () => (hovered.value = null))

const facts = computed(() => {
  const { x, y, points, groups, details } = props
  const position = (axis: Axis, values: ArrayLike<number>): NonNullable<typeof details>[number] => ({
    label: axis.title,
    of: (index) =>
      Number.isNaN(values[index])
        ? null
        : axis.levels || axis.dates
          ? axisValue(axis, values[index])
          : values[index]
  })
  const group = { label: 'Group', of: (index: number) => groups[points.groups?.[index] ?? 0]?.label ?? null }
  const extra = details ?? (groups.length > 1 ? [group] : [])
  const axes = [position(x, points.x), position(y, points.y)]
  return [...axes.filter(({ label }) => !extra.some((detail) => detail.label === label)), ...extra]
})

function figures(): Figures {
  const { rows } = props.points
  return {
    columns: facts.value.map(({ label }) => label),
    rows: Array.from(rows, (_, index) => facts.value.map((fact) => fact.of(index))),
    rowNumbers: rows
  }
}

const tip = computed(() => {
  if (!hovered.value || !area.value) return null
  const { index, x, y } = hovered.value
  const { left, top, width, height } = area.value
  const written = (value: string | number | null): string | null =>
    typeof value === 'number' ? formatNumber(value, 6) : value
  return {
    row: formatCount(props.points.rows[index] + 1),
    lines: facts.value
      .map(({ label, of }) => ({ label, value: written(of(index)) }))
      .filter(({ value }) => value !== null),
    style: {
      left: `${x}px`,
      top: `${y}px`,
      translate: `${x > left + width / 2 ? 'calc(-100% - 12px)' : '12px'} ${(-100 * (y - top)) / height}%`
    }
  }
})

function hover(at: [number, number] | null): void {
  const nearest = at ? nearestPoint(placed, ...at) : -1
  if (placed.indexes[nearest] === hovered.value?.index) return
  hovered.value =
    nearest < 0 ? null : { index: placed.indexes[nearest], x: placed.x[nearest], y: placed.y[nearest] }
}

function pick(at: [number, number], adding: boolean): void {
  const nearest = nearestPoint(placed, ...at)
  if (nearest >= 0) props.selection?.pick(props.points.rows[placed.indexes[nearest]], adding)
  else if (!adding) props.selection?.set([])
}

async function lasso(loop: Loop, adding: boolean): Promise<void> {
  const scales = frame.value?.chart?.scales
  const inUnits = ([x, y]: Loop[number]): Loop[number] => [
    scales?.x.getValueForPixel(x) ?? 0,
    scales?.y.getValueForPixel(y) ?? 0
  ]
  const rows = props.rowsInLoop
    ? await props.rowsInLoop(loop.map(inUnits), [...hiddenGroups.value])
    : pointsInside(placed, loop).map((index) => props.points.rows[index])
  if (!rows) return
  props.selection?.set(
    adding ? [...new Set([...Array.from(rows), ...props.selection.rows])] : rows,
    `lassoed in “${props.title}”`
  )
}
</script>

<template>
  <ChartFrame
    ref="frame"
    :title="title"
    :caption="caption"
    :untitled="untitled"
    :config="config"
    :figures="figures"
  >
    <template #overlay>
      <PlotSurface
        v-if="area"
        :area="area"
        :label="title"
        :fixed="fixed"
        :selectable="!!selection"
        :zoomed="viewport !== null"
        @hover="hover"
        @pick="pick"
        @lasso="lasso"
        @clear="selection?.set([])"
        @zoom="(factor, about) => (viewport = zoomed(shown, full, factor, about))"
        @pan="(across, up) => (viewport = panned(shown, across, up))"
        @reset="viewport = null"
      />
      <template v-if="tip">
        <div class="halo" :style="{ left: tip.style.left, top: tip.style.top }" />
        <dl class="tip floating small figures" role="tooltip" :style="tip.style">
          <dt class="heading">Row {{ tip.row }}</dt>
          <template v-for="(line, index) in tip.lines" :key="index">
            <dt class="truncate muted">{{ line.label }}</dt>
            <dd class="truncate">{{ line.value }}</dd>
          </template>
        </dl>
      </template>
    </template>
  </ChartFrame>
</template>

<style scoped>
.halo,
.tip {
  position: absolute;
  pointer-events: none;
}
.halo {
  width: 16px;
  height: 16px;
  border: 2px solid var(--accent);
  border-radius: 50%;
  translate: -50% -50%;
}
.tip {
  z-index: 2;
  display: grid;
  grid-template-columns: auto auto;
  gap: 0 12px;
  width: max-content;
  max-width: max(45%, 220px);
  padding: 6px 10px;
  border-radius: var(--radius);
}
.heading {
  grid-column: 1 / -1;
  font-weight: 600;
}
dd {
  text-align: right;
}
</style>
