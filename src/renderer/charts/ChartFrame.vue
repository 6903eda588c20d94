<script setup lang="ts">
// Every chart: an unproxied chart.js instance with its caption, its figures as a table, and image export.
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

/** What a chart shows, as a table. `rowNumbers` are the dataset's rows, from 0, where it shows rows. */
export interface Figures {
  columns: string[]
  rows: Cell[][]
  rowNumbers?: ArrayLike<number>
}

const props = defineProps<{
  title: string
  /** Which rows it shows, and whether they are a sample. */
  caption?: string
  /** A computed value. Its `plugins` are read once, so give them their data through `options` or a closure. */
  config: ChartConfiguration<ChartType, unknown[]> | object
  figures: () => Figures
  /** Where the surroundings already say what it is. The export still has the title. */
  untitled?: boolean
}>()

const canvas = useTemplateRef('canvas')
const chart = shallowRef<Chart | null>(null)
const showingFigures = ref(false)
defineExpose({ chart })

/** A copy, since chart.js writes the current theme's colours into the options that it is given. */
function configuration(): ChartConfiguration {
  const config = props.config as ChartConfiguration
  return { ...config, options: { ...config.options } }
}

function create(): void {
  chart.value?.destroy()
  chart.value = canvas.value && new Chart(canvas.value, configuration())
}

function update(): void {
  const { type, data, options } = configuration()
  const shown = chart.value
  if (!shown || (shown.config as ChartConfiguration).type !== type) return create()
  Object.assign(shown, { data, options })
  shown.update('none')
}

// A chart that is scrolled out of sight waits, so that a refit redraws only what the user is looking at.
const inView = useElementVisibility(useTemplateRef('plot'))
let drawn: { config: unknown; theme: unknown } | null = null

function catchUp(): void {
  if (drawn?.theme !== theme.value) create()
  else if (drawn.config !== props.config) update()
  drawn = { config: props.config, theme: theme.value }
}

watch([inView, theme, () => props.config], () => inView.value && catchUp(), { flush: 'post' })
onBeforeUnmount(() => chart.value?.destroy())

const table = computed(() => {
  const { columns, rows, rowNumbers } = props.figures()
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
  catchUp()
  if (!chart.value) return
  const png = await chartImage(chart.value, props.title, props.caption ?? '')
  await exportFile('the chart', 'app.saveImage', { name: props.title.slice(0, 120), png })
}
</script>

<template>
  <figure class="stack grow gap-4">
    <div v-if="!untitled || $slots.controls" class="row wrap">
      <h3 v-if="!untitled" class="truncate" :title="title">{{ title }}</h3>
      <slot name="controls" />
    </div>
    <div ref="plot" class="plot">
      <canvas ref="canvas" role="img" :aria-label="title" /><slot name="overlay" />
    </div>
    <figcaption class="row gap-12 small">
      <span class="muted grow">{{ caption }}</span>
      <button class="link" :aria-label="`Table of ${title}`" @click="showingFigures = true">Table</button>
      <button class="link" :aria-label="`Export image of ${title}`" @click="exportImage">Export image</button>
    </figcaption>
    <ModalDialog
      v-if="showingFigures"
      :title="title"
      size="medium"
      dismiss="Close"
      @close="showingFigures = false"
    >
      <p v-if="caption" class="small muted">{{ caption }}</p>
      <VirtualTable class="figures-table flex-none" :label="title" v-bind="table" />
    </ModalDialog>
  </figure>
</template>

<style scoped>
.plot {
  position: relative;
  flex: 1;
  min-height: 120px;
  overflow: hidden;
}
canvas {
  position: absolute;
}
figcaption {
  align-items: flex-end;
}
.figures-table {
  height: min(440px, 60vh);
}
</style>
