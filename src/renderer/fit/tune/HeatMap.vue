<script setup lang="ts">
import type { Chart } from 'chart.js'
import { computed } from 'vue'
import type { CandidateResult } from '#core/search/candidates'
import { gridValue } from '#core/search/log-grid'
import type { Search } from '#core/search/record'
import { metricInWords, metrics } from '#core/tasks/metrics'
import { gammaMeaning } from '#presentation/model'
import { formatMetric } from '#presentation/metrics'
import { formatNumber } from '#presentation/numbers'
import { describePlace, describeSearch } from '#presentation/search'
import { axisTitle, fixedLegend } from '../../charts/chart-setup'
import ChartFrame, { type Figures } from '../../charts/ChartFrame.vue'
import { theme } from '../../charts/theme'
import { caveatOf } from './cell-words'
import { boxOf, shadeOf, type Tile, tileLabels, tileOf, tilesOf, tileTowards } from './heat-map'

const props = defineProps<{
  title: string
  search: Search
  cells: CandidateResult[]
  picked: CandidateResult
}>()
const emit = defineEmits<{ pick: [cell: CandidateResult] }>()

const tiles = computed(() => tilesOf(props.cells, props.search))
const linear = computed(() => props.picked.candidate.gamma === null)
const labels = tileLabels(() => ({ tiles: tiles.value, best: props.search.best, picked: props.picked }))

function axis(key: 'x' | 'y', title: string): object {
  const gridIndexes = [
    ...new Set(tiles.value.filter(({ size }) => size === 2).map((tile) => tile[key]))
  ].sort((a, b) => a - b)
  return {
    type: 'linear',
    min: Math.min(...tiles.value.map((tile) => tile[key] - tile.size / 2)),
    max: Math.max(...tiles.value.map((tile) => tile[key] + tile.size / 2)),
    offset: false,
    reverse: false,
    grid: { display: false },
    border: { display: false },
    afterBuildTicks: (scale: { ticks: object[] }) => (scale.ticks = gridIndexes.map((value) => ({ value }))),
    ticks: { callback: (gridIndex: number) => formatNumber(gridValue(gridIndex)) },
    ...axisTitle(title)
  }
}

function legend(): object {
  const { surface, text, classes } = theme.value
  const items = [
    ['worse', shadeOf(0.1)],
    [`better ${metricInWords(props.search.metric)}`, shadeOf(1)],
    ['best', surface, classes[1]],
    ['picked', surface, text]
  ]
  return fixedLegend(
    items.map(([text, fillStyle, strokeStyle = fillStyle]) => ({
      text,
      fillStyle,
      strokeStyle,
      lineWidth: 2
    }))
  )
}

const config = computed(() => {
  const shown = tiles.value
  const { search, picked } = props
  const size =
    (side: 'width' | 'height') =>
    ({ chart, raw }: { chart: Chart; raw?: Tile }): number =>
      raw ? boxOf(chart, raw)[side] : 0
  return {
    type: 'matrix',
    data: {
      datasets: [
        {
          data: shown,
          backgroundColor: shown.map(({ fill }) => fill),
          hoverBackgroundColor: shown.map(({ fill }) => fill),
          borderColor: theme.value.surface,
          hoverBorderColor: theme.value.text,
          borderWidth: 1,
          width: size('width'),
          height: size('height')
        }
      ]
    },
    plugins: [labels],
    options: {
      layout: { padding: 4 },
      interaction: { mode: 'topmost' },
      onClick: (_: unknown, hits: { index: number }[]) =>
        hits.length > 0 && emit('pick', shown[hits[0].index].cell),
      scales: {
        x: axis(
          'x',
          picked.candidate.nu ? 'ν · most rows inside the margin' : 'C · cost of a margin violation'
        ),
        y: {
          ...axis('y', `γ · ${gammaMeaning(picked.candidate.kernel)}`),
          display: !linear.value
        }
      },
      plugins: {
        legend: legend(),
        tooltip: {
          displayColors: false,
          callbacks: {
            title: (items: { raw: Tile }[]) => items.map(({ raw }) => describePlace(raw.cell.candidate)),
            label: ({ raw }: { raw: Tile }) =>
              [
                `${metrics[search.metric].label}: ${formatMetric(search.metric, raw.cell.score)}`,
                caveatOf(raw.cell, search)?.slice(0, 80) ?? []
              ].flat()
          }
        }
      }
    }
  }
})

function move(event: KeyboardEvent): void {
  const directions: Partial<Record<string, [number, number]>> = {
    ArrowLeft: [-1, 0],
    ArrowRight: [1, 0],
    ArrowUp: [0, 1],
    ArrowDown: [0, -1]
  }
  const direction = directions[event.key]
  const from = tileOf(tiles.value, props.picked)
  if (!direction || !from) return
  event.preventDefault()
  emit('pick', tileTowards(tiles.value, from, direction)?.cell ?? props.picked)
}

function figures(): Figures {
  return {
    columns: [
      props.picked.candidate.nu ? 'ν' : 'C',
      'γ',
      metrics[props.search.metric].label,
      'Support vectors',
      'Note'
    ],
    rows: props.cells.map((cell) => [
      cell.candidate.nu ?? cell.candidate.cost,
      cell.candidate.gamma,
      cell.score,
      cell.supportVectors,
      caveatOf(cell, props.search)
    ])
  }
}
</script>

<template>
  <div
    class="map grow"
    :class="{ linear }"
    role="group"
    aria-label="Heat map. The arrow keys pick a cell."
    tabindex="0"
    @keydown.self="move"
  >
    <ChartFrame
      :title="`${metrics[search.metric].label} in the search · ${title}`"
      :caption="`${describeSearch(search)}.${tiles.some(({ size }) => size === 1) ? ' Small cells refine the best.' : ''}`"
      :config="config"
      :figures="figures"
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
