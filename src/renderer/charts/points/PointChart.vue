<script setup lang="ts">
// Draws thousands of rows as points, with tooltips, click and lasso selection, zoom and pan.
import type { ChartArea, Plugin } from 'chart.js'
import { computed, shallowRef, useTemplateRef, watch } from 'vue'
import type { Axis, Viewport } from '#core/numeric/axis'
import type { Polygon } from '#core/numeric/polygon'
import { formatCount } from '#core/phrases'
import { formatNumber } from '#presentation/numbers'
import type { Selection } from '../../state/selection'
import ChartFrame, { type DataTable } from '../ChartFrame.vue'
import type { PointGroup } from '../class-style'
import { axisScale, axisValue } from './axis-scale'
import { drawMarker } from './markers'
import PlotSurface from './PlotSurface.vue'
import {
  drawPoints,
  type Layers,
  nearestPoint,
  type PlacedPoints,
  placePoints,
  type PointScene,
  type PointSet,
  pointsInside
} from './point-layer'
import { drawSymbols, type LegendEntry, symbolLegend } from './symbol-legend'
import { pan, zoom } from './viewport'

/** A labelled value for each point. */
interface PointDetail {
  label: string
  valueAt: (index: number) => string | number | null
}

const props = defineProps<{
  title: string
  caption?: string
  untitled?: boolean
  x: Axis
  y: Axis
  points: PointSet
  groups: PointGroup[]
  /** Without a selection, points cannot be picked. */
  selection?: Selection
  /** Extra values for each point, shown in its tooltip and in the chart's data table. */
  details?: PointDetail[]
  /** Extra legend entries, shown after the entries for the groups. */
  legend?: LegendEntry[]
  layers?: Layers
  /** Rows to highlight with a halo, instead of the selected rows. */
  marked?: number[]
  /** True if the chart can be neither zoomed nor panned. */
  fixed?: boolean
  /** Finds all the dataset's rows inside a lasso, given in axis units. Needed only if the points are a sample. */
  rowsInLoop?: (loop: Polygon, hiddenGroups: number[]) => Promise<ArrayLike<number> | undefined>
}>()
/** Null shows the axes' whole ranges. */
const viewport = defineModel<Viewport | null>('viewport', { default: null })

const frame = useTemplateRef('frame')
const area = shallowRef<ChartArea | null>(null)
const hiddenGroups = shallowRef<ReadonlySet<number>>(new Set())
const hovered = shallowRef<{ index: number; x: number; y: number } | null>(null)
/** The points as they were last drawn. */
let placed: PlacedPoints = { indexes: [], x: [], y: [] }

const fullRanges = computed((): Viewport => ({ x: props.x.range, y: props.y.range }))
const visibleRanges = computed(() => (props.fixed ? null : viewport.value) ?? fullRanges.value)
const scene = computed((): PointScene => {
  const { points, groups, selection, marked } = props
  const showsSelection = !marked && selection !== undefined && selection.rows.length > 0
  return {
    points,
    groups,
    hiddenGroups: hiddenGroups.value,
    highlighted: showsSelection ? selection : new Set(marked)
  }
})

function toggleGroup(group: number): void {
  const hidden = new Set(hiddenGroups.value)
  if (hidden.has(group)) hidden.delete(group)
  else hidden.add(group)
  hiddenGroups.value = hidden
}

