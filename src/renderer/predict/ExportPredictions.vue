<script setup lang="ts">
// Exports every row, or all the top ones, or from the same menu, only what the table lists.
import { computed } from 'vue'
import type { Listed } from '#contract/predict'
import { counted, formatCount } from '#core/phrases'
import { isFiltered, wholeView } from '#core/predict/listing'
import { type OutputFormat, outputFormats, outputs } from '#core/table/output-formats'
import { call } from '../bridge/client'
import { exportFile } from '../state/actions'
import { toast } from '../state/toasts'
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'

const props = defineProps<{
  listed: Listed
  name: string
  rowCount: number
  listedRows: number
  disabled: boolean
}>()

const narrowed = computed(() => props.listed.view.sort !== null || isFiltered(props.listed.view))
const top = computed(() => props.listed.view.top)
const wholeRows = computed(() => Math.min(props.rowCount, top.value?.rows ?? Infinity))

function write(format: OutputFormat, onlyListed: boolean): void {
  const { listed, name, listedRows } = props
  const rows = onlyListed
    ? { rowCount: listedRows }
    : { view: { ...wholeView, top: top.value }, rowCount: wholeRows.value }
  void exportFile(counted(rows.rowCount, 'row'), 'predict.export', { ...listed, name, format, ...rows })
}

async function copy(): Promise<void> {
  await navigator.clipboard.writeText(await call('predict.copy', props.listed))
  toast(`Copied ${counted(props.listedRows, 'row')}.`)
}

const itemsFor = (onlyListed: boolean): MenuItem[] =>
  outputFormats.map((format) => ({
    label: `${outputs[format].label}…`,
    run: () => write(format, onlyListed)
  }))
</script>

<template>
  <!-- On the left, where no message lies over them. -->
  <div class="row wrap">
    <MenuButton class="primary" :disabled="disabled" :items="itemsFor(false)"
      >Export {{ top ? `the top ${formatCount(wholeRows)}` : narrowed ? 'all' : 'predictions' }}
      <span aria-hidden="true">▾</span></MenuButton
    >
    <MenuButton v-if="narrowed" :disabled="disabled || listedRows === 0" :items="itemsFor(true)"
      >Export as listed <span aria-hidden="true">▾</span></MenuButton
    >
    <button class="button" :disabled="disabled || listedRows === 0" @click="copy">Copy</button>
    <p class="small muted push" role="status"><slot /></p>
  </div>
</template>
