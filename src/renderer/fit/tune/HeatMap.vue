<script setup lang="ts">
// The heat map of one subgrid of a grid search, with C (or ν) on the x axis and γ on the y axis.
import type { Chart } from 'chart.js'
import { computed } from 'vue'
import type { CandidateResult } from '#core/search/candidates'
import { gridValue } from '#core/search/log-grid'
import type { GridSearch } from '#core/search/record'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { gammaMeaning } from '#presentation/model'
import { formatMetric } from '#presentation/metrics'
import { formatNumber } from '#presentation/numbers'
import { describeGridPoint, describeSearch } from '#presentation/search'
import { axisTitle, fixedLegend } from '../../charts/chart-setup'
import ChartFrame, { type DataTable } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'
import { caveatOf } from './caveat'
import {
  findTile,
  FULL_SIZE,
  type Direction,
  pixelBoxOf,
  REFINED_SIZE,
  shadeOf,
  type Tile,
  tileLabels,
  tilesOf,
  tileTowards
} from './heat-map'

const props = defineProps<{
  title: string
  search: GridSearch
  cells: CandidateResult[]
  picked: CandidateResult
}>()
const emit = defineEmits<{ pick: [cell: CandidateResult] }>()

const LONGEST_TOOLTIP_LINE = 80
const directionsByKey: Partial<Record<string, Direction>> = {
  ArrowLeft: { right: -1, up: 0 },
  ArrowRight: { right: 1, up: 0 },
  ArrowUp: { right: 0, up: 1 },
  ArrowDown: { right: 0, up: -1 }
}

const tiles = computed(() => tilesOf(props.cells, props.search))
const isLinear = computed(() => props.picked.candidate.gamma === null)
const hasNuAxis = computed(() => props.picked.candidate.nu !== undefined)
const metricLabel = computed(() => metrics[props.search.metric].label)
const caption = computed(() => {
  const summary = `${describeSearch(props.search)}.`
  const isRefined = tiles.value.some(({ size }) => size === REFINED_SIZE)
  return isRefined ? `${summary} Small cells refine the best.` : summary
})
const labels = tileLabels(() => ({ tiles: tiles.value, best: props.search.best, picked: props.picked }))

/**
 * Returns the options of an axis whose unit is the grid index. It has a tick for each row or column of full-size
 * tiles.
 */
function axis(key: 'x' | 'y', title: string): object {
  const positions = tiles.value.filter(({ size }) => size === FULL_SIZE).map((tile) => tile[key])
  const gridIndexes = [...new Set(positions)].sort((a, b) => a - b)
  return {
    type: 'linear',
    min: Math.min(...tiles.value.map((tile) => tile[key] - tile.size / 2)),
    max: Math.max(...tiles.value.map((tile) => tile[key] + tile.size / 2)),
    offset: false,
    reverse: false,
    grid: { display: false },
    border: { display: false },
    afterBuildTicks(scale: { ticks: object[] }): void {
      scale.ticks = gridIndexes.map((value) => ({ value }))
    },
    ticks: { callback: (gridIndex: number) => formatNumber(gridValue(gridIndex)) },
    ...axisTitle(title)
  }
}

function legend(): object {
  const { surface, text, classes } = theme.value
  const items = [
    { text: 'worse', fillStyle: shadeOf(0.1), strokeStyle: shadeOf(0.1) },
    { text: `better ${metricInWords(props.search.metric)}`, fillStyle: shadeOf(1), strokeStyle: shadeOf(1) },
    { text: 'best', fillStyle: surface, strokeStyle: classes[1] },
    { text: 'picked', fillStyle: surface, strokeStyle: text }
  ]
  return fixedLegend(items.map((item) => ({ ...item, lineWidth: 2 })))
}

function tooltipLines(cell: CandidateResult): string[] {
  const lines = [`${metricLabel.value}: ${formatMetric(props.search.metric, cell.metricValue)}`]
  const caveat = caveatOf(cell, props.search)
  if (caveat) lines.push(caveat.slice(0, LONGEST_TOOLTIP_LINE))
  return lines
}

/** What chart.js passes to an option that it computes for each tile. */
interface TileContext {
  chart: Chart
  raw?: Tile
}

const config = computed(() => {
  const data = tiles.value
  const fills = data.map(({ fill }) => fill)
  const xTitle = hasNuAxis.value ? 'ν · max share inside the margin' : 'C · cost of a margin violation'
  const yTitle = `γ · ${gammaMeaning(props.picked.candidate.kernel)}`
  return {
    type: 'matrix',
    data: {
      datasets: [
        {
          data,
          backgroundColor: fills,
          hoverBackgroundColor: fills,
          borderColor: theme.value.surface,
          hoverBorderColor: theme.value.text,
          borderWidth: 1,
          width: ({ chart, raw }: TileContext) => (raw ? pixelBoxOf(chart, raw).width : 0),
          height: ({ chart, raw }: TileContext) => (raw ? pixelBoxOf(chart, raw).height : 0)
        }
      ]
    },
    plugins: [labels],
    options: {
      layout: { padding: 4 },
      interaction: { mode: 'topmost' },
      onClick(_event: unknown, hits: { index: number }[]): void {
        if (hits.length > 0) emit('pick', data[hits[0].index].cell)
      },
      scales: { x: axis('x', xTitle), y: { ...axis('y', yTitle), display: !isLinear.value } },
      plugins: {
        legend: legend(),
        tooltip: {
          displayColors: false,
          callbacks: {
            title: (items: { raw: Tile }[]) => items.map(({ raw }) => describeGridPoint(raw.cell.candidate)),
            label: ({ raw }: { raw: Tile }) => tooltipLines(raw.cell)
          }
        }
      }
    }
  }
})

function pickByKey(event: KeyboardEvent): void {
  const direction = directionsByKey[event.key]
  const from = findTile(tiles.value, props.picked)
  if (!direction || !from) return
  event.preventDefault()
  emit('pick', tileTowards(tiles.value, from, direction)?.cell ?? props.picked)
}

function dataTable(): DataTable {
  return {
    columns: [hasNuAxis.value ? 'ν' : 'C', 'γ', metricLabel.value, 'Support vectors', 'Note'],
    rows: props.cells.map((cell) => [
      cell.candidate.nu ?? cell.candidate.cost,
      cell.candidate.gamma,
      cell.metricValue,
      cell.supportVectors,
      caveatOf(cell, props.search)
    ])
  }
}
</script>

<template>
  <div
    class="map grow"
    :class="{ linear: isLinear }"
    role="group"
    aria-label="Heat map. The arrow keys pick a cell."
    tabindex="0"
    @keydown.self="pickByKey"
  >
    <ChartFrame
      :title="`${metricLabel} in the search · ${title}`"
      :caption="caption"
      :config="config"
      :data-table="dataTable"
    />
  </div>
</template>

<style scoped>
.map {
  display: flex;
  border-radius: 4px;
  outline-offset: -2px;
}
.linear {
  max-height: 300px;
}
</style>