const legendEntries = computed((): LegendEntry[] => [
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
  afterDraw: (chart) => drawSymbols(chart, legendEntries.value)
}

const config = computed(() => ({
  type: 'scatter',
  data: { datasets: [] },
  plugins: [plugin],
  /**
   * Not read by chart.js. Listing the plugin's inputs here makes Vue recompute the configuration, and so redraw, when
   * they change.
   */
  drawn: [scene.value, props.layers],
  options: {
    events: ['click'],
    layout: { padding: { top: 4, right: 6 } },
    scales: { x: axisScale(props.x, visibleRanges.value.x), y: axisScale(props.y, visibleRanges.value.y) },
    plugins: { legend: symbolLegend(legendEntries.value, props.groups.length), tooltip: { enabled: false } }
  }
}))

watch(
  () => JSON.stringify(props.groups.map(({ label }) => label)),
  () => (hiddenGroups.value = new Set())
)
watch(config, () => (hovered.value = null))

function coordinateDetail(axis: Axis, coordinates: ArrayLike<number>): PointDetail {
  return {
    label: axis.title,
    valueAt(index) {
      const value = coordinates[index]
      if (Number.isNaN(value)) return null
      return axis.levels || axis.dates ? axisValue(axis, value) : value
    }
  }
}

/** By default a point's only detail is its group, if there are several. */
function defaultDetails(): PointDetail[] {
  const { points, groups } = props
  if (groups.length < 2) return []
  return [{ label: 'Group', valueAt: (index) => groups[points.groups?.[index] ?? 0]?.label ?? null }]
}

/** A point's coordinates come first, unless a detail with the same label takes their place. */
const allDetails = computed(() => {
  const { x, y, points } = props
  const details = props.details ?? defaultDetails()
  const coordinates = [coordinateDetail(x, points.x), coordinateDetail(y, points.y)].filter(
    ({ label }) => !details.some((detail) => detail.label === label)
  )
  return [...coordinates, ...details]
})

function dataTable(): DataTable {
  const { rows } = props.points
  return {
    columns: allDetails.value.map(({ label }) => label),
    rows: Array.from(rows, (_, index) => allDetails.value.map((detail) => detail.valueAt(index))),
    rowNumbers: rows
  }
}

const tooltip = computed(() => {
  if (!hovered.value || !area.value) return null
  const { index, x, y } = hovered.value
  const lines: { label: string; value: string }[] = []
  for (const detail of allDetails.value) {
    const value = detail.valueAt(index)
    if (value === null) continue
    lines.push({ label: detail.label, value: typeof value === 'number' ? formatNumber(value, 6) : value })
  }
  // The tooltip opens towards the middle, and slides up as the point moves down, so that it stays within the plot.
  const { left, top, width, height } = area.value
  const shiftX = x > left + width / 2 ? 'calc(-100% - 12px)' : '12px'
  const shiftY = `${(-100 * (y - top)) / height}%`
  return {
    row: formatCount(props.points.rows[index] + 1),
    lines,
    style: { left: `${x}px`, top: `${y}px`, translate: `${shiftX} ${shiftY}` }
  }
})

function hover(position: [number, number] | null): void {
  const nearest = position ? nearestPoint(placed, ...position) : -1
  if (nearest < 0) hovered.value = null
  else if (placed.indexes[nearest] !== hovered.value?.index)
    hovered.value = { index: placed.indexes[nearest], x: placed.x[nearest], y: placed.y[nearest] }
}

function pick(position: [number, number], adding: boolean): void {
  const nearest = nearestPoint(placed, ...position)
  if (nearest >= 0) props.selection?.pick(props.points.rows[placed.indexes[nearest]], adding)
  else if (!adding) props.selection?.set([])
}

async function lasso(loop: Polygon, adding: boolean): Promise<void> {
  const scales = frame.value?.chart?.scales
  const toAxisUnits = ([x, y]: Polygon[number]): Polygon[number] => [
    scales?.x.getValueForPixel(x) ?? 0,
    scales?.y.getValueForPixel(y) ?? 0
  ]
  const lassoedRows = props.rowsInLoop
    ? await props.rowsInLoop(loop.map(toAxisUnits), [...hiddenGroups.value])
    : pointsInside(placed, loop).map((index) => props.points.rows[index])
  const { selection, title } = props
  if (!lassoedRows || !selection) return
  const rows = adding ? [...new Set([...Array.from(lassoedRows), ...selection.rows])] : lassoedRows
  selection.set(rows, `lassoed in “${title}”`)
}
</script>

<template>
  <ChartFrame
    ref="frame"
    :title="title"
    :caption="caption"
    :untitled="untitled"
    :config="config"
    :data-table="dataTable"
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
        @zoom="(factor, centre) => (viewport = zoom(visibleRanges, fullRanges, factor, centre))"
        @pan="(right, up) => (viewport = pan(visibleRanges, right, up))"
        @reset="viewport = null"
      />
      <template v-if="tooltip">
        <div class="halo" :style="{ left: tooltip.style.left, top: tooltip.style.top }" />
        <dl class="tip floating small figures" role="tooltip" :style="tooltip.style">
          <dt class="heading">Row {{ tooltip.row }}</dt>
          <template v-for="(line, index) in tooltip.lines" :key="index">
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
