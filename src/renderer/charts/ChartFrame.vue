<script setup lang="ts">
// The frame around every chart. It keeps the chart.js instance outside Vue's reactivity, and adds a caption, a table
// of the chart's data and a button to export an image.
import { useElementVisibility } from '@vueuse/core'
import type { ChartConfiguration, ChartType } from 'chart.js'
import { computed, onBeforeUnmount, ref, shallowRef, useTemplateRef, watch } from 'vue'
import type { Cell } from '#core/table/table'
import { exportFile } from '../state/actions'
import ModalDialog from '../ui/ModalDialog.vue'
import { loaderOf } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'
import { chartImage } from './chart-image'
import { Chart } from './chart-setup'
import { theme } from './theme'

/** What a chart shows, as a table. If it shows rows of the dataset, `rowNumbers` has their indexes. */
export interface DataTable {
  columns: string[]
  rows: Cell[][]
  rowNumbers?: ArrayLike<number>
}

const MAX_FILE_NAME_LENGTH = 120

const props = defineProps<{
  title: string
  /** Says which rows the chart shows, and whether they are a sample. */
  caption?: string
  /**
   * The chart is redrawn when this is replaced. Its `plugins` are read once, so give them their data through `options`
   * or a closure.
   */
  config: ChartConfiguration<ChartType, unknown[]> | object
  /** Returns the chart's data as a table. It is called only when the user opens the table. */
  dataTable: () => DataTable
  /** Hides the title, where the surroundings already say what the chart is. An exported image still has it. */
  untitled?: boolean
}>()

const canvas = useTemplateRef('canvas')
const chart = shallowRef<Chart | null>(null)
const isTableOpen = ref(false)
defineExpose({ chart })

/** chart.js writes the current theme's colours into the options that it is given, so it gets a copy. */
function copyConfig(): ChartConfiguration {
  const config = props.config as ChartConfiguration
  return { ...config, options: { ...config.options } }
}

function create(): void {
  chart.value?.destroy()
  chart.value = canvas.value && new Chart(canvas.value, copyConfig())
}

function update(): void {
  const { type, data, options } = copyConfig()
  const instance = chart.value
  if (instance && (instance.config as ChartConfiguration).type === type) {
    Object.assign(instance, { data, options })
    instance.update('none')
  } else {
    create()
  }
}

// A chart is not redrawn while it is scrolled out of view, so that a refit redraws only the visible charts.
const inView = useElementVisibility(useTemplateRef('plot'))
let lastDrawn: { config: unknown; theme: unknown } | null = null

function redrawIfStale(): void {
  if (lastDrawn?.theme !== theme.value) create()
  else if (lastDrawn.config !== props.config) update()
  lastDrawn = { config: props.config, theme: theme.value }
}

watch(
  [inView, theme, () => props.config],
  () => {
    if (inView.value) redrawIfStale()
  },
  { flush: 'post' }
)
onBeforeUnmount(() => chart.value?.destroy())

const table = computed(() => {
  const { columns, rows, rowNumbers } = props.dataTable()
  return {
    columns: columns.map((label, index) => ({
      label,
      digits: 6,
      numeric: rows.some((cells) => typeof cells[index] === 'number')
    })),
    rowCount: rows.length,
    load: loaderOf(rows.map((cells, index) => ({ row: rowNumbers?.[index] ?? index, cells })))
  }
})

async function exportImage(): Promise<void> {
  redrawIfStale()
  if (!chart.value) return
  const png = await chartImage(chart.value, props.title, props.caption ?? '')
  await exportFile('the chart', 'app.saveImage', { name: props.title.slice(0, MAX_FILE_NAME_LENGTH), png })
}
</script>

<template>
  <figure class="stack grow gap-4">
    <div v-if="!untitled || $slots.controls" class="row wrap">
      <h3 v-if="!untitled" class="breaks">{{ title }}</h3>
      <slot name="controls" />
    </div>
    <div ref="plot" class="plot">
      <canvas ref="canvas" role="img" :aria-label="title" /><slot name="overlay" />
    </div>
    <figcaption class="row wrap small">
      <span class="muted breaks">{{ caption }}</span>
      <span class="row gap-12 push">
        <button class="link" :aria-label="`Table of ${title}`" @click="isTableOpen = true">Table</button>
        <button class="link" :aria-label="`Export image of ${title}`" @click="exportImage">
          Export image
        </button>
      </span>
    </figcaption>
    <ModalDialog v-if="isTableOpen" :title="title" size="medium" dismiss="Close" @close="isTableOpen = false">
      <p v-if="caption" class="small muted">{{ caption }}</p>
      <VirtualTable class="chart-table flex-none" :label="title" v-bind="table" />
    </ModalDialog>
  </figure>
</template>

<style scoped>
.plot {
  position: relative;
  flex: 1;
  min-height: var(--min-plot-height, 120px);
  overflow: hidden;
}
canvas {
  position: absolute;
}
figcaption {
  align-items: flex-end;
  gap: 0 12px;
}
/* The links stand beside the caption if that leaves it enough room, and otherwise under it. */
figcaption > :first-child {
  flex: 1 1 380px;
}
.chart-table {
  height: min(440px, 60vh);
}
</style>
