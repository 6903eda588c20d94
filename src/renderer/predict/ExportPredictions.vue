<script setup lang="ts">
// The buttons that export predictions. The main one exports every row, or all of the top ones. A second one appears
// when the table is sorted or filtered, and exports just what it lists.
import { computed, ref } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { ListingRequest } from '#contract/predict'
import { counted, formatCount } from '#core/phrases'
import { isFiltered, unfilteredView } from '#core/predict/listing'
import { type OutputFormat, outputFormats, outputFormatDetails } from '#core/table/output-formats'
import { call } from '../bridge/client'
import { useQuery } from '../bridge/use-request'
import { exportFile } from '../state/actions'
import { toast } from '../state/toasts'
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'
import ExportedColumnsDialog from './ExportedColumnsDialog.vue'
import { useExportedColumns } from './use-exported-columns'

const props = defineProps<{
  model: ModelSummary
  listed: ListingRequest
  name: string
  rowCount: number
  listedRows: number
  disabled: boolean
}>()

const { chosen, choose } = useExportedColumns(() => props.model)
const isChoosingColumns = ref(false)
const available = useQuery('predict.columns', () => (isChoosingColumns.value ? props.listed : undefined))
const isDisabled = computed(() => props.disabled || chosen.value === undefined)

const isSortedOrFiltered = computed(() => props.listed.view.sort !== null || isFiltered(props.listed.view))
const top = computed(() => props.listed.view.top)
const mainExportRows = computed(() => Math.min(props.rowCount, top.value?.rows ?? Infinity))
const mainExportLabel = computed(() => {
  if (top.value) return `the top ${formatCount(mainExportRows.value)}`
  return isSortedOrFiltered.value ? 'all' : 'predictions'
})

function exportRows(view: ListingRequest['view'], rowCount: number, format: OutputFormat): void {
  const input = { ...props.listed, view, name: props.name, format, rowCount, columns: chosen.value }
  void exportFile(counted(rowCount, 'row'), 'predict.export', input)
}

function exportAll(format: OutputFormat): void {
  exportRows({ ...unfilteredView, top: top.value }, mainExportRows.value, format)
}

function exportListed(format: OutputFormat): void {
  exportRows(props.listed.view, props.listedRows, format)
}

async function copy(): Promise<void> {
  await navigator.clipboard.writeText(await call('predict.copy', { ...props.listed, columns: chosen.value }))
  toast(`Copied ${counted(props.listedRows, 'row')}.`)
}

function formatItems(exportAs: (format: OutputFormat) => void): MenuItem[] {
  return outputFormats.map((format) => ({
    label: `${outputFormatDetails[format].label}…`,
    run: () => exportAs(format)
  }))
}
</script>

<template>
  <!-- The buttons are on the left, where no toast covers them. -->
  <div class="row wrap">
    <MenuButton class="primary" :disabled="isDisabled" :items="formatItems(exportAll)"
      >Export {{ mainExportLabel }} <span aria-hidden="true">▾</span></MenuButton
    >
    <MenuButton
      v-if="isSortedOrFiltered"
      :disabled="isDisabled || listedRows === 0"
      :items="formatItems(exportListed)"
      >Export as listed <span aria-hidden="true">▾</span></MenuButton
    >
    <button class="button" :disabled="isDisabled || listedRows === 0" @click="copy">Copy</button>
    <button class="link small" :disabled="isDisabled" @click="isChoosingColumns = true">
      {{ chosen ? `Only ${counted(chosen.length, 'column')}…` : 'Choose the columns…' }}
    </button>
    <ExportedColumnsDialog
      v-if="isChoosingColumns && available.value"
      :available="available.value"
      :chosen="chosen ?? null"
      @choose="choose"
      @close="isChoosingColumns = false"
    />
    <p class="small muted push" role="status"><slot /></p>
  </div>
</template>
