<script setup lang="ts">
// Shows the first rows as they will be imported, and lets the user change each column's type.
import { computed } from 'vue'
import type { ImportPreview } from '#contract/library'
import { findNamed } from '#core/named'
import { formatCount } from '#core/phrases'
import type { ReadOptions } from '#core/table/read-options'
import { type ColumnType, columnTypes } from '#core/table/table'
import type { Choice } from '../ui/choice'
import SelectBox from '../ui/SelectBox.vue'
import { loaderOf, type TableColumn } from '../ui/virtual-table'
import VirtualTable from '../ui/VirtualTable.vue'

const props = defineProps<{ preview: ImportPreview; options: ReadOptions }>()
defineEmits<{ change: [change: Partial<ReadOptions>] }>()

/** The widths that a column's type needs, in pixels. A column with missing values also needs room for their count. */
const MIN_WIDTH = { complete: 104, withMissing: 190 }

const columns = computed<TableColumn[]>(() =>
  props.preview.columns.map((column) => ({
    label: column.name,
    numeric: column.type === 'number',
    holdsNames: column.type === 'category',
    minWidth: column.missing > 0 ? MIN_WIDTH.withMissing : MIN_WIDTH.complete
  }))
)
const load = computed(() => loaderOf(props.preview.rows.map((cells, row) => ({ row, cells }))))

function typeChoices(name: string): Choice<ColumnType | undefined>[] {
  const choices: Choice<ColumnType | undefined>[] = columnTypes.map((type) => ({ value: type, label: type }))
  const hasChosenType = findNamed(props.options.columns, name)?.type !== undefined
  if (hasChosenType) choices.push({ value: undefined, label: 'detect again' })
  return choices
}

function missingLabel(column: number): string {
  return `${formatCount(props.preview.columns[column].missing)} missing`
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
        <span v-if="preview.columns[column].missing > 0" class="warn truncate" :title="missingLabel(column)">
          {{ missingLabel(column) }}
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
