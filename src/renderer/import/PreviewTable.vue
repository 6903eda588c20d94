<script setup lang="ts">
// The first rows as they will be imported, with each column's type open to change.
import { computed } from 'vue'
import type { ImportPreview } from '#contract/library'
import { findNamed } from '#core/named'
import { counted } from '#core/phrases'
import type { ReadOptions } from '#core/table/read-options'
import { type ColumnType, columnTypes } from '#core/table/table'
import type { Choice } from '../ui/choice'
import SelectBox from '../ui/SelectBox.vue'
import { loaderOf, type TableColumn } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'

const props = defineProps<{ preview: ImportPreview; options: ReadOptions }>()
defineEmits<{ change: [change: Partial<ReadOptions>] }>()

/** Their cells set their widths. The later ones go by their names. */
const MEASURED_COLUMNS = 1000

const columns = computed<TableColumn[]>(() =>
  props.preview.columns.map(({ name, type, missing }, column) => {
    const measured = column < MEASURED_COLUMNS ? props.preview.rows.slice(0, 20) : []
    const lengths = measured.map((row) => String(row[column] ?? '').length)
    const width = Math.min(
      260,
      Math.max(missing > 0 ? 160 : 100, 26 + 8.2 * Math.max(name.length, ...lengths))
    )
    return { label: name, numeric: type === 'number', width }
  })
)
const load = computed(() => loaderOf(props.preview.rows.map((cells, row) => ({ row, cells }))))

function typeChoices(name: string): Choice<ColumnType | undefined>[] {
  const chosen = findNamed(props.options.columns, name)?.type
  return [
    ...columnTypes.map((type) => ({ value: type, label: type })),
    ...(chosen ? [{ value: undefined, label: 'detect again' }] : [])
  ]
}
</script>

<template>
  <VirtualTable
    label="The first rows"
    :columns="columns"
    :row-count="preview.rows.length"
    :load="load"
    :header-height="62"
  >
    <template #header="{ column, tabindex }">
      <div class="row kind gap-4">
        <SelectBox
          :label="`Type of ${preview.columns[column].name}`"
          :tabindex="tabindex"
          :model-value="preview.columns[column].type"
          :choices="typeChoices(preview.columns[column].name)"
          @update:model-value="
            $emit('change', { columns: [{ name: preview.columns[column].name, type: $event }] })
          "
        />
        <span
          v-if="preview.columns[column].missing > 0"
          class="warn truncate"
          :title="counted(preview.columns[column].missing, 'gap')"
        >
          {{ counted(preview.columns[column].missing, 'gap') }}
        </span>
      </div>
    </template>
  </VirtualTable>
</template>

<style scoped>
.kind {
  justify-content: space-between;
  font-size: 11px;
  font-weight: 400;
}
.kind select {
  flex: none;
  width: 76px;
  height: 24px;
  padding: 0 2px;
}
</style>
